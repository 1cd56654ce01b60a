import { COST, expect, IDLE, RUNNING, test, USAGE, user } from '../rig/panel-page';

test('Enter sends, unless it confirms an IME candidate or comes with Shift', async ({ panel }) => {
  const height = async () => (await panel.composer.boundingBox()).height;
  await panel.composer.press('Enter');
  await panel.composer.fill('日本');
  const oneLine = await height();
  await panel.composer.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await panel.composer.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
  await panel.composer.press('Shift+Enter');
  await panel.composer.press('a');
  expect(await height()).toBeGreaterThan(oneLine);
  expect((await panel.posted('draft')).at(-1)).toEqual({ type: 'draft', text: '日本\na' });

  await panel.composer.press('Enter');
  expect(await panel.posted('send')).toEqual([{ type: 'send', text: '日本\na', withEditorContext: false }]);
  await expect(panel.composer).toHaveValue('');
});

test('Stop shows exactly while a turn runs, and messages can be queued meanwhile', async ({ panel, page }) => {
  await expect(panel.button('Stop')).toBeHidden();
  await panel.update([], { ...RUNNING, queued: [{ id: '1', text: 'Earlier' }] });
  await expect(page.getByRole('list', { name: 'Queued' })).toContainText('Earlier');
  await panel.button('Take back').click();
  expect(await panel.posted('takeBack')).toEqual([{ type: 'takeBack', id: '1' }]);
  await panel.composer.fill('Later');
  await panel.button('Send').click();
  await panel.button('Stop').click();
  expect([...(await panel.posted('send')), ...(await panel.posted('stop'))]).toEqual([
    { type: 'send', text: 'Later', withEditorContext: false },
    { type: 'stop' },
  ]);
  await panel.update([], IDLE);
  await expect(panel.button('Stop')).toBeHidden();
});

test('a draft outlasts an update of its chat, and gives way to that of another', async ({ panel }) => {
  await panel.composer.fill('Typed');
  await panel.put(user('a', 'Hello'));
  await panel.send({ type: 'compose', text: 'added' });
  await expect(panel.composer).toHaveValue('Typed\nadded');
  await panel.send({ type: 'reset', feedId: 'other', items: [], draft: 'Saved', status: IDLE });
  await expect(panel.composer).toHaveValue('Saved');
});

test('without a key there is one button to set it, in an empty chat or a full one', async ({ panel }) => {
  await panel.settings({ hasKey: false });
  await panel.button('Set API Key').click();
  await panel.put(user('a', 'Hello'));
  await panel.button('Set API Key').click();
  await panel.put({ kind: 'notice', id: 'n', level: 'error', text: 'There is no key.', remedy: 'setApiKey' });
  await panel.button('Set API Key').click();
  expect(await panel.posted('remedy')).toEqual(Array(3).fill({ type: 'remedy', remedy: 'setApiKey' }));
});

test('@ completes from the keyboard, and drops a stale answer', async ({ panel, page }) => {
  const list = page.getByRole('listbox', { name: 'Mentions' });
  const options = ['src/a.ts', 'src/ab.ts'].map((path) => ({ kind: 'file' as const, path }));
  await panel.composer.fill('me@x.org and more');
  await panel.composer.evaluate((input: HTMLTextAreaElement) => input.setSelectionRange(8, 8));
  await page.keyboard.type(' @a');
  expect((await panel.posted('findMentions')).map(({ query }) => query)).toEqual(['', 'a']);
  await panel.send({ type: 'mentions', query: '', options });
  await expect(list).toBeHidden();
  await panel.send({ type: 'mentions', query: 'a', options });
  await expect(list.getByRole('option', { selected: true })).toHaveCount(0);
  await page.keyboard.press('ArrowUp');
  await expect(list.getByRole('option', { selected: true })).toHaveAccessibleName('src/ab.ts');
  await page.keyboard.press('Enter');
  await page.keyboard.type('@');
  await expect(panel.composer).toHaveValue('me@x.org @src/ab.ts @and more');
  expect(await panel.posted('send')).toEqual([]);

  await panel.send({ type: 'mentions', query: '', options });
  await expect(list).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(list).toBeHidden();
});

test('Enter completes the beginning of a path, and sends after a word or a whole path', async ({ panel }) => {
  const options = [{ kind: 'file' as const, path: 'src/my test.ts' }];
  const left = [];
  for (const query of ['src/m', 'test.t', 'test', 'types/test', 'src/t.ts']) {
    await panel.composer.fill(`@${query}`);
    await panel.send({
      type: 'mentions',
      query,
      options: query === 'src/t.ts' ? [{ kind: 'file', path: query }] : options,
    });
    await panel.composer.press('Enter');
    left.push(await panel.composer.inputValue());
  }
  expect(left).toEqual(['@"src/my test.ts" ', '@"src/my test.ts" ', '', '', '']);
  expect(await panel.posted('send')).toHaveLength(3);
});

