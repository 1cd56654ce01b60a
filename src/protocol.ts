import type { Cost } from './log/cost';
import type { Chip, Todo } from './log/details';
import type { Remedy } from './log/notice';
import type { Mode } from './policy/policy';
import type { ChangeRange, Item, Patch } from './transcript/view-item';

export type * from './transcript/view-item';
export type { ChangedFile } from './log/changes';
export type { Cost } from './log/cost';
export type * from './log/details';
export type * from './log/notice';
export type * from './log/server-question';
export type { Approval } from './log/turn-event';
export type { Mode };

export interface ChatStatus {
  running: boolean;
  /** How the last turn can be taken up again: after a limit, or after a fault. */
  resume?: 'continue' | 'retry';
  /** A request failed and is tried again at this time. */
  retry?: { at: number; reason: string };
  /** When the running turn began. */
  startedAt?: number;
  /** What to say of a request that has gone quiet. `resume` sends it again. */
  silence?: string;
  /** The log's index of the latest file change that can still be undone. */
  latestChange?: number;
  /** Messages typed during the turn that have not gone in yet. */
  queued: { id: string; text: string }[];
  /** The title of the call that waits for approval. */
  asking?: string;
  /** The call whose question the last turn left unanswered. */
  unanswered?: string;
  todos?: Todo[];
  compacting?: boolean;
  /** The last turn was made in plan mode, and its plan can be carried out. */
  planReady?: boolean;
  /** Missing until the chat has had a response. The context's size is not the sum of the tokens billed. */
  usage?: { cost: Cost; contextTokens: number; contextWindow: number };
  /** A folder of the other workspace that this chat belongs to. Here it can only be read. */
  elsewhere?: string;
  /** Why some of this chat is not on disk. */
  unsaved?: string;
  /** The other window in which its turn runs. */
  runningIn?: string;
  /** Why the last message came back to the composer. */
  refused?: string;
  /** What goes with the next message. */
  attached: (Chip & { id: string })[];
}

export interface Tab {
  id: string;
  title: string;
  /** `unseen` has finished while it was not on screen. */
  state: 'idle' | 'running' | 'waiting' | 'unseen';
}

export interface PanelSettings {
  hasKey: boolean;
  model: string;
  effort?: string;
  zeroDataRetention: boolean;
  /** Zero Data Retention is on, and it is not known whether the model qualifies. */
  retentionUnknown: boolean;
  domains: { label: string; tooltip: string; filtered: boolean };
  /** Why links in files can be fetched, though their own setting is not on. */
  linksReason?: string;
  modelReason?: string;
  enterSends: boolean;
  mode: Mode;
  /** The modes that the administrator permits. */
  modes: Mode[];
}

export interface ServerStatus {
  name: string;
  /** `unapproved` is defined by the workspace and waits for the user to accept it. */
  state: 'unapproved' | 'starting' | 'signed-out' | 'ready' | 'failed' | 'off';
  /** The number of its tools, or why it is not running. */
  detail: string;
}

/** What runs on the user's machine apart from any turn. */
export interface Activity {
  commands: { id: string; command: string }[];
  servers: ServerStatus[];
}

/** A completion for `@`. */
export interface Mention {
  kind: 'file' | 'folder' | 'problems' | 'resource';
  /** As it goes into the message after the `@`. */
  path: string;
  /** What a server calls its resource, whose URI may say nothing. */
  name?: string;
}

/** A completion for `/`. */
export interface CommandOption {
  /** Without the slash. It holds no space or slash. */
  name: string;
  description: string;
  /** Its arguments, such as `[pull request]`. */
  hint?: string;
}

export type HostMessage =
  | { type: 'tabs'; tabs: Tab[]; selected: string }
  /** What an editor tab needs to show its chat again after a reload. */
  | { type: 'remember'; state: { format: 1; chat: string } }
  /** The active file or selection, which goes with a message unless the user removes its chip. */
  | { type: 'editorContext'; chip?: Chip }
  | { type: 'mentions'; query: string; options: Mention[] }
  | { type: 'commands'; options: CommandOption[] }
  | {
      type: 'reset';
      feedId: string;
      items: Item[];
      draft: string;
      typed?: Record<string, string>;
      status: ChatStatus;
    }
  | { type: 'update'; feedId: string; patches: Patch[]; status: ChatStatus }
  | { type: 'settings'; settings: PanelSettings }
  | { type: 'activity'; activity: Activity }
  | { type: 'image'; id: string; dataUrl: string }
  /** Adds text to the composer, keeping what is there unless it is to `replace` that. */
  | { type: 'compose'; text: string; replace?: true }
  | { type: 'focus' };

export type TabMessage = { type: 'selectTab'; id: string } | { type: 'closeTab'; id: string } | { type: 'focused' };

export type WebviewMessage =
  | TabMessage
  | { type: 'ready' }
  /** The page has gone over to another chat. What it sent before this was meant for the one before. */
  | { type: 'switched'; feedId: string }
  | { type: 'openOwnWorkspace' }
  | { type: 'send'; text: string; withEditorContext?: boolean }
  /** Replaces the user message at this entry and runs again from there. */
  | { type: 'rerun'; entry: number; text: string }
  /** What stands in an item's own box: an edited message, or an answer. Without `text`, the box was closed. */
  | { type: 'typed'; id: string; text?: string }
  | { type: 'takeBack'; id: string }
  /** `text` is what stands in the composer. */
  | { type: 'carryOutPlan'; text: string }
  | { type: 'listCommands' }
  | { type: 'findMentions'; query: string }
  | { type: 'removeEditorChip' }
  /** A pasted or dropped file. The host refuses what the API would; above 25 MB, `base64` is left empty. */
  | { type: 'attachUris'; uris: string[] }
  | { type: 'attachData'; name: string; bytes: number; base64: string }
  | { type: 'pickAttachment' }
  | { type: 'insertCode'; text: string }
  | { type: 'openFile'; path: string; line?: number }
  | { type: 'openPage'; callId: string; quote?: string; start?: number }
  | { type: 'draft'; text: string }
  | { type: 'saveDraft' }
  | { type: 'dismissRefusal' }
  | { type: 'stop' }
  | { type: 'stopSubagent'; callId: string }
  | { type: 'resume' }
  | { type: 'answer'; callId: string; allow: boolean; note?: string }
  | { type: 'alwaysAllowHost'; callId: string }
  | { type: 'note'; callId: string; text: string }
  /** `rules` has one on each line. */
  | { type: 'alwaysAllow'; callId: string; rules: string }
  /** Denies the approval that has waited longest. */
  | { type: 'deny' }
  /** Answers a prompt, or without `text` skips it. */
  | { type: 'reply'; callId: string; text?: string }
  | { type: 'approveUrl'; callId: string }
  | { type: 'openDiff'; callId: string }
  | { type: 'review'; range: ChangeRange }
  | { type: 'undo'; range: ChangeRange }
  | { type: 'sandboxFile'; id: string; action: 'show' | 'open' | 'save' | 'retry' }
  | { type: 'upload' }
  | { type: 'detach'; id: string }
  | { type: 'endCommand'; id: string }
  | { type: 'restartServer'; name: string }
  | { type: 'signInToServer'; name: string }
  | { type: 'showCallImage'; callId: string; index: number }
  | { type: 'setMode'; mode: Mode }
  | { type: 'remedy'; remedy: Remedy }
  | { type: 'openLink'; url: string };
