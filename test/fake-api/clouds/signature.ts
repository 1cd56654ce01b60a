import { createHash, createHmac } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { ACCOUNT } from './hosts';

const hash = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');
const hmac = (key: string | Buffer, data: string) => createHmac('sha256', key).update(data).digest();
const escape = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);

/** Works AWS's Signature Version 4 out again from what arrived, and compares it with the one that was sent. */
export function hasValidSignature({ method, url, headers }: IncomingMessage, body: Buffer, service: string): boolean {
  const time = String(headers['x-amz-date']);
  const scope = [time.slice(0, 8), ACCOUNT.awsRegion, service, 'aws4_request'];
  const names = /SignedHeaders=([^,]*)/.exec(headers.authorization ?? '')?.[1]?.split(';') ?? [];
  const { pathname, searchParams } = new URL(url ?? '', 'http://127.0.0.1');
  const canonical = [
    method,
    pathname.split('/').map(escape).join('/'),
    [...searchParams]
      .map((pair) => pair.map(escape).join('='))
      .sort()
      .join('&'),
    names.map((name) => `${name}:${String(headers[name]).replace(/\s+/g, ' ')}\n`).join(''),
    names.join(';'),
    hash(body),
  ].join('\n');
  const key = scope.reduce<string | Buffer>(hmac, `AWS4${ACCOUNT.secretAccessKey}`);
  const signature = hmac(key, ['AWS4-HMAC-SHA256', time, scope.join('/'), hash(canonical)].join('\n')).toString('hex');
  const expected = `AWS4-HMAC-SHA256 Credential=${ACCOUNT.accessKeyId}/${scope.join('/')}, SignedHeaders=${names.join(';')}, Signature=${signature}`;
  return names.includes('host') && headers.authorization === expected;
}
