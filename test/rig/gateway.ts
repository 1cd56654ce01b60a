import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { text } from 'node:stream/consumers';

async function listen(server: http.Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as net.AddressInfo;
  return { port, url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}

/**
 * A company's gateway in front of the fake API. It lives under /anthropic, wants `x-api-key` and a token, calls Opus
 * "corp-large", knows only the first web tools, and offers nothing but Messages.
 */
export async function startGateway(apiUrl: string) {
  const seen: http.IncomingHttpHeaders[] = [];
  const server = http.createServer(async (request, response) => {
    const refuse = (status: number, type: string, message: string) =>
      response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ type: 'error', error: { type, message } }));
    const body = await text(request);
    seen.push(request.headers);
    if (!request.headers['x-api-key'] || request.headers['x-token'] !== 'Token gateway-secret')
      return refuse(401, 'authentication_error', 'Unknown caller');
    if (!request.url.endsWith('/anthropic/v1/messages'))
      return response.writeHead(404).end('<html><h1>No such route</h1></html>');
    if (body.includes('_20260318')) return refuse(400, 'invalid_request_error', 'Unknown tool type');
    const headers = { authorization: `Bearer ${request.headers['x-api-key']}`, 'content-type': 'application/json' };
    const answer = await fetch(`${apiUrl}/v1/messages`, {
      method: 'POST',
      headers,
      body: body.replace('"corp-large"', '"claude-opus-5-5"'),
    });
    response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') }).end(await answer.text());
  });
  return { seen, ...(await listen(server)) };
}

/** An HTTP proxy that knows one host, which it finds on a loopback port. It refuses every other. */
export async function startProxy(host: string, port: number) {
  const server = http.createServer((request, response) => {
    if (request.headers.host !== host) return response.writeHead(502).end();
    const { method, url: path, headers } = request;
    request.pipe(
      http.request({ host: '127.0.0.1', port, method, path, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ),
    );
  });
  server.on('connect', (request, socket) => {
    socket.on('error', () => socket.destroy());
    if (request.url.split(':')[0] !== host) return socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    const onward = net.connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket.pipe(onward.on('error', () => socket.destroy())).pipe(socket);
  });
  return listen(server);
}
