import { useLayoutEffect, useRef } from 'preact/hooks';
import type { UserItem } from '../../protocol';
import { AttachmentChip } from '../controls/chip';
import { onEscape } from '../controls/escape';
import { IconButton } from '../controls/icon-button';
import { submits } from '../controls/keys';
import { post } from '../host';
import type { Row } from '../state/row';
import { chat, focusComposer, latestChange, running } from '../state/panel';

/** The host may still ask before it runs an edited message. If the user backs out there, the edit is not lost. */
const submitted = new WeakMap<Row, string>();

export function UserMessage({ row, message: { text, entry, cut, chips = [] } }: { row: Row; message: UserItem }) {
  const actions = useRef<HTMLDivElement>(null);
  const editable = !running.value && !cut;
  const editing = editable && row.rewrite.value !== undefined;
  const cancelled = useRef(false);
  useLayoutEffect(() => {
    if (cancelled.current) actions.current?.querySelector<HTMLElement>('button:last-child')?.focus();
    cancelled.current = false;
  }, [editing]);

  if (editing) return <Rewrite row={row} entry={entry} onCancel={() => (cancelled.current = true)} />;
  return (
    <div class="user-row">
      <div class="user-actions" ref={actions}>
        {!running.value && latestChange.value > entry && (
          <IconButton
            icon="discard"
            label="Undo edits since this message"
            onClick={() => post({ type: 'undo', range: { from: entry } })}
          />
        )}
        {editable && (
          <IconButton
            icon="edit"
            label="Edit message"
            onClick={() => (row.rewrite.value = submitted.get(row) ?? text)}
          />
        )}
      </div>
      <article class="user" aria-label="You" dir="auto">
        {text}
        {chips.length > 0 && (
          <ul class="attachments">
            {chips.map((chip) => (
              <AttachmentChip chip={chip} />
            ))}
          </ul>
        )}
      </article>
    </div>
  );
}

function Rewrite({ row, entry, onCancel }: { row: Row; entry: number; onCancel: () => void }) {
  const input = useRef<HTMLTextAreaElement>(null);
  const text = row.rewrite.value ?? '';
  useLayoutEffect(() => {
    // It is drawn again when it scrolls back into the page, and must not take the focus from elsewhere then.
    if (document.activeElement === document.body) input.current?.focus();
  }, []);

  function cancel() {
    onCancel();
    submitted.delete(row);
    row.rewrite.value = undefined;
  }
  function run() {
    if (!text.trim()) return;
    post({ type: 'rerun', entry, text });
    submitted.set(row, text);
    row.rewrite.value = undefined;
    chat.value?.window.follow();
    focusComposer();
  }
  return (
    <div class="rewrite" onKeyDown={onEscape(cancel)}>
      <div class="composer">
        <textarea
          ref={input}
          aria-label="Edit message"
          dir="auto"
          value={text}
          onInput={(event) => (row.rewrite.value = event.currentTarget.value)}
          onKeyDown={(event) => {
            if (!submits(event)) return;
            event.preventDefault();
            run();
          }}
        />
      </div>
      <p class="caption">Running again replaces all that follows.</p>
      <div class="actions">
        <button type="button" class="button primary" disabled={!text.trim()} onClick={run}>
          Run again
        </button>
        <button type="button" class="button" onClick={cancel}>
          Cancel
        </button>
      </div>
    </div>
  );
}
