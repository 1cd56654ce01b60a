import fs from 'node:fs';
import path from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { execaNode } from 'execa';
import { PROJECT } from '../test/rig/project';

export const THIS_PLATFORM = `${process.platform}-${process.arch}`;

const readJson = (...parts: string[]) => JSON.parse(fs.readFileSync(path.join(PROJECT, ...parts), 'utf8'));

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

/** The licences of the bundled packages ask that their text travels with them. */
function writeNotices() {
  const inputs = ['host', 'webview'].flatMap((name) => Object.keys(readJson('dist', `${name}.meta.json`).inputs));
  const folders = inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const notices = [...new Set([...folders, 'node_modules/@vscode/ripgrep'])].sort().map((folder) => {
    const { name, version, license } = readJson(folder, 'package.json');
    const texts = fs
      .readdirSync(path.join(PROJECT, folder))
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => fs.readFileSync(path.join(PROJECT, folder, file), 'utf8'));
    return [`${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  fs.writeFileSync(path.join(PROJECT, 'dist', 'THIRD-PARTY-NOTICES.txt'), notices.join(`\n${'-'.repeat(80)}\n\n`));
}

/** Builds the extension and packages it into `folder`. Returns the file's path. */
export async function buildVsix(folder: string, target = THIS_PLATFORM) {
  await build('--production', `--target=${target}`);
  writeNotices();
  const { name, version, repository } = readJson('package.json');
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
