// Usage: npm run test:host [-- PART-OF-A-FILE-NAME... --grep PATTERN]
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { runTests, TestRunFailedError } from '@vscode/test-electron';
import { apiEnvironment } from '../test/rig/api-environment';
import { Profile } from '../test/rig/profile';
import { editorForTests } from '../test/rig/programs';
import { PROJECT } from '../test/rig/project';
import { build } from './vsix';

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { grep: { type: 'string', short: 'g' } },
});
const files = fs
  .readdirSync(path.join(PROJECT, 'test', 'host'), { recursive: true, encoding: 'utf8' })
  .map((file) => path.join('test', 'host', file))
  .filter((file) => file.endsWith('.test.ts'))
  .filter((file) => positionals.length === 0 || positionals.some((part) => file.includes(path.normalize(part))));
if (files.length === 0) fail(`No file in test/host matches ${positionals.join(' or ')}.`);

const editor = await editorForTests();
await build(...['test/host/index.ts', ...files].map((file) => `--host-test=${file}`));

const profile = new Profile();
process.once('exit', () => profile.remove());
const workspace = path.join(profile.root, 'workspace');
const proof = path.join(profile.root, 'finished');
fs.mkdirSync(workspace);
const inBrowser = editor.kind === 'code-server';

try {
  await runTests({
    vscodeExecutablePath: inBrowser ? path.join(PROJECT, 'test', 'rig', 'host-launcher.ts') : editor.executable,
    extensionDevelopmentPath: PROJECT,
    extensionTestsPath: path.join(PROJECT, 'dist', 'tests', 'index.js'),
    launchArgs: [workspace, ...profile.desktopArgs],
    extensionTestsEnv: {
      // test-electron passes on this process's environment, less the variables that are undefined here.
      ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])),
      ...profile.environment(apiEnvironment()),
      ...(inBrowser && { CODE_SERVER: editor.executable, CHROMIUM: process.env.CHROMIUM }),
      OUTRIDER_SUITE_GREP: values.grep,
      OUTRIDER_SUITE_PROOF: proof,
    },
  });
} catch (error) {
  if (error instanceof TestRunFailedError) fail(error.message);
  throw error;
}
if (!fs.existsSync(proof)) fail('The extension host ended before the suite finished.');
