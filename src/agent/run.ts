import type { Api, RetryOptions } from '../api/types';
import type { EntryOf } from '../log/entry';
import type { Log } from '../log/log';
import type { ModelProfile } from '../models/profile';
import type { PathUse } from '../policy/permissions/effect';
import type { Policy } from '../policy/policy';
import type { EditPreview, Tool } from '../tools/tool';
import type { Approval, Notice } from '../transcript/view-item';

export interface Answer {
  allow: boolean;
  /** What the user tells the model along with a denial. */
  note?: string;
}

/** All that a turn works with. */
export interface TurnContext {
  api: Api;
  log: Log;
  model: ModelProfile;
  tools: readonly Tool[];
  /** The tools whose schema the API has rejected since the chat was opened. They are no longer declared. */
  rejectedTools: Set<string>;
  /** The project's instruction files. */
  instructions: readonly { path: string; text: string }[];
  signal: AbortSignal;
  /** The policy as it is now: it is asked anew for every call. */
  policy(): Policy;
  /** Resolves with a denial if the turn is stopped first. */
  ask(callId: string, approval: Approval, preview?: EditPreview): Promise<Answer>;
  /** Keeps these files for undo. What it returns is called once they have been changed. */
  track(paths: readonly PathUse[]): Promise<() => Promise<void>>;
  /** Fetches the files that a response's scripts wrote. */
  collectFiles(response: EntryOf<'response'>): Promise<void>;
  /** Moves what the user has typed meanwhile into the log. */
  admitQueued(): void;
  /** Takes sites that bar Anthropic's crawler out of search. False if that changes nothing. */
  dropFromSearch(domains: string[]): boolean;
  onCompacting(compacting: boolean): void;
  onRetry: RetryOptions['onRetry'];
}

/** Why a turn ended. With `resume`, its history stays as it is and can be sent again. */
export interface Ending {
  notice?: Notice;
  resume?: 'continue' | 'retry';
}
