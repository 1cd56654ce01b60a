import type { ResponseBlock, StreamEvent } from './blocks';
import type { LocalDetail, Prompt } from './details';

export interface Approval {
  /** Why the user is asked, when that is not plain from the call. */
  reason?: string;
  /** The rules that would allow the command from now on. The user may edit them. */
  rules?: string[];
  /** In the mode `edit` the edit would not ask. */
  freeEdits?: boolean;
  /** What the user has typed on the card so far. */
  note?: string;
  /** The edit can be opened in the diff editor. */
  previewable?: boolean;
  /** In the mode `confined` the command would not ask. */
  confinable?: boolean;
  /** Set if a running command wants to reach this host. */
  host?: string;
  /** Set if the call wants an answer in words, and not a permission. */
  prompt?: Prompt;
}

/** A request that has gone quiet. `retry` gives it up and sends it again. */
export interface Silence {
  text: string;
  retry(): void;
}

/** What happens in a turn that is live, and is not stored. All else is an entry of the log. */
export type TurnEvent =
  /** `content` is the response so far, and `ms` how long a block that has just ended took. */
  | { type: 'stream'; event: StreamEvent; content: readonly ResponseBlock[]; ms: number }
  | { type: 'call-prepared'; callId: string; title: string; detail?: LocalDetail }
  /** Only for a call without a side effect. Any other has a `start` entry. */
  | { type: 'call-running'; callId: string }
  | { type: 'call-output'; callId: string; text: string }
  | { type: 'question'; callId: string; approval: Approval }
  | { type: 'answered'; callId: string }
  /** A request failed and is tried again at this time. Without `wait`, the wait is over. */
  | { type: 'retry'; wait?: { at: number; reason: string } }
  /** Without `silence`, it is over. */
  | { type: 'silence'; silence?: Silence }
  /** `id` is that of the subagent's `delegate` call. */
  | { type: 'subagent'; id: string; event: TurnEvent }
  | { type: 'compacting'; underWay: boolean };
