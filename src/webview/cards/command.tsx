import { Icon } from '../controls/icon';
import { Revealed } from '../controls/revealed';

/** Wraps and never scrolls, so no part of a command can hide out of sight. */
export function Command({ command, cwd, confined }: { command: string; cwd?: string; confined?: boolean }) {
  return (
    <>
      <p class="caption">
        <Icon name="terminal" />
        <span>
          {confined ? 'Confined, on your machine' : 'On your machine'}
          {cwd && cwd !== '.' && <Revealed text={`, in ${cwd}`} />}
        </span>
      </p>
      <pre class="box wrapped">
        <Revealed text={command} />
      </pre>
    </>
  );
}
