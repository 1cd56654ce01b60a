// The messages between the extension host and the page of Show Data Sent.

/**
 * `not-sent` was attempted, and no connection came about. `unknown` had a connection, or may have had one, and got no
 * answer. `refused` was stopped by the policy.
 */
export type Delivery = 'sent' | 'waiting' | 'unknown' | 'not-sent' | 'refused';

export interface Destination {
  kind: 'api' | 'command' | 'mcp';
  name: string;
  counts: Record<Delivery, number>;
  /** Of what was sent, or may have been. The size of a command's traffic is not seen. */
  bytes?: number;
  /** What it was used for, and why anything was stopped. */
  uses: { text: string; times: number }[];
}

export interface SentFile {
  path: string;
  /** The kinds of the parts that held it. */
  ways: string[];
  /** The numbers of the first and the last request that carried it. */
  first: number;
  last: number;
  /** False if none of those is known to have arrived. */
  certain: boolean;
  deniedNow: boolean;
}

/** A part of a request, such as a message or a result. */
export interface Part {
  kind: string;
  text: string;
  /** The files whose text it holds. */
  files: string[];
  /** The files of which it gives only the names. */
  names?: string[];
}

export interface SentRequest {
  number: number;
  time: string;
  method: string;
  host: string;
  endpoint: string;
  models: string[];
  bytes: number;
  delivery: Delivery;
  /** Why it was not sent. */
  reason?: string;
  status?: number;
  requestId?: string;
  policy?: string;
  subagent?: { id: string; task: string };
  /** What no earlier request is known to have delivered. */
  parts: Part[];
  serverTools: string[];
  serverCalls: string[];
}

export interface DataSentView {
  title: string;
  state: 'running' | 'idle' | 'closed';
  destinations: Destination[];
  unconfinedCommands: number;
  files: SentFile[];
  /** One page of them. `from` counts from 0. */
  requests: { from: number; total: number; rows: SentRequest[] };
}

export type DataSentHostMessage = { type: 'view'; view: DataSentView };

/** A page of requests: the one at this place, or that which holds this request. With neither, the latest. */
export interface RequestsWanted {
  from?: number;
  number?: number;
}

export type DataSentPageMessage =
  { type: 'ready' } | { type: 'requests'; wanted: RequestsWanted } | { type: 'export' } | { type: 'exportLedger' };
