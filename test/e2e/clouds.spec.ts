import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import * as fake from '../fake-api';
import { ACCOUNT, awsProfile, startFakeCloud, startGoogleSignIn } from '../fake-api/clouds';
import { writeFile } from '../rig/profile';
import { expect, test } from './fixtures';

const { serverCall, text, toolUse } = fake;

test('the guided steps lead to AWS, the main job passes there, and the chat goes on at Vertex @extended', async ({
  api,
  open,
}, testInfo) => {
  test.slow();
  const [aws, vertex] = [await startFakeCloud(api, 'aws'), await startFakeCloud(api, 'vertex')];
  const google = await startGoogleSignIn(['dummy-google-token']);
  aws.tokens.add('dummy-session');
  vertex.tokens.add('dummy-google-token');
  // Both libraries are led to a file, so neither searches for credentials.
  const [awsFile, googleFile] = [testInfo.outputPath('credentials'), testInfo.outputPath('google.json')];
  writeFile(awsFile, awsProfile('dummy-session'));
  writeFile(googleFile, google.keyFile);
  const editor = await open({
    key: false,
    files: { 'sum.txt': 'exports.sum = (a, b) => a - b;\n' },
    userSettings: { 'outrider.permissions.mode': 'edit' },
    env: {
      CLAUDE_CODE_USE_ANTHROPIC_AWS: '1',
      ANTHROPIC_AWS_BASE_URL: aws.url,
      ANTHROPIC_AWS_WORKSPACE_ID: ACCOUNT.workspace,
      AWS_REGION: ACCOUNT.awsRegion,
      AWS_PROFILE: 'work',
      AWS_SHARED_CREDENTIALS_FILE: awsFile,
      ANTHROPIC_VERTEX_BASE_URL: vertex.url,
      ANTHROPIC_VERTEX_PROJECT_ID: ACCOUNT.project,
      GOOGLE_APPLICATION_CREDENTIALS: googleFile,
    },
  });
  const { page, quickInput } = editor;
  const widget = page.locator('.quick-input-widget');
  const choose = (label: string) => widget.locator('.label-name').getByText(label, { exact: true }).click();
  const accept = async (offered: string) => {
    await expect(quickInput).toHaveValue(offered);
    await quickInput.press('Enter');
  };
  const checked = async ({ url }) => {
    const report = page.locator('.editor-group-container.active .view-lines');
    await expect(report).toContainText(`Connection to ${url}`, { timeout: 30_000 });
    await expect(report).toContainText('claude-opus-5-5: works');
    await expect(report).not.toContainText('fails');
  };

  api.respondWith(() => ({ content: [text('OK.')] }));
  await editor.button('Choose Provider').click();
  await expect(widget.getByRole('option').first()).toContainText('from CLAUDE_CODE_USE_ANTHROPIC_AWS');
  await editor.screenshot('cloud-providers');
  await choose('Claude Platform on AWS');
  await choose(aws.url);
  await accept(ACCOUNT.awsRegion);
  await accept(ACCOUNT.workspace);
  await choose('Use my AWS sign-in');
  await accept('work');
  await checked(aws);
  expect(JSON.parse(fs.readFileSync(editor.userSettingsFile, 'utf8'))).toMatchObject({
    'outrider.cloud.provider': 'aws',
    'outrider.cloud.profile': 'work',
  });

  const source = { url: 'https://example.com/changelog', title: 'Changelog' };
  const [search, fetch] = [serverCall('web_search', { query: 'sum' }), serverCall('web_fetch', { url: source.url })];
  api.play(
    {
      content: [
        ...[search, fake.searchResult(search, [source])],
        ...[fetch, fake.fetchResult(fetch, { ...source, text: 'sum now adds.' })],
        toolUse('edit_file', { path: 'sum.txt', edits: [{ old_text: 'a - b', new_text: 'a + b' }] }),
      ],
    },
    { content: [toolUse('run_command', { command: `node -p "require('./sum.txt').sum(40, 2)"` })] },
    { content: [text('Fixed.', [fake.documentCitation({ document_index: 0, cited_text: 'sum now adds.' })])] },
  );
  await editor.send('The build broke. Check the changelog, fix our code and run it.');
  await editor.click('Allow');
  await expect(editor.transcript).toContainText('Fixed.');
  expect(JSON.stringify(api.messages.at(-1).messages.at(-1))).toContain('42');
  expect(aws.requests.at(-1).headers.authorization).toMatch(/^AWS4-HMAC-SHA256 /);
  await editor.screenshot('cloud-main-job');

  await editor.runCommand('Outrider: Set API Key');
  await widget.getByText('Use a cloud or its sign-in').click();
  await choose('Google Vertex AI');
  await choose(vertex.url);
  await accept(ACCOUNT.project);
  await expect(widget).toContainText('The location');
  await quickInput.fill(ACCOUNT.location);
  await quickInput.press('Enter');
  await choose('Use my Google sign-in');
  await checked(vertex);

  // The editor names a dragged file as its window knows it.
  const { pathname } = pathToFileURL(`${editor.workspace}/sum.txt`);
  const dragged = page.url().startsWith('http') ? `vscode-remote://server${pathname}` : `file://${pathname}`;
  await editor.composer.evaluate((input, uri) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.setData('text/uri-list', uri);
    input.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  }, dragged);
  await expect(editor.panel.getByRole('button', { name: /^Remove .*sum\.txt/ })).toBeVisible();
  api.play({ content: [text('Still here.')] });
  await editor.send('Anything else?');
  await expect(editor.transcript).toContainText('Still here.');
  await expect(editor.transcript).toContainText('Google Vertex AI does not offer web fetch');
  expect(vertex.requests.at(-1).url).toMatch(/claude-opus-5-5:streamRawPredict$/);
  await editor.screenshot('cloud-moved');
  await Promise.all([aws.close(), vertex.close(), google.close()]);
});
