import type { CallItem } from '../../protocol';
import { Revealed } from '../controls/revealed';
import { post } from '../host';
import { focusComposer } from '../state/panel';
import { Command } from './command';
import { Diff } from './diff';
import { indented } from './partial-json';

export function Approval({ call, reason }: { call: CallItem; reason?: string }) {
  const answer = (allow: boolean) => (event: MouseEvent) => {
    // The second half of a double click could land on the next question, unread.
    if (event.detail > 1) return;
    post({ type: 'answer', callId: call.id, allow });
    focusComposer();
  };
  return (
    <div class="card-body">
      <Subject call={call} />
      {reason && <p>{reason}</p>}
      <div class="actions">
        <button type="button" class="button primary" onClick={answer(true)}>
          Allow
        </button>
        <button type="button" class="button" onClick={answer(false)}>
          Deny
        </button>
      </div>
    </div>
  );
}

function Subject({ call: { detail, input } }: { call: CallItem }) {
  if (detail?.type === 'command') return <Command command={detail.command} cwd={detail.cwd} />;
  if (detail?.type === 'diff') return <Diff files={detail.files} />;
  return (
    <pre class="box wrapped">
      <Revealed text={indented(input)} />
    </pre>
  );
}
