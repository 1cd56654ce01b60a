import { once } from 'node:events';
import { createServer, request as forward, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { newId } from '../digest';
import { sendJson } from '../http';
import { reject, Rejection } from '../rejection';
import type { FakeApi } from '../server';
import { ACCOUNT, HOSTS, type HostName, type HostRules } from './hosts';
import { toUsualBody } from './messages';
import { hasValidSignature } from './signature';

/** The host's own no to whoever asks. Unlike a broken rule, it is not listed among the API's rejections. */
class Denial extends Rejection {}

export interface FakeCloud {
  url: string;
  requests: Pick<IncomingMessage, 'url' | 'headers'>[];
  /** The bearer tokens, or AWS's session tokens, that have not expired. */
  tokens: Set<string>;
  /** Set, it denies every request with this status and message. */
  denial?: [number, string];
  close(): Promise<void>;
}

function authenticate(request: IncomingMessage, raw: Buffer, rules: HostRules, tokens: Set<string>): void {
  const { headers } = request;
  const bearer = /^Bearer (.*)/.exec(headers.authorization ?? '')?.[1];
  if (headers['x-api-key'] && headers.authorization) reject('Send one of x-api-key and authorization.');
  if (rules.keyHeader && (rules.keyHeader === 'x-api-key' ? headers['x-api-key'] : bearer) === ACCOUNT.key) return;
  if (rules.service && bearer === undefined) {
    if (!hasValidSignature(request, raw, rules.service))
      throw new Denial('The request signature we calculated does not match the signature you provided.', 403);
    const session = headers['x-amz-security-token'];
    if (session && !tokens.has(String(session)))
      throw new Denial('The security token included in the request is expired', 403);
  } else if (!tokens.has(bearer ?? '')) {
    throw new Denial('Request had invalid authentication credentials.', 401);
  }
}

function checkWorkspaceHeader(host: HostName, { headers }: IncomingMessage): void {
  const expected = host === 'aws' ? ACCOUNT.workspace : undefined;
  if (headers['anthropic-workspace-id'] !== expected) reject(`anthropic-workspace-id must be ${expected ?? 'absent'}.`);
}

/** Plays a cloud in front of the fake API, which answers whatever the cloud lets through. */
export async function startFakeCloud(api: FakeApi, host: HostName): Promise<FakeCloud> {
  const rules: HostRules = HOSTS[host];

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method, headers } = request;
    const { pathname, search } = new URL(request.url ?? '', 'http://127.0.0.1');
    let raw = await buffer(request);
    cloud.requests.push({ url: request.url, headers });
    authenticate(request, raw, rules, cloud.tokens);
    if (cloud.denial) throw new Denial(cloud.denial[1], cloud.denial[0]);
    let path = pathname.slice(rules.prefix.length);
    if (!pathname.startsWith(rules.prefix) || !rules.paths.test(path))
      throw new Rejection(`The requested URL ${pathname} was not found.`, 404);
    checkWorkspaceHeader(host, request);
    if (host === 'vertex' || path === '/v1/messages') {
      if (raw.length > rules.mostBytes) throw new Rejection('The request is too large.', 413);
      raw = Buffer.from(JSON.stringify(toUsualBody(host, path, headers, JSON.parse(raw.toString()))));
      path = '/v1/messages';
    }
    const passed = { ...headers, authorization: 'Bearer from-the-cloud', 'content-length': raw.length };
    delete passed['transfer-encoding'];
    const upstream = forward(api.url + path + search, { method, headers: passed }).end(raw);
    const [answer] = (await once(upstream, 'response')) as [IncomingMessage];
    const { 'request-id': id, ...rest } = answer.headers;
    await pipeline(answer, response.writeHead(answer.statusCode ?? 502, { ...rest, [rules.idHeader]: id }));
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((cause: unknown) => {
      if (response.headersSent) return void response.destroy();
      const { status, message } = cause instanceof Rejection ? cause : new Rejection(String(cause));
      if (!(cause instanceof Denial)) api.rejections.push(message);
      sendJson(response, status, rules.error(status, message), { [rules.idHeader]: newId('cloud') });
    });
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cloud: FakeCloud = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    tokens: new Set(),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
  return cloud;
}
