import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { createWorkspace } from '../../src/editor/workspace';
import { extension } from '../rig/host-context';
import { caller } from '../unit/tools/caller';
import { median } from './measure';

const FLOOD = 'yes "a line of build output, of about the usual length" | head -c 50000000';
/** The terminal goes on drawing after the command has ended. */
const PAINT_MS = 1000;

/** A round trip to the workbench needs both it and the extension host to be free. */
async function observe(work: () => Promise<unknown>) {
  const before = process.memoryUsage.rss();
  let [peak, stall, done] = [before, 0, false];
  const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 5);
  const working = work()
    .then(() => delay(PAINT_MS))
    .finally(() => (done = true));
  while (!done) {
    const began = performance.now();
    await Promise.all([vscode.commands.executeCommand('setContext', 'outrider.bench', began), delay(10)]);
    stall = Math.max(stall, performance.now() - began);
  }
  clearInterval(sampler);
  await working;
  return { megabytes: (peak - before) / 1e6, stall };
}

/** The share of one core that the extension host uses while a background command writes without end. */
async function underEndlessOutput(tools: ReturnType<typeof caller>): Promise<number> {
  await tools.call('run_command', { command: 'yes', background: true });
  await delay(1000);
  const [cpu, began] = [process.cpuUsage(), performance.now()];
  await delay(4000);
  const { user, system } = process.cpuUsage(cpu);
  const share = (user + system) / 1000 / (performance.now() - began);
  const [running] = tools.background.list();
  assert.ok(running, 'It should still be running.');
  await tools.background.stop(running.id);
  return share;
}

export default async function () {
  const workspace = createWorkspace(extension.extensionPath);
  const tools = caller(workspace);
  try {
    // Parsing is kept out of the figure: V8 optimises the shell grammar after a few uses, whatever the output.
    const prepared = await tools.prepare('run_command', { command: FLOOD });
    await tools.call('run_command', { command: 'echo ready' });
    vscode.window.terminals.find(({ name }) => name === 'Outrider')!.show(true);
    // The window and the terminal are still starting.
    await delay(3000);
    const flood = async () => assert.match((await tools.run(prepared)).text, /characters left out.*Exit code 0/s);
    const runs = [];
    for (let round = 0; round < 3; round++) runs.push(await observe(flood));
    return [
      // The worst, since later runs reuse the memory that the first one took.
      {
        measure: '50 MB of output: memory added, MB',
        value: Math.max(...runs.map((run) => run.megabytes)),
        target: 50,
      },
      {
        measure: '50 MB of output: longest pause of the editor, ms',
        value: median(runs.map((run) => run.stall)),
        target: 500,
      },
      {
        measure: 'A background `yes`: share of a core in the extension host',
        value: await underEndlessOutput(tools),
        target: 0.15,
      },
    ];
  } finally {
    workspace.dispose();
  }
}
