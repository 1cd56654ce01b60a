import path from 'node:path';
import treeSitter, { type Language } from '@vscode/tree-sitter-wasm';
import type { ParsedCommand } from '../policy/permissions/effect';
import { readBash } from './bash';
import { shellKind } from './invocation';
import { readPowerShell } from './powershell';

let runtime: Promise<void> | undefined;
const languages = new Map<string, Promise<Language>>();

/** Shells and grammars disagree on whether these separate words. */
const UNUSUAL = /[^\P{C}\t\n]|[^\S \t\n]/u;

/** Words like these mean the same to every shell. */
const PLAIN = /^[\w ./:@+-]+$/;

export async function parseCommand(command: string, shell: string, grammars: string): Promise<ParsedCommand> {
  const kind = shellKind(shell);
  const language = await load(kind === 'powershell' ? 'powershell' : 'bash', grammars);
  const parser = new treeSitter.Parser();
  // The PowerShell grammar wants its last statement ended.
  const tree = parser.setLanguage(language).parse(kind === 'powershell' ? `${command}\n` : command);
  try {
    if (!tree) return { commands: [], opaque: 'syntax that could not be parsed' };
    const { commands, opaque } = (kind === 'powershell' ? readPowerShell : readBash)(tree.rootNode);
    const foreign = (kind === 'cmd' || kind === 'other') && !PLAIN.test(command);
    const reason =
      opaque ??
      (tree.rootNode.hasError || foreign || commands.length === 0 ? 'syntax that could not be parsed' : undefined) ??
      (UNUSUAL.test(command) ? 'an invisible character' : undefined);
    return reason ? { commands, opaque: reason } : { commands };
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
