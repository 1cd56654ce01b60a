import fs from 'node:fs';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build } from '../../scripts/vsix';
import { apiEnvironment } from '../rig/api-environment';
import { Profile } from '../rig/profile';
import { editorForTests } from '../rig/programs';
import { PROJECT } from '../rig/project';
import type { Row } from './measure';

/** Bundles these benchmarks and runs them in one editor, on an empty folder. */
export async function runInHost(files: string[]): Promise<Row[]> {
  const { kind, executable } = await editorForTests();
  await build(...['in-host.ts', ...files].map((file) => `--host-test=test/bench/${file}`));
  const bundles = path.join(PROJECT, 'dist', 'tests');
  const entry = fs
    .readdirSync(bundles, { recursive: true, encoding: 'utf8' })
    .find((file) => file.endsWith('in-host.js'));

  const profile = new Profile();
  process.once('exit', () => profile.remove());
  const [folder, results] = [path.join(profile.root, 'workspace'), path.join(profile.root, 'rows.json')];
  fs.mkdirSync(folder);
  const own = profile.environment({ ...apiEnvironment(), OUTRIDER_BENCH_ROWS: results });
  const withheld = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  await runTests({
    extensionDevelopmentPath: PROJECT,
    extensionTestsPath: path.join(bundles, entry!),
    extensionTestsEnv: { ...withheld, ...own, CODE_SERVER: executable, CHROMIUM: process.env.CHROMIUM },
    launchArgs: [folder, ...profile.desktopArgs],
    vscodeExecutablePath: kind === 'desktop' ? executable : path.join(PROJECT, 'test', 'rig', 'host-launcher.ts'),
  });
  return JSON.parse(fs.readFileSync(results, 'utf8'));
}
