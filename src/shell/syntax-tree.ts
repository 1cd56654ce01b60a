import type { Node } from '@vscode/tree-sitter-wasm';

export function present(nodes: (Node | null)[]): Node[] {
  return nodes.filter((node) => node !== null);
}

/** Every node in source order. A long chain of commands nests too deeply for recursion. */
export function* allNodes(root: Node): Generator<Node> {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    for (const child of present(node.children).reverse()) stack.push(child);
  }
}
