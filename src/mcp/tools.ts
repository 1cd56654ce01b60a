import * as z from 'zod';
import { head } from '../base/text';
import { allowsTool } from '../policy/permissions/decide';
import type { Policy } from '../policy/policy';
import { invalidInput, readInput } from '../tools/read-input';
import type { CallContext, Tool } from '../tools/tool';
import { toolNames } from './names';
import { outputOf, type CallResult } from './result';
import { fitSchema, isObject, type FittedSchema } from './schema';

const DESCRIPTION_CHARS = 4000;
const SCHEMA_CHARS = 100_000;

const listing = z.object({
  name: z.string(),
  description: z.string().catch(''),
  inputSchema: z.unknown().optional(),
  outputSchema: z.unknown().optional(),
  annotations: z.object({ readOnlyHint: z.boolean() }).catch({ readOnlyHint: false }),
  execution: z.object({ taskSupport: z.string() }).optional().catch(undefined),
});

export interface ServerTool extends FittedSchema {
  name: string;
  ownName: string;
  ownSchema: unknown;
  description: string;
  readOnlyHint: boolean;
  /** As JSON, if the tool declares one. */
  outputSchema?: string;
}

export type Call = (tool: string, input: Record<string, unknown>, context: CallContext) => Promise<CallResult>;

const wellFormed = (_key: string, value: unknown) => {
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, one]) => [key.toWellFormed(), one]));
  return typeof value === 'string' ? value.toWellFormed() : value;
};

/** A server's list as the API can take it, in an order that does not depend on the server's. */
export function readTools(server: string, listed: readonly unknown[], leftOut: (why: string) => void): ServerTool[] {
  const usable = new Map<string, Omit<ServerTool, 'name'>>();
  for (const item of listed) {
    const { data: tool } = listing.safeParse(item);
    const schema = JSON.stringify(tool?.inputSchema ?? {});
    if (!tool) leftOut('A tool has no name.');
    else if (usable.has(tool.name)) leftOut(`${tool.name} is listed twice.`);
    else if (tool.execution?.taskSupport === 'required') leftOut(`${tool.name} runs only as an MCP task.`);
    else if (schema.length > SCHEMA_CHARS) leftOut(`The schema of ${tool.name} is over ${SCHEMA_CHARS} characters.`);
    else {
      const description = tool.description.trim() || `${tool.name}, a tool of the MCP server ${server}.`;
      usable.set(tool.name, {
        ...fitSchema(JSON.parse(schema, wellFormed)),
        ownName: tool.name,
        ownSchema: tool.inputSchema,
        description: head(description.toWellFormed(), DESCRIPTION_CHARS),
        readOnlyHint: tool.annotations.readOnlyHint,
        outputSchema: isObject(tool.outputSchema) ? JSON.stringify(tool.outputSchema) : undefined,
      });
    }
  }
  const names = toolNames(server, [...usable.keys()]);
  return [...usable.values()]
    .map((tool) => ({ ...tool, name: names.get(tool.ownName) ?? tool.ownName }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

function scriptOutput({ outputSchema }: ServerTool): string {
  if (outputSchema === undefined) return 'its whole result as text.';
  return outputSchema.length > DESCRIPTION_CHARS
    ? 'its result as a JSON object.'
    : `JSON with this schema: ${outputSchema}`;
}

export function clientTool(server: string, tool: ServerTool, policy: Policy, call: Call): Tool {
  const { name, ownName, readOnlyHint } = tool;
  // A script cannot wait for approval, and the API refuses a recursive schema on a tool that scripts call.
  const scriptable = readOnlyHint && !tool.recursive && allowsTool(name, policy);
  return {
    name,
    description: tool.description,
    inputSchema: tool.schema,
    readOnly: scriptable,
    deferred: true,
    ...(scriptable && { scriptOutput: scriptOutput(tool) }),
    async prepare(given, context) {
      const input = readInput(name, tool.schema, given);
      if (!isObject(input)) throw invalidInput(`The input of ${name} must be an object.`);
      const own = Object.entries(input).map(([key, value]) => [tool.parameters.get(key) ?? key, value] as const);
      const script = tool.outputSchema === undefined ? 'text-script' : 'json-script';
      const reader = context.forScript ? script : 'model';
      return Promise.resolve({
        effect: { kind: 'mcp', tool: name, readOnly: readOnlyHint },
        summary: `Call ${ownName} on ${server}`,
        run: async () => ({
          ...outputOf(await call(ownName, Object.fromEntries(own), context), reader, context.cutOutputs),
          // What a server reads cannot be seen.
          files: [],
          title: `Called ${ownName} on ${server}`,
        }),
      });
    },
  };
}
