import { answer, call, COST, expect, IDLE, RUNNING, test, user } from '../rig/panel-page';

const messages = (count: number) => Array.from({ length: count }, (_, n) => user(`m${n}`, `Message ${n}.`));

test('the script stays under 400 KB', ({ files }) => {
  expect(files.get('main.js').length).toBeLessThan(400_000);
});

test('the view follows an answer until the user scrolls up', async ({ panel, page }) => {
  await panel.show([...messages(30), answer('a', '')], RUNNING);
  await panel.stream('a', [...Array(20).fill('Text\n\n'), 'First end']);
  await expect(page.getByText('First end')).toBeInViewport();

  await panel.log.evaluate((log) => (log.scrollTop = 400));
  await expect(panel.button('Go to the end')).toBeVisible();
  await panel.stream('a', Array(20).fill('\n\nText'));
  await panel.put(...Array.from({ length: 200 }, (_, n) => call(`Read ${n}`)));
  expect(await panel.log.evaluate((log) => log.scrollTop)).toBe(400);

  await panel.button('Go to the end').click();
  await expect(panel.card('Read 199')).toBeInViewport();
});

test('a long chat is reached page by page, in a bounded DOM, without a jump', async ({ panel, page }) => {
  await panel.show(messages(2000));
  const shown = panel.log.getByRole('article');
  await expect(shown.last()).toBeInViewport();
  for (let turn = 0; turn < 5; turn++) {
    const first = await shown.first().textContent();
    const top = await shown.first().evaluate((element) => {
      element.closest('[role=log]').scrollTop = 0;
      return element.getBoundingClientRect().top;
    });
    await expect(shown.first()).not.toHaveText(first);
    expect((await page.getByText(first).boundingBox()).y).toBeCloseTo(top, -0.5);
  }
  await expect(shown).toHaveCount(120);

  await expect(async () => {
    await panel.log.evaluate((log) => (log.scrollTop = log.scrollHeight));
    expect(await shown.last().textContent()).toBe('Message 1999.');
  }).toPass({ intervals: [50] });
});

test("another chat's updates are dropped", async ({ panel }) => {
  await panel.show([user('a', 'Mine')], IDLE, 'other');
  await panel.put(user('b', 'Stale'));
  await expect(panel.log).toHaveText('Mine');
  await expect(panel.button('Stop')).toBeHidden();
});

test('an approval shows hidden characters, is announced and leaves the focus alone', async ({ panel, page }) => {
  await panel.composer.focus();
  const asking = call('Run ls', {
    state: 'waiting',
    approval: {},
    detail: { type: 'command', command: 'ls\u202e a\u00a0b\rc' },
  });
  await panel.put(asking);
  await expect(panel.card('Run ls')).toContainText('lsU+202E aU+00A0bU+000Dc');
  await expect(page.getByRole('status')).toHaveText('Approval needed: Run ls');
  await expect(panel.composer).toBeFocused();

  await page.keyboard.press('Shift+Tab');
  await page.keyboard.type('Not now');
  await page.keyboard.press('Enter');
  await panel.button('Allow').dblclick();
  expect(await panel.posted('answer')).toEqual(
    [false, true].map((allow) => ({ type: 'answer', callId: 'Run ls', allow, note: 'Not now' })),
  );

  await panel.put({ ...asking, state: 'running', approval: undefined });
  await panel.stream('Run ls', ['a.txt\n', 'b.txt\n'], 'output');
  await expect(panel.card('Run ls')).toContainText('a.txt b.txt');
  await panel.update([], IDLE);
  await expect(page.getByRole('status')).toHaveText('The turn ended without an answer.');
  await panel.put(answer('a', 'Two files.'), { kind: 'cost', id: 'cost', cost: COST });
  await panel.update([], IDLE);
  await expect(page.getByRole('status')).toHaveText('Answer finished.');
});

