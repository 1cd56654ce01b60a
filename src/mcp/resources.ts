import * as z from 'zod';
import type { Request } from './client/connection';
import { callResult, type CallResult } from './result';

const readOnly = { readOnlyHint: true };

/** The tools through which the model reads a server's resources, in the form in which a server lists its own. */
export const resourceTools = (server: string) => [
  {
    name: 'list_resources',
    description: `Lists the resources (documents, records, files) of the MCP server ${server}, or its URI templates.`,
    inputSchema: {
      type: 'object',
      properties: {
        templates: { type: 'boolean', description: 'List URI templates instead.' },
        cursor: { type: 'string', description: 'The nextCursor of the page before.' },
      },
    },
    annotations: readOnly,
  },
  {
    name: 'read_resource',
    description: `Reads a resource of the MCP server ${server} by its URI.`,
    inputSchema: { type: 'object', properties: { uri: { type: 'string' } }, required: ['uri'] },
    annotations: readOnly,
  },
];

type Send = (request: Request) => Promise<unknown>;

export async function readResource(send: Send, uri: unknown): Promise<CallResult> {
  const answer = await send({ method: 'resources/read', params: { uri } });
  const { contents = [] } = z.object({ contents: z.array(z.unknown()) }).safeParse(answer).data ?? {};
  return callResult.parse({ content: contents.map((resource) => ({ type: 'resource', resource })) });
}

export async function callResourceTool(send: Send, tool: string, input: Record<string, unknown>): Promise<CallResult> {
  if (tool === 'read_resource') return readResource(send, input.uri);
  const method = input.templates === true ? 'resources/templates/list' : 'resources/list';
  const page = await send({ method, params: { cursor: input.cursor } });
  return callResult.parse({ content: [{ type: 'text', text: JSON.stringify(page) }] });
}
