import type { Node } from '@vscode/tree-sitter-wasm';
import type { ParsedCommand } from '../policy/permissions/effect';
import { allNodes, present } from './syntax-tree';

/** Syntax that hides nothing. Whatever is not listed makes a command opaque. */
const TRANSPARENT = new Set(
  'program list pipeline redirected_statement command command_name concatenation string string_content raw_string number comment file_descriptor'.split(
    ' ',
  ),
);

const REASONS: [RegExp, string][] = [
  [/substitution/, 'a substitution'],
  [/expansion|brace_expression|ansi_c_string|translated_string/, 'an expansion'],
  [/assignment|declaration/, 'an assignment'],
  [/here/, 'a here-document'],
  [/ERROR/, 'syntax that could not be parsed'],
];

export function readBash(root: Node): ParsedCommand {
  const commands: string[][] = [];
  let opaque: string | undefined;
  for (const node of allNodes(root)) {
    if (node.type === 'command') {
      const words = present([node.childForFieldName('name'), ...node.childrenForFieldName('argument')]);
      commands.push(words.map(unquote));
    }
    opaque ??= hides(node);
  }
  // The shell joins what stands on both sides of such a break, and the grammar does not.
  if (/\S\\\n/.test(root.text)) opaque ??= 'a word split over two lines';
  return { commands, opaque };
}

function hides(node: Node): string | undefined {
  if (!node.isNamed) return { '&': 'a background job', $: 'an expansion', '``': 'a substitution' }[node.type];
  if (node.type === 'file_redirect') {
    return /^\d?(>&[12]|(&?>>?|<) ?\/dev\/null)$/.test(node.text) ? undefined : 'a redirect to a file';
  }
  if (node.type === 'word' || node.type === 'concatenation') {
    const bare = node.text.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs, '_');
    if (node.text.includes('\n') && node.type === 'word') return 'syntax that could not be parsed';
    return /[$`*?[]|^~|^=[^=]|[=:]~|\{.*(,|\.\.)/.test(bare) ? 'an expansion' : undefined;
  }
  if (TRANSPARENT.has(node.type)) return undefined;
  return REASONS.find(([type]) => type.test(node.type))?.[1] ?? 'control flow or grouping';
}

function unquote(node: Node): string {
  switch (node.type) {
    case 'command_name':
    case 'concatenation':
      return present(node.children).map(unquote).join('');
    case 'raw_string':
      return node.text.slice(1, -1);
    case 'string':
      return node.text.slice(1, -1).replace(/\\([$`"\\])|\\\n/g, '$1');
    case 'word':
      return node.text.replace(/\\(.)/gs, '$1');
    default:
      return node.text;
  }
}