test('a script shows its code as it streams, and folds many calls', async ({ panel }) => {
  await panel.put(
    call('Script', {
      where: 'sandbox',
      state: 'running',
      input: '',
      detail: { type: 'code', language: 'python', code: '' },
    }),
  );
  await panel.stream('Script', ['{"code": "print(\\', '"hi\\")\\nfor'], 'input');
  await expect(panel.card('Script').locator('pre')).toHaveText('print("hi") for');
  await expect(panel.card('Script')).toContainText('not your machine');

  const reads = Array.from({ length: 500 }, (_, n) => call(`Read ${n}`, { parent: 'Script', state: 'running' }));
  await panel.put(...reads.slice(0, 2));
  await expect(panel.card('Script').getByRole('group')).toHaveCount(2);
  await panel.put(
    ...reads,
    { ...reads[0], state: 'done' },
    { ...reads[400], state: 'failed', reason: 'No such file.' },
  );
  await expect(panel.card('read_file × 500')).toHaveText(
    'read_file × 5001 done, 1 failedRead 0, 1, 2 and 497 moreRead 400No such file.',
  );
  await panel.button('read_file × 500').click();
  await expect(panel.card('read_file × 500').getByRole('group').first()).toHaveText('Read 400No such file.');
  await expect(panel.card('Read 400')).toHaveAttribute('data-state', 'failed');
  await expect(panel.card('read_file × 500').getByRole('group')).toHaveCount(50);
});

test('a turn that waits to retry counts down, and one that paused can go on', async ({ panel, page }) => {
  await page.clock.setFixedTime(0);
  await panel.show(messages(1), { ...RUNNING, retry: { at: 9000, reason: 'The API is overloaded.' } });
  await expect(panel.log).toContainText('The API is overloaded. Trying again in 9 s');
  await page.clock.setFixedTime(4000);
  await expect(panel.log).toContainText('in 5 s');

  await panel.update([], { ...IDLE, resume: 'continue' });
  await panel.button('Continue').click();
  await panel.update([], { ...IDLE, resume: 'retry' });
  await panel.button('Retry').click();
  expect(await panel.posted('resume')).toHaveLength(2);
  await panel.update([], { ...IDLE, planReady: true });
  await panel.button('Carry out plan').click();
  expect(await panel.posted('carryOutPlan')).toHaveLength(1);
});

test('a message is edited and run again, except during a turn or when cut', async ({ panel, page }) => {
  const [edit, box] = [panel.button('Edit message'), page.getByRole('textbox', { name: 'Edit message' })];
  await panel.show(
    [
      { ...user('a', 'Cut'), cut: true },
      { kind: 'user', id: 'b', entry: 4, text: 'Old' },
    ],
    RUNNING,
  );
  await expect(edit).toHaveCount(0);
  await panel.update([], IDLE);
  await edit.press('Enter');
  await expect(box).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(edit).toBeFocused();
  await edit.click();
  await page.keyboard.type('er');
  await panel.button('Run again').click();
  expect(await panel.posted('rerun')).toEqual([{ type: 'rerun', entry: 4, text: 'Older' }]);
  await edit.click();
  await expect(box).toHaveValue('Older');
});

test('compacting shows as work, and then as a marker that opens', async ({ panel }) => {
  await panel.show(messages(1), { ...RUNNING, compacting: true });
  await expect(panel.log.getByText('Compacting')).toBeVisible();
  await panel.put({ kind: 'summary', id: 's', text: 'The **goal** so far.' });
  await expect(panel.log).not.toContainText('goal');
  await panel.button('Chat compacted').click();
  await expect(panel.card('Chat compacted')).toContainText('The goal so far.');
});

test('a closed script says where it runs, and shows a question from among its folded calls', async ({ panel }) => {
  const reads = Array.from({ length: 2000 }, (_, n) => call(`Read ${n}`, { parent: 'Script', keptOut: 100 }));
  await panel.show([call('Script', { where: 'sandbox' }), ...reads], RUNNING);
  await expect(panel.card('Script').getByRole('img', { name: /not on your machine/ })).toBeVisible();
  await panel.put({ ...reads[1500], state: 'waiting', approval: {} });
  await expect(panel.card('Read 1500').getByRole('button', { name: 'Allow' })).toBeVisible();
  await panel.put(reads[1500]);
  await expect(panel.card('Script')).toHaveText(
    /^Scriptread_file × 2000.* and 1997 more200 KB stayed out of the model's context$/,
  );
});
