import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { RootsListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { listen } from './listen';

const said = (value) => ({ content: [{ type: 'text' as const, text: String(value) }] });

/** A server of 2025-11-25 with sessions. If `intercept` returns anything, it has answered the request itself. */
export async function hostOlderServer({ port = 0, unknownSession = 404, json = false, intercept }) {
  const sessions = new Map();
  const state = { sessions, ran: [] as string[], roots: [] as unknown[] };

  function createServer() {
    const mcp = new McpServer({ name: 'older', version: '1' });
    mcp.registerTool('count', {}, () => said(state.ran.push('count')));
    mcp.registerTool('big', { inputSchema: { size: z.number() } }, ({ size }) => said('x'.repeat(size)));
    mcp.registerTool('hang', {}, async ({ _meta, sendNotification }) => {
      state.ran.push('hang');
      await sendNotification({
        method: 'notifications/progress',
        params: { progressToken: _meta!.progressToken!, progress: 1 },
      });
      return new Promise<never>(() => undefined);
    });
    mcp.registerTool('ask', {}, async ({ requestId }) => {
      const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } } as const;
      const answer = await mcp.server.elicitInput(
        { message: 'Branch?', requestedSchema },
        { relatedRequestId: requestId },
      );
      return said(JSON.stringify(answer));
    });
    mcp.server.setNotificationHandler(RootsListChangedNotificationSchema, async () => {
      state.roots = (await mcp.server.listRoots()).roots;
    });
    return mcp;
  }

  const listener = await listen(async (request, response) => {
    const body = JSON.parse((await text(request)) || '{}');
    if (intercept?.(body, response, request)) return;
    const id = request.headers['mcp-session-id'];
    if (id && !sessions.has(id)) return response.writeHead(unknownSession).end('No valid session ID provided');
    let transport = sessions.get(id);
    if (!transport) {
      const onsessioninitialized = (created) => void sessions.set(created, transport);
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized,
        enableJsonResponse: json,
      });
      await createServer().connect(transport);
    }
    await transport.handleRequest(request, response, body);
  }, port);
  return Object.assign(state, listener, { url: `${listener.origin}/mcp` });
}
