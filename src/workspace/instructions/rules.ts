import nodePath from 'node:path';
import picomatch from 'picomatch';
import type { PathUse } from '../../policy/permissions/effect';
import { realOrSame, relativeWithin } from '../paths';
import { unused, type InstructionFile, type Use } from './file';
import { FrontMatter } from './front-matter';
import { withImports } from './imports';
import { firstParagraph, withoutComments } from './markdown';
import { withBody, type Reader } from './reader';
import { byName, commandName } from './skills';

export const INSTRUCTION_NAMES = [
  'AGENTS.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  '.github/copilot-instructions.md',
  '.cursorrules',
  'CLAUDE.local.md',
];

export interface RuleFormat {
  folder: string;
  ending: string;
  /** Undefined for a rule that is loaded by its name. */
  use(fields: FrontMatter): Use | undefined;
}

const matching = (globs: string[]): Use | undefined => (globs.length > 0 ? { when: 'matching', globs } : undefined);
const atAnyDepth = (glob: string) => glob.replace(/^(!?)(?!!|\.?\/|\*\*\/)/, '$1**/');

const CLAUDE: RuleFormat = {
  folder: '.claude/rules',
  ending: '.md',
  use: (fields) => matching(fields.list('paths')) ?? { when: 'always' },
};

export const COPILOT: RuleFormat = {
  folder: '.github/instructions',
  ending: '.instructions.md',
  use(fields) {
    const globs = fields.list('applyTo');
    return globs.some((glob) => ['*', '**', '**/*'].includes(glob))
      ? { when: 'always' }
      : matching(globs.map(atAnyDepth));
  },
};

const CURSOR: RuleFormat = {
  folder: '.cursor/rules',
  ending: '.mdc',
  use(fields) {
    if (fields.flag('alwaysApply')) return { when: 'always' };
    return matching(fields.list('globs').map((glob) => (glob.includes('/') ? glob : atAnyDepth(glob))));
  },
};

export const PROJECT_RULES = [CLAUDE, COPILOT, CURSOR];
export const HOME_RULES = [CLAUDE, { ...COPILOT, folder: '.copilot/instructions' }];

export async function readInstructions(reader: Reader): Promise<InstructionFile[]> {
  const found = INSTRUCTION_NAMES.map(async (name) => {
    const file = await reader.read('instructions', reader.at(name));
    if (!file || file.use.when === 'never') return file ?? [];
    return withImports(reader, withBody(file, withoutComments(file.text)));
  });
  return (await Promise.all(found)).flat();
}

export async function readRules(reader: Reader, formats: readonly RuleFormat[]): Promise<InstructionFile[]> {
  const found = formats.map(async (format) => {
    const paths = await reader.walk(reader.at(format.folder), format.ending);
    return Promise.all(paths.map((path) => readRule(reader, format, path)));
  });
  return (await Promise.all(found)).flat(2);
}

async function readRule(reader: Reader, format: RuleFormat, path: string): Promise<InstructionFile[]> {
  const file = await reader.read('rule', path);
  if (!file) return [];
  if (file.use.when === 'never') return [file];
  const fields = new FrontMatter(file.text);
  const body = withoutComments(fields.body);
  const description = fields.text('description');
  const name = commandName(nodePath.basename(path).slice(0, -format.ending.length));
  const use = format.use(fields) ?? byName(name, description || firstParagraph(body), { byModel: description !== '' });
  const rule = withBody({ ...file, use, problems: [...file.problems, ...fields.problems] }, body);
  const broken = use.when === 'matching' ? use.globs?.find((glob) => !compiles(glob)) : undefined;
  if (broken !== undefined) return [unused(rule, `"${broken}" is not a valid glob`)];
  return format === CLAUDE ? withImports(reader, rule) : [rule];
}

/** Parentheses are names of folders far more often than they are patterns, as in app/(shop). */
const expression = (glob: string) =>
  picomatch.makeRe(glob.replace(/^!?(\.?\/)?|\/+$/g, '').replace(/[()]/g, '\\$&') || '**', {
    dot: true,
    noextglob: true,
    strictBrackets: true,
    windows: false,
  });

function compiles(glob: string): boolean {
  try {
    expression(glob);
    return true;
  } catch {
    return false;
  }
}

/** Whether the file's instructions hold for this path. `root` is what the globs of the user's own rules start from. */
export function appliesTo({ use, origin }: InstructionFile, path: PathUse, root: string): boolean {
  const relative = relativeWithin(origin.personal ? root : realOrSame(origin.folder), path.real);
  if (use.when !== 'matching' || relative === undefined) return false;
  if (!use.globs) return true;
  // A glob that names a folder covers what is in it.
  const covers = (glob: string) => expression(glob).test(relative) || (/[^*]$/.test(glob) && inFolder(glob, relative));
  const excluding = use.globs.filter((glob) => glob.startsWith('!'));
  const including = use.globs.filter((glob) => !glob.startsWith('!'));
  return (including.length === 0 || including.some(covers)) && !excluding.some(covers);
}

const inFolder = (glob: string, relative: string) => expression(`${glob.replace(/\/+$/, '')}/**`).test(relative);
