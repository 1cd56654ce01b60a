import path from 'node:path';
import { test as base, expect, type Page } from '@playwright/test';
import * as esbuild from 'esbuild';
import type { CallItem, ChatStatus, Cost, HostMessage, Item, Patch, WebviewMessage } from '../../src/protocol';
import { findChromium } from './programs';
import { PROJECT } from './project';

export { expect };

export const THEMES = ['dark', 'light', 'high-contrast'] as const;
export const IDLE: ChatStatus = { running: false, queued: [], attached: [] };
export const RUNNING: ChatStatus = { running: true, queued: [], attached: [] };

/** VS Code's default values, in the order of THEMES. An empty one is a colour that the theme leaves unset. */
const COLOURS: Record<string, string[]> = {
  foreground: ['#ccc', '#3b3b3b', '#fff'],
  descriptionForeground: ['#9d9d9d', '#3b3b3b', '#ffffffb3'],
  disabledForeground: ['#cccccc80', '#61616180', '#a5a5a5'],
  errorForeground: ['#f85149', '#f85149', '#f48771'],
  focusBorder: ['#0078d4', '#005fb8', '#f38518'],
  contrastBorder: ['', '', '#6fc3df'],
  'icon-foreground': ['#ccc', '#3b3b3b', '#fff'],
  'sideBar-background': ['#181818', '#f8f8f8', '#000'],
  'editor-background': ['#1f1f1f', '#fff', '#000'],
  'editor-foreground': ['#ccc', '#3b3b3b', '#fff'],
  'editorWarning-foreground': ['#cca700', '#bf8803', '#ffd370'],
  'chat-requestBorder': ['#ffffff1a', '#0000001a', '#6fc3df'],
  'chat-requestBubbleBackground': ['#264f784d', '#add6ff4d', ''],
  'textLink-foreground': ['#4daafc', '#005fb8', '#21a6ff'],
  'textLink-activeForeground': ['#4daafc', '#005fb8', '#21a6ff'],
  'textPreformat-foreground': ['#d0d0d0', '#3b3b3b', '#000'],
  'textPreformat-background': ['#3c3c3c', '#0000001f', '#fff'],
  'textBlockQuote-border': ['#616161', '#e5e5e5', '#fff'],
  'badge-background': ['#616161', '#ccc', '#000'],
  'badge-foreground': ['#f8f8f8', '#3b3b3b', '#fff'],
  'button-background': ['#0078d4', '#005fb8', '#000'],
  'button-foreground': ['#fff', '#fff', '#fff'],
  'button-border': ['#ffffff12', '#0000001a', '#6fc3df'],
  'button-secondaryBackground': ['#313131', '#e5e5e5', ''],
  'button-secondaryForeground': ['#ccc', '#3b3b3b', '#fff'],
  'input-background': ['#313131', '#fff', '#000'],
  'input-foreground': ['#ccc', '#3b3b3b', '#fff'],
  'input-border': ['#3c3c3c', '#cecece', '#6fc3df'],
  'input-placeholderForeground': ['#989898', '#767676', '#ffffffb3'],
  'editorHoverWidget-background': ['#202020', '#f8f8f8', '#0c141f'],
  'editorHoverWidget-foreground': ['#ccc', '#3b3b3b', '#fff'],
  'editorHoverWidget-border': ['#454545', '#c8c8c8', '#6fc3df'],
  contrastActiveBorder: ['', '', '#f38518'],
  'list-activeSelectionBackground': ['#04395e', '#e8e8e8', ''],
  'list-activeSelectionForeground': ['#fff', '#000', ''],
  'toolbar-hoverBackground': ['#5a5d5e50', '#b8b8b850', ''],
  'button-hoverBackground': ['#026ec1', '#0258a8', '#000'],
  'button-secondaryHoverBackground': ['#3c3c3c', '#ccc', ''],
  'widget-shadow': ['#0000005c', '#00000029', ''],
  'diffEditor-insertedLineBackground': ['#9bb95533', '#9bb95533', ''],
  'diffEditor-removedLineBackground': ['#ff000033', '#ff000033', ''],
  'diffEditor-insertedTextBorder': ['', '', '#33ff2e'],
  'diffEditor-removedTextBorder': ['', '', '#ff008f'],
  'debugTokenExpression-name': ['#c586c0', '#9b46b0', '#fff'],
  'debugTokenExpression-string': ['#ce9178', '#a31515', '#f48771'],
  'debugTokenExpression-number': ['#b5cea8', '#098658', '#89d185'],
  'debugTokenExpression-boolean': ['#4e94ce', '#00f', '#75bdfe'],
};

function themeCss(theme: (typeof THEMES)[number]): string {
  const colours = Object.entries(COLOURS).map(
    ([name, values]) => `--vscode-${name}: ${values[THEMES.indexOf(theme)] || 'initial'};`,
  );
  return `:root { ${colours.join(' ')} --vscode-font-size: 13px; --vscode-font-family: system-ui, sans-serif;
    --vscode-editor-font-family: monospace; background: var(--vscode-sideBar-background); }`;
}

