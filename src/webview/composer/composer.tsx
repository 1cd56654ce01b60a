import { useSignalEffect } from '@preact/signals';
import { useRef } from 'preact/hooks';
import { AttachmentChip } from '../controls/chip';
import { IconButton } from '../controls/icon-button';
import { post } from '../host';
import { chat, draft, focusComposer, focusRequests, running, setDraft, status } from '../state/panel';
import { Choices } from './footer';

/** The key code of a key that an input method has taken. */
const IME_KEY = 229;

function send(): void {
  const text = draft.value;
  if (!text.trim()) return;
  post({ type: 'send', text });
  setDraft('');
  chat.value?.window.follow();
  focusComposer();
}

function stop(): void {
  post({ type: 'stop' });
  focusComposer();
}

function sendOnEnter(event: KeyboardEvent): void {
  // Safari ends the composition before the Enter that confirms it, and only the key code tells.
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === IME_KEY) return;
  event.preventDefault();
  send();
}

export function Composer() {
  const input = useRef<HTMLTextAreaElement>(null);
  useSignalEffect(() => {
    if (focusRequests.value > 0) input.current?.focus();
  });
  return (
    <div class="composer">
      <Attached />
      <textarea
        ref={input}
        aria-label="Message"
        placeholder={running.value ? 'Add to this turn' : 'Ask about your code or the web'}
        dir="auto"
        value={draft.value}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onKeyDown={sendOnEnter}
      />
      <div class="composer-bar">
        <Choices />
        <IconButton icon="cloud-upload" label="Analyze in Sandbox" onClick={() => post({ type: 'upload' })} />
        {running.value && <IconButton icon="stop-circle" label="Stop" onClick={stop} />}
        <IconButton icon="send" label="Send" disabled={!draft.value.trim()} onClick={send} />
      </div>
    </div>
  );
}

function Attached() {
  const { attached } = status.value;
  if (attached.length === 0) return null;
  return (
    <ul class="attachments" aria-label="Attached">
      {attached.map((chip) => (
        <AttachmentChip key={chip.id} chip={chip} onRemove={() => post({ type: 'detach', id: chip.id })} />
      ))}
    </ul>
  );
}
