import { useLayoutEffect, useRef } from 'preact/hooks';
import type { UserItem } from '../../protocol';
import { AttachmentChip } from '../controls/chip';
import { onEscape } from '../controls/escape';
import { IconButton } from '../controls/icon-button';
import { sendsMessage } from '../controls/keys';
import { post } from '../host';
import type { Row } from '../state/row';
import { canGoBack, chat, enterSends, focusComposer, latestChange, running, setTyped } from '../state/panel';

/** The host may still ask before it runs an edited message. If the user backs out there, the edit is not lost. */
const submitted = new WeakMap<Row, string>();

export function UserMessage({ row, message }: { row: Row; message: UserItem }) {
  const { text, entry, cut, chips = [] } = message;
  const actions = useRef<HTMLDivElement>(null);
  const editable = canGoBack.value && !cut;
  const editing = row.typed.value !== undefined;
  const cancelled = useRef(false);
  useLayoutEffect(() => {
    if (cancelled.current) actions.current?.querySelector<HTMLElement>('button:last-child')?.focus();
    cancelled.current = false;
  }, [editing]);

  if (editing) return <Rewrite row={row} message={message} onCancel={() => (cancelled.current = true)} />;
  return (
    <div class="user-row">
      <div class="user-actions" ref={actions}>
        {canGoBack.value && latestChange.value > entry && (
          <IconButton
            icon="discard"
            label="Undo edits since this message"
            onClick={() => post({ type: 'undo', range: { from: entry } })}
          />
        )}
        {editable && (
          <IconButton icon="edit" label="Edit message" onClick={() => setTyped(row, submitted.get(row) ?? text)} />
        )}
      </div>
      <article class="user" aria-label="You" dir="auto">
        {text.trim() && text}
        {chips.length > 0 && (
          <ul class={text.trim() ? 'attachments' : 'attachments alone'}>
            {chips.map((chip) => (
              <AttachmentChip chip={chip} />
            ))}
          </ul>
        )}
      </article>
    </div>
  );
}

function obstacleTo({ cut }: UserItem): string | undefined {
  if (cut) return 'This message has been replaced, so it cannot run again.';
  return running.value ? 'It can run again when this turn has ended.' : undefined;
}

function Rewrite({ row, message, onCancel }: { row: Row; message: UserItem; onCancel: () => void }) {
  const { entry, chips = [] } = message;
  const input = useRef<HTMLTextAreaElement>(null);
  const text = row.typed.value ?? '';
  const obstacle = obstacleTo(message);
  const ready = obstacle === undefined && (text.trim() !== '' || chips.length > 0);
  useLayoutEffect(() => {
    // It is drawn again when it scrolls back into the page, and must not take the focus from elsewhere then.
    if (document.activeElement === document.body) input.current?.focus();
  }, []);

  function cancel() {
    onCancel();
    submitted.delete(row);
    setTyped(row);
  }
  function run() {
    if (!ready) return;
    post({ type: 'rerun', entry, text });
    submitted.set(row, text);
    row.typed.value = undefined;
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
          onInput={(event) => setTyped(row, event.currentTarget.value)}
          onKeyDown={(event) => {
            if (!sendsMessage(event, enterSends.value)) return;
            event.preventDefault();
            run();
          }}
        />
      </div>
      <p class="caption">{obstacle ?? 'Running again replaces all that follows.'}</p>
      <div class="actions">
        <button type="button" class="button primary" disabled={!ready} onClick={run}>
          Run again
        </button>
        <button type="button" class="button" onClick={cancel}>
          Cancel
        </button>
      </div>
    </div>
  );
}
