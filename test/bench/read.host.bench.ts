import assert from 'node:assert/strict';
import fs from 'node:fs/promises';
import path from 'node:path';
import { createWorkspace } from '../../src/editor/workspace';
import { extension, workspace as root } from '../rig/host-context';
import { remove, writeFile } from '../rig/profile';
import { caller } from '../unit/tools/caller';
import { interleaved, ratio } from './measure';

export default async function () {
  const names = Array.from({ length: 500 }, (_, i) => `read/src/part${i % 25}/file${i}.ts`);
  for (const name of names)
    writeFile(path.join(root, name), `// ${name} café\n${'export const value = 1;\n'.repeat(40)}`);
  writeFile(path.join(root, 'read', 'AGENTS.md'), 'Keep it short.');
  const workspace = createWorkspace(extension.extensionPath);
  const readAll = (forScript: boolean) => () => {
    const tools = caller(workspace, { forScript });
    return Promise.all(
      names.map(async (name) => assert.ok((await tools.text('read_file', { path: name })).includes(`${name} café`))),
    );
  };
  try {
    const bare = () => Promise.all(names.map((name) => fs.readFile(path.join(root, name), 'utf8')));
    const ms = await interleaved({ bare, direct: readAll(false), script: readAll(true) }, 15);
    return [
      ratio('500 direct reads / fs.promises.readFile', ms.direct, ms.bare, 6),
      ratio('500 script reads / fs.promises.readFile', ms.script, ms.bare, 6),
    ];
  } finally {
    workspace.dispose();
    remove(path.join(root, 'read'));
  }
}
