#!/usr/bin/env -S node --import tsx
// Takes the place of the desktop executable for @vscode/test-electron: the same arguments, run in code-server.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { launchBrowser } from './browser';
import { startCodeServer } from './code-server';
import { Profile, type Environment } from './profile';

const TIME_LIMIT_MS = 300_000;
const WORKBENCH_CHATTER =
  /^(Resolv\w+ connection|Creating a socket|Ignoring fetching|Updating additional|\[reconnection-|\[Service Worker|Canceled$)/;

const { values, positionals } = parseArgs({ strict: false });
const profile = new Profile({ root: path.dirname(String(values['user-data-dir'])) });
const [server, browser] = await Promise.all([
  startCodeServer({ kind: 'code-server', executable: process.env.CODE_SERVER! }, profile, process.env as Environment),
  launchBrowser(profile),
]);
const page = await browser.newPage();

async function finish(code: number, reason?: string) {
  if (reason) console.error(reason);
  await browser.close();
  await server.stop();
  process.exit(code);
}

// A workbench that runs extension tests reports to these two globals.
await page.exposeFunction('codeAutomationLog', (_level: string, message: unknown) => {
  const parts = [message].flat();
  if (!WORKBENCH_CHATTER.test(String(parts[0]))) console.log(...parts);
});
await page.exposeFunction('codeAutomationExit', (code: number) => void finish(code));
page.on('crash', () => finish(1, 'The browser crashed.'));
setTimeout(() => finish(124, `The suite did not finish in ${TIME_LIMIT_MS / 1000} s.`), TIME_LIMIT_MS);

await page.goto(
  server.url(positionals[0], {
    extensionDevelopmentPath: server.uri(String(values.extensionDevelopmentPath)),
    extensionTestsPath: server.uri(String(values.extensionTestsPath)),
  }),
);
