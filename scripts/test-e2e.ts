// Usage: npm run test:e2e [-- ARGUMENTS FOR PLAYWRIGHT]
import { execa } from 'execa';
import { Profile } from '../test/rig/profile';
import { editorForTests } from '../test/rig/programs';
import { PROJECT } from '../test/rig/project';
import { buildVsix } from './vsix';

const editor = await editorForTests();
const profile = new Profile();
process.once('exit', () => profile.remove());
await profile.install(editor, process.env.OUTRIDER_VSIX || (await buildVsix(profile.root)));

const { exitCode } = await execa('playwright', ['test', ...process.argv.slice(2)], {
  cwd: PROJECT,
  preferLocal: true,
  stdio: 'inherit',
  reject: false,
  env: { OUTRIDER_INSTALLATION: JSON.stringify({ editor, extensions: profile.extensions }) },
});
process.exitCode = exitCode ?? 1;
