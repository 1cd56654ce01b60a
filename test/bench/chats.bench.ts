import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { expect } from '@playwright/test';
import { execa } from 'execa';
import { codeResult, serverCall, startFakeApi, text, toolUse, type FakeApi } from '../fake-api';
import type { Editor } from '../rig/editor';
import { withEditor } from './in-editor';
import { median, ratio, type Benchmark, type Row } from './measure';

const ROUNDS = 300;
const FILE = `// café\n${'export const value = 1;\n'.repeat(40)}`;

/** The API's clock times both sides, from the first request to the last. */
async function scriptRounds(api: FakeApi, editor: Editor): Promise<Row> {
  const script = serverCall('code_execution', { code: 'work()' });
  const times = { ours: [] as number[], bare: [] as number[] };
  let [side, began, first] = [times.ours, 0, undefined];
  api.respondWith((body) => {
    const done = body.messages.filter(({ role }) => role === 'assistant').length;
    if (done === 0) [began, first] = [performance.now(), body];
    const read = toolUse('read_file', { path: `f${done}.ts` }, { script });
    if (done < ROUNDS) return { content: done ? [read] : [script, read], whole: true };
    side.push(performance.now() - began);
    assert.equal(body.messages.at(-1).content[0].content, FILE);
    return { content: [codeResult(script), text('Done.')] };
  });
  const bare = fork(path.join(import.meta.dirname, 'bare-rounds.ts'));
  for (let round = 1; round <= 6; round++) {
    side = times.ours;
    await editor.runCommand('Outrider: New Chat');
    await expect(editor.transcript).not.toContainText('Done.');
    await editor.send('Read them all.');
    // Looking at the page meanwhile would slow it down.
    await expect.poll(() => times.ours.length, { timeout: 120_000 }).toBe(round);
    await editor.idle();
    side = times.bare;
    bare.send({ url: api.url, folder: editor.workspace, first });
    await once(bare, 'message');
  }
  bare.kill();
  const [ours, theirs] = [median(times.ours.slice(1)), median(times.bare.slice(1))];
  return ratio(`${ROUNDS} script rounds in the editor, against the bare SDK`, ours, theirs, 2);
}

/** The CPU time of the editor's server, extension host and browser: all the processes below this one. */
async function editorCpuMs(): Promise<number> {
  const { stdout } = await execa('sh', ['-c', 'cat /proc/[0-9]*/stat'], { reject: false });
  const processes = stdout.split('\n').map((line) => {
    const fields = line.slice(line.lastIndexOf(')') + 2).split(' ');
    return { pid: parseInt(line), parent: Number(fields[1]), ms: 10 * (Number(fields[11]) + Number(fields[12])) };
  });
  const below = (pid: number) =>
    processes.filter(({ parent }) => parent === pid).reduce((sum, child) => sum + child.ms + below(child.pid), 0);
  return below(process.pid);
}

/** Starts that many chats, of which the last is on screen, and lets them all stream at once. */
async function stream(api: FakeApi, editor: Editor, chats: number) {
  let release;
  const until = new Promise((resolve) => (release = resolve));
  const answer = 'A sentence of an answer that goes on for a while.\n\n'.repeat(300);
  api.respondWith(() => ({
    content: [text('Begun.'), text(answer)],
    chunk: 12,
    delayMs: 4,
    holdAt: { block: 1, until },
  }));
  for (let n = 0; n < chats; n++) {
    await editor.runCommand('Outrider: New Chat');
    await expect(editor.transcript).not.toContainText(/Begun|Done/);
    await editor.send(`Chat ${n}`);
    await expect(editor.transcript).toContainText('Begun.');
  }
  const received = await editor.transcript.evaluateHandle(() => {
    const messages = [];
    addEventListener('message', ({ data }) => messages.push(data.feedId ?? data.type));
    return messages;
  });
  const before = await editorCpuMs();
  release();
  await editor.panel.locator('[role=tab][data-state=running]').first().waitFor({ state: 'detached', timeout: 60_000 });
  const ms = (await editorCpuMs()) - before;
  const kinds = (await received.jsonValue()).filter((kind) => kind !== 'tabs');
  const shownFeed = kinds[0];
  return { ms, ofHidden: kinds.filter((kind) => kind !== shownFeed).length };
}

const benchmark: Benchmark = async () => {
  const api = await startFakeApi({ keepRequests: false, validate: false });
  const files = Object.fromEntries(Array.from({ length: ROUNDS }, (_, n) => [`f${n}.ts`, FILE]));
  const userSettings = { 'outrider.limits.dollarsPerTurn': 1e6 };
  return withEditor({ apiUrl: api.url, files, userSettings }, async (editor) => {
    const rounds = await scriptRounds(api, editor);
    if (process.platform !== 'linux') return [rounds];
    const [one, four] = [[], []];
    for (let round = 0; round < 3; round++) {
      one.push(await stream(api, editor, 1));
      four.push(await stream(api, editor, 4));
    }
    const cpu = (runs) => median(runs.map(({ ms }) => ms));
    const ofHidden = four.reduce((sum, run) => sum + run.ofHidden, 0);
    return [
      rounds,
      ratio('CPU time of four chats that stream, against one', cpu(four), cpu(one), 4.5),
      { measure: "Messages from hidden chats, other than their tabs' state", value: ofHidden, target: 0 },
    ];
  }).finally(() => api.close());
};
export default benchmark;
