import type { Node } from '@vscode/tree-sitter-wasm';
import type { ParsedCommand } from '../policy/permissions/effect';
import { allNodes, present } from './syntax-tree';

/** What may stand around commands. Anything else is code that runs without being one. */
const CHAINING = new Set(
  'program statement_list pipeline pipeline_chain pipeline_chain_tail empty_statement comment command'.split(' '),
);
const HARMLESS_REDIRECT = /(?<=\s)(?:[2-6*]>&1|[1-6*]?> ?\$null)(?=[\s;|]|$)/gi;
const QUOTED = /'[^']*'|"[^"$`]*"/g;

const REASONS: [RegExp, string][] = [
  [/[<>]/, 'a redirect to a file'],
  [/[(){}]/, 'a substitution'],
  [/[$`*?[]|(^|\s)[@~]|--%/, 'an expansion'],
  [/[&,"']|^\.\s/, 'syntax that could not be parsed'],
];

export function readPowerShell(root: Node): ParsedCommand {
  const commands: string[][] = [];
  // PowerShell takes typographic quotes and dashes for plain ones, and the grammar does not.
  let opaque = /[\u2013-\u201e]/.test(root.text) ? 'a typographic quote or dash' : undefined;
  let commandEnd = 0;
  for (const node of allNodes(root)) {
    if (node.type === 'command') {
      const text = node.text.replace(HARMLESS_REDIRECT, '');
      const words = text.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? [];
      const called = present(node.children)[0]?.type === 'command_invokation_operator' ? words.slice(1) : words;
      commands.push(called.map(unquote));
      const bare = text.replace(QUOTED, '_');
      opaque ??= REASONS.find(([sign]) => sign.test(bare))?.[1];
      commandEnd = Math.max(commandEnd, node.endIndex);
    } else if (node.startIndex >= commandEnd && node.isNamed && !CHAINING.has(node.type)) {
      opaque ??= node.type.includes('assignment') ? 'an assignment' : 'an expression or control flow';
    }
  }
  return { commands, opaque };
}

function unquote(word: string): string {
  return word.replace(/(['"])((?:\1\1|(?!\1).)*)\1/gs, (_all, quote: string, inner: string) =>
    inner.replaceAll(quote + quote, quote),
  );
}
