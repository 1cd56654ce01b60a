import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { createWorkspace } from '../../src/editor/workspace';
import { Confinement } from '../../src/shell/confine/confinement';
import { toRoots } from '../../src/workspace/paths';
import { extension } from '../rig/host-context';
import { policyOf } from '../unit/policy/scopes';
import { caller } from '../unit/tools/caller';
import { interleaved, ratio } from './measure';

/** A repository of 1,000 files in 100 folders, with a secret to hide. */
function project(): string {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'outrider-')));
  for (let file = 0; file < 1000; file++) {
    const folder = path.join(root, 'src', `part-${file % 100}`);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, `${file}.ts`), '');
  }
  fs.writeFileSync(path.join(root, '.env'), 'A=1');
  execFileSync('git', ['init', '-q'], { cwd: root });
  return root;
}

export default async function () {
  const root = project();
  const roots = toRoots([{ name: 'project', path: root }]);
  const editor = createWorkspace(extension.extensionPath);
  const policy = policyOf({ user: { 'permissions.mode': 'confined' } });
  const confinement = new Confinement({
    roots: () => roots,
    editorStorage: () => [],
    policy: () => policy,
    ask: async () => false,
    record() {},
  });
  const tools = caller({ ...editor, roots: () => roots }, { confinement });
  const run = (unconfined: boolean, meta: string) => async () =>
    assert.equal((await tools.call('run_command', { command: 'true', unconfined })).meta, meta);
  try {
    const { confined, free, node } = await interleaved(
      {
        confined: run(false, 'confined · exit 0'),
        free: run(true, 'exit 0'),
        node: () => promisify(execFile)('node', ['-e', '0']),
      },
      31,
    );
    return [ratio('Time that confining `true` adds / node -e 0', confined - free, node, 0.5)];
  } finally {
    await confinement.close();
    editor.dispose();
    fs.rmSync(root, { recursive: true, force: true });
  }
}
