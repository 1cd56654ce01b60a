import path from 'node:path';
import treeSitter, { type Language, type Node } from '@vscode/tree-sitter-wasm';
import type { ParsedCommand } from '../policy/permissions/effect';
import { readBash } from './bash';
import { shellKind } from './invocation';
import { pipedCommands, withPipeFailures } from './pipelines';
import { readPowerShell } from './powershell';

let runtime: Promise<void> | undefined;
const languages = new Map<string, Promise<Language>>();

/** Shells and grammars disagree on whether these separate words. */
const UNUSUAL = /[^\P{C}\t\n]|[^\S \t\n]/u;

/** Words like these mean the same to every shell. */
const PLAIN = /^[\w ./:@+-]+$/;

export function parseCommand(command: string, shell: string, grammars: string): Promise<ParsedCommand> {
  const kind = shellKind(shell);
  return readTree(command, shell, grammars, (root) => {
    if (!root) return { commands: [], opaque: 'syntax that could not be parsed' };
    const { commands, opaque } = (kind === 'powershell' ? readPowerShell : readBash)(root);
    const foreign = (kind === 'cmd' || kind === 'other') && !PLAIN.test(command);
    const reason =
      opaque ??
      (root.hasError || foreign || commands.length === 0 ? 'syntax that could not be parsed' : undefined) ??
      (UNUSUAL.test(command) ? 'an invisible character' : undefined);
    // PowerShell's `cat` opens the files that are piped to it.
    const piped = pipedCommands(root).filter((index) => kind !== 'powershell' || commands[index]?.[0] !== 'cat');
    return { commands, ...(piped.length > 0 && { piped }), ...(reason && { opaque: reason }) };
  });
}

/** What the shell is given to run: the command, with the failure of any stage of a pipeline as that pipeline's. */
export async function scriptFor(command: string, shell: string, grammars: string): Promise<string> {
  if (!command.includes('|') || !['posix', 'wsl'].includes(shellKind(shell))) return command;
  return readTree(command, shell, grammars, (root) => (root ? withPipeFailures(root, command) : command));
}

async function readTree<Result>(command: string, shell: string, grammars: string, read: (root?: Node) => Result) {
  const isPowerShell = shellKind(shell) === 'powershell';
  const language = await load(isPowerShell ? 'powershell' : 'bash', grammars);
  const parser = new treeSitter.Parser();
  // The PowerShell grammar wants its last statement ended.
  const tree = parser.setLanguage(language).parse(isPowerShell ? `${command}\n` : command);
  try {
    return read(tree?.rootNode);
  } finally {
    tree?.delete();
    parser.delete();
  }
}

function load(name: string, grammars: string): Promise<Language> {
  runtime ??= treeSitter.Parser.init({ locateFile: (file) => path.join(grammars, file) });
  const language =
    languages.get(name) ??
    runtime.then(() => treeSitter.Language.load(path.join(grammars, `tree-sitter-${name}.wasm`)));
  languages.set(name, language);
  return language;
}
