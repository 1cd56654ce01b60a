import { batchesApi, type BatchesApi } from '../../api/batches';
import type { Connection } from '../../api/client';
import { createApi } from '../../api/index';
import type { Api, Fault, Outcome } from '../../api/types';
import type { Policy } from '../../policy/policy';
import type { Workspace } from '../../workspace/workspace';
import type { Stop } from './job';

export interface BatchContext {
  workspace: Workspace;
  /** Keys, which must never enter a prompt. */
  secrets: ReadonlySet<string>;
  signal: AbortSignal;
}

/** What a job needs from the editor and the API. */
export interface Services extends BatchContext {
  baseUrl: string;
  policy(): Policy;
  api: Api;
  batches: BatchesApi;
}

export function batchServices(connection: Connection, context: BatchContext): Services {
  const [api, batches] = [createApi(connection), batchesApi(connection, context.signal)];
  return { ...context, api, batches, baseUrl: connection.baseUrl, policy: () => connection.policy() };
}

/** Ends a step of a job. After a transient one, the job goes on by itself. */
export class Stopped extends Error {
  constructor(
    readonly stop: Stop,
    readonly transient = false,
  ) {
    super(stop.text);
  }

  static by({ kind, text }: Fault): Stopped {
    return new Stopped({ cause: kind === 'refused' ? 'policy' : 'fault', text }, kind === 'transient');
  }
}

export function valueOf<Value>(outcome: Outcome<Value>): Value {
  if (outcome.fault) throw Stopped.by(outcome.fault);
  return outcome.value;
}
