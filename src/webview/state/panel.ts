import { batch, computed, signal } from '@preact/signals';
import type { Activity, CallItem, ChatStatus, Chip, HostMessage, Item, PanelSettings, Tab } from '../../protocol';
import { post, remember } from '../host';
import { ChatView } from './chat-view';
import { closeCommands, knownCommands } from './commands';
import { closeMentions, offerMentions } from './mentions';
import type { Row } from './row';

export const chat = signal<ChatView>();
export const openTabs = signal<{ tabs: Tab[]; selected: string }>({ tabs: [], selected: '' });
export const status = signal<ChatStatus>({ running: false, queued: [], attached: [] });
export const running = computed(() => status.value.running);
export const elsewhere = computed(() => status.value.elsewhere);
/** Whether edits can be undone, and messages run again. */
export const canGoBack = computed(() => !running.value && elsewhere.value === undefined);
export const unanswered = computed(() => status.value.unanswered);
export const latestChange = computed(() => status.value.latestChange ?? -1);
/** The active file or selection, unless the user has removed its chip. */
export const editorChip = signal<Chip>();
/** It gives way to its twin, which a mention or Add to Chat has attached. */
export const editorContext = computed(() =>
  status.value.attached.some(({ label }) => label === editorChip.value?.label) ? undefined : editorChip.value,
);
export const settings = signal<PanelSettings>();
export const enterSends = computed(() => settings.value?.enterSends ?? true);
export const activity = signal<Activity>({ commands: [], servers: [] });
/** Pictures from the sandbox as data URLs, by the id of their item. */
export const images = signal<Partial<Record<string, string>>>({});
export const draft = signal('');
/** Goes up each time the composer should take the focus. */
export const focusRequests = signal(0);
/** What a screen reader is told. */
export const announcement = signal('');

export function setDraft(text: string): void {
  draft.value = text;
  post({ type: 'draft', text });
}

/** The host keeps it too, for a reload or a visit to another chat. */
export function setTyped(row: Row, text?: string): void {
  row.typed.value = text;
  post({ type: 'typed', id: row.id, text });
}

export function focusComposer(): void {
  focusRequests.value++;
}

export function receive(message: HostMessage): void {
  batch(() => {
    switch (message.type) {
      case 'reset':
        return reset(message);
      case 'update':
        return update(message);
      case 'tabs':
        openTabs.value = message;
        return;
      case 'remember':
        return remember(message.state);
      case 'settings':
        settings.value = message.settings;
        return;
      case 'activity':
        activity.value = message.activity;
        return;
      case 'image':
        images.value = { ...images.value, [message.id]: message.dataUrl };
        return;
      case 'editorContext':
        editorChip.value = message.chip;
        return;
      case 'mentions':
        return offerMentions(message.query, message.options);
      case 'commands':
        knownCommands.value = message.options;
        return;
      case 'compose':
        if (message.replace) draft.value = '';
        setDraft(draft.value + (message.text && /\S$/.test(draft.value) ? '\n' : '') + message.text);
        return focusComposer();
      case 'focus':
        return focusComposer();
    }
  });
}

function reset(message: Extract<HostMessage, { type: 'reset' }>): void {
  if (chat.value) post({ type: 'switched', feedId: message.feedId });
  // What was typed before the first chat arrived is newer than the host's draft.
  if (chat.value || !draft.value) draft.value = message.draft;
  chat.value = new ChatView(message.feedId, message.items, message.typed);
  announcement.value = '';
  images.value = {};
  editorChip.value = undefined;
  closeMentions();
  closeCommands();
  status.value = message.status;
}

function update({ feedId, patches, status: next }: Extract<HostMessage, { type: 'update' }>): void {
  const view = chat.value;
  if (view?.feedId !== feedId) return;
  const asked = view.approvals.value[0];
  for (const patch of patches) view.apply(patch);
  const asking = view.approvals.value[0];

  if (asking && asking.id !== asked?.id) announcement.value = `${waitsFor(asking)}: ${asking.title}`;
  else if (running.value && !next.running) announcement.value = ending(next, view.last.value);
  // Emptied in between, since a live region keeps quiet when the same words are set twice.
  else if ((asked && !asking) || (!running.value && next.running)) announcement.value = '';

  // Every batch repeats the status, and most leave it as it was.
  if (JSON.stringify(next) !== JSON.stringify(status.value)) status.value = next;
}

export const waitsFor = ({ approval }: CallItem): string => (approval?.prompt ? 'Answer needed' : 'Approval needed');

function ending({ resume }: ChatStatus, last: Item | undefined): string {
  if (resume === 'continue') return 'The turn is paused.';
  if (resume === 'retry' || (last?.kind === 'notice' && last.level === 'error')) return 'The turn ended with an error.';
  if (last?.kind === 'notice') return 'The turn ended with a notice.';
  if (last?.kind === 'summary') return 'Chat compacted.';
  const answered = (last?.kind === 'text' || last?.kind === 'sources') && !last.cut;
  return answered ? 'Answer finished.' : 'The turn ended without an answer.';
}
