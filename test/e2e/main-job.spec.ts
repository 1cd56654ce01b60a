import os from 'node:os';
import * as fake from '../fake-api';
import { expect, test } from './fixtures';

const { serverCall, text, thinking, toolUse } = fake;
const lastContent = (body) => body.messages.at(-1).content;

test('a fetch waits for a command, the answer cites the page, and the chat goes on after a reload', async ({
  api,
  open,
}) => {
  const url = 'https://example.com/article';
  const quote = 'Tides are caused by the Moon.';
  const fetch = serverCall('web_fetch', { url });
  const command = toolUse('run_command', { command: 'uname -a' });
  api.play(
    { content: [thinking('Two things to do.'), text("I'll fetch the article and check the system."), fetch, command] },
    (body) => ({
      content: [
        fake.fetchResult(fetch, { url, title: 'How tides work', text: `${quote} The Sun helps.` }),
        text('The article says that '),
        text('**the Moon** causes tides', [fake.documentCitation({ document_index: 0, cited_text: quote })]),
        text(`.\n\nThis system is:\n\n\`\`\`sh\n${lastContent(body)[0].content.split('\n')[0]}\n\`\`\``),
      ],
    }),
  );
  const editor = await open({ sample: true });
  await editor.send(`Summarize ${url} and run uname -a to tell me what system this is on.`);

  const fetchCard = editor.panel.getByRole('group', { name: /example\.com\/article/ });
  await expect(editor.button('Allow')).toBeVisible();
  await expect(fetchCard).toHaveAttribute('data-state', 'waiting');
  await editor.screenshot('main-job-asking');
  await editor.click('Allow');
  await editor.idle();

  const [first, second] = api.messages;
  expect(second.tools).toEqual(first.tools);
  expect(lastContent(second)).toEqual([
    { type: 'tool_result', tool_use_id: command.id, content: expect.stringContaining(os.release()) },
  ]);
  await expect(fetchCard).toHaveAttribute('data-state', 'done');
  await fetchCard.getByRole('button').first().click();
  await expect(fetchCard).toContainText('The Sun helps.');
  await editor.transcript.getByRole('link', { name: /1/ }).first().hover();
  await expect(editor.panel.getByRole('tooltip')).toContainText(quote);
  await editor.screenshot('main-job-answer');

  await editor.reload();
  await expect(editor.transcript).toContainText('How tides work');
  api.play({ content: [text('The Sun helps too.')] });
  await editor.send('Anything else?');
  await expect(editor.transcript).toContainText('The Sun helps too.');
  expect(api.messages[2].messages.slice(0, 3)).toEqual(second.messages);
});

test("research pauses three times under the workspace's settings @extended", async ({ api, open }) => {
  const hit = { url: 'https://vite.dev/guide/migration', title: 'Migration guide' };
  const searches = ['vite 8 migration', 'rolldown options', 'vite 8 changelog'].map((query) =>
    serverCall('web_search', { query }),
  );
  const found = (n: number) =>
    n < 0 ? [] : [fake.searchResult(searches[n], [hit, { url: 'https://vite.dev/blog', title: 'Blog' }])];
  api.play(...searches.map((search, n) => ({ content: [...found(n - 1), search], stop_reason: 'pause_turn' })), {
    content: [
      ...found(2),
      text('The option was renamed in version 8.', [fake.searchCitation({ ...hit, cited_text: 'Renamed.' })]),
    ],
  });
  const editor = await open({
    workspaceSettings: { 'outrider.zeroDataRetention': true, 'outrider.web.allowedDomains': ['vite.dev'] },
  });
  await editor.send('What changed in Vite 8?');
  await editor.idle();

  expect(api.messages.at(-1).messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'assistant', 'assistant']);
  const filtered = { allowed_domains: ['vite.dev'], allowed_callers: ['direct'] };
  expect(api.messages[0].tools.filter(({ name }) => name.startsWith('web_'))).toMatchObject([filtered, filtered]);
  const cards = editor.panel.getByRole('group', { name: /^Searched/ });
  await expect(cards).toHaveCount(3);
  await cards.first().getByRole('button').first().click();
  await expect(cards.first().getByRole('link', { name: /Blog/ })).toBeVisible();
  await editor.screenshot('research');
});

test('a turn reads, edits and tests, asking before each change @extended', async ({ api, open }) => {
  const files = {
    'sum.js': 'exports.sum = (a, b) => a - b;\n',
    'sum.test.js': "require('node:test')('adds', () => require('node:assert').equal(require('./sum').sum(2, 1), 3));\n",
  };
  api.play(
    {
      content: [
        toolUse('list_files'),
        toolUse('search_files', { pattern: 'sum' }),
        toolUse('read_file', { path: 'sum.js' }),
      ],
    },
    {
      content: [
        text('It subtracts.'),
        toolUse('edit_file', { path: 'sum.js', edits: [{ old_text: 'a - b', new_text: 'a + b' }] }),
      ],
    },
    { content: [toolUse('write_file', { path: 'NOTES.md', content: 'Fixed sum.\n' })] },
    { content: [toolUse('run_command', { command: 'node --test' })] },
    { content: [text('Fixed, and the test passes.')] },
  );
  const editor = await open({ files });
  await editor.send('Fix the failing test.');
  await expect(editor.button('Allow')).toBeVisible();
  expect(editor.readFile('sum.js')).toBe(files['sum.js']);
  await editor.screenshot('edit-asking');
  for (const title of [/sum\.js/, /NOTES\.md/, /node --test/]) {
    await editor.panel.getByRole('group', { name: title }).getByRole('button', { name: 'Allow', exact: true }).click();
  }
  await editor.idle();

  expect([editor.readFile('sum.js'), editor.readFile('NOTES.md')]).toEqual([
    'exports.sum = (a, b) => a + b;\n',
    'Fixed sum.\n',
  ]);
  expect(JSON.stringify(lastContent(api.messages[1]))).toContain('a - b');
  expect(lastContent(api.messages[4])[0].content).toMatch(/pass 1/);
  await editor.screenshot('edit-done');
});

test('a first run asks for a key; Stop, New Chat, Clear API Key and Show Log work @extended', async ({ api, open }) => {
  const editor = await open({ key: false });
  await expect(editor.button('Set API Key')).toBeVisible();
  await editor.screenshot('first-run');
  await editor.button('Set API Key').click();
  await editor.page.locator('.quick-input-widget input[type=password]').fill(' "typed-dummy-key" ');
  await editor.page.keyboard.press('Enter');
  await expect(editor.button('Set API Key')).toBeHidden();

  api.play({ content: [text('Starting.'), text('Never sent.')], holdAt: { block: 1, until: new Promise(() => {}) } });
  await editor.send('Hello');
  await expect(editor.transcript).toContainText('Starting.');
  expect(api.requests.at(-1).headers.authorization).toBe('Bearer typed-dummy-key');
  await editor.runCommand('Outrider: Stop');
  await expect(editor.button('Stop')).toBeHidden();

  await editor.runCommand('Outrider: Show Log');
  await expect(editor.page.locator('.part.panel')).toContainText('/v1/messages');
  await editor.runCommand('Outrider: New Chat');
  await expect(editor.panel.getByText('Starting.')).toBeHidden();
  await editor.runCommand('Outrider: Clear API Key');
  await expect(editor.button('Set API Key')).toBeVisible();
});
