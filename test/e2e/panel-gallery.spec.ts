import type { Item } from '../../src/protocol';
import { answer, call, expect, IDLE, RUNNING, test, THEMES, user } from '../rig/panel-page';

const PATCH = `@@ -3,4 +3,4 @@\n   build: {\n-    rollupOptions: { input: 'src/main.ts' },\n+    rolldownOptions: { input: 'src/main.ts' },\n   },\n`;
const DIFF = { type: 'diff' as const, files: [{ path: 'vite.config.ts', patch: PATCH, added: 1, removed: 1 }] };
const PAGE = { url: 'https://vite.dev/guide/migration', title: 'Migration from v7' };

const CALLS: Item[] = [
  {
    kind: 'thinking',
    id: 't',
    text: 'The upgrade may have renamed an option. I should read the guide.',
    running: false,
    ms: 4200,
  },
  call('Ran a script in the sandbox', {
    id: 'script',
    where: 'sandbox',
    ms: 2100,
    output: '3 matches\n',
    detail: {
      type: 'code',
      language: 'python',
      code: '# Sift the guide\nfor hit in hits[:3]:\n    print("found", hit)',
      stderr: 'Warning: slow',
      exitCode: 0,
    },
  }),
  call('Searched "vite 8 migration"', {
    parent: 'script',
    name: 'web_search',
    meta: '2 results',
    detail: {
      type: 'search',
      results: [
        { ...PAGE, age: '3 days ago' },
        {
          url: 'https://www.github.com/vitejs/vite',
          title: 'Build fails after the upgrade to version 8 with an unknown option',
        },
      ],
    },
  }),
  call('Fetched vite.dev/guide/migration', {
    parent: 'script',
    name: 'web_fetch',
    meta: '14 KB',
    output: 'Vite 8 bundles with Rolldown. Some options have new names.',
    detail: { type: 'fetch', ...PAGE },
  }),
  ...Array.from({ length: 7 }, (_, n) => call(`Read src/${n}.ts`, { parent: 'script' })),
  call('Edited vite.config.ts', { meta: '+1 −1', detail: DIFF }),
  call('Ran npm test', {
    ms: 12_000,
    output: '✓ 12 tests passed\n',
    detail: { type: 'command', command: 'npm test', exitCode: 0 },
  }),
  { kind: 'unknown', id: 'u', type: 'future_block', json: '{\n  "type": "future_block"\n}' },
];

const ANSWER: Item[] = [
  user('q', 'Why does the build fail since the vite upgrade?'),
  ...CALLS,
  answer(
    'a',
    '## The cause\n\nThe option `rollupOptions` was **renamed** in version 8.^ See [the guide](https://vite.dev).\n\n```ts\nexport default defineConfig({\n  build: { minify: true, target: "es2023", limit: 500 },\n});\n```^\n\n| Option | Before | Now |\n|---|---|--:|\n| Bundler | Rollup | Rolldown |^\n| Minifier | esbuild, which is now optional | Oxc |\n\n1. Rename the option\n   - in every config\n2. Run the tests\n\n> Plugins keep working.',
  ),
  {
    kind: 'sources',
    id: 's',
    sources: [
      { number: 1, ...PAGE },
      { number: 2, title: 'Build fails after the upgrade to version 8', url: 'https://github.com/vitejs' },
      { number: 3, title: 'notes.pdf' },
    ],
  },
];

const BUSY: Item[] = [
  call('Fetch example.com/article', { state: 'waiting', reason: 'It runs once the local calls are done.' }),
  call('Run a script in the sandbox', {
    where: 'sandbox',
    state: 'running',
    input: '{"code": "import json\\nprint(js',
    detail: { type: 'code', language: 'python', code: '' },
  }),
  call('Run npm run build', {
    state: 'running',
    output: 'building…\n41 modules\n',
    detail: { type: 'command', command: 'npm run build' },
  }),
  call('Run uname -a', {
    state: 'waiting',
    approval: { reason: 'It is not among your allowed commands.' },
    detail: {
      type: 'command',
      command: 'uname -a && echo "safe\u202e" | tee /tmp/a-rather-long-file-name.txt',
      cwd: 'packages/app',
    },
  }),
  call('Edit vite.config.ts', { state: 'waiting', approval: {}, detail: DIFF }),
];

const TROUBLE: Item[] = [
  user('q', 'Check the changelog'),
  call('Fetch intranet.example.com/changelog', { state: 'failed', reason: 'The page could not be reached.' }),
  { ...answer('a', 'I will search for it instead.'), cut: true },
  call('Search "changelog"', { state: 'stopped', reason: 'You stopped the turn.', cut: true }),
  { kind: 'notice', id: 'i', level: 'info', text: 'The sandbox was reset.' },
  { kind: 'notice', id: 'e', level: 'error', text: 'The proxy’s certificate was rejected.', remedy: 'showLog' },
];

for (const theme of THEMES) {
  for (const width of [300, 600]) {
    test(`every card and state fits ${width} px in ${theme}`, async ({ panel, page }) => {
      await panel.open(theme);
      await page.setViewportSize({ width, height: 1100 });
      const picture = async (name: string) => {
        expect(await panel.log.evaluate((log) => log.scrollWidth - log.clientWidth), name).toBe(0);
        await page.screenshot({ path: `test-results/screens/panel/${theme}-${width}-${name}.png` });
      };

      await picture('empty');
      await panel.settings({ hasKey: false });
      await picture('no-key');
      await panel.settings({ zeroDataRetention: true });
      await panel.show(ANSWER);
      await page.getByRole('link', { name: 'Source 1' }).hover();
      await picture('answer');
      await panel.show(CALLS, IDLE, 'opened');
      const closed = page.getByRole('button', { expanded: false }).filter({ hasNotText: /^read_file|^Read/ });
      while (await closed.count()) await closed.first().click();
      await picture('opened');
      await panel.show(
        BUSY,
        { ...RUNNING, queued: [{ id: '1', text: 'And update the lock file when you are done' }] },
        'busy',
      );
      await panel.composer.fill('Two\nlines');
      await picture('busy');
      await panel.show(TROUBLE, { ...IDLE, resume: 'retry' }, 'trouble');
      await picture('trouble');
    });
  }
}
