import assert from 'node:assert/strict';
import path from 'node:path';
import { createWorkspace } from '../../src/editor/workspace';
import { toRoots } from '../../src/workspace/paths';
import { MentionList } from '../../src/workspace/search/mention-list';
import { extension } from '../rig/host-context';
import { remove, temporaryFolder, writeFile } from '../rig/profile';
import { interleaved, ratio } from './measure';

export default async function () {
  const folder = temporaryFolder();
  const editor = createWorkspace(extension.extensionPath);
  try {
    for (const [name, files] of Object.entries({ small: 5000, large: 50_000 }))
      for (let i = 0; i < files; i++) writeFile(path.join(folder, name, `m${i % 500}`, `f${i}.txt`), '');
    const mention = (name: string, times: number) => async () => {
      const roots = toRoots([{ name, path: path.join(folder, name) }]);
      const list = new MentionList({ ...editor, roots: () => roots });
      for (let i = 0; i < times; i++)
        for await (const found of list.find('', { rules: [], has: () => false })) assert.equal(found.length, 20);
    };
    const ms = await interleaved(
      { small: mention('small', 1), once: mention('large', 1), ten: mention('large', 10) },
      5,
    );
    return [
      ratio('The first @ in 50,000 files / in 5,000', ms.once, ms.small, 13),
      ratio('Ten new @ in 50,000 files / one', ms.ten, ms.once, 1.3),
    ];
  } finally {
    editor.dispose();
    remove(folder);
  }
}
