import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, vi } from 'vitest';
import { textOf } from '../../../src/log/blocks';
import { confinementSupport } from '../../../src/shell/confine/programs';
import { builtInTools } from '../../../src/tools';
import { text, toolUse } from '../../fake-api';
import { startRegistry } from '../../rig/registry';
import { startChat } from '../chat/harness';
import { diskWorkspace } from '../workspace/disk-workspace';

export const onLinux = process.platform === 'linux';
export const done = { content: [text('Done.')] };
export const waitFor = <T>(check: () => T) => vi.waitUntil(check, { interval: 5, timeout: 15_000 });

export async function loopbackHost(address?: string) {
  const host = await startRegistry(address);
  onTestFinished(host.close);
  return host;
}

/** A chat in the mode `confined`, with a temporary home folder and nothing of the developer's environment but PATH. */
export async function startConfined(files = {}, settings = {}, homeFiles = {}) {
  expect((await confinementSupport()).problem).toBeUndefined();
  const home = diskWorkspace({ '.gitconfig': '[user]\nname = Test\nemail = test@example.test\n', ...homeFiles });
  for (const name of Object.keys(process.env)) if (!/^(PATH|TMPDIR|VITEST.*)$/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', home.folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const rig = await startChat({
    files,
    tools: builtInTools,
    settings: { 'permissions.mode': 'confined', ...settings },
  });

  /** Starts a turn of one call. `ended` gives what the model is told. */
  function call(name: string, input: object, chat = rig.chat) {
    const made = toolUse(name, input);
    rig.api.play({ content: [made] }, done);
    chat.send('Go');
    const result = () => chat.log.entries.find((entry) => entry.type === 'result' && entry.id === made.id);
    return { id: made.id, ended: chat.idle.then(() => textOf(result().content)) };
  }
  return Object.assign(rig, {
    home,
    call,
    start: (command: string, more = {}) => call('run_command', { command, ...more }),
    /** The test times out if the command asks. */
    run: (command: string, more = {}) => call('run_command', { command, ...more }).ended,
    question: (chat = rig.chat) => waitFor(() => chat.questions[0]),
    git: (...args: string[]) =>
      execFileSync('git', args, { cwd: rig.workspace.folder, encoding: 'utf8', stdio: 'pipe' }),
    async connections() {
      const records = [];
      for await (const record of rig.ledger.read('2000-01-01', '9999-01-01')) if (record.via) records.push(record);
      return records;
    },
  });
}
