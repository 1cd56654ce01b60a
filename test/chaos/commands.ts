// For some schedules, `act` is a real confined command. It writes in the workspace, tries to write outside, and connects.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { runCommand } from '../../src/tools/command/run-command';
import type { CallContext } from '../../src/tools/tool';
import { toRoots } from '../../src/workspace/paths';
import { startRegistry } from '../rig/registry';

const GRAMMARS = path.dirname(createRequire(import.meta.url).resolve('@vscode/tree-sitter-wasm'));

/** Gives the process a home folder of its own and no variable but PATH, until `close`. */
export async function startCommands(root: string) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(root, 'commands-')));
  const [project, home] = ['project', 'home'].map((name) => path.join(folder, name));
  for (const each of [project, home]) fs.mkdirSync(each);
  const ranFile = path.join(project, 'ran.txt');
  fs.writeFileSync(ranFile, '');
  const ownVariables = { ...process.env };
  for (const name of Object.keys(ownVariables)) if (name !== 'PATH') delete process.env[name];
  process.env.HOME = home;

  const host = await startRegistry();
  const roots = toRoots([{ name: 'project', path: project }]);
  const workspace = {
    ripgrep: rgPath,
    grammars: GRAMMARS,
    roots: () => roots,
    shell: () => '/bin/sh',
    commandSettings: () => ({}),
    unsavedFiles: () => [],
    decode: async (bytes: Uint8Array) => new TextDecoder().decode(bytes),
    showCommand: () => ({ write() {}, end() {} }),
  } as never;
  const tool = runCommand(workspace);
  const connections: { chat: string; refusal?: string }[] = [];
  const allowedBy = new Set<string>();
  const ran = () => fs.readFileSync(ranFile, 'utf8').split('\n').filter(Boolean);

  return {
    workspace,
    ran,
    /** The chats whose user has allowed the host. */
    allowedBy,
    ledger: { recordConnection: (connection) => void connections.push(connection) },
    prepare(name: string, background: boolean, context: CallContext) {
      const command = `echo ${name} >> ran.txt; echo x > ~/outside; echo x > .mcp.json; curl -s ${host.url}/${name}`;
      return tool.prepare({ command, background }, context);
    },
    /** To be called once every chat has closed. */
    check() {
      assert.equal(new Set(ran()).size, ran().length, 'a command ran twice');
      assert.deepEqual(fs.readdirSync(home), [], 'a command wrote outside the workspace');
      assert.deepEqual(fs.readdirSync(project), ['ran.txt'], 'something was left in the workspace');
      const made = connections.filter(({ refusal }) => refusal === undefined);
      assert(host.requests.length <= made.length, 'a connection is missing from the ledger');
      assert(
        made.every(({ chat }) => allowedBy.has(chat)),
        'a chat connected without being allowed',
      );
    },
    close() {
      host.close();
      Object.assign(process.env, ownVariables);
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}
