import { answer, call, expect, RUNNING, test, user } from '../rig/panel-page';

test('HTML, images and links that are not to the web stay inert text', async ({ panel }) => {
  const text =
    '<img src=x onerror=alert(1)> ![logo](https://example.com/a.png) [a](command:x) [b](javascript:x) main.py';
  await panel.show([answer('a', `${text}\n\n\`\`\`html\n<img src="y">\n\`\`\``)]);
  await expect(panel.log).toContainText('<img src=x onerror=alert(1)> logo [a](command:x) [b](javascript:x) main.py');
  await expect(panel.log.locator('pre')).toHaveText('<img src="y">');
  await expect(panel.log.locator('img, a')).toHaveCount(0);
});

test('a link is opened once, by the host', async ({ panel }) => {
  await panel.show([answer('a', '[the guide](https://vite.dev/guide)')]);
  await panel.log.getByRole('link').click();
  expect(await panel.posted('openLink')).toEqual([{ type: 'openLink', url: 'https://vite.dev/guide' }]);
});

test('a citation quotes its passage on hover and on focus', async ({ panel, page }) => {
  await panel.show([answer('a', 'It was renamed.^ Not a citation: [1]')]);
  const marker = panel.log.getByRole('link');
  const tooltip = page.getByRole('tooltip');
  await marker.hover();
  await expect(tooltip).toContainText('was renamed to build.rolldownOptions');
  await expect(tooltip).toBeInViewport({ ratio: 1 });
  await panel.composer.hover();
  await expect(tooltip).toBeHidden();
  await marker.focus();
  await expect(marker).toHaveAccessibleDescription(/was renamed/);
  await page.keyboard.press('Escape');
  await expect(tooltip).toBeHidden();
});

test('citations leave code, tables, headings and links as they were', async ({ panel, page }) => {
  await panel.show([
    answer('a', '# Title^\n\n```js\nlet a;\n```^\n\n| x |\n|---|\n| y |^\n\n[in^ link](https://a.com)'),
  ]);
  await expect(panel.log.getByRole('heading')).toHaveText('Title1');
  await expect(panel.log.getByRole('cell')).toHaveText('y3');
  await expect(panel.log.getByRole('link')).toHaveText(['1', '2', '3', 'in link', '4']);
  await panel.log.locator('pre').hover();
  await panel.button('Copy').click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('let a;');
  await panel.button('Insert').click();
  expect(await panel.posted('insertCode')).toEqual([{ type: 'insertCode', text: 'let a;' }]);
});

test('a streamed answer ends up as one that arrived whole', async ({ panel }) => {
  const text =
    '# A\n\n1. one\n\n2. **two** `x`\n   - deep\n\n| a | b |\n|--|--|\n| 1 | https://a.com |\n\n```py\nx = "1"\n\ny = 2\n```\nEnd';
  await panel.show([answer('a', '')]);
  await panel.stream('a', [...text]);
  const streamed = await panel.log.locator('.markdown').innerHTML();
  await panel.show([answer('a', text)], RUNNING, 'other');
  expect(streamed).toBe(await panel.log.locator('.markdown').innerHTML());
});

for (const [place, start, more] of [
  ['a finished paragraph', 'Keep these words\n\nOne\n\nTwo', '\n\nMore text'],
  ['the paragraph that grows', 'Keep these words', ' and many more words'],
  ['the code that grows', '```js\n// Keep these words', '\nlet a = 1;'],
]) {
  test(`a selection in ${place} and the view stay put`, async ({ panel, page }) => {
    await panel.show([user('q', 'line\n'.repeat(60)), answer('a', start)], RUNNING);
    await page
      .getByText('Keep these words')
      .evaluate((element) => getSelection().setBaseAndExtent(element.firstChild, 3, element.firstChild, 12));
    await expect(panel.button('Go to the end')).toBeVisible();
    const state = () => panel.log.evaluate((log) => [String(getSelection()), log.scrollTop]);
    const before = await state();
    expect(before[0]).toHaveLength(9);

    await panel.stream('a', Array(20).fill(more));
    await panel.put(answer('a', `${start}${more.repeat(20)}^`));
    await expect(panel.log.getByRole('link')).toHaveCount(1);
    expect(await state()).toEqual(before);
  });
}

test('paths open their file, and a fetched page opens at the quote', async ({ panel }) => {
  const citations = [
    { number: 1, offset: 3, title: 'Guide', url: 'https://a.com', quote: 'Renamed.', callId: 'Fetched' },
  ];
  const text = 'See src/a.ts:3, `b.py`, [`c.md`](docs/my%20c.md#L7), `foo.bar()` and v1.2.3.';
  await panel.show([
    call('Fetched', { where: 'server', detail: { type: 'fetch', url: 'https://a.com' } }),
    { kind: 'text', id: 'a', text, citations },
  ]);
  await panel.button('Open page').click();
  for (const link of await panel.log.getByRole('link').all()) await link.press('Enter');
  expect([
    ...(await panel.posted('openPage')),
    ...(await panel.posted('openFile')),
    ...(await panel.posted('openLink')),
  ]).toEqual([
    { type: 'openPage', callId: 'Fetched' },
    { type: 'openPage', callId: 'Fetched', quote: 'Renamed.' },
    { type: 'openFile', path: 'src/a.ts', line: 3 },
    { type: 'openFile', path: 'b.py' },
    { type: 'openFile', path: 'docs/my c.md', line: 7 },
  ]);
});

test('a task list has boxes, and text that is nested too deeply is shown as written', async ({ panel }) => {
  await panel.show([answer('a', `- [ ] Open\n- [x] **Closed**\n- \\[x] Plain\n\n${'> '.repeat(150)}Deep words`)]);
  const items = panel.log.getByRole('listitem');
  await expect(items).toHaveText(['Open', 'Closed', '[x] Plain']);
  await expect(items.nth(0).getByRole('img')).toHaveAccessibleName('Not done');
  await expect(items.nth(1).getByRole('img')).toHaveAccessibleName('Done');
  await expect(panel.log).toContainText(/nested too deeply.*Deep words/s);
});

test('a paragraph that is too large to draw with every delta still arrives whole', async ({ panel }) => {
  await panel.show([answer('a', 'word '.repeat(10_000))], RUNNING);
  await panel.stream('a', ['and ', '**the ', 'end**']);
  await expect(panel.log.locator('strong')).toHaveText('the end');
});

test('a diff is highlighted, does not wrap, and shows a change that is far to the right', async ({ panel }) => {
  const line = (word) => `const a = [${'1, '.repeat(80)}'${word}'];`;
  const files = [{ path: 'a.ts', added: 1, removed: 1, patch: `@@ -1,1 +1,1 @@\n-${line('old')}\n+${line('new')}` }];
  const approval = { reason: 'It edits.' };
  await panel.show([call('Edit a.ts', { state: 'waiting', approval, detail: { type: 'diff', files } })], RUNNING);
  await expect(panel.log.locator('ins .hljs-string')).toBeInViewport({ ratio: 1 });
  expect((await panel.log.locator('ins').boundingBox()).height).toBeLessThan(25);
});
