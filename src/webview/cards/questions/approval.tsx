import { useRef } from 'preact/hooks';
import type { Approval as Question, CallItem, Mode } from '../../../protocol';
import { submits } from '../../controls/keys';
import { Revealed } from '../../controls/revealed';
import { post } from '../../host';
import { focusComposer } from '../../state/panel';
import { AlwaysAllow } from './always-allow';
import { Command } from '../command';
import { Diff } from '../diff';
import { indented } from '../partial-json';

const WORK_CONFINED =
  'For the rest of this chat, edits and commands do not ask. A command writes only in the workspace, and a new host asks.';

export function Approval({ call, question }: { call: CallItem; question: Question }) {
  const { reason, rules, freeEdits, confinable, previewable } = question;
  const note = useRef<HTMLInputElement>(null);
  const answer = (allow: boolean) => {
    post({ type: 'answer', callId: call.id, allow, note: note.current?.value });
    focusComposer();
  };
  // The second half of a double click could land on the next question, unread.
  const onClick = (allow: boolean) => (event: MouseEvent) => {
    if (event.detail <= 1) answer(allow);
  };
  const chooseMode = (mode: Mode) => (event: MouseEvent) => {
    if (event.detail > 1) return;
    post({ type: 'setMode', mode });
    focusComposer();
  };
  return (
    <div class="card-body">
      <Subject call={call} />
      {reason && (
        <p>
          <Revealed text={reason} />
        </p>
      )}
      <div class="actions">
        <button type="button" class="button primary" onClick={onClick(true)}>
          Allow
        </button>
        <button type="button" class="button" onClick={onClick(false)}>
          Deny
        </button>
        {previewable && (
          <button type="button" class="text-button" onClick={() => post({ type: 'openDiff', callId: call.id })}>
            Open diff
          </button>
        )}
        {confinable && (
          <button type="button" class="button" title={WORK_CONFINED} onClick={chooseMode('confined')}>
            Work confined
          </button>
        )}
      </div>
      {rules && <AlwaysAllow callId={call.id} rules={rules} />}
      {freeEdits && (
        <button
          type="button"
          class="text-button"
          title="Sets this chat's mode to Edit freely."
          onClick={chooseMode('edit')}
        >
          Allow all edits in this chat
        </button>
      )}
      <input
        ref={note}
        class="field"
        aria-label="Note to send with your answer"
        placeholder="Add a note. Enter denies with it."
        defaultValue={question.note}
        onInput={({ currentTarget }) => post({ type: 'note', callId: call.id, text: currentTarget.value })}
        onKeyDown={(event) => {
          if (submits(event) && event.currentTarget.value.trim()) answer(false);
        }}
      />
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
