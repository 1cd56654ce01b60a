import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Params, StreamEvent } from '../log/blocks';
import type { Remedy } from '../log/notice';
import type { Silence } from '../log/turn-event';
import type { ModelProfile } from '../models/profile';
import type { PolicySummary } from '../policy/explain/summary';
import type { Rejection } from './faults/rejection';

export interface Fault {
  /**
   * `transient` may succeed as it is; `container` blames the sandbox's id; `rejected` is the API's no to the request's
   * content; `refused` is the gate's; `final` needs the user to change something.
   */
  kind: 'aborted' | 'transient' | 'container' | 'rejected' | 'refused' | 'final';
  /** The cause and what to do, for the user. */
  text: string;
  remedy?: Remedy;
  /** What the API objected to, where that is something that a turn can mend or explain. */
  rejection?: Rejection;
  status?: number;
  retryAfterMs?: number;
}

export type Outcome<Value> = { value: Value; requestId?: string; fault?: undefined } | { fault: Fault };

/** A request that goes out or was refused, without its content. */
export interface RequestReport {
  method: string;
  host: string;
  endpoint: string;
  bytes: number;
  models: string[];
  serverTools: Record<string, unknown>[];
  policy: PolicySummary;
  refusal?: string;
}

export interface RetryOptions {
  signal: AbortSignal;
  attempts?: number;
  /** A request failed and is tried again at this time. Called with nothing when the wait is over. */
  onRetry?(wait?: { at: number; reason: string }): void;
}

export interface StreamOptions extends RetryOptions {
  onEvent(event: StreamEvent, soFar: BetaMessage): void;
  /** A stream ended early. What had arrived is paid for, and its server work did happen. */
  onBroken(soFar: BetaMessage): void;
  /** The stream has gone quiet. Called with nothing when it goes on or ends. */
  onSilence?: (silence?: Silence) => void;
  /** After this many server errors, the container is blamed for them. */
  containerTries: number;
}

export interface FilesApi {
  /** Resolves to the new file's id. */
  upload(file: { name: string; path: string }, signal: AbortSignal): Promise<Outcome<string>>;
  describe(id: string, signal: AbortSignal): Promise<Outcome<{ name: string; mediaType: string; bytes: number }>>;
  download(id: string, signal: AbortSignal): Promise<Outcome<Uint8Array>>;
  /** A file that is gone already counts as deleted. */
  delete(id: string, signal: AbortSignal): Promise<Outcome<undefined>>;
}

export interface Api {
  files: FilesApi;
  stream(params: Params, options: StreamOptions): Promise<Outcome<BetaMessage>>;
  /** Never fails: without an answer from the Models API, it falls back to what is built in. */
  model(id: string, signal?: AbortSignal): Promise<ModelProfile>;
  /** Every page of the Models API's list. */
  models(): Promise<Outcome<ModelProfile[]>>;
  /** Reports a request that policy ruled out before it was built. */
  recordRefusal(model: string, reason: string): void;
}
