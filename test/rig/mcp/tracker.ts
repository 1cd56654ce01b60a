// An issue tracker that speaks MCP 2026-07-28. As a program it serves stdio, after a delay in milliseconds.
import fs from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { acceptedContent, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

export const INSTRUCTIONS = 'Search before you file an issue. See https://tracker.example/rules';
const said = (text: string) => ({ content: [{ type: 'text' as const, text }] });
const details = z.object({
  title: z.string().meta({ title: 'Title' }),
  priority: z.enum(['low', 'high']).meta({ title: 'Priority' }).default('low'),
  points: z.int().min(1).meta({ title: 'Points', description: 'An estimate of the work.' }).optional(),
  notify: z.boolean().meta({ title: 'Notify the team' }).default(true),
});

/** `chart` reports progress, and then waits for `drawn`. */
export function tracker({ drawn = Promise.resolve(), more = false } = {}) {
  const server = new McpServer({ name: 'tracker', version: '1' }, { instructions: INSTRUCTIONS });
  const project = z.string().meta({ 'x-mcp-header': 'Project' });
  server.registerTool('search', { description: 'Searches issues.', inputSchema: z.object({ project }) }, (input) => ({
    ...said('Found 1 issue.'),
    structuredContent: { issues: [`${input.project}-7`] },
  }));
  server.registerTool('file', { description: 'Files an issue.', inputSchema: z.object({}) }, (_, { mcpReq }) => {
    if (mcpReq.inputResponses) return said(JSON.stringify(acceptedContent(mcpReq.inputResponses, 'details') ?? null));
    const asked = inputRequired.elicit({ message: 'What shall the issue say?', requestedSchema: details });
    return inputRequired({ inputRequests: { details: asked } });
  });
  server.registerTool('pay', { inputSchema: z.object({ url: z.string() }) }, ({ url }, { mcpReq }) => {
    if (mcpReq.inputResponses) return said(JSON.stringify(mcpReq.inputResponses.page));
    return inputRequired({ inputRequests: { page: inputRequired.elicitUrl({ message: 'Pay here.', url }) } });
  });
  server.registerTool('roots', { inputSchema: z.object({}) }, (_, { mcpReq }) => {
    if (mcpReq.inputResponses) return said(JSON.stringify(mcpReq.inputResponses.roots));
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  });
  server.registerTool('chart', { description: 'Draws a chart.', inputSchema: z.object({}) }, async (_, { mcpReq }) => {
    const params = { progressToken: mcpReq._meta!.progressToken!, progress: 1, message: 'Counting issues' };
    await mcpReq.notify({ method: 'notifications/progress', params });
    await drawn;
    const data = fs.readFileSync('media/icon.png', 'base64');
    return { content: [{ type: 'image', mimeType: 'image/png', data }] };
  });
  if (more) server.registerTool('close', { inputSchema: z.object({}) }, () => said('Closed.'));
  const argsSchema = z.object({ issue: z.string(), focus: z.string().optional() });
  server.registerPrompt('triage', { description: 'Triage an issue', argsSchema }, ({ issue, focus = 'all' }) => ({
    messages: [
      { role: 'user', content: { type: 'text', text: `Triage ${issue} for ${focus}, by https://tracker.example/how` } },
    ],
  }));
  server.registerResource('Roadmap', 'tracker://roadmap', {}, ({ href }) => ({
    contents: [{ uri: href, text: 'Ship sign-in in May.' }],
  }));
  return server;
}

if (process.argv[1] === import.meta.filename)
  void delay(Number(process.argv[2] ?? 0)).then(() => serveStdio(() => tracker(), { legacy: 'reject' }));
