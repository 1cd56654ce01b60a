import { useRef } from 'preact/hooks';
import { post } from '../../host';
import { focusComposer } from '../../state/panel';

/** The rules that would let a command run unasked, to be edited before they are remembered. */
export function AlwaysAllow({ callId, rules }: { callId: string; rules: string[] }) {
  const field = useRef<HTMLTextAreaElement>(null);
  const remember = (event: MouseEvent) => {
    // The second half of a double click could land on the next question, unread.
    if (event.detail > 1) return;
    post({ type: 'alwaysAllow', callId, rules: field.current?.value ?? '' });
    focusComposer();
  };
  return (
    <div class="always-allow">
      <button type="button" class="text-button" title="Revoke it in Show Policy." onClick={remember}>
        Always allow in this workspace:
      </button>
      <textarea
        ref={field}
        class="field"
        aria-label="Commands to allow"
        title="One command a line, word for word. End it in * for any further words, or in <files> for files of the workspace."
        spellcheck={false}
        rows={rules.length}
        defaultValue={rules.join('\n')}
      />
    </div>
  );
}
