import nodePath from 'node:path';
import { unavailable } from '../../policy/features';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { PathUse } from '../../policy/permissions/effect';
import type { Policy } from '../../policy/policy';
import { locate, realOrSame, relativeWithin } from '../paths';
import { pathOfShown } from '../shown-path';
import type { Workspace } from '../workspace';
import { isNamed, refused, unused, type ByName, type InstructionFile } from './file';
import { Reader } from './reader';
import { appliesTo, COPILOT, HOME_RULES, PROJECT_RULES, readInstructions, readRules } from './rules';
import { HOME_SKILLS, PROJECT_SKILLS, readCommands, readPrompts, readSkills } from './skills';

/** Packages bring instructions for their own maintainers. */
export const INSTALLED = ['node_modules', 'site-packages'];
/** What loads without being asked for must leave the smallest context window room for the work. */
export const MOST_CHARS = 200_000;

type IsDenied = (path: PathUse) => boolean;

/** The instructions, rules, skills and commands of the user and the workspace, as they were at one moment. */
export class Catalog {
  readonly always: InstructionFile[];
  readonly named: InstructionFile<ByName>[];
  readonly #subfolders = new Map<string, Promise<InstructionFile[]>>();

  /** `files` leaves out those of subfolders, which are read as the model gets to them. */
  private constructor(
    private readonly workspace: Workspace,
    private readonly isDenied: IsDenied,
    readonly files: readonly InstructionFile[],
  ) {
    this.always = files.filter(({ use }) => use.when === 'always');
    this.named = files.filter(isNamed);
  }

  static async read(workspace: Workspace, isDenied: IsDenied): Promise<Catalog> {
    const { personal } = workspace;
    const reader = (folder: string, isOwn: boolean) => new Reader(workspace, { folder, personal: isOwn }, isDenied);
    const own = personal ? [inHome(reader(personal.home, true))] : [];
    if (personal?.prompts) own.push(inProfile(reader(personal.prompts, true)));
    const projects = workspace.roots().map(({ path }) => inProject(reader(path, false)));
    const found = (await Promise.all([...own, ...projects])).flat();
    return new Catalog(workspace, isDenied, withinLimit(withoutClashes(withoutRepeats(found))));
  }

  /** For a workspace whose files may not instruct the model. */
  static closed(workspace: Workspace): Catalog {
    return new Catalog(workspace, () => true, []);
  }

  /** What holds for a file that the model reads or edits, beyond what always does. The nearest comes last. */
  async forPath(path: PathUse): Promise<InstructionFile[]> {
    const place = locate(this.workspace.roots(), path.real);
    const parts = place?.relative.split('/').slice(0, -1) ?? [];
    if (!place || this.isDenied(path) || parts.some((part) => INSTALLED.includes(part))) return [];
    const folders = parts.map((_, depth) => nodePath.join(place.root.path, ...parts.slice(0, depth + 1)));
    const nested = await Promise.all(folders.map((folder) => this.inSubfolder(folder)));
    return [...this.files, ...nested.flat()].filter((file) => appliesTo(file, path, place.root.real));
  }

  inSubfolder(folder: string): Promise<InstructionFile[]> {
    const files = this.#subfolders.get(folder) ?? this.#readSubfolder(folder);
    this.#subfolders.set(folder, files);
    return files;
  }

  /** Whether a file that the model was given earlier may still be sent. */
  permits(shown: string): boolean {
    return !this.isDenied(pathOfShown(this.workspace.roots(), shown));
  }

  /** The user's own skills lie outside the workspace, and their scripts and references are there to be read. */
  isOwnSkillFile({ real }: PathUse): boolean {
    const skills = this.named.filter(({ kind, origin }) => kind === 'skill' && origin.personal);
    return skills.some((skill) => relativeWithin(folderOf(skill), real) !== undefined);
  }

