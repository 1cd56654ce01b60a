// A workspace in which every file has a marker of its own, and calls of every tool on it.
import fs from 'node:fs';
import type { Dice } from '../../chaos/dice';
import { codeCell, PLOT, sampleNotebook } from '../tools/notebook';

const source = (marker: string) => ['one', 'two', 'three'].map((n) => `const ${n} = shared("${marker}");\n`).join('');
const skill = (marker: string) => `---\ndescription: Deploys ${marker}\n---\nSteps ${marker}`;
const printed = (text: string) => [{ name: 'stdout', output_type: 'stream', text: [text] }];

const TEXTS: Record<string, (marker: string) => string> = {
  'a.ts': source,
  'b.ts': source,
  'unsaved.ts': source,
  'lib/c.ts': source,
  'lib/d.ts': source,
  'book.ipynb': (marker) => sampleNotebook([codeCell('a', [source(marker)], printed(`${marker}\n`.repeat(800)))]),
  'AGENTS.md': (marker) => `Root ${marker}, see @style.md`,
  'style.md': (marker) => `Style ${marker}`,
  'lib/CLAUDE.md': (marker) => `Folder ${marker}`,
  '.claude/rules/typed.md': (marker) => `---\npaths: ["**/*.ts"]\n---\nRule ${marker}`,
  '.claude/skills/ship/SKILL.md': skill,
  '.claude/commands/review.md': (marker) => `Review ${marker} with @b.ts`,
  '.env': (marker) => `shared=${marker}`,
};
const PICTURE = 'plot.png';

/** Each marker, with the paths that its file has had. An image's marker is its bytes, as a request holds them. */
export type Markers = Map<string, string[]>;

export function markedFiles() {
  const markers: Markers = new Map([[PLOT, [PICTURE]]]);
  const files: Record<string, string | Uint8Array> = { [PICTURE]: Buffer.from(PLOT, 'base64') };
  for (const [index, [path, text]] of Object.entries(TEXTS).entries()) {
    markers.set(`MARK${index}Z`, [path]);
    files[path] = text(`MARK${index}Z`);
  }
  return { markers, files };
}

/** Adds a link, unsaved text, and a language server that quotes the files in all that it says. */
export function furnish(workspace): void {
  fs.symlinkSync('lib/d.ts', workspace.at('link.ts'));
  workspace.type('unsaved.ts', workspace.read('unsaved.ts'));
  workspace.write('unsaved.ts', '');
  const place = (file: string) => {
    const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').slice(0, 60) : '';
    return { file, line: 1, severity: 'error', message: text, name: text, kind: 'constant' };
  };
  const places = (...names: string[]) => names.map((name) => place(workspace.at(name)));
  Object.assign(workspace.language, {
    analyse: async ({ real }) => ({ analysed: true, problems: [place(real)] }),
    knownProblems: () => places('a.ts', 'lib/c.ts', '.env'),
    symbols: async () => places('b.ts', 'link.ts', '.env'),
    references: async () => places('a.ts', 'lib/d.ts', '.env'),
  });
}

export const anyPath = (dice: Dice): string =>
  dice.pick(dice.chance(70) ? ['a.ts', 'b.ts', 'lib/c.ts', 'link.ts', 'unsaved.ts', 'book.ipynb'] : OTHER_PATHS);
const OTHER_PATHS = [...Object.keys(TEXTS), PICTURE, PICTURE, 'moved-a.ts', 'missing.ts'];

/** An input for each tool. None holds a marker. `sent` is the request that the model answers. */
export const INPUTS: Record<string, (dice: Dice, sent: string) => object> = {
  read_file: (dice) => ({ path: anyPath(dice), ...(dice.chance(20) && { start_line: dice.pick([2, 99]) }) }),
  list_files: () => ({}),
  search_files: (dice) => ({ pattern: dice.pick(['shared', 'MARK', 'two = ']), glob: anyPath(dice), context_lines: 1 }),
  edit_file: (dice) => ({
    path: anyPath(dice),
    // A match, several matches, and near misses, whose errors quote the file.
    edits: [
      {
        old_text: dice.pick(['const two', 'shared', 'const one = shared(1);', 'const three = shared(3);']),
        new_text: 'let four',
      },
    ],
  }),
  write_file: (dice) => ({ path: dice.chance(70) ? 'new.ts' : anyPath(dice), content: 'const fresh = 1;\n' }),
  run_command: () => ({ command: 'echo hi' }),
  command_output: () => ({ id: 'none' }),
  get_diagnostics: (dice) => (dice.chance(50) ? { path: anyPath(dice) } : {}),
  use_skill: (dice) => ({ name: dice.pick(['ship', 'deploys', 'review']) }),
  update_todos: () => ({ todos: [{ text: 'Look', status: 'active' }] }),
  ask_user: () => ({ question: 'Which?' }),
  move_file: () => ({ from: 'a.ts', to: 'moved-a.ts' }),
  delete_file: (dice) => ({ path: dice.chance(70) ? 'new.ts' : anyPath(dice) }),
  find_symbol: () => ({ name: 'shared' }),
  find_references: (dice) => ({ path: anyPath(dice), line: 1, name: dice.pick(['shared', 'absent']) }),
  read_more: (_, sent) => ({ id: /output-[0-9a-f]{8}/.exec(sent)?.[0] ?? 'output-0' }),
  delegate: () => ({ task: 'Look around.' }),
};
