import type { ServerStatus } from '../../protocol';
import { Icon } from '../controls/icon';
import { IconButton } from '../controls/icon-button';
import { Revealed } from '../controls/revealed';
import { post } from '../host';
import { activity } from '../state/panel';

const ICONS: Record<ServerStatus['state'], string> = {
  unapproved: 'question',
  starting: 'ellipsis',
  'signed-out': 'account',
  ready: 'plug',
  failed: 'error',
  off: 'circle-slash',
};

const NEED_ATTENTION: ServerStatus['state'][] = ['unapproved', 'signed-out', 'failed'];

/** What runs on the user's machine apart from the turn. */
export function Activity() {
  const { commands, servers } = activity.value;
  const ready = servers.filter(({ state }) => state === 'ready').length;
  return (
    <>
      {commands.length > 0 && (
        <ul class="queue" aria-label="Background commands">
          {commands.map(({ id, command }) => (
            <li key={id} title={command}>
              <Icon name="terminal" />
              <span class="queued-text">
                <Revealed text={command} />
              </span>
              <span class="caption">Running</span>
              <IconButton icon="debug-stop" label={`End ${command}`} onClick={() => post({ type: 'endCommand', id })} />
            </li>
          ))}
        </ul>
      )}
      {servers.length > 0 && (
        <details class="servers" open={servers.some(({ state }) => NEED_ATTENTION.includes(state))}>
          <summary>
            <Icon name="chevron-right" />
            MCP servers: {ready} of {servers.length} running
          </summary>
          <ul class="queue" aria-label="MCP servers" tabIndex={0}>
            {servers.map((server) => (
              <Server key={server.name} {...server} />
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

function Server({ name, state, detail }: ServerStatus) {
  const restart = () => post({ type: 'restartServer', name });
  return (
    <li class="server" data-state={state}>
      <Icon name={ICONS[state]} label={state} />
      <span class="server-text">
        <strong>
          <Revealed text={name} />
        </strong>{' '}
        <span>{detail}</span>
      </span>
      {state === 'unapproved' && (
        <button type="button" class="text-button" aria-label={`Review ${name}`} onClick={restart}>
          Review
        </button>
      )}
      {state === 'signed-out' && (
        <button
          type="button"
          class="text-button"
          aria-label={`Sign in to ${name}`}
          onClick={() => post({ type: 'signInToServer', name })}
        >
          Sign in
        </button>
      )}
      {(state === 'ready' || state === 'failed' || state === 'off') && (
        <IconButton icon="debug-restart" label={`Restart ${name}`} onClick={restart} />
      )}
    </li>
  );
}
