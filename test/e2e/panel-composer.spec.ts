import { expect, IDLE, RUNNING, test, user } from '../rig/panel-page';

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
  expect(await panel.posted('send')).toEqual([{ type: 'send', text: '日本\na' }]);
  await expect(panel.composer).toHaveValue('');
});

test('Stop shows exactly while a turn runs, and messages can be queued meanwhile', async ({ panel, page }) => {
  await expect(panel.button('Stop')).toBeHidden();
  await panel.update([], { ...RUNNING, queued: [{ id: '1', text: 'Earlier' }] });
  await expect(page.getByRole('list', { name: 'Queued' })).toContainText('Earlier');
  await panel.composer.fill('Later');
  await panel.button('Send').click();
  await panel.button('Stop').click();
  expect([...(await panel.posted('send')), ...(await panel.posted('stop'))]).toEqual([
    { type: 'send', text: 'Later' },
    { type: 'stop' },
  ]);
  await panel.update([], IDLE);
  await expect(panel.button('Stop')).toBeHidden();
});

test('a draft outlasts a redraw of its chat, and gives way to that of another', async ({ panel }) => {
  await panel.composer.fill('Typed');
  await panel.show([user('a', 'Hello')]);
  await panel.send({ type: 'compose', text: 'added' });
  await expect(panel.composer).toHaveValue('Typed\nadded');
  await panel.send({ type: 'reset', chatId: 'other', items: [], draft: 'Saved', status: IDLE });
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