  async #readSubfolder(folder: string): Promise<InstructionFile[]> {
    const reader = new Reader(this.workspace, { folder, personal: false }, this.isDenied);
    const found = (await Promise.all([readInstructions(reader), readRules(reader, PROJECT_RULES)])).flat();
    const scoped = found.map((file): InstructionFile => {
      if (file.use.when === 'named') return unused(file, 'a rule in a subfolder needs globs');
      return file.use.when === 'always' ? { ...file, use: { when: 'matching' } } : file;
    });
    return withoutRepeats(scoped, this.always);
  }
}

export async function readCatalog(workspace: Workspace, policy: Policy): Promise<Catalog> {
  if (unavailable('instructionFiles', policy)) return Catalog.closed(workspace);
  return Catalog.read(workspace, (path) => isDeniedPath(path, policy));
}

export const folderOf = ({ path }: InstructionFile): string => realOrSame(nodePath.dirname(path.named));

async function inHome(reader: Reader): Promise<InstructionFile[]> {
  const found = [readInstructions(reader), readRules(reader, HOME_RULES), readSkills(reader, HOME_SKILLS)];
  return (await Promise.all([...found, readCommands(reader)])).flat();
}

async function inProfile(reader: Reader): Promise<InstructionFile[]> {
  return (await Promise.all([readRules(reader, [{ ...COPILOT, folder: '.' }]), readPrompts(reader, '.')])).flat();
}

async function inProject(reader: Reader): Promise<InstructionFile[]> {
  const found = [readInstructions(reader), readRules(reader, PROJECT_RULES), readSkills(reader, PROJECT_SKILLS)];
  return (await Promise.all([...found, readCommands(reader), readPrompts(reader, '.github/prompts')])).flat();
}

/** Files for different agents are often links to, imports of or copies of each other. */
function withoutRepeats(files: InstructionFile[], loaded: readonly InstructionFile[] = []): InstructionFile[] {
  const kept = [...loaded];
  const scopeOf = ({ use, origin }: InstructionFile) => JSON.stringify([use, origin]);
  return files.flatMap((file) => {
    if (file.use.when === 'never' || file.use.when === 'named') return file;
    const isLink = (other: InstructionFile) => other.path.real === file.path.real;
    const twin = kept.find(
      (other) =>
        (isLink(other) || other.text === file.text) &&
        (other.use.when === 'always' || scopeOf(other) === scopeOf(file)),
    );
    if (twin?.label === file.label && isLink(twin)) return [];
    if (twin) return unused(file, `it is the same ${isLink(twin) ? 'file' : 'text'} as ${twin.label}`);
    kept.push(file);
    return file;
  });
}

/** Of two with one name, a skill goes before a command and that before a rule. Then the project's goes first. */
function withoutClashes(files: InstructionFile[]): InstructionFile[] {
  const rank = ({ kind, origin }: InstructionFile) =>
    2 * ['skill', 'command', 'rule'].indexOf(kind) + Number(origin.personal);
  const lastWins = files
    .filter(isNamed)
    .sort((a, b) => rank(a) - rank(b))
    .reverse();
  const owners = new Map<string, InstructionFile>(lastWins.map((file) => [file.use.name.toLowerCase(), file]));
  return files.map((file) => {
    const owner = isNamed(file) ? owners.get(file.use.name.toLowerCase()) : undefined;
    if (!owner || owner === file) return file;
    const isLink = owner.path.real === file.path.real;
    return unused(file, isLink ? `it is the same file as ${owner.label}` : `${owner.label} has the same name`);
  });
}

function withinLimit(files: InstructionFile[]): InstructionFile[] {
  let room = MOST_CHARS;
  return files.map((file) => {
    if (file.use.when !== 'always') return file;
    if (file.text.length > room)
      return refused(file, `what always loads is limited to ${MOST_CHARS.toLocaleString('en-US')} characters in all`);
    room -= file.text.length;
    return file;
  });
}
