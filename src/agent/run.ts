import type { Api } from '../api/types';
import type { EntryOf, Overview } from '../log/entry';
import type { Log } from '../log/log';
import type { Notice } from '../log/notice';
import type { Approval, TurnEvent } from '../log/turn-event';
import type { ModelProfile } from '../models/profile';
import type { Effect } from '../policy/permissions/effect';
import type { Policy } from '../policy/policy';
import type { BackgroundCommands } from '../shell/background';
import type { Confinement } from '../shell/confine/confinement';
import type { EditPreview, Tool } from '../tools/tool';
import type { Catalog } from '../workspace/instructions/catalog';
import type { Workspace } from '../workspace/workspace';

/** A call that waits for the user. */
export interface Question {
  callId: string;
  title: string;
  approval: Approval;
  preview?: EditPreview;
  /** What the call would do. If the policy comes to allow that, the question is answered. */
  effect?: Effect;
  /** When this aborts, the question is withdrawn and counts as denied. */
  until?: AbortSignal;
}

export interface Answer {
  allow: boolean;
  /** What the user tells the model: in the result of a denied call, and otherwise as a message. */
  note?: string;
  /** The answer to a prompt. */
  text?: string;
}

/** The money that `limits.dollarsPerTurn` bounds. Runs that share a budget pause together. */
export interface Budget {
  spent(): number;
}

/** Fixed points of the loop at which the owner of a run can add to it. */
export interface RunHooks {
  /** Nothing is open, so entries of the user's turn can be added, such as what was typed meanwhile. */
  beforeRequest?(): void | Promise<void>;
  afterResponse?(response: EntryOf<'response'>): Promise<void>;
  /** What it returns is called once the effect has happened, however late that is. */
  beforeEffect?(effect: Effect): Promise<((startedFrom?: string) => Promise<void>) | undefined>;
  /** The run is over, however it ended. */
  beforeEnd?(): Promise<void>;
}

/** What the loop needs. It knows no view and no chat. */
export interface Run {
  api: Api;
  log: Log;
  model: ModelProfile;
  tools: readonly Tool[];
  workspace: Workspace;
  instructions: Catalog;
  overview?: Overview;
  signal: AbortSignal;
  budget: Budget;
  background: BackgroundCommands;
  confinement: Confinement;
  /** The policy as it is now: it is asked anew for every call. */
  policy: () => Policy;
  emit: (event: TurnEvent) => void;
  /** Resolves with a denial if the run is stopped first. */
  ask: (question: Question) => Promise<Answer>;
  /** A subagent has a prompt of its own, can only read, and cannot ask. */
  isSubagent?: boolean;
  hooks?: RunHooks;
}

/** Why a turn ended. With `resume`, its history stays as it is and can be sent again. */
export interface Ending {
  notice?: Notice;
  resume?: 'continue' | 'retry';
  /** The entry of a message that no request can carry. */
  tooLarge?: number;
}

/** Ends a turn, whatever the cause. After a crash its calls are closed even if it can be resumed, so none runs twice. */
export function endTurn(log: Log, { notice, resume }: Ending, { crashed = false } = {}): void {
  if (crashed || !resume) log.closeOpenCalls();
  if (notice) log.append({ type: 'notice', ...notice });
  log.append({ type: 'end', resume });
}
