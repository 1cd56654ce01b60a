import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { withEditor } from './in-editor';
import { median, ratio, type Benchmark } from './measure';

/** Every chat holds the word that is searched for, in its text and not in its title. */
function store(root: string, from: number, upTo: number) {
  for (let n = from; n < upTo; n++) {
    const folder = path.join(root, `chat-${n}`);
    const message = { type: 'user', at: 0, text: 'Where is the needle?', context: [] };
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'log.jsonl'), `{"format":1}\n${JSON.stringify(message)}\n`);
    fs.writeFileSync(path.join(folder, 'meta.json'), JSON.stringify({ format: 1, title: `Chat ${n}` }));
  }
}

const benchmark: Benchmark = () =>
  withEditor({}, async (editor) => {
    const picker = editor.page.locator('.quick-input-widget');
    const search = async (chats: number) => {
      const times = [];
      for (let round = 0; round < 3; round++) {
        await editor.runCommand('Outrider: Show History');
        await picker.locator(`[aria-setsize="${chats}"]`).first().waitFor({ timeout: 60_000 });
        const began = performance.now();
        await picker.getByRole('textbox').fill('needle');
        // A row that is used again keeps its old passage, hidden.
        const passage = picker.locator(`[aria-setsize="${chats}"]`).getByText('needle').filter({ visible: true });
        await expect.poll(() => passage.count(), { timeout: 60_000, intervals: [20] }).toBeGreaterThan(0);
        times.push(performance.now() - began);
        await editor.page.keyboard.press('Escape');
        await expect(picker).toBeHidden();
      }
      return median(times);
    };
    const root = path.join(editor.globalStorage, 'chats');
    store(root, 0, 300);
    const few = await search(300);
    store(root, 300, 3000);
    return [ratio('History search with a hit in each chat, 3,000 to 300', await search(3000), few, 13)];
  });
export default benchmark;
