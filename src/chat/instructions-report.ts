import { byteSize, count, oneLine } from '../base/text';
import type { Given } from '../log/history/given';
import type { ByName, InstructionFile } from '../workspace/instructions/file';

const SECTIONS: [InstructionFile['kind'], string][] = [
  ['instructions', 'Instructions'],
  ['rule', 'Rules'],
  ['skill', 'Skills'],
  ['command', 'Commands'],
];

const NONE_FOUND = `No files were found. /init drafts an AGENTS.md.
Outrider also reads CLAUDE.md, and the instructions, rules, skills and commands under .agents, .claude, .cursor and .github.`;

export interface ReportFacts {
  /** What the chat's next request carries. */
  given: ReadonlyMap<string, Given>;
  /** The names that built-in commands have taken. */
  builtIn: readonly string[];
  /** Why nothing loads, if so. */
  off?: string;
}

const headline = ({ label, bytes }: InstructionFile): string =>
  `- ${oneLine(label, 500)}${bytes === undefined ? '' : ` (${byteSize(bytes)})`}`;

export function describeInstructions(files: readonly InstructionFile[], facts: ReportFacts): string {
  const sections = SECTIONS.flatMap(([kind, title]) => {
    const lines = files.filter((file) => file.kind === kind).flatMap((file) => linesOf(file, facts));
    return lines.length > 0 ? [`## ${title}`, ...lines].join('\n') : [];
  });
  const always = files.filter(({ use }) => use.when === 'always');
  const size = byteSize(always.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0));
  const usual = `${count(files.length, 'file')} found. Every chat starts with ${always.length} of them, ${size} in all.`;
  const summary = facts.off ?? (files.length > 0 ? usual : NONE_FOUND);
  return `${['# Instructions and skills', summary, ...sections].join('\n\n')}\n`;
}

function linesOf(file: InstructionFile, facts: ReportFacts): string[] {
  const details = [
    facts.off ? 'Not loaded.' : state(file, facts),
    ...file.ignored.map((phrase) => `Ignored: ${phrase}.`),
    ...file.problems.map((problem) => `Problem: ${problem}`),
  ];
  return [headline(file), ...details.map((detail) => `  ${oneLine(detail, 1000)}`)];
}

function state({ use, path, importedBy }: InstructionFile, { given, builtIn }: ReportFacts): string {
  const imported = importedBy ? ` Imported by ${importedBy}.` : '';
  switch (use.when) {
    case 'always':
      return `Loaded in every chat.${imported}`;
    case 'matching': {
      const file = use.globs ? `a file that matches ${use.globs.join(', ')}` : 'a file in its folder';
      if (given.has(path.shown)) return `Loaded in this chat, with ${file}.${imported}`;
      return `Loads when the model reads or edits ${file}.${imported}`;
    }
    case 'named':
      return howToStart(use, builtIn);
    case 'never':
      return `Not loaded: ${use.why}.${imported}`;
  }
}

function howToStart({ name, hint, byModel, byUser }: ByName, builtIn: readonly string[]): string {
  const isTaken = byUser && builtIn.includes(name.toLowerCase());
  const ways = [
    byUser && !isTaken && `you type /${name}${hint ? ` ${hint}` : ''}`,
    byModel && 'the model picks it by its description',
  ].filter(Boolean);
  const loads = ways.length > 0 ? `Loads when ${ways.join(', or ')}.` : 'Not loaded.';
  return isTaken ? `${loads} /${name} is a built-in command.` : loads;
}