test('with enterSends off, Enter starts a line, and an attachment needs no text', async ({ panel }) => {
  await panel.settings({ enterSends: false });
  for (const key of ['a', 'Enter', 'b', 'Control+Enter']) await panel.composer.press(key);
  await panel.update([], { ...IDLE, attached: [{ id: '1', kind: 'image', label: 'a.png' }] });
  await panel.composer.press('Meta+Enter');
  expect((await panel.posted('send')).map(({ text }) => text)).toEqual(['a\nb', '']);
});

test('at 200 px the footer is one line, and a double click on Stop does nothing more', async ({ panel, page }) => {
  await page.setViewportSize({ width: 200, height: 600 });
  await panel.update([], { ...RUNNING, usage: USAGE });
  for (const zeroDataRetention of [false, true]) {
    await panel.settings({ zeroDataRetention, mode: 'edit' });
    expect((await page.locator('.footer').boundingBox()).height).toBe(20);
    for (const part of await page.locator('.footer, .composer-bar, .model-text').all())
      expect(await part.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  }
  const { x, y, width } = await panel.button('Stop').boundingBox();
  for (const along of [4, width - 4]) {
    await panel.update([], RUNNING);
    await page.mouse.click(x + along, y + 8);
    await panel.update([], IDLE);
    await panel.composer.fill('Taken back');
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  expect(await panel.posted('stop')).toHaveLength(2);
  expect([...(await panel.posted('send')), ...(await panel.posted('upload'))]).toEqual([]);
});

test('the editor’s chip can be removed, and does not go beside its twin', async ({ panel }) => {
  const offerAndSend = async (label: string) => {
    await panel.send({ type: 'editorContext', chip: { kind: 'file', label } });
    await panel.composer.fill('Hello');
    await panel.composer.press('Enter');
  };
  await offerAndSend('a.ts');
  await panel.button('Remove a.ts').click();
  expect(await panel.posted('removeEditorChip')).toHaveLength(1);
  await panel.composer.fill('Hello');
  await panel.composer.press('Enter');
  await offerAndSend('b.ts');
  await panel.update([], { ...IDLE, attached: [{ id: '1', kind: 'selection', label: 'b.ts:2' }] });
  await offerAndSend('b.ts:2');
  expect((await panel.posted('send')).map((sent) => sent.withEditorContext)).toEqual([true, false, true, false]);
});

test('pasted and dropped files go to the host, a huge one by its size alone', async ({ panel }) => {
  await panel.composer.evaluate((input) => {
    const [cells, clipboardData, dataTransfer] = [new DataTransfer(), new DataTransfer(), new DataTransfer()];
    cells.items.add(new File(['x'], 'cells.png'));
    for (const type of ['text/plain', 'text/html']) cells.setData(type, '1');
    clipboardData.items.add(new File(['hi'], 'a.png'));
    dataTransfer.items.add(new File([new Uint8Array(27e6)], 'big.pdf'));
    input.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData: cells }));
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
  });
  await expect
    .poll(() => panel.posted('attachData'))
    .toEqual([
      { type: 'attachData', name: 'big.pdf', bytes: 27e6, base64: '' },
      { type: 'attachData', name: 'a.png', bytes: 2, base64: 'aGk=' },
    ]);
  await panel.button('Attach file').click();
  expect(await panel.posted('pickAttachment')).toHaveLength(1);
});

test('the arrows recall earlier messages, and never replace typed text', async ({ panel }) => {
  await panel.show([user('a', 'First'), user('b', 'Second')]);
  const seen = [];
  for (const key of ['ArrowUp', 'ArrowUp', 'ArrowUp', 'ArrowDown', 'ArrowDown', 'x', 'ArrowUp']) {
    await panel.composer.press(key);
    seen.push(await panel.composer.inputValue());
  }
  expect(seen).toEqual(['Second', 'First', 'First', 'Second', '', 'x', 'x']);
});

test('costs and the meter open from the keyboard, and an unknown price is not zero', async ({ panel, page }) => {
  const usage = { ...USAGE, cost: { ...COST, dollars: 0, unpriced: ['team/large'] } };
  await panel.show([{ kind: 'cost', id: 'c', cost: COST }], { ...IDLE, usage });
  await panel.button('This turn: $0.08').press('Enter');
  await expect(panel.log.getByRole('row')).toHaveText([
    'Input1,204 tokens$0.0060',
    'Cache writes4,100 tokens$0.0256',
    'Cache reads18,400 tokens$0.0092',
    'Output812 tokens$0.0203',
    'Searches2$0.0200',
  ]);
  for (const name of ['This chat: Cost unknown', '12% of context']) {
    await panel.button(name).press('Enter');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await expect(panel.button(name)).toBeFocused();
  }
  await panel.button('Select model: Opus 5.5').click();
  expect((await panel.posted('remedy')).map(({ remedy }) => remedy)).toEqual([
    'setPrices',
    'compactChat',
    'selectModel',
  ]);
});
