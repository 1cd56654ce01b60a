import type { Token } from 'markdown-it';

const BOX = /^\[([ xX])\]\s+/;

/** Takes the `[ ]` or `[x]` off the front of list items, and gives each such item the attribute `task`. */
export function markTasks(tokens: Token[]): void {
  tokens.forEach((item, at) => {
    const line = item.type === 'list_item_open' && tokens[at + 1]?.type === 'paragraph_open' && tokens[at + 2];
    if (!line || !BOX.test(line.content)) return;
    const first = line.children?.[0];
    const box = first && BOX.exec(first.content);
    if (!first || !box) return;
    first.content = first.content.slice(box[0].length);
    item.attrSet('task', box[1] === ' ' ? 'open' : 'done');
  });
}
