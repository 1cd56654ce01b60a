// Usage: npm start [-- --live]
import path from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { startFakeApi } from '../test/fake-api';
import { apiEnvironment } from '../test/rig/api-environment';
import { startCodeServer } from '../test/rig/code-server';
import { Profile, type Environment } from '../test/rig/profile';
import {
  downloadDesktop,
  findCodeServer,
  hasDisplay,
  prepareConfinement,
  type EditorProgram,
} from '../test/rig/programs';
import { createWorkspace } from '../test/rig/workspace';
import { tour } from './tour';
import { buildVsix } from './vsix';

const { live } = parseArgs({ options: { live: { type: 'boolean', default: false } } }).values;

async function chooseEditor(): Promise<EditorProgram> {
  const desktop = hasDisplay() && (await downloadDesktop().catch((error: Error) => console.error(error.message)));
  const editor = desktop || (await findCodeServer());
  if (editor) return editor;
  console.error(
    'Without desktop VS Code this needs code-server. Put it on PATH, name it in CODE_SERVER, ' +
      'or install micromamba, which fetches it from conda-forge.',
  );
  process.exit(1);
}

function liveEnvironment(): Environment {
  const needed = /^(ANTHROPIC_API_KEY|ANTHROPIC_BASE_URL|HTTPS?_PROXY|NO_PROXY|NODE_EXTRA_CA_CERTS)$/i;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => needed.test(name))) as Environment;
}

async function tourEnvironment(): Promise<Environment> {
  const api = await startFakeApi({ keepRequests: false });
  api.respondWith(tour(15, confined));
  return apiEnvironment(api.url);
}

const editor = await chooseEditor();
const confined = await prepareConfinement();
const profile = new Profile();
if (confined && !live) profile.reset({ 'outrider.commands.alwaysConfine': true });
process.on('SIGINT', () => process.exit(0)); // Not once: npm repeats the terminal's signal.
process.once('exit', () => profile.remove());

await profile.install(editor, await buildVsix(profile.root));
const workspace = createWorkspace(path.join(profile.root, 'trail-log'), { sample: true });
const readme = path.join(workspace, 'README.md');
const env = live ? liveEnvironment() : await tourEnvironment();

console.log(
  live
    ? '\nLive: requests go to the real API and are billed. Without ANTHROPIC_API_KEY, the panel asks for a key.'
    : '\nScripted tour: no key is needed. Open Outrider in the activity bar and send any message.',
);
console.log('The profile and the copy of the sample are deleted when you stop this with Ctrl+C.');

if (editor.kind === 'desktop') {
  const args = [...profile.desktopArgs, '--new-window', workspace, readme];
  await execa(editor.executable, args, { extendEnv: false, env: profile.environment(env), stdio: 'ignore' });
  process.exit(0);
}

const server = await startCodeServer(editor, profile, env);
console.log(`\nOpen ${server.url(workspace, { openFile: server.uri(readme) })}\n`);
await server.exited;
console.error(`code-server ended:\n${server.output()}`);
process.exit(1);
