import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { holdsAnthropicKey } from '../../process/environment';
import { isProgram, readCommandLine } from './command-line';
import type { Configured, Definition, Input } from './config';

export interface CommandLaunch {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

export interface HttpLaunch {
  url: URL;
  headers: Record<string, string>;
  sse?: boolean;
  oauth?: Extract<Definition, { url: string }>['oauth'];
}

export type Launch = CommandLaunch | HttpLaunch;

export interface LaunchContext {
  /** The variables that a server may inherit or name. */
  environment: NodeJS.ProcessEnv;
  /** The Anthropic keys that this window knows. */
  apiKeys(): string[];
  folders(): { name: string; path: string }[];
}

const VARIABLE = /\$\{([^{}]*(?:\$\{[^{}]*\}[^{}]*)*)\}/g;
/** Claude Code runs in the project, so its files mean the project by these. An editor may have started anywhere. */
const PROJECT_VARIABLES = ['PWD', 'CLAUDE_PROJECT_DIR'];
const KEY_VARIABLE = /^ANTHROPIC_.*(KEY|TOKEN)$/i;
/** A gateway's placeholder, such as "x", would match most of the environment. */
const SHORTEST_KEY = 8;
const KEY_REFUSAL = 'and Outrider gives no Anthropic key to a server.';

export const holdsApiKey = (text: string, context: LaunchContext): boolean =>
  holdsAnthropicKey(text) || context.apiKeys().some((key) => key.length >= SHORTEST_KEY && text.includes(key));

/** The inputs that a server uses. One that is not declared counts as a secret. */
export function inputsOf({ definition, inputs }: Configured): Input[] {
  const ids = [...JSON.stringify(definition).matchAll(/\$\{input:([^{}]+)\}/g)].map(([, id = '']) => id);
  return [...new Set(ids)].map((id) => inputs.find((input) => input.id === id) ?? { id, password: true });
}

function expander({ source }: Configured, context: LaunchContext, answers: ReadonlyMap<string, string>) {
  const folder = () => {
    if (source.folder === undefined) throw new Error('It uses ${workspaceFolder}, and no folder is open.');
    return source.folder;
  };
  const folderNamed = (whole: string, name: string) => {
    const folders = context.folders();
    const found = folders.find((each) => each.name === name);
    const open = folders.map((each) => each.name).join(', ') || 'none';
    if (!found) throw new Error(`It uses ${whole}, and no open folder has that name. These are open: ${open}.`);
    return found.path;
  };
  const lookUp = (whole: string, name: string): string => {
    const [, ofFolder, folderName = ''] = /^(workspaceFolder|workspaceFolderBasename):(?!-)(.+)$/.exec(name) ?? [];
    if (ofFolder === 'workspaceFolder') return folderNamed(whole, folderName);
    if (ofFolder) return path.basename(folderNamed(whole, folderName));
    if (name === 'workspaceFolder' || name === 'workspaceRoot') return folder();
    if (name === 'workspaceFolderBasename') return path.basename(folder());
    if (name === 'userHome') return os.homedir();
    if (name === 'pathSeparator' || name === '/') return path.sep;
    const answer = name.startsWith('input:') ? answers.get(name.slice('input:'.length)) : undefined;
    if (answer !== undefined) return answer;

    const [, prefixed, variable, fallback] = /^(env:)?([\w()]+)(?::-(.*))?$/s.exec(name) ?? [];
    if (variable === undefined) throw new Error(`It uses ${whole}, which Outrider cannot fill in there.`);
    if (/^ANTHROPIC_/i.test(variable)) throw new Error(`It uses ${whole}, ${KEY_REFUSAL}`);
    const spelled = (own: string) => process.platform === 'win32' && own.toUpperCase() === variable.toUpperCase();
    const value = PROJECT_VARIABLES.includes(variable)
      ? source.folder
      : context.environment[Object.keys(context.environment).find(spelled) ?? variable];
    if (fallback !== undefined && !value) return expand(fallback);
    // In VS Code's own files, an unset `${env:X}` is empty.
    if (value === undefined && !prefixed) throw new Error(`It uses ${whole}, and ${variable} is not set.`);
    return value ?? '';
  };
  const expand = (text: string): string => text.replace(VARIABLE, lookUp);
  return expand;
}

/** A user's own server starts at home, where no repository can supply its packages or settings. */
const baseOf = ({ source }: Configured) => ('file' in source ? source.folder : undefined) ?? os.homedir();
const fromHome = (text: string) => text.replace(/^~(?=$|[\\/])/, () => os.homedir());

/** The variables of a server's `envFile`. A project's `.env` often holds the Anthropic key, which is left out. */
export async function readEnvFile(server: Configured, context: LaunchContext): Promise<Record<string, string>> {
  const { definition } = server;
  if (!('command' in definition) || !definition.envFile) return {};
  const file = path.resolve(baseOf(server), fromHome(expander(server, context, new Map())(definition.envFile)));
  if (!(await fs.stat(file).catch(() => undefined))?.isFile()) throw new Error(`Its envFile ${file} is not a file.`);
  return withoutKeys(parseEnv(new TextDecoder().decode(await fs.readFile(file))), context);
}

function withoutKeys(variables: object, context: LaunchContext): Record<string, string> {
  return Object.fromEntries(
    Object.entries(variables).filter(
      ([name, value]) => typeof value === 'string' && !KEY_VARIABLE.test(name) && !holdsApiKey(value, context),
    ),
  );
}

/** `fetch` refuses these too, but does not say where the fault is, and may quote the secret. */
function httpLaunch(url: URL, headers: Record<string, string>): HttpLaunch {
  if (url.username || url.password)
    throw new Error('Its URL holds a user name or password. Send them in an "Authorization" header.');
  for (const [name, value] of Object.entries(headers)) {
    try {
      new Headers().set(name, value);
    } catch {
      throw new Error(`The name or value of its header "${name}" holds a character that HTTP does not allow.`);
    }
  }
  return { url, headers };
}

export function launchOf(
  server: Configured,
  context: LaunchContext,
  answers: ReadonlyMap<string, string>,
  fromFile: Record<string, string>,
): Launch {
  const { definition } = server;
  const expand = expander(server, context, answers);
  const fill = (what: string, text: string) => {
    const value = expand(text);
    if (holdsApiKey(value, context) || (value !== '' && KEY_VARIABLE.test(what)))
      throw new Error(`Its ${what} holds a key, ${KEY_REFUSAL}`);
    return value;
  };
  const fillAll = (values: Record<string, string | null>) =>
    Object.fromEntries(
      Object.entries(values).flatMap(([name, text]) => (text === null ? [] : [[name, fill(name, text)]])),
    );

  if ('url' in definition) {
    const address = fill('URL', definition.url);
    if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
      throw new Error(`Its URL "${definition.url}" is not a valid http:// or https:// address.`);
    const { oauth } = definition;
    const optional = (what: string, text?: string) => (text === undefined ? undefined : fill(what, text).trim());
    return {
      ...httpLaunch(new URL(address), fillAll(definition.headers ?? {})),
      sse: server.sse,
      oauth: oauth && {
        ...oauth,
        clientId: optional('clientId', oauth.clientId),
        clientSecret: optional('clientSecret', oauth.clientSecret),
      },
    };
  }
  const cwd = path.resolve(baseOf(server), fromHome(fill('cwd', definition.cwd ?? '.')));
  const inherited = Object.entries({ ...withoutKeys(context.environment, context), PWD: cwd, ...fromFile });
  const envWith = (own: Record<string, string | null>) => ({
    ...Object.fromEntries(inherited.filter(([name]) => !Object.hasOwn(own, name))),
    ...fillAll(own),
  });
  // The line is split before its variables are filled in, so that a folder with a space in its name stays one word.
  const line = isProgram(fromHome(fill('command', definition.command)), cwd, envWith(definition.env ?? {}).PATH)
    ? { program: definition.command, args: [], env: {} }
    : readCommandLine(definition.command);
  return {
    command: fromHome(fill('command', line.program)),
    args: [...line.args, ...(definition.args ?? [])].map((text) => fromHome(fill('argument list', text))),
    cwd,
    env: envWith({ ...definition.env, ...line.env }),
  };
}

/** Quotes anything but a plain word, and spells out characters that could hide or reorder what stands beside them. */
export function visible(text: string): string {
  if (/^[\w@%+=:,./${}~-]+$/.test(text)) return text;
  const spelled = (character: string) => `\\u{${character.codePointAt(0)?.toString(16) ?? ''}}`;
  return JSON.stringify(text).replace(/(?! )[\p{C}\p{Z}]/gu, spelled);
}

/** What the user is asked to accept. Variables stay as written: they show what is passed, and reveal no secret. */
export function describe(definition: Definition, fromFile: Record<string, string>): string {
  const pairs = (title: string, values: Record<string, string | null>) =>
    Object.entries(values).map(
      ([name, text]) => `${title}: ${visible(name)} = ${text === null ? '(unset)' : visible(text)}`,
    );
  if ('url' in definition) {
    const oauth = Object.entries(definition.oauth ?? {}).map(([name, value]) => [name, String(value)] as const);
    const lines = [...pairs('Header', definition.headers ?? {}), ...pairs('Sign-in', Object.fromEntries(oauth))];
    return [`URL: ${visible(definition.url)}`, ...lines].join('\n');
  }
  const { command, args, cwd, env, envFile } = definition;
  return [
    `Command: ${[command, ...(args ?? [])].map(visible).join(' ')}`,
    ...(cwd ? [`Folder: ${visible(cwd)}`] : []),
    ...pairs('Environment', env ?? {}),
    ...(envFile ? [`Environment from ${visible(envFile)}: ${Object.keys(fromFile).map(visible).join(', ')}`] : []),
  ].join('\n');
}
