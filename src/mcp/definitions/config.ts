import { getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { serverSlug } from '../names';

/** A file's text, or the user's setting. */
export type Source = {
  label: string;
  /** What `${workspaceFolder}` stands for. */
  folder?: string;
} & ({ file: string; text: string } | { file: string; unreadable: string } | { servers: unknown });

const scalar = z.union([z.string(), z.number(), z.boolean()], 'expected text').transform(String);
const filled = z.string().trim().min(1, 'it is empty');
/** `null` unsets a variable. */
const variables = z.record(z.string(), scalar.nullable()).nullish();

const stdio = z.object({
  command: filled,
  args: z.array(scalar).nullish(),
  env: variables,
  cwd: z.string().nullish(),
  envFile: z.string().nullish(),
});
const oauth = z.object({
  clientId: scalar.optional(),
  clientSecret: scalar.optional(),
  scopes: z.union([z.string(), z.array(z.string()).transform((scopes) => scopes.join(' '))]).optional(),
  callbackPort: z.coerce.number().int().min(1).max(65_535).optional(),
});
/** Other agents also write `"oauth": false` or `true`, which says nothing that Outrider needs. */
const statedFields = (value: unknown) =>
  typeof value === 'object' && value !== null
    ? Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null && field !== ''))
    : undefined;
const http = z.object({
  url: filled,
  headers: variables,
  oauth: z.preprocess(statedFields, oauth.optional()).optional(),
});
const input = z.object({
  id: z.string(),
  description: z.string().optional().catch(undefined),
  default: scalar.optional().catch(undefined),
  password: z.boolean().optional().catch(true),
  options: z.array(z.union([scalar, z.object({ value: scalar }).transform(({ value }) => value)])).optional(),
});
const LISTS = ['servers', 'mcpServers'];
const anyObject = z.record(z.string(), z.unknown());

export type Definition = z.output<typeof stdio> | z.output<typeof http>;
export type Input = z.output<typeof input>;

export interface Configured {
  name: string;
  source: Source;
  definition: Definition;
  inputs: Input[];
  /** Its type is `sse`, so the older transport is tried first. */
  sse?: boolean;
}
export type Entry = Configured | { name: string; source: Source; state: 'failed' | 'off'; detail: string };

function readServer(name: string, value: unknown, source: Source, inputs: Input[], place: string): Entry {
  const failed = (why: string): Entry => ({ name, source, state: 'failed', detail: `${place}: ${why}` });
  const { data: fields } = anyObject.safeParse(value);
  if (!fields) return failed('a server must be an object with a "command" or a "url".');
  if (fields.disabled === true || fields.enabled === false)
    return { name, source, state: 'off', detail: `It is disabled in ${source.label}.` };
  if (fields.command === undefined && fields.url === undefined) {
    const wrapped = [...LISTS, 'mcp'].includes(name);
    return failed(
      wrapped ? `list the servers here without "${name}" around them.` : 'it needs a "command" or a "url".',
    );
  }
  if (!fields.type && fields.command && fields.url) return failed('it has a "command" and a "url". Remove one.');

  const guessed = fields.url ? 'http' : 'stdio';
  const type = typeof fields.type === 'string' ? fields.type.trim().toLowerCase() || guessed : guessed;
  const remote = /^((streamable[-_]?)?http|sse)$/.test(type) ? http : undefined;
  const schema = type === 'stdio' ? stdio : remote;
  if (!schema) return failed(`the type "${type}" is not supported. Use "stdio", "http" or "sse".`);
  const parsed = schema.safeParse(fields);
  if (parsed.success) return { name, source, definition: parsed.data, inputs, sse: type === 'sse' };
  const issues = parsed.error.issues.map(({ path, message }) => `"${path.join('.')}" is not valid (${message})`);
  return failed(`${issues.join('; ')}.`);
}

function readFile(source: Source, saved: string): Entry[] {
  const text = saved.replace(/^\uFEFF/, '');
  const place = (at: { offset: number }) =>
    `${source.label}, line ${text.slice(0, at.offset).split(/\r\n?|\n/).length}`;
  const broken = (at: { offset: number }, why: string): Entry[] => [
    { name: source.label, source, state: 'failed', detail: `${place(at)}: ${why}` },
  ];
  if (text.includes('\0')) return broken({ offset: 0 }, 'the file is not UTF-8. Save it with that encoding.');
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) return broken(error, `the JSON is not valid (${printParseErrorCode(error.error)}).`);
  if (!root) return [];
  if (root.type !== 'object') return broken(root, 'the file must hold an object with "servers" or "mcpServers".');

  const properties = (node: Node) =>
    (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
      key && value ? [{ key: String(key.value), value }] : [],
    );
  // Many READMEs show the block for VS Code's settings, which has one more level.
  const top = properties(root).flatMap((one) =>
    one.key === 'mcp' && one.value.type === 'object' ? properties(one.value) : one,
  );
  const lists = top.filter(({ key }) => LISTS.includes(key));
  const stray = top.find(({ key }) => key !== 'inputs' && key !== '$schema');
  if (lists.length === 0 && stray) return broken(stray.value, 'servers belong under "servers" or "mcpServers".');

  const declared = top.flatMap(({ key, value }) => (key === 'inputs' && value.children) || []);
  const inputs = declared.flatMap((node) => input.safeParse(getNodeValue(node)).data ?? []);
  return lists.flatMap(({ key, value }) => {
    if (value.type !== 'object') return broken(value, `"${key}" must be an object that maps names to servers.`);
    return properties(value).map((server) =>
      readServer(server.key, getNodeValue(server.value), source, inputs, place(server.value)),
    );
  });
}

function readSource(source: Source): Entry[] {
  const failed = (why: string): Entry[] => [
    { name: source.label, source, state: 'failed', detail: `${source.label} ${why}` },
  ];
  if ('unreadable' in source) return failed(`cannot be read: ${source.unreadable}`);
  if ('text' in source) return readFile(source, source.text);
  const { data: servers } = anyObject.safeParse(source.servers);
  if (!servers) return failed('must be an object that maps names to servers.');
  return Object.entries(servers).map(([name, value]) => readServer(name, value, source, [], source.label));
}

/** Every server under a name of its own. Earlier sources keep theirs, so a workspace cannot take the user's. */
export function readSources(sources: readonly Source[]): Entry[] {
  const entries = new Map<string, Entry>();
  const seen = new Set<string>();
  for (const entry of sources.flatMap(readSource)) {
    if ('definition' in entry) {
      // Projects repeat their servers in both files, for different editors.
      const identity = JSON.stringify([entry.name, 'file' in entry.source, entry.source.folder, entry.definition]);
      if (seen.has(identity)) continue;
      seen.add(identity);
    }
    let { name } = entry;
    for (let count = 2; entries.has(serverSlug(name)); count++) name = `${entry.name}-${count}`;
    entries.set(serverSlug(name), { ...entry, name });
  }
  return [...entries.values()];
}
