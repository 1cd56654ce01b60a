import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { execaNode } from 'execa';
import manifest from '../package.json';
import { PROJECT } from '../test/rig/project';
import { writeNotices } from './notices';

export const THIS_PLATFORM = `${process.platform}-${process.arch}`;

/** Runs the bundler, and ends this process if that fails. */
export async function build(...flags: string[]) {
  const { failed } = await execaNode('esbuild.js', flags, {
    cwd: PROJECT,
    nodeOptions: [],
    stdio: 'inherit',
    reject: false,
  });
  if (failed) process.exit(1);
}

/** Builds the extension and packages it into `folder`. Returns the file's path. */
export async function buildVsix(folder: string, target = THIS_PLATFORM) {
  await build('--production', `--target=${target}`);
  writeNotices();
  const { name, version, repository } = manifest as { name: string; version: string; repository?: unknown };
  const packagePath = path.join(folder, `${name}-${target}-${version}.vsix`);
  await createVSIX({
    cwd: PROJECT,
    packagePath,
    target,
    dependencies: false,
    allowMissingRepository: true,
    // Relative links are rewritten to point into the repository, which takes its URL.
    rewriteRelativeLinks: repository !== undefined,
  });
  return packagePath;
}