const HTML = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Outrider</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src data:">
<link rel="stylesheet" href="theme.css"><link rel="stylesheet" href="main.css">
<div id="root"></div><script src="main.js"></script></html>`;

export async function buildWebview() {
  const { outputFiles } = await esbuild.build({
    absWorkingDir: PROJECT,
    entryPoints: ['src/webview/main.tsx'],
    bundle: true,
    minify: true,
    loader: { '.ttf': 'file' },
    outdir: 'unwritten',
    write: false,
  });
  return new Map(outputFiles.map((file) => [path.basename(file.path), Buffer.from(file.contents)]));
}

/** The webview alone in Chromium, with the test as its host. Its requests are answered from memory. */
export class PanelPage {
  readonly log;
  readonly composer;
  /** Errors on the page, and requests for anything but its own files. */
  readonly faults: string[] = [];

  constructor(
    readonly page: Page,
    readonly files: Map<string, Buffer>,
  ) {
    this.log = page.getByRole('log', { name: 'Conversation' });
    this.composer = page.getByRole('textbox', { name: 'Message', exact: true });
    page.on('pageerror', (error) => this.faults.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && this.faults.push(message.text()));
  }

  async open(theme: (typeof THEMES)[number] = 'dark') {
    const own = new Map<string, Buffer | string>([...this.files, ['index.html', HTML], ['theme.css', themeCss(theme)]]);
    await this.page.route('**', (route) => {
      const name = new URL(route.request().url()).pathname.slice(1);
      const contentType = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript' }[path.extname(name)];
      if (own.has(name)) return route.fulfill({ body: own.get(name), contentType });
      this.faults.push(`Request for ${route.request().url()}`);
      return route.abort();
    });
    // Like VS Code, the page opens any link whose click reaches the body.
    await this.page.addInitScript(`window.posted = [];
      window.acquireVsCodeApi = () => ({ postMessage: (message) => posted.push(message) });
      addEventListener('click', ({ target }) => target.closest('a') && posted.push({ type: 'openLink', url: 'again' }));`);
    await this.page.goto('http://127.0.0.1/index.html');
    await this.settings();
    await this.show([]);
  }

  /** Delivers messages, and returns once they are drawn. */
  async send(...messages: HostMessage[]) {
    await this.page.evaluate(async (all) => {
      for (const data of all) {
        dispatchEvent(new MessageEvent('message', { data }));
        await new Promise((resolve) => setTimeout(resolve));
      }
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
    }, messages);
  }

  settings(change = {}) {
    return this.send({
      type: 'settings',
      settings: {
        hasKey: true,
        model: 'claude-opus-5-5',
        zeroDataRetention: false,
        retentionUnknown: false,
        domains: { label: 'Any domain', tooltip: '', filtered: false },
        enterSends: true,
        mode: 'ask',
        modes: ['plan', 'ask', 'edit', 'auto'],
        ...change,
      },
    });
  }

  show(items: Item[], status = IDLE, feedId = 'chat') {
    return this.send({ type: 'reset', feedId, items, draft: '', status });
  }

  update(patches: Patch[], status = RUNNING) {
    return this.send({ type: 'update', feedId: 'chat', patches, status });
  }

  put(...items: Item[]) {
    return this.update(items.map((item) => ({ op: 'put', item })));
  }

  /** Each piece arrives in a batch of its own. */
  stream(id: string, pieces: string[], field: 'text' | 'input' | 'output' = 'text') {
    return this.send(
      ...pieces.map((text): HostMessage => ({
        type: 'update',
        feedId: 'chat',
        patches: [{ op: 'append', id, field, text }],
        status: RUNNING,
      })),
    );
  }

  async posted(type: WebviewMessage['type']) {
    return (await this.page.evaluate<WebviewMessage[]>('posted')).filter((message) => message.type === type);
  }

  button(name: string) {
    return this.page.getByRole('button', { name, exact: true });
  }

  card(name: string) {
    return this.log.getByRole('group', { name, exact: true });
  }
}

export const user = (id: string, text: string): Item => ({ kind: 'user', id, entry: 0, text });

/** Each `^` in the text stands for a citation at that place. */
export function answer(id: string, marked: string): Item {
  const citations = Array.from(marked.matchAll(/\^/g), ({ index }, n) => ({
    number: n + 1,
    offset: index - n,
    title: 'Migration from v7',
    url: `https://vite.dev/guide/${n + 1}`,
    quote: 'The option build.rollupOptions was renamed to build.rolldownOptions.',
  }));
  return { kind: 'text', id, text: marked.replaceAll('^', ''), citations };
}

export function call(title: string, rest: Partial<CallItem> = {}): CallItem {
  return {
    kind: 'call',
    id: title,
    name: 'read_file',
    where: 'local',
    title,
    state: 'done',
    input: '{}',
    output: '',
    ...rest,
  };
}

export const COST: Cost = {
  input: { amount: 1204, dollars: 0.006 },
  cacheWrites: { amount: 4100, dollars: 0.0256 },
  sandbox: { amount: 0, dollars: 0 },
  estimated: false,
  cacheMisses: [],
  cacheReads: { amount: 18_400, dollars: 0.0092 },
  output: { amount: 812, dollars: 0.0203 },
  searches: { amount: 2, dollars: 0.02 },
  dollars: 0.0811,
  unpriced: [],
};
export const USAGE = { cost: COST, contextTokens: 24_516, contextWindow: 200_000 };

export const test = base.extend<{ panel: PanelPage }, { files: Map<string, Buffer> }>({
  /* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its first parameter's pattern. */
  files: [async ({}, use) => use(await buildWebview()), { scope: 'worker' }],
  launchOptions: [
    async ({}, use) => use({ executablePath: await findChromium(), args: ['--disable-gpu'] }),
    { scope: 'worker' },
  ],
  viewport: { width: 300, height: 600 },
  permissions: ['clipboard-read', 'clipboard-write'],
  async panel({ page, files }, use) {
    const panel = new PanelPage(page, files);
    await panel.open();
    await use(panel);
    expect(panel.faults).toEqual([]);
  },
});
