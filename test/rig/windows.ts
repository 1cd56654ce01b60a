// Opens editor windows for Playwright, one at a time, in code-server or in desktop VS Code.
import { isDeepStrictEqual } from 'node:util';
import { _electron, expect, type BrowserContext, type ElectronApplication, type Page } from '@playwright/test';
import { launchBrowser, VIEWPORT } from './browser';
import { startCodeServer, type CodeServer } from './code-server';
import { Profile, type Environment } from './profile';
import type { EditorProgram } from './programs';

export interface Windows {
  readonly kind: EditorProgram['kind'];
  readonly profile: Profile;
  open(target: string | undefined, env: Environment): Promise<Page>;
  reload(page: Page): Promise<void>;
  /** Ends the editor without warning, and keeps what it stored. */
  kill(page: Page): Promise<void>;
  close(page: Page): Promise<void>;
  dispose(): Promise<void>;
}

/** Keeps its browser between windows, and its server for as long as the environment stays the same. */
function browserWindows(editor: EditorProgram, profile: Profile): Windows {
  let browser: Promise<BrowserContext> | undefined;
  let server: CodeServer | undefined;
  let serverEnv: Environment | undefined;

  async function stopServer() {
    serverEnv = undefined;
    await server?.stop();
  }

  function runningHosts() {
    const count = (line: string) => server!.output().split(line).length;
    return count('Launched Extension Host Process') - count('Extension Host Process exited');
  }

  return {
    kind: editor.kind,
    profile,
    async open(target, env) {
      const context = await (browser ??= launchBrowser(profile));
      if (!isDeepStrictEqual(env, serverEnv)) {
        await stopServer();
        // The browser's storage and cache go by origin, so a new server takes the old port.
        server = await startCodeServer(editor, profile, env, server && Number(new URL(server.origin).port));
        serverEnv = env;
      }
      const page = await context.newPage();
      await page.goto(server!.url(target));
      return page;
    },
    async reload(page) {
      await page.reload();
    },
    async kill(page) {
      await stopServer();
      await page.close();
    },
    async close(page) {
      // Leaving the page, unlike closing it, makes the workbench shut its extension host down.
      await page.goto('about:blank');
      const session = await page.context().newCDPSession(page);
      const storageTypes = 'cookies,indexeddb,local_storage';
      await session.send('Storage.clearDataForOrigin', { origin: server!.origin, storageTypes });
      await page.close();
      // A host that lingers could write into the next test's profile or call its API.
      await expect
        .poll(runningHosts, { timeout: 2000, intervals: [25] })
        .toBe(0)
        .catch(stopServer);
    },
    async dispose() {
      await (await browser)?.close();
      await stopServer();
      profile.remove();
    },
  };
}

function desktopWindows(editor: EditorProgram, profile: Profile): Windows {
  let app: ElectronApplication | undefined;

  // Quitting in the ordinary way would stop at the question about unsaved files.
  async function exit() {
    const closed = app?.waitForEvent('close');
    void app?.evaluate((electron) => electron.app.exit()).catch(() => 'The connection ends with the process.');
    app = undefined;
    await closed;
  }

  return {
    kind: editor.kind,
    profile,
    async open(target, env) {
      app = await _electron.launch({
        executablePath: editor.executable,
        args: [...profile.desktopArgs, '--disable-gpu-sandbox', '--new-window', ...(target ? [target] : [])],
        env: profile.environment(env),
      });
      const page = await app.firstWindow();
      await page.setViewportSize(VIEWPORT);
      return page;
    },
    async reload(page) {
      const loaded = page.waitForEvent('load');
      await page.keyboard.press('F1');
      await page.locator('.quick-input-widget input.input').fill('>Developer: Reload Window');
      await page.locator('.quick-input-list').getByText('Developer: Reload Window', { exact: true }).click();
      await loaded;
    },
    kill: exit,
    close: exit,
    async dispose() {
      await exit();
      profile.remove();
    },
  };
}

/** Windows on a new profile that has the packaged extension installed. */
export function createWindows(): Windows {
  const installation = process.env.OUTRIDER_INSTALLATION;
  if (!installation) throw new Error('Run these tests with "npm run test:e2e", which installs the extension first.');
  const { editor, extensions } = JSON.parse(installation);
  return (editor.kind === 'desktop' ? desktopWindows : browserWindows)(editor, new Profile({ extensions }));
}
