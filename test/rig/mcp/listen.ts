import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';

/** An HTTP server on loopback, which notes the path of each request. */
export async function listen(answer, port = 0) {
  const paths: string[] = [];
  const server = http.createServer((request, response) => {
    paths.push(request.url!.split('?')[0]!);
    void answer(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const { port: taken } = server.address() as AddressInfo;
  const stop = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${taken}`, port: taken, paths, stop };
}

export const sendJson = (response, value, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
