import type { Item, Patch, Remedy } from './conversation/view-item';
import type { Mode } from './policy/policy';

export type * from './conversation/view-item';
export type { Mode };

export interface ChatStatus {
  running: boolean;
  /** How the last turn can be taken up again: after a limit, or after a fault. */
  resume?: 'continue' | 'retry';
  /** A request failed and is tried again at this time. */
  retry?: { at: number; reason: string };
  /** Messages typed during the turn that have not gone in yet. */
  queued: { id: string; text: string }[];
}

export interface PanelSettings {
  hasKey: boolean;
  model: string;
  zeroDataRetention: boolean;
  /** Zero Data Retention is on, and it is not known whether the model qualifies. */
  retentionUnknown: boolean;
  domains: { label: string; tooltip: string; filtered: boolean };
  mode: Mode;
  /** The modes that the administrator permits. */
  modes: Mode[];
}

export type HostMessage =
  | { type: 'reset'; chatId: string; items: Item[]; draft: string; status: ChatStatus }
  | { type: 'update'; chatId: string; patches: Patch[]; status: ChatStatus }
  | { type: 'settings'; settings: PanelSettings }
  /** Adds text to the composer, keeping what is there. */
  | { type: 'compose'; text: string }
  | { type: 'focus' };

export type WebviewMessage =
  | { type: 'ready' }
  | { type: 'send'; text: string }
  | { type: 'draft'; text: string }
  | { type: 'stop' }
  | { type: 'resume' }
  | { type: 'answer'; callId: string; allow: boolean; note?: string; remember?: boolean }
  | { type: 'approveUrl'; callId: string }
  | { type: 'setMode'; mode: Mode }
  | { type: 'remedy'; remedy: Remedy }
  | { type: 'openLink'; url: string };
