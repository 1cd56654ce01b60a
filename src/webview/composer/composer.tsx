import { useSignalEffect } from '@preact/signals';
import { useMemo, useRef } from 'preact/hooks';
import { AttachmentChip } from '../controls/chip';
import { IconButton } from '../controls/icon-button';
import { composing, submits } from '../controls/keys';
import { post } from '../host';
import { closeCommands, completeCommand } from '../state/commands';
import { closeMentions, completeMention, typedMention } from '../state/mentions';
import {
  chat,
  draft,
  editorChip,
  editorContext,
  focusComposer,
  focusRequests,
  running,
  setDraft,
  status,
} from '../state/panel';
import { Choices } from './choices';
import { commandAttributes, Commands, steerCommands } from './commands';
import { dragging, pasteFiles, unreadable } from './dropped-files';
import { chooseMention, mentionAttributes, Mentions, steerMentions } from './mentions';
import { Recall } from './recall';

function send(): void {
  const text = draft.value;
  if (!text.trim()) return;
  post({ type: 'send', text, withEditorContext: editorContext.value !== undefined });
  setDraft('');
  closeLists();
  unreadable.value = undefined;
  chat.value?.window.follow();
  focusComposer();
}

function closeLists(): void {
  closeMentions();
  closeCommands();
}

function stop(): void {
  post({ type: 'stop' });
  focusComposer();
}

function complete({ value, selectionEnd }: HTMLTextAreaElement): void {
  completeMention(value.slice(0, selectionEnd));
}

/** Returns whether the key had a meaning here. */
function press(input: HTMLTextAreaElement, event: KeyboardEvent, recall: Recall): boolean {
  if (composing(event)) return false;
  if (steerMentions(input, event) || steerCommands(event)) return true;
  if (submits(event)) {
    send();
    return true;
  }
  const modified = event.shiftKey || event.altKey || event.ctrlKey || event.metaKey;
  const earlier = modified ? undefined : recall.step(event.key, input);
  if (earlier !== undefined) setDraft(earlier);
  return earlier !== undefined;
}

export function Composer() {
  const input = useRef<HTMLTextAreaElement>(null);
  const current = chat.value;
  const recall = useMemo(() => new Recall(current), [current]);
  useSignalEffect(() => {
    if (focusRequests.value > 0) input.current?.focus();
  });
  const followCaret = () => input.current && typedMention.value && complete(input.current);
  return (
    <div class="composer" data-dragging={dragging.value}>
      <Mentions onChoose={(mention) => input.current && chooseMention(input.current, mention)} />
      <Commands />
      <Attached />
      {unreadable.value && (
        <p class="caption" role="alert">
          {unreadable.value}
        </p>
      )}
      <textarea
        ref={input}
        aria-label="Message"
        aria-autocomplete="list"
        {...mentionAttributes()}
        {...commandAttributes()}
        placeholder={running.value ? 'Add to this turn' : 'Message, / for commands, @ for files'}
        dir="auto"
        value={draft.value}
        onInput={({ currentTarget }) => {
          setDraft(currentTarget.value);
          complete(currentTarget);
          completeCommand(currentTarget.value);
        }}
        onKeyDown={(event) => press(event.currentTarget, event, recall) && event.preventDefault()}
        onKeyUp={followCaret}
        onClick={followCaret}
        onBlur={closeLists}
        onPaste={pasteFiles}
      />
      <div class="composer-bar">
        <Choices />
        <IconButton icon="attach" label="Attach file" onClick={() => post({ type: 'pickAttachment' })} />
        <IconButton icon="cloud-upload" label="Analyze in Sandbox" onClick={() => post({ type: 'upload' })} />
        {running.value && <IconButton icon="stop-circle" label="Stop" onClick={stop} />}
        <IconButton icon="send" label="Send" disabled={!draft.value.trim()} onClick={send} />
      </div>
    </div>
  );
}

function Attached() {
  const { attached } = status.value;
  const open = editorContext.value;
  if (attached.length === 0 && !open) return null;
  const remove = (action: () => void) => () => {
    action();
    focusComposer();
  };
  return (
    <div class="context">
      {open && (
        <ul class="attachments from-editor" aria-label="From the editor">
          <AttachmentChip chip={open} onRemove={remove(() => (editorChip.value = undefined))} />
        </ul>
      )}
      {attached.length > 0 && (
        <ul class="attachments" aria-label="Attached">
          {attached.map((chip) => (
            <AttachmentChip key={chip.id} chip={chip} onRemove={remove(() => post({ type: 'detach', id: chip.id }))} />
          ))}
        </ul>
      )}
    </div>
  );
}
