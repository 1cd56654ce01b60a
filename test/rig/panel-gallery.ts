import type { Activity, ChatStatus, Item, Mention } from '../../src/protocol';
import { answer, call, COST, user } from './panel-page';

const PATCH = `@@ -3,4 +3,4 @@\n   build: {\n-    rollupOptions: { input: 'src/main.ts' },\n+    rolldownOptions: { input: 'src/main.ts' },\n   },\n`;
const DIFF = { type: 'diff' as const, files: [{ path: 'vite.config.ts', patch: PATCH, added: 1, removed: 1 }] };
const PAGE = { url: 'https://vite.dev/guide/migration', title: 'Migration from v7' };

export const CALLS: Item[] = [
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
  ...Array.from({ length: 7 }, (_, n) => call(`Read src/${n}.ts`, { parent: 'script', keptOut: 9000 })),
  call('Edited vite.config.ts', { meta: '+1 −1', detail: DIFF }),
  call('Ran npm test', {
    ms: 12_000,
    output: '✓ 12 tests passed\n',
    detail: { type: 'command', command: 'npm test', exitCode: 0 },
  }),
  { kind: 'unknown', id: 'u', type: 'future_block', json: '{\n  "type": "future_block"\n}' },
];

export const ANSWER: Item[] = [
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
  { kind: 'cost', id: 'cost', cost: COST },
];

export const BUSY: Item[] = [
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
    approval: { reason: 'It is not among your allowed commands.', rules: ['uname -a'] },
    detail: {
      type: 'command',
      command: 'uname -a && echo "safe\u202e" | tee /tmp/a-rather-long-file-name.txt',
      cwd: 'packages/app',
    },
  }),
  call('Edit vite.config.ts', { state: 'waiting', approval: { previewable: true }, detail: DIFF }),
];

export const TROUBLE: Item[] = [
  user('q', 'Check the changelog'),
  call('Fetch intranet.example.com/changelog', { state: 'failed', reason: 'The page could not be reached.' }),
  call('Fetch example.com/notes', {
    state: 'failed',
    reason: 'You have not named this URL.',
    detail: { type: 'fetch', url: 'https://example.com/notes?from=changelog', approvable: true },
  }),
  { ...answer('a', 'I will search for it instead.'), cut: true },
  call('Search "changelog"', { state: 'stopped', reason: 'You stopped the turn.', cut: true }),
  { kind: 'notice', id: 'i', level: 'info', text: 'The sandbox was reset.' },
  { kind: 'notice', id: 'e', level: 'error', text: 'The proxy’s certificate was rejected.', remedy: 'showLog' },
];

const file = (name: string, rest = {}): Item => ({
  kind: 'file',
  id: name,
  fileId: name,
  name,
  mediaType: '',
  size: '14 KB',
  image: false,
  ...rest,
});

export const CHART = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" width="320" height="80"><path d="M20 70V40h50v30m20 0V10h50v60m20 0V30h50v40" fill="teal"/></svg>',
)}`;

export const WORK: Item[] = [
  { kind: 'summary', id: 'summary', text: '**Goal:** fix the build.\n\n- Changed `vite.config.ts`' },
  {
    kind: 'user',
    id: 'q',
    entry: 1,
    text: 'Chart the sales',
    chips: [
      { kind: 'upload', label: 'sales.csv' },
      { kind: 'selection', label: 'report.ts:10-24' },
    ],
  },
  call('Created /tmp/outputs/quarterly-report.py in the sandbox', { where: 'sandbox', ms: 400 }),
  file('chart.svg', { image: true }),
  file('quarterly-sales-by-region.xlsx', { problem: 'It is larger than 30 MB.' }),
  answer('a', 'The totals are in src/report.ts:42, which `package.json` runs.'),
  {
    kind: 'changes',
    id: 'changes',
    range: { from: 1, to: 9 },
    files: [
      { path: 'packages/app/src/components/sales-chart.tsx', status: 'created', added: 120, removed: 0 },
      { path: 'src/report.ts', status: 'edited', added: 4, removed: 2 },
      { path: 'old.js', status: 'deleted', added: 0, removed: 31, undone: true },
    ],
  },
  { kind: 'cost', id: 'cost', cost: { ...COST, unpriced: ['team/claude-large'] } },
];

export const ATTACHED: ChatStatus['attached'] = [
  { id: '1', kind: 'image', label: 'screenshot.png' },
  { id: '2', kind: 'pdf', label: 'A very long name for the specification, second draft.pdf' },
];

export const MENTIONS: Mention[] = [
  { kind: 'file', path: 'packages/app/src/components/charts/sales/report-view.tsx' },
  { kind: 'folder', path: 'src/reports/' },
  { kind: 'problems', path: 'problems' },
];

export const ACTIVITY: Activity = {
  commands: [{ id: '1', command: 'npm run dev -- --port 5173 --strictPort' }],
  servers: [
    { name: 'github', state: 'ready', detail: '26 tools' },
    { name: 'postgres', state: 'failed', detail: 'The command pg-mcp was not found.' },
    { name: 'docs', state: 'unapproved', detail: 'Defined by this workspace' },
    { name: 'linear', state: 'starting', detail: 'Starting' },
    { name: 'figma', state: 'off', detail: 'Turned off by policy' },
  ],
};
