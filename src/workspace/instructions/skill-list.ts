import { count, shorten } from '../../base/text';
import type { ByName, InstructionFile } from './file';

type Skill = InstructionFile<ByName>;

const LIST_CHARS = 8000;
/** Tried in turn, until the list fits. */
const DESCRIPTION_CHARS = [Infinity, 400, 200, 100, 50, 0];
const FOUND = 15;

const lineOf = ({ use }: Skill, chars: number) =>
  chars > 0 && use.description ? `- ${use.name}: ${shorten(use.description, chars)}` : `- ${use.name}`;

/** A list of bounded length, and the skills that it names. The project's come first, so they are the last to go. */
export function listSkills(skills: readonly Skill[]): { text: string; listed: Skill[] } {
  const ordered = skills.toSorted((a, b) => Number(a.origin.personal) - Number(b.origin.personal));
  const lengthAt = (chars: number) => ordered.reduce((sum, skill) => sum + lineOf(skill, chars).length + 1, 0);
  const chars = DESCRIPTION_CHARS.find((each) => lengthAt(each) <= LIST_CHARS) ?? 0;
  let room = LIST_CHARS;
  const listed = ordered.filter((skill) => {
    room -= lineOf(skill, chars).length + 1;
    return room >= 0;
  });
  const lines = listed.map((skill) => lineOf(skill, chars));
  if (chars !== Infinity)
    lines.push(
      `This list of ${count(skills.length, 'skill')} is shortened. Give use_skill keywords to search them all.`,
    );
  return { text: lines.join('\n'), listed };
}

/** The best fits, with their whole descriptions. A rare word counts for more, and so does one in a name. */
export function searchSkills(skills: readonly Skill[], query: string): { text: string; listed: Skill[] } {
  const scores = new Map<Skill, number>();
  for (const word of new Set(query.toLowerCase().match(/[\p{L}\p{N}]+/gu))) {
    const hits = skills.filter(({ use }) => `${use.name} ${use.description}`.toLowerCase().includes(word));
    for (const skill of hits) {
      const weight = skill.use.name.toLowerCase().includes(word) ? 2 : 1;
      scores.set(skill, (scores.get(skill) ?? 0) + weight / hits.length);
    }
  }
  const best = [...scores].sort(([, a], [, b]) => b - a).slice(0, FOUND);
  const listed = best.map(([skill]) => skill);
  return { text: listed.map((skill) => lineOf(skill, Infinity)).join('\n'), listed };
}
