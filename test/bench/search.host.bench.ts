import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { createWorkspace } from '../../src/editor/workspace';
import { CAPS } from '../../src/tools/caps';
import { toRoots } from '../../src/workspace/paths';
import { fileScopes } from '../../src/workspace/search/file-scope';
import { diskSearchArgs } from '../../src/workspace/search/find';
import { COMMON_ARGS } from '../../src/workspace/search/ripgrep';
import { extension } from '../rig/host-context';
import { remove, temporaryFolder, writeFile } from '../rig/profile';
import { caller } from '../unit/tools/caller';
import { interleaved, ratio } from './measure';

export default async function () {
  // Outside the open folder, where the editor's file watcher would compete with both sides.
  const folder = temporaryFolder();
  const editor = createWorkspace(extension.extensionPath);
  try {
    // Fewer matches than the cap, so that the tool cannot stop early.
    for (let i = 0; i < 50_000; i++)
      writeFile(
        path.join(folder, `p${i % 50}`, `m${i % 1000}`, `f${i}.txt`),
        `${'const hay = 1;\n'.repeat(40)}${i % 500 ? '' : 'needle\n'}`,
      );
    const roots = toRoots([{ name: 'tree', path: folder }]);
    const workspace = { ...editor, roots: () => roots };
    const tools = caller(workspace);
    const query = {
      pattern: 'needle',
      lineChars: CAPS.matchChars,
      limit: CAPS.matches,
      isDenied: () => false,
      signal: new AbortController().signal,
    };
    const args = [...COMMON_ARGS, ...diskSearchArgs(workspace, fileScopes(workspace, query)[0]!, query)];
    const { tool, alone } = await interleaved({
      tool: async () => assert.equal((await tools.call('search_files', { pattern: 'needle' })).meta, '100 matches'),
      alone: () => promisify(execFile)(workspace.ripgrep, args, { cwd: folder }),
    });
    return [ratio('search_files in 50,000 files / ripgrep alone', tool, alone, 1.3)];
  } finally {
    editor.dispose();
    remove(folder);
  }
}
