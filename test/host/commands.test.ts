import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { createWorkspace } from '../../src/editor/workspace';
import { extension } from '../rig/host-context';
import { caller } from '../unit/tools/caller';
import { isAlive, WITH_CHILD } from '../unit/tools/processes';
import { until } from './files';

(process.platform === 'win32' ? describe.skip : describe)('commands', () => {
  let workspace: ReturnType<typeof createWorkspace>;
  let tools: ReturnType<typeof caller>;
  before(() => void (workspace = createWorkspace(extension.extensionPath)));
  beforeEach(() => void (tools = caller(workspace)));
  afterEach(() => tools.background.dispose());
  after(() => workspace.dispose());

  it('parses with the shipped grammar', async () => {
    const { effect } = await tools.prepare('run_command', { command: 'git show; rm "a b" 2>&1' });
    assert.ok(effect.kind === 'command');
    assert.deepEqual(effect.parsed.commands, [
      ['git', 'show'],
      ['rm', 'a b'],
    ]);
  });

  it('runs a whole script with no input, and gives its exit code', async () => {
    const output = await tools.call('run_command', { command: 'cat <<END\nhere\nEND\ncat; echo "a!b"; exit 3' });
    assert.equal(output.text, 'here\na!b\n[Exit code 3]');
    assert.equal(output.isError, true);
  });

  it('keeps the API key from a command', async () => {
    assert.ok(process.env.ANTHROPIC_API_KEY);
    const output = await tools.text('run_command', { command: 'env' });
    assert.match(output, /^PATH=/m);
    assert.doesNotMatch(output, /ANTHROPIC_/);
  });

  it('answers 50 MB of output with its head and tail', async () => {
    const output = await tools.text('run_command', { command: 'echo first; yes line | head -c 50000000; echo last' });
    assert.match(output, /^first\n.*characters left out.*\nlast\n\[Exit code 0\]$/s);
    assert.ok(output.length < 31_000);
  });

  it('stops the newest command on Ctrl+C in the Outrider terminal', async () => {
    await tools.call('run_command', { command: 'sleep 101', background: true });
    const running = tools.call('run_command', { command: 'echo started; sleep 100' });
    await until(() => tools.progress.join('').includes('started'));
    const terminals = vscode.window.terminals.filter(({ name }) => name === 'Outrider');
    assert.equal(terminals.length, 1);
    terminals[0]!.sendText('\x03', false);
    assert.equal((await running).text, 'started\n[The user stopped the command in the terminal.]');
    assert.deepEqual(
      tools.background.list().map(({ command }) => command),
      ['sleep 101'],
    );
  });

  it('ends the children too on Stop', async () => {
    const running = tools.call('run_command', { command: WITH_CHILD });
    await until(() => tools.progress.length > 0);
    tools.stop();
    const { text } = await running;
    assert.match(text, /^\d+\n\[The user stopped the command\.\]$/);
    await until(() => !isAlive(parseInt(text)));
  });

  it('ends the children too on a timeout, and returns the output so far', async () => {
    const text = await tools.text('run_command', { command: WITH_CHILD, timeout_seconds: 0.5 });
    assert.match(text, /^\d+\n\[Timed out/);
    await until(() => !isAlive(parseInt(text)));
  });

  it('ends background commands with their chat', async () => {
    const own = caller(workspace);
    await own.call('run_command', { command: WITH_CHILD, background: true });
    const child = parseInt(await own.text('command_output', { id: own.background.list()[0]!.id, wait_seconds: 10 }));
    assert.ok(isAlive(child));
    own.background.dispose();
    await until(() => !isAlive(child));
  });
});
