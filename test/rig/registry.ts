import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import os from 'node:os';
import path from 'node:path';

const MANIFEST = { name: 'pad-left', version: '1.0.0' };

function tarball(): Buffer {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'outrider-'));
  fs.mkdirSync(path.join(cwd, 'package'));
  fs.writeFileSync(path.join(cwd, 'package/package.json'), JSON.stringify(MANIFEST));
  fs.writeFileSync(
    path.join(cwd, 'package/index.js'),
    'module.exports = (text, n) => String(text).padStart(n, "0");\n',
  );
  const bytes = execFileSync('tar', ['-czf', '-', 'package'], { cwd });
  fs.rmSync(cwd, { recursive: true });
  return bytes;
}

/**
 * A loopback host that serves the npm package `pad-left`, and answers anything else with "hello". It answers as a
 * company's proxy too, without connecting anywhere. To a confined command on Linux, 127.0.0.2 is another machine.
 */
export async function startRegistry(address = '127.0.0.2') {
  const requests: string[] = [];
  const server = http.createServer(({ url, headers }, response) => {
    requests.push(url);
    if (url.endsWith('.tgz')) return response.end(tarball());
    if (!url.endsWith('/pad-left')) return response.end('hello');
    const version = { ...MANIFEST, dist: { tarball: `http://${headers.host}/pad-left-1.0.0.tgz` } };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ ...MANIFEST, 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }));
  });
  await once(server.listen(0, address), 'listening');
  const { port } = server.address() as AddressInfo;
  const host = `${address}:${port}`;
  return { port, host, url: `http://${host}`, requests, close: () => void server.close().closeAllConnections() };
}
