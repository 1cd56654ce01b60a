import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ErrorReply } from './reply';

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  raw: Buffer;
  /** The parsed body of a JSON request. */
  body: unknown;
}

export interface Route {
  method: string;
  path: RegExp;
  /** Receives the groups that `path` captured. */
  handle(exchange: Exchange, ...groups: string[]): void | Promise<void>;
}

export function sendJson(
  response: ServerResponse,
  status: number,
  body: unknown,
  headers?: Record<string, string>,
): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, { status, error, headers }: ErrorReply): void {
  sendJson(response, status, { type: 'error', error, request_id: response.getHeader('request-id') }, headers);
}
