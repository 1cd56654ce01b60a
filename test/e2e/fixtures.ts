import path from 'node:path';
import { test as base, expect } from '@playwright/test';
import { startFakeApi } from '../fake-api';
import { apiEnvironment } from '../rig/api-environment';
import { Editor } from '../rig/editor';
import { remove, temporaryFolder, type Environment, type Settings } from '../rig/profile';
import { createWindows, type Windows } from '../rig/windows';
import { createWorkspace, type WorkspaceOptions } from '../rig/workspace';

export { expect, type Editor };

const THEMES = {
  dark: 'Default Dark Modern',
  light: 'Default Light Modern',
  'high-contrast': 'Default High Contrast',
  'high-contrast-light': 'Default High Contrast Light',
};

const ASK_FOR_TRUST = { 'security.workspace.trust.enabled': true, 'security.workspace.trust.startupPrompt': 'never' };

export interface OpenOptions extends WorkspaceOptions {
  userSettings?: Settings;
  remoteSettings?: Settings;
  env?: Environment;
  /** `false` leaves ANTHROPIC_API_KEY unset. */
  key?: boolean;
  trust?: 'trusted' | 'restricted';
  theme?: keyof typeof THEMES;
  /** `false` leaves the view closed, and so the extension inactive. */
  panel?: boolean;
  /** Opens a window without a folder. */
  noFolder?: boolean;
  /** A home folder, server and browser of its own, for a test that changes them or needs a second editor. */
  ownProfile?: boolean;
}

type FakeApi = Awaited<ReturnType<typeof startFakeApi>>;

function environmentFor(api: FakeApi, { key = true, env }: OpenOptions): Environment {
  const { ANTHROPIC_API_KEY, ...rest } = apiEnvironment(api.url);
  return { ...rest, ...(key && { ANTHROPIC_API_KEY }), ...env };
}

function userSettingsFor({ theme = 'dark', trust, userSettings }: OpenOptions): Settings {
  return { 'workbench.colorTheme': THEMES[theme], ...(trust === 'restricted' && ASK_FOR_TRUST), ...userSettings };
}

/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter's pattern. */
export const test = base.extend<
  { api: FakeApi; open: (options?: OpenOptions) => Promise<Editor> },
  { sharedApi: FakeApi; sharedWindows: Windows }
>({
  sharedApi: [
    async ({}, use) => {
      const api = await startFakeApi();
      await use(api);
      await api.close();
    },
    { scope: 'worker' },
  ],

  sharedWindows: [
    async ({}, use) => {
      const windows = createWindows();
      await use(windows);
      await windows.dispose();
    },
    { scope: 'worker' },
  ],

  async api({ sharedApi }, use) {
    sharedApi.reset();
    await use(sharedApi);
    expect(sharedApi.rejections, 'requests that the API rejected').toEqual([]);
  },

  async open({ api, sharedWindows }, use, testInfo) {
    const scratch = temporaryFolder();
    const editors = new Map<Windows, Editor>();
    let opened = 0;

    await use(async (options = {}) => {
      test.skip(Boolean(options.remoteSettings) && sharedWindows.kind === 'desktop', 'Desktop has no remote settings.');
      const windows = options.ownProfile ? createWindows() : sharedWindows;
      const previous = editors.get(windows);
      if (previous) await windows.close(previous.page);
      windows.profile.reset(userSettingsFor(options), options.remoteSettings);

      const workspace = path.join(scratch, String(++opened), 'project');
      const target = options.noFolder ? undefined : createWorkspace(workspace, options);
      const editor = new Editor({ windows, workspace, target, env: environmentFor(api, options) });
      await editor.start();
      editors.set(windows, editor);
      if (options.panel !== false) await editor.openPanel();
      return editor;
    });

    for (const [index, [windows, { page }]] of [...editors].entries()) {
      if (testInfo.status !== testInfo.expectedStatus) {
        const picture = testInfo.outputPath(`window-${index + 1}.png`);
        await page.screenshot({ path: picture });
        testInfo.attachments.push({ name: 'window', path: picture, contentType: 'image/png' });
      }
      await (windows === sharedWindows ? windows.close(page) : windows.dispose());
    }
    remove(scratch);
  },
});
