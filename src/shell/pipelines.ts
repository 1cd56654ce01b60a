import type { Node } from '@vscode/tree-sitter-wasm';
import { allNodes } from './syntax-tree';

/** A shell without this option must not end over it. */
const PIPEFAIL = '(set -o pipefail) 2>/dev/null && set -o pipefail; ';
/** The status of a command whose reader, such as `head`, had read enough. */
const BROKEN_PIPE = 141;
/** For these, 1 means "no match" or "they differ". */
const ANSWERS_WITH_ONE = /^([ef]?grep|rg|diff|git grep)\s/;
/** The grammar puts some of these around a pipeline's stage where the shell does not. */
const OUTER = new Set(['list', 'pipeline', 'negated_command']);

const isPipe = ({ type }: Node) => type === '|' || type === '|&';

/** The indexes, among all commands in source order, of those that stand right after a pipe. */
export function pipedCommands(root: Node): number[] {
  const piped: number[] = [];
  let [index, afterPipe] = [0, false];
  for (const node of allNodes(root)) {
    if (isPipe(node)) afterPipe = true;
    if (node.type !== 'command') continue;
    if (afterPipe) piped.push(index);
    [index, afterPipe] = [index + 1, false];
  }
  return piped;
}

/**
 * The command, changed so that a pipeline fails if any of its stages does: `npm test | tail` would have the status of
 * `tail`. The shell's own option for that would also fail `git log | head`, so each stage forgives a broken pipe.
 */
export function withPipeFailures(root: Node, command: string): string {
  const pipes = [...allNodes(root)].filter((node) => isPipe(node) && node.parent?.type === 'pipeline');
  if (root.hasError || pipes.length === 0) return command;
  const insertions = pipes.flatMap(({ previousSibling: stage }) => {
    // A stage with a here-document has its pipe inside that.
    if (!stage) return [];
    const start = startOf(stage);
    // This keyword times the whole pipeline, but only from its very start.
    if (command.startsWith('time ', start)) return [];
    const forgiven = ANSWERS_WITH_ONE.test(command.slice(start)) ? `1|${BROKEN_PIPE}` : BROKEN_PIPE;
    return [
      { at: start, text: '{ ' },
      { at: stage.endIndex, text: `; code=$?; case $code in (${forgiven}) ;; (*) exit $code;; esac; }` },
    ];
  });
  insertions.sort((a, b) => a.at - b.at);
  const parts = insertions.map(({ at, text }, index) => command.slice(insertions[index - 1]?.at ?? 0, at) + text);
  return PIPEFAIL + parts.join('') + command.slice(insertions.at(-1)?.at ?? 0);
}

function startOf(stage: Node): number {
  const innerOf = (node: Node) => {
    if (node.type === 'redirected_statement') return node.childForFieldName('body');
    return OUTER.has(node.type) ? node.lastNamedChild : null;
  };
  let node = stage;
  for (let inner = innerOf(node); inner; inner = innerOf(node)) node = inner;
  return node.startIndex;
}
