import fs from 'node:fs';
import path from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';
import type { Environment } from './profile';
import { EXTENSION_ID, PROJECT } from './project';
import type { Windows } from './windows';

const START_TIMEOUT = 45_000;

interface Launch {
  windows: Windows;
  /** The folder that holds the test's files. */
  workspace: string;
  target: string | undefined;
  env: Environment;
}

/** One editor window, driven as a user would. */
export class Editor {
  page!: Page;
  private readonly launch: Launch;
  /** The transcript as it was before the last action that should change it. */
  private transcriptBefore: string | undefined;

  constructor(launch: Launch) {
    this.launch = launch;
  }

  get workspace() {
    return this.launch.workspace;
  }

  get globalStorage() {
    return this.launch.windows.profile.globalStorage;
  }

  get userSettingsFile() {
    return this.launch.windows.profile.userSettingsFile;
  }

  get panel() {
    return this.page
      .frameLocator(`iframe.webview.ready[src*="extensionId=${EXTENSION_ID}"]:visible`)
      .frameLocator('#active-frame');
  }

  get transcript() {
    return this.panel.getByRole('log', { name: 'Conversation' });
  }

  get composer() {
    return this.panel.getByRole('textbox', { name: 'Message', exact: true });
  }

  get quickInput() {
    return this.page.locator('.quick-input-widget input.input');
  }

  button(name: string) {
    return this.panel.getByRole('button', { name, exact: true });
  }

  readFile(file: string) {
    return fs.readFileSync(path.join(this.workspace, file), 'utf8');
  }

  async start() {
    this.page = await this.launch.windows.open(this.launch.target, this.launch.env);
    this.page.setDefaultTimeout(20_000);
  }

  async openPanel() {
    await this.tab.click({ timeout: START_TIMEOUT });
    await this.composer.waitFor({ timeout: START_TIMEOUT });
  }

  async send(text: string) {
    await this.composer.fill(text);
    await this.noteTranscript();
    await this.composer.press('Enter');
  }

  /** Sends a message and waits until its turn is over. */
  async say(text: string) {
    await this.send(text);
    await this.idle();
  }

  /** Clicks a button of the panel, such as Allow or Continue, in a way that `idle` can follow. */
  async click(name: string) {
    await this.button(name).waitFor();
    await this.noteTranscript();
    await this.button(name).click();
  }

  /** Waits until the turn is over. Just after `send` or `click` it may not have begun, so that comes first. */
  async idle() {
    const stop = this.button('Stop');
    const begun = async () => (await stop.isVisible()) || (await this.transcriptHtml()) !== this.transcriptBefore;
    await expect.poll(begun, { message: 'the turn should begin', intervals: [50] }).toBe(true);
    await stop.waitFor({ state: 'hidden', timeout: 45_000 });
    this.transcriptBefore = undefined;
  }

  /** Runs a command by its title in the palette, such as "Outrider: New Chat". */
  runCommand(title: string) {
    return this.pick(`>${title}`, title);
  }

  async openFile(file: string) {
    const name = path.basename(file);
    await this.pick(path.resolve(this.workspace, file), name);
    await expect(this.page.locator('.editor-group-container.active .tab.active')).toContainText(name);
  }

  async reload({ panel = true } = {}) {
    await this.launch.windows.reload(this.page);
    await (panel ? this.reopenPanel() : this.tab.waitFor({ timeout: START_TIMEOUT }));
  }

  /** Reloads by the command, which waits until the editor has stored its open tabs. A browser's reload does not. */
  async reloadWindow() {
    const loaded = this.page.waitForEvent('load');
    await this.runCommand('Developer: Reload Window');
    await loaded;
  }

  /** Kills the editor and starts it again on the same profile. `page` and all locators are new afterwards. */
  async crash() {
    await this.launch.windows.kill(this.page);
    await this.start();
    await this.reopenPanel();
  }

  async setSidebarWidth(width: number) {
    const sidebar = this.page.locator('.part.sidebar');
    const box = (await sidebar.boundingBox())!;
    const y = box.y + box.height / 2;
    await this.page.mouse.move(box.x + box.width, y);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width, y, { steps: 3 });
    await this.page.mouse.up();
    await expect.poll(async () => (await sidebar.boundingBox())!.width).toBe(width);
  }

  /** Saves a picture of the window, or of one part of it, as test-results/screens/NAME.png. */
  async screenshot(name: string, part: Page | Locator = this.page) {
    await part.screenshot({ path: path.join(PROJECT, 'test-results', 'screens', `${name}.png`) });
  }

  private get tab() {
    return this.page.locator('.activitybar').getByRole('tab', { name: 'Outrider' });
  }

  /** A restarted window may restore the view on its own, and a click on its tab would then hide it. */
  async reopenPanel() {
    this.transcriptBefore = undefined;
    await this.tab.waitFor({ timeout: START_TIMEOUT });
    await this.runCommand('Outrider: Open Chat');
    await this.composer.waitFor({ timeout: START_TIMEOUT });
  }

  private transcriptHtml() {
    return this.transcript.evaluateAll((logs) => logs.map((log) => log.innerHTML).join(''));
  }

  private async noteTranscript() {
    this.transcriptBefore = await this.transcriptHtml();
  }

  /** The list does not refresh when a command registers late, and a webview that loads takes the focus: so retry. */
  private async pick(query: string, label: string) {
    const row = this.page.locator('.quick-input-list .label-name').getByText(label, { exact: true }).first();
    await expect(async () => {
      if (await this.quickInput.isVisible()) await this.quickInput.press('Escape', { timeout: 2000 });
      await this.page.keyboard.press('F1');
      await this.quickInput.fill(query, { timeout: 2000 });
      await row.click({ timeout: 2000 });
    }, `the palette should offer "${label}"`).toPass({ timeout: 20_000 });
  }
}
