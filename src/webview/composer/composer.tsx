import { computed, useSignalEffect } from '@preact/signals';
import { useMemo, useRef } from 'preact/hooks';
import { AttachmentChip } from '../controls/chip';
import { Icon } from '../controls/icon';
import { IconButton } from '../controls/icon-button';
import { composing, sendsMessage } from '../controls/keys';
import { post } from '../host';
import { closeCommands, completeCommand } from '../state/commands';
import { closeMentions, completeMention, typedMention } from '../state/mentions';
import {
  chat,
  draft,
  editorChip,
  editorContext,
  enterSends,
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

/** An attachment can be a message by itself. The editor's chip cannot, since the user did not put it there. */
const sendable = computed(() => draft.value.trim() !== '' || status.value.attached.length > 0);

function send(): void {
  if (!sendable.value) return;
  post({ type: 'send', text: draft.value, withEditorContext: editorContext.value !== undefined });
  // The host empties its own draft, and may have put the text back before it would hear of this.
  draft.value = '';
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

/** Send and Stop take each other's place, so the second half of a double click would land on another button. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}

function removeEditorChip(): void {
  editorChip.value = undefined;
  post({ type: 'removeEditorChip' });
}

function complete({ value, selectionEnd }: HTMLTextAreaElement): void {
  completeMention(value.slice(0, selectionEnd));
}

/** Returns whether the key had a meaning here. */
function press(input: HTMLTextAreaElement, event: KeyboardEvent, recall: Recall): boolean {
  if (composing(event)) return false;
  if (steerMentions(input, event) || steerCommands(event)) return true;
  if (sendsMessage(event, enterSends.value)) {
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
      <div class="composer-bar" onClickCapture={ignoreSecondClick}>
        <Choices />
        <IconButton icon="attach" label="Attach file" onClick={() => post({ type: 'pickAttachment' })} />
        <IconButton icon="cloud-upload" label="Analyze in Sandbox" onClick={() => post({ type: 'upload' })} />
        {(sendable.value || !running.value) && (
          <IconButton
            icon="send"
            label="Send"
            title={enterSends.value ? 'Send (Enter)' : 'Send (Ctrl+Enter or Cmd+Enter)'}
            disabled={!sendable.value}
            onClick={send}
          />
        )}
        {running.value && (
          <button type="button" class="button primary stop" onClick={stop}>
            <Icon name="debug-stop" />
            Stop
          </button>
        )}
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
          <AttachmentChip chip={open} onRemove={remove(removeEditorChip)} />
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
