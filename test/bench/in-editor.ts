import path from 'node:path';
import { buildVsix } from '../../scripts/vsix';
import { apiEnvironment } from '../rig/api-environment';
import { Editor } from '../rig/editor';
import { Profile, type Settings } from '../rig/profile';
import { editorForTests } from '../rig/programs';
import { createWindows } from '../rig/windows';
import { createWorkspace, type WorkspaceOptions } from '../rig/workspace';

interface Options extends WorkspaceOptions {
  apiUrl?: string;
  userSettings?: Settings;
}

let installed: Promise<void> | undefined;

async function install() {
  const [editor, profile] = [await editorForTests(), new Profile()];
  process.once('exit', () => profile.remove());
  await profile.install(editor, process.env.OUTRIDER_VSIX || (await buildVsix(profile.root)));
  process.env.OUTRIDER_INSTALLATION = JSON.stringify({ editor, extensions: profile.extensions });
}

/** Measures in a real editor, with the packaged extension installed and its panel open. */
export async function withEditor<Result>(options: Options, measure: (editor: Editor) => Promise<Result>) {
  await (installed ??= install());
  const windows = createWindows();
  try {
    windows.profile.reset(options.userSettings);
    const workspace = path.join(windows.profile.root, 'project');
    const target = createWorkspace(workspace, options);
    const editor = new Editor({ windows, workspace, target, env: apiEnvironment(options.apiUrl) });
    await editor.start();
    await editor.openPanel();
    return await measure(editor);
  } finally {
    await windows.dispose();
  }
}
