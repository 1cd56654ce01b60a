import nodePath from 'node:path';
import { oneLine } from '../../base/text';
import { relativeWithin } from '../paths';
import { unused, type ByName, type InstructionFile } from './file';
import { FrontMatter } from './front-matter';
import { embedsCommands, firstParagraph } from './markdown';
import { namesIn, statOf, withBody, type Reader } from './reader';

const DESCRIPTION_CHARS = 1536;
/** These would skip approvals, run commands, or change the cost or the tools on offer. */
const GRANTS = [
  'allowed-tools',
  'disallowed-tools',
  'hooks',
  'shell',
  'model',
  'effort',
  'context',
  'agent',
  'mode',
  'tools',
];

export const PROJECT_SKILLS = ['.agents/skills', '.claude/skills', '.github/skills'];
export const HOME_SKILLS = ['.agents/skills', '.claude/skills', '.copilot/skills'];

/** A name that can be typed after a slash. */
export const commandName = (name: string): string => name.trim().replaceAll('/', ':').replace(/\s+/g, '-').normalize();

export function byName(name: string, description: string, more: Partial<ByName>): ByName {
  const shown = oneLine(description, DESCRIPTION_CHARS);
  return { when: 'named', name, description: shown, parameters: [], byModel: false, byUser: true, ...more };
}

export async function readSkills(reader: Reader, folders: readonly string[]): Promise<InstructionFile[]> {
  const found = folders.map(async (folder) => {
    const names = await namesIn(reader.at(folder));
    return Promise.all(names.map((name) => readSkill(reader, reader.at(folder, name))));
  });
  return (await Promise.all(found)).flat(2);
}

async function readSkill(reader: Reader, folder: string): Promise<InstructionFile[]> {
  const names = await namesIn(folder);
  const main = names.find((name) => name.toUpperCase() === 'SKILL.MD');
  const file = main && (await reader.read('skill', nodePath.join(folder, main)));
  if (!file) return [];
  if (file.use.when === 'never') return [file];
  const fields = new FrontMatter(file.text);
  const own = commandName(nodePath.basename(folder));
  const stated = fields.text('name');
  const name = /^[\p{L}\p{N}_:.-]{1,64}$/u.test(stated) ? stated : own;
  if (stated && stated !== own) file.problems.push(`Its name, "${oneLine(stated, 80)}", is not that of its folder.`);
  if (!fields.text('description')) file.problems.push('It has no description, so its first paragraph serves as one.');
  if (names.includes('.claude-plugin') && (await statOf(nodePath.join(folder, '.claude-plugin', 'plugin.json'))))
    file.ignored.push('the hooks and MCP servers of its plugin.json');
  return [invocable(file, fields, name)];
}

/** Claude Code's commands, where `a/b.md` is `/a:b`. */
export function readCommands(reader: Reader): Promise<InstructionFile[]> {
  const folder = reader.at('.claude/commands');
  return readEach(reader, folder, '.md', (_, path) => relativeWithin(folder, path)?.slice(0, -'.md'.length) ?? '');
}

/** Copilot's prompt files. */
export function readPrompts(reader: Reader, folder: string): Promise<InstructionFile[]> {
  const ending = '.prompt.md';
  const nameOf = (fields: FrontMatter, path: string) =>
    fields.text('name') || nodePath.basename(path).slice(0, -ending.length);
  return readEach(reader, reader.at(folder), ending, nameOf);
}

async function readEach(
  reader: Reader,
  folder: string,
  ending: string,
  nameOf: (fields: FrontMatter, path: string) => string,
): Promise<InstructionFile[]> {
  const found = (await reader.walk(folder, ending)).map(async (path) => {
    const file = await reader.read('command', path);
    if (!file || file.use.when === 'never') return file ?? [];
    const fields = new FrontMatter(file.text);
    return invocable(file, fields, commandName(nameOf(fields, path)));
  });
  return (await Promise.all(found)).flat();
}

function invocable(file: InstructionFile, fields: FrontMatter, name: string): InstructionFile {
  const { body } = fields;
  const inputs = [...body.matchAll(/\$\{input:([^:}\n]{1,100})/g)].map(([, input = '']) => input);
  const declared = fields.list('arguments').flatMap((names) => names.split(/\s+/));
  const parameters = [...new Set([...declared, ...inputs])];
  const description = [fields.text('description') || firstParagraph(body), fields.text('when_to_use')].join(' ');
  const use = byName(name, description, {
    parameters,
    hint: oneLine(fields.text('argument-hint') || parameters.map((each) => `[${each}]`).join(' '), 200) || undefined,
    byModel: file.kind === 'skill' && fields.flag('disable-model-invocation') !== true,
    byUser: fields.flag('user-invocable') !== false,
  });
  const grants = fields.present(GRANTS);
  const ignored = [...file.ignored];
  if (grants.length > 0) ignored.push(`the ${grants.length > 1 ? 'fields' : 'field'} ${grants.join(', ')}`);
  if (embedsCommands(body)) ignored.push('the commands marked with !, which were not run');
  const read = { ...file, use, ignored, problems: [...file.problems, ...fields.problems] };
  if (!use.byModel && !use.byUser) return unused(read, 'its front matter lets neither you nor the model start it');
  return name ? withBody(read, body) : unused(read, 'it has no name');
}
