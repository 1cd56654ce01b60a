import picomatch from 'picomatch';

/** Programs that run text as commands. What they will run cannot be known from their words. */
const SHELLS = new Set(
  'sh bash zsh dash ksh fish ash csh tcsh pwsh powershell cmd eval source . iex invoke-expression'.split(' '),
);
/** Programs that run the command in their arguments. */
const WRAPPERS = new Set([
  ...'env sudo doas su runuser xargs nohup nice ionice time timeout command builtin exec watch stdbuf'.split(' '),
  ...'setsid flock chroot busybox parallel strace trap npx bunx wsl start start-process'.split(' '),
]);
/** Programs that change the user or the folder, or take their arguments from a pipe. */
const NEVER_REMEMBERED = new Set('sudo doas su runuser xargs parallel cd chdir pushd popd set-location sl'.split(' '));
const INTERPRETER = /^(python[\d.]*|node|deno|bun|ruby|perl|php|psql|mysql|sqlite3)$/;
const FIND_ACTION = /^-(exec|ok)(dir)?$/;

const program = (word = '') => word.toLowerCase().replace(/^.*[\\/]|\.(exe|cmd|bat|com)$/g, '');
const isOption = (word = '') => word.startsWith('-');
const runsOthers = ([first]: string[]) => SHELLS.has(program(first)) || WRAPPERS.has(program(first));

/** A rule is a prefix already, so a trailing `*` or `:*` adds nothing. */
export function ruleWords(rule: string): string[] {
  return splitWords(rule.trim().replace(/(^|[\s:])\*$/, ''));
}

export function splitWords(text: string): string[] {
  return (text.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/s, '$2'));
}

export function isAllowedBy(rule: string, words: string[]): boolean {
  const prefix = ruleWords(rule);
  return prefix.length > 0 && prefix.every((word, index) => word === words[index]);
}

function sameWord(wanted: string, word: string): boolean {
  return wanted.includes('*')
    ? picomatch.isMatch(word, wanted, { bash: true, dot: true, nocase: true })
    : wanted.toLowerCase() === word.toLowerCase();
}

function hasOption(option: string, args: string[]): boolean {
  if (args.some((arg) => sameWord(option, arg) || arg.startsWith(`${option}=`))) return true;
  const letters = args.filter((arg) => /^-[a-z]+$/i.test(arg)).join('');
  return /^-[a-z]+$/i.test(option) && Array.from(option).every((letter) => letters.includes(letter));
}

/** Options may stand anywhere and in any order: `git push --force` also denies `git -C app push origin --force`. */
function startsLike([name, ...rest]: string[], [first, ...args]: string[]): boolean {
  if (name === undefined) return true;
  if (!sameWord(program(name), program(first))) return false;
  const wanted = rest.filter((word) => !isOption(word));
  for (const [index, arg] of args.entries()) {
    if (wanted[0] === undefined) break;
    if (sameWord(wanted[0], arg)) wanted.shift();
    else if (!isOption(arg) && !isOption(args[index - 1])) return false;
  }
  return wanted.length === 0 && rest.filter(isOption).every((option) => hasOption(option, args));
}

/** The words that a wrapper or a shell would run, with quoted scripts split up. */
function wrapped(words: string[]): string[] {
  const start = runsOthers(words) ? 0 : words.findIndex((word) => FIND_ACTION.test(word));
  if (start < 0) return [];
  return words.slice(start + 1).flatMap((word) => word.replace(/["']/g, '').match(/[^\s;&|(){}`]+/g) ?? []);
}

export function isDeniedBy(rule: string, words: string[]): boolean {
  const denied = ruleWords(rule);
  if (startsLike(denied, words)) return true;
  // Wrappers differ in which options take a value, so the wrapped command may start at any word.
  const inner = wrapped(words);
  const name = program(denied[0]);
  return inner.some((word, index) => sameWord(name, program(word)) && startsLike(denied, inner.slice(index)));
}

export const runsShell = (words: string[]): boolean =>
  SHELLS.has(program(words[0])) || wrapped(words).some((word) => word !== '.' && SHELLS.has(program(word)));

/** Whether the same words could do quite another thing the next time, so that no rule should be made of them. */
export function mayRunAnything(words: string[], piped: boolean): boolean {
  const names = [words[0], ...wrapped(words)].map(program);
  return runsShell(words) || names.some((name) => NEVER_REMEMBERED.has(name) || (piped && INTERPRETER.test(name)));
}
