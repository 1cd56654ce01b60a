import { tour } from '../../scripts/tour';
import { expect, test, type Editor } from './fixtures';

async function answer(editor: Editor, after: string, button: string) {
  await expect(editor.transcript).toContainText(after);
  await editor.click(button);
}

test.beforeEach(({ api }) => api.respondWith(tour()));

test('the tour finds, fixes and tests the sample with the real tools', async ({ api, open }) => {
  const confined = process.platform !== 'win32';
  api.respondWith(tour(0, confined));
  const editor = await open({ sample: true, userSettings: { 'outrider.commands.alwaysConfine': confined } });
  await editor.openFile('src/legs.js');
  await editor.setSidebarWidth(460);

  await editor.send('Why does the test fail?');
  await answer(editor, 'Scripted tour.', 'Allow');
  await expect(editor.transcript).toContainText('1 of 2 tests failed');
  await expect(editor.button('Allow')).toBeVisible();
  await expect(editor.transcript.getByRole('link', { name: /^Source \d/ })).toHaveCount(2);
  await editor.screenshot('tour-edit');
  await answer(editor, 'The cause spans three files', 'Allow');
  await answer(editor, 'Now the tests again', confined ? 'Work confined' : 'Allow');
  await editor.idle();

  await expect(editor.transcript).toContainText('All 2 tests pass');
  expect(editor.readFile('src/legs.js')).toContain('km: Number(row.km),');
  if (confined) await expect(editor.transcript).toContainText('The operating system refused');
  await editor.screenshot('tour-done');

  await editor.click('Review');
  await expect(editor.page.locator('.multiDiffEditor')).toContainText('Number(row.km)');
  await editor.screenshot('tour-review');
  await editor.click('Undo all');
  await expect.poll(() => editor.readFile('src/legs.js')).toContain('km: row.km,');
});

test('the tour says so when its edit is denied @extended', async ({ open }) => {
  const editor = await open({ sample: true });

  await editor.send('Go on');
  await answer(editor, 'Scripted tour.', 'Allow');
  await answer(editor, 'The cause spans three files', 'Deny');
  await editor.idle();

  await expect(editor.transcript).toContainText('The edit was not applied');
  await expect(editor.transcript).not.toContainText('tests pass');
  expect(editor.readFile('src/legs.js')).toContain('km: row.km,');
});
