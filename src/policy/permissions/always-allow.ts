import { mayRunAnything, splitWords } from './command-rules';

// A rule from "Always allow" covers its exact words, unless it ends in one of these.
const ANYTHING = '*';
const FILES = '<files>';

const PLAIN_WORD = /^[\w@%+=:,./^~-]+$/;
/** What runs the test files that it is given. To run another of the workspace's tests is no greater harm. */
const TEST_RUNNER =
  /^((npx |bunx |pnpm (exec )?|yarn )?(ava|jest|mocha|vitest( run)?|playwright test)|(python3? -m |uv run )?pytest|node --test|(npm|pnpm|yarn|bun)( run)? test( --)?|go test)$/;

function parseRule(rule: string): { words: string[]; rest?: string } {
  const rest = [ANYTHING, FILES].find((ending) => ending === rule.trim().split(/\s/).at(-1));
  return { words: splitWords(rule.trim().slice(0, rest ? -rest.length : undefined)), rest };
}

/** A relative path that does not climb. A bare word could be a subcommand. */
const isFile = (word: string) =>
  /^[\w.][\w./@-]*(::[\w:]+)?$/.test(word) && /[./]/.test(word) && !/(^|\/)\.\.(\/|$)/.test(word);

export function ruleCovers(rule: string, command: string[]): boolean {
  const { words, rest } = parseRule(rule);
  if (words.length === 0 || words.some((word, index) => word !== command[index])) return false;
  const further = command.slice(words.length);
  return rest === ANYTHING || further.every((word) => rest === FILES && isFile(word));
}

/** A rule that covers this command, and no more harm than it. */
export function proposeRule(command: string[], { piped }: { piped: boolean }): string | undefined {
  if (mayRunAnything(command, piped) || command.some((word) => word.includes('\n'))) return undefined;
  if (command[0] === 'git' && command[1] === 'status') return `git status ${ANYTHING}`;
  const start = command.slice(0, command.findLastIndex((word) => !isFile(word)) + 1).join(' ');
  const quoted = (word: string) => (word.includes("'") ? `"${word}"` : `'${word}'`);
  const exact = command.map((word) => (PLAIN_WORD.test(word) ? word : quoted(word))).join(' ');
  const rule = TEST_RUNNER.test(start) ? `${start} ${FILES}` : exact;
  return ruleCovers(rule, command) ? rule : undefined;
}

/** The rules that the user has typed, one a line. Throws if one is of no use for the commands on the card. */
export function typedRules(text: string, commands: string[][]): string[] {
  const rules = text
    .split(/[\r\n]/)
    .map((line) => line.trim())
    .filter(Boolean);
  if (rules.length === 0) throw new Error('Type a rule, or choose Allow to run the command once.');
  const useless = rules.find((rule) => !commands.some((command) => ruleCovers(rule, command)));
  if (useless === undefined) return rules;
  throw new Error(
    `"${useless}" does not cover this command. Write all the words of one command, or its first words and then ${ANYTHING} for any others.`,
  );
}

/** What a prefix, as earlier versions remembered it, is as a rule. */
export const prefixRule = (prefix: string): string => `${prefix} ${ANYTHING}`;
