import type { EntryOf, GivenFile, Setup } from '../../log/entry';
import { WITHDRAWN } from '../../log/history/files';
import { givenInstructions, givenKey } from '../../log/history/given';
import type { Log } from '../../log/log';
import { withoutUrls } from '../../log/redact';
import type { Effect } from '../../policy/permissions/effect';
import { hashText } from '../../workspace/files/text-file';
import { MOST_CHARS, type Catalog } from '../../workspace/instructions/catalog';
import { textFor, type ByName, type InstructionFile } from '../../workspace/instructions/file';
import { listSkills } from '../../workspace/instructions/skill-list';
import type { Run } from '../run';

type Result = Pick<EntryOf<'result'>, 'outcome' | 'content' | 'files' | 'instructions'>;

const SKILLS = "The user's skills. When one fits the task, load it with use_skill first:";

const whole = ({ path, text }: InstructionFile): GivenFile => ({ path: path.shown, hash: hashText(text) });
const listing = ({ path, use }: InstructionFile<ByName>): GivenFile => ({
  path: path.shown,
  hash: hashText(`${use.name} ${use.description}`),
  listed: true,
});
const skillsOf = ({ named }: Catalog) => listSkills(named.filter(({ use }) => use.byModel));

function quote(file: InstructionFile): string {
  const { origin, use, path } = file;
  const whose = origin.personal ? "The user's" : "The project's";
  const scope = use.when === 'matching' ? ` for ${use.globs?.join(', ') ?? 'this folder'}` : '';
  return `${whose} instructions${scope}, from ${path.shown}:\n\n${textFor(file)}`;
}

/**
 * The end of the system prompt. A chat keeps what it began with, since thinking signatures and the prompt cache are
 * bound to it, unless the policy now bars one of those files.
 */
export function promptInstructions({
  log,
  instructions: catalog,
}: Run): Required<Pick<Setup, 'instructions' | 'instructionText'>> {
  const { instructions, instructionText = '' } = log.history.setup ?? {};
  if (instructions?.every(({ path }) => catalog.permits(path))) return { instructions, instructionText };
  const skills = skillsOf(catalog);
  const parts = [...catalog.always.map(quote), ...(skills.text ? [`${SKILLS}\n${skills.text}`] : [])];
  return {
    instructions: [...catalog.always.map(whole), ...skills.listed.map(listing)],
    instructionText: parts.join('\n\n'),
  };
}

/** Tells the model of instructions and skills that were added, changed or removed since the chat began. */
export function noteChangedInstructions({ log, instructions: catalog }: Run): void {
  const given = givenInstructions(log);
  const isNew = (file: GivenFile) => given.get(givenKey(file))?.hash !== file.hash;
  const note = (text: string, instructions: GivenFile[]) => {
    // A note is part of the user's turn, where a URL would become fetchable.
    const inert = withoutUrls(text);
    const remark = inert === text ? '' : '\n[Its URLs are removed here. read_file shows them.]';
    log.append({ type: 'note', text: `[Outrider] ${inert}${remark}`, instructions });
  };
  for (const file of catalog.always.filter((each) => isNew(whole(each)))) {
    note(`This is new, and replaces any earlier version. ${quote(file)}`, [whole(file)]);
  }
  for (const { path, hash, listed, withResult } of given.values()) {
    if (listed || withResult || hash === WITHDRAWN || catalog.always.some((file) => file.path.shown === path)) continue;
    note(`The instructions from ${path} no longer hold.`, [{ path, hash: WITHDRAWN }]);
  }
  const skills = listSkills(skillsOf(catalog).listed.filter((skill) => isNew(listing(skill))));
  if (skills.text) note(`These are new or changed. ${SKILLS}\n${skills.text}`, skills.listed.map(listing));
}

/** The rules and folders' instructions for the files that a call has read or edited. */
export async function instructionsFor(run: Run, effect: Effect, result: Result): Promise<InstructionFile[]> {
  if (result.outcome !== 'done' || (effect.kind !== 'read' && effect.kind !== 'edit')) return [];
  // A search names a folder, and shows lines of other files.
  const paths = effect.paths.filter(({ shown }) => result.files?.some(({ path }) => path === shown));
  const found = await Promise.all(paths.map((path) => run.instructions.forPath(path)));
  return found.flat().filter((file) => paths.every(({ real }) => real !== file.path.real));
}

/** Adds those that the model lacks. The result must be logged at once, or a call beside it would bring them too. */
export function withInstructions(log: Log, result: EntryOf<'result'>, files: InstructionFile[]): EntryOf<'result'> {
  if (files.length === 0) return result;
  const given = givenInstructions(log);
  const fresh = new Map<string, InstructionFile>();
  let room = MOST_CHARS;
  for (const file of files) {
    const { path, hash } = whole(file);
    if (given.get(path)?.hash === hash || fresh.has(path) || file.text.length > room) continue;
    fresh.set(path, file);
    room -= file.text.length;
  }
  if (fresh.size === 0) return result;
  const block = (text: string) => ({ type: 'text' as const, text });
  const own = typeof result.content === 'string' ? [block(result.content)] : result.content;
  return {
    ...result,
    content: [...own, ...[...fresh.values()].map((file) => block(quote(file)))],
    instructions: [...fresh.values()].map(whole),
  };
}
