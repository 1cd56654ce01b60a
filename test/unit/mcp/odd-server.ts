// A server that misbehaves on request. It speaks JSON-RPC by hand, as the SDK would refuse to say these things.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const mode = process.argv[2];
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const said = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
const readOnly = { annotations: { readOnlyHint: true } };
const cancelled: unknown[] = [];

let tools: unknown[] = [
  ...['crash', 'hang', 'cancelled', 'change', 'spawn', 'a.b', 'a_b', 'a_b', 'x'.repeat(200)].map((name) => ({ name })),
  { name: 'odd-input', inputSchema: { oneOf: [{ properties: { 'filter[name]': { type: 'string' } } }] } },
  { name: 'tree', inputSchema: { type: 'object', properties: { child: { $ref: '#' } } }, ...readOnly },
  { name: 'big', inputSchema: 'none', ...readOnly },
  { description: 'It has no name.' },
];
if (mode === 'asking') tools.push({ name: 'ask' });
if (mode === 'reversed') tools.reverse();
if (mode === 'thousand') tools = Array.from({ length: 1000 }, (_, index) => ({ name: `tool${index}` }));
if (mode === 'dies') {
  console.error(`Bad token ${process.env.TOKEN ?? ''}`);
  process.exit(2);
}
console.log('A banner that is not JSON');

function call({ name, arguments: input }) {
  if (name === 'crash') process.exit(3);
  if (name === 'cancelled') return said(cancelled.length);
  if (name === 'big') return { ...said('x'.repeat(input.size ?? 200_000)), structuredContent: { undeclared: true } };
  if (input.flood) console.error(`${'A line\n'.repeat(input.flood / 7)}The end`);
  if (name === 'spawn') return said([process.pid, spawn('sleep', ['60'], { stdio: 'ignore' }).pid]);
  if (name === 'change') {
    tools = [{ name: 'new' }];
    send({ method: 'notifications/tools/list_changed' });
  }
  return said({ name, input });
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (mode === 'silent') return;
  if (method === 'initialize') {
    const serverInfo = { name: 'odd', version: '1' };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  } else if (method === 'tools/list') {
    const from = Number(params?.cursor ?? 0);
    const next = from + 5 < tools.length ? String(from + 5) : null;
    const nextCursor = mode === 'circle' ? '0' : next;
    send({ id, result: { tools: tools.slice(from, from + 5), nextCursor } });
  } else if (method === 'notifications/cancelled') {
    cancelled.push(params.requestId);
  } else if (params?.name === 'hang') {
    send({ method: 'notifications/progress', params: { progressToken: params._meta.progressToken, progress: 1 } });
  } else if (params?.name === 'ask') {
    const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
    send({ id: `for ${id}`, method: 'elicitation/create', params: { message: 'Branch?', requestedSchema } });
  } else if (result) {
    send({ id: Number(id.slice('for '.length)), result: said(result) });
  } else if (method === 'tools/call') {
    send({ id, result: call(params) });
  } else if (id !== undefined && mode !== 'deaf') {
    if (mode === 'strict') process.exit(1);
    send({ id, error: { code: -32601, message: 'Method not found' } });
  }
});
