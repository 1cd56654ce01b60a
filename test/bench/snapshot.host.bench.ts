import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { createWorkspace } from '../../src/editor/workspace';
import { Log } from '../../src/log/log';
import { resolvePolicy } from '../../src/policy/policy';
import { ChatFolder } from '../../src/store/chat-folder';
import { CommandTracker } from '../../src/undo/commands/command-tracker';
import { toRoots } from '../../src/workspace/paths';
import { extension } from '../rig/host-context';
import { remove, temporaryFolder, writeFile } from '../rig/profile';
import { interleaved, ratio } from './measure';

export default async function () {
  // Outside the open folder, where the editor's file watcher would compete with both sides.
  const [tree, storage] = [temporaryFolder(), temporaryFolder()];
  const editor = createWorkspace(extension.extensionPath);
  const env = { PATH: process.env.PATH, HOME: storage };
  const git = (...args: string[]) => promisify(execFile)('git', args, { cwd: tree, env });
  try {
    const fileAt = (i: number) => path.join(tree, `p${i % 50}`, `m${i % 1000}`, `f${i}.txt`);
    for (let i = 0; i < 50_000; i++) writeFile(fileAt(i), 'const hay = 1;\n'.repeat(40));
    writeFile(path.join(tree, '.gitignore'), 'dist/\n*.log\n');
    await git('init', '-q');
    await git('add', '-A');
    await git('-c', 'gc.auto=0', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'All');

    const roots = toRoots([{ name: 'tree', path: tree }]);
    const folder = new ChatFolder({ root: storage, maySave: () => true, onProblem: assert.fail });
    const log = new Log(folder);
    const policy = resolvePolicy({ scopes: [], trusted: true });
    const tracker = new CommandTracker({
      workspace: { ...editor, roots: () => roots },
      folder,
      log,
      signal: new AbortController().signal,
      policy: () => policy,
      hasBackgroundCommands: () => false,
    });
    let commands = 0;
    const aroundCommand = async () => {
      const ended = await tracker.begin();
      fs.appendFileSync(fileAt(commands++), 'changed\n');
      await ended();
      assert.equal(log.changes.between(0).length, commands);
    };
    const began = performance.now();
    await aroundCommand();
    console.log(`The first snapshot of 50,000 files took ${Math.round(performance.now() - began)} ms.`);
    const { both, status } = await interleaved({ both: aroundCommand, status: () => git('status') });
    folder.close();
    return [ratio('Snapshots before and after a command, 50,000 files / git status', both, status, 2.5)];
  } finally {
    editor.dispose();
    for (const each of [tree, storage]) remove(each);
  }
}
