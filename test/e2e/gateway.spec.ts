import { text } from '../fake-api';
import { startGateway, startProxy } from '../rig/gateway';
import { expect, test } from './fixtures';

test('a gateway behind http.proxy, with a path prefix, secret headers, an alias and only Messages @extended', async ({
  api,
  open,
}) => {
  const gateway = await startGateway(api.url);
  // The name resolves nowhere, so only the proxy can reach it.
  const proxy = await startProxy('gateway.invalid', gateway.port);
  const proxySettings = { 'http.proxy': proxy.url };
  const editor = await open({
    remoteSettings: proxySettings,
    userSettings: {
      ...proxySettings,
      'outrider.baseUrl': 'http://gateway.invalid/anthropic/',
      'outrider.headers': { 'x-api-key': '${apiKey}', 'X-Token': 'Token ${secret:token}', Authorization: '' },
      'outrider.model': 'corp-large',
      'outrider.modelAliases': { 'corp-large': 'claude-opus-5-5' },
      'outrider.web.toolVersion': 'basic',
    },
  });
  api.respondWith(() => ({ content: [text('Through.')] }));
  await editor.send('Hello');
  await editor.button('Review Connection').click();
  await editor.page.getByRole('button', { name: 'Send Unencrypted' }).click();
  await editor.click('Retry');
  const secret = editor.page.locator('.quick-input-widget input[type=password]');
  await secret.press('Escape');
  await expect(editor.transcript).toContainText('the header "X-Token" in outrider.headers needs ${secret:token}');
  await editor.click('Retry');
  await secret.fill('gateway-secret');
  await editor.page.keyboard.press('Enter');
  await expect(editor.transcript).toContainText('Through.');
  expect(api.messages[0].thinking.type).toBe('adaptive');
  expect(gateway.seen.at(-1)).not.toHaveProperty('authorization');

  await editor.runCommand('Outrider: Check Connection');
  await expect(editor.page.locator('.editor-group-container.active .view-lines')).toContainText(
    /Sandbox:\sworks[^]*Files:\sfails/,
  );
  await editor.screenshot('check-connection');
  proxy.close();
  gateway.close();
});
