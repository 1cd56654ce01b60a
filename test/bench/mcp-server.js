// An MCP server whose one tool answers with as much text as it is asked for. It serves stdio, and HTTP if it is forked.
import http from 'node:http';
import process from 'node:process';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const LINE = 'A line of a long result, of about the usual length.\n';

function answer(message) {
  const { id, method, params } = JSON.parse(message || '{}');
  const serverInfo = { name: 'big', version: '1' };
  const result = {
    initialize: () => ({ protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo }),
    'tools/list': () => ({ tools: [{ name: 'big', inputSchema: { type: 'object' } }] }),
    'tools/call': () => ({ content: [{ type: 'text', text: LINE.repeat(params.arguments.size / LINE.length) }] }),
  }[method]?.();
  const body = result ? { result } : { error: { code: -32601, message: 'No such method' } };
  return id === undefined ? undefined : JSON.stringify({ jsonrpc: '2.0', id, ...body });
}

if (process.send) {
  const server = http.createServer(async (request, response) => {
    const json = answer(await text(request));
    if (!json) response.writeHead(request.method === 'POST' ? 202 : 405).end();
    else if (request.url === '/json') response.writeHead(200, { 'content-type': 'application/json' }).end(json);
    else response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${json}\n\n`);
  });
  server.listen(0, '127.0.0.1', () => process.send(`http://127.0.0.1:${server.address().port}`));
  process.on('disconnect', () => process.exit());
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    const json = answer(line);
    if (json) process.stdout.write(`${json}\n`);
  }
}
