import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { Ledger } from '../../src/store/ledger';
import * as fake from '../fake-api';
import { hostTracker } from '../rig/mcp/hosted-tracker';
import { listen } from '../rig/mcp/listen';
import { expect, test } from './fixtures';

const { serverCall, text, toolUse } = fake;
const lastText = (api) => JSON.stringify(api.messages.at(-1).messages.at(-1));

/** Stands for the proxy through which a browser reaches the ports of a remote machine, as /PORT/. */
const portProxy = () =>
  listen((request, response) => {
    const [, port, rest] = /^\/(\d+)(\/.*)$/.exec(request.url) ?? [];
    if (!port) return response.writeHead(404).end();
    http
      .get({ host: '127.0.0.1', port, path: rest }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      )
      .on('error', () => response.destroy());
  });

test('a server that demands OAuth is added, signed in to and called, also after a reload and an expiry @extended', async ({
  api,
  open,
}) => {
  test.skip(
    JSON.parse(process.env.OUTRIDER_INSTALLATION!).editor.kind === 'desktop',
    'It would open your own browser.',
  );
  test.slow();
  const [tracker, proxy] = await Promise.all([hostTracker({ withPage: true }), portProxy()]);
  try {
    const editor = await open({
      env: { VSCODE_PROXY_URI: `${proxy.origin}/{{port}}/` },
      userSettings: { 'outrider.permissions.allowTools': ['mcp__tracker__*'] },
      files: { '.mcp.json': '{}' },
    });
    const { page, panel } = editor;
    const signIn = async (button: string) => {
      const opened = page.context().waitForEvent('page');
      await editor.button(button).click();
      const tab = await opened;
      await tab.getByRole('link', { name: 'Give access' }).click();
      await expect(tab.getByText('You can close this tab')).toBeVisible();
      await tab.close();
    };
    const calls = (tool: string, input = {}, before: unknown[] = []) =>
      api.play({ content: [...before, toolUse(`mcp__tracker__${tool}`, input)] }, { content: [text('Done.')] });

    const servers = { tracker: { type: 'http', url: tracker.url } };
    fs.writeFileSync(path.join(editor.workspace, '.mcp.json'), JSON.stringify({ mcpServers: servers }));
    await editor.button('Review tracker').click();
    await page.getByRole('button', { name: 'Start Server' }).click();
    await expect(editor.button('Sign in to tracker')).toBeVisible();
    await editor.screenshot('mcp-signed-out');
    expect(tracker.issuer.paths).toEqual([]);
    await signIn('Sign in to tracker');
    await expect(panel.getByText('MCP servers: 1 of 1 running')).toBeVisible();
    expect(tracker.issuer.grants[0]!.redirect_uri).toContain(proxy.origin);

    const search = serverCall('tool_search_tool_bm25', { query: 'issues' });
    const names = ['search', 'file', 'chart'].map((tool) => `mcp__tracker__${tool}`);
    calls('search', { project: 'SHOP' }, [search, fake.toolSearchResult(search, names)]);
    await editor.say('Which issues are open?');
    expect(lastText(api)).toContain('SHOP-7');
    expect(JSON.stringify(api.messages[0].system)).toContain('Search before you file an issue');

    await editor.reload();
    await expect(panel.getByText('MCP servers: 1 of 1 running')).toBeVisible();
    tracker.issuer.access.clear();
    calls('search', { project: 'API' });
    await editor.say('And in the API?');
    expect(lastText(api)).toContain('API-7');
    expect(tracker.issuer.grants.map((grant) => grant.grant_type)).toEqual(['authorization_code', 'refresh_token']);

    calls('file');
    await editor.composer.fill('/tracker:tri');
    await panel.getByRole('option', { name: /tracker:triage/ }).waitFor();
    await editor.screenshot('mcp-prompt');
    await editor.send('/tracker:triage API-7');
    await expect(panel.getByRole('group', { name: 'Sign in to tracker' })).toContainText('more access');
    expect(lastText(api)).toContain('Triage API-7 for all');
    await editor.screenshot('mcp-more-access');
    await signIn('Sign in');
    const form = panel.getByRole('group', { name: 'Question from tracker' });
    await editor.button('Send answer').click();
    await form.getByLabel('Title').fill('Login loops');
    await form.getByLabel('high').check();
    await form.getByLabel('Points').fill('3');
    await editor.screenshot('mcp-question');
    await editor.click('Send answer');
    await editor.idle();
    const filed = { title: 'Login loops', priority: 'high', points: 3, notify: true };
    expect(lastText(api)).toContain(JSON.stringify(JSON.stringify(filed)));

    let draw!: () => void;
    tracker.options = { drawn: new Promise<void>((resolve) => (draw = resolve)) };
    calls('chart');
    await editor.composer.fill('Chart @roadm');
    const resource = panel.getByRole('option', { name: 'roadmap' });
    await resource.waitFor();
    await editor.screenshot('mcp-resource');
    await resource.click();
    await editor.button('Remove Roadmap').waitFor();
    await editor.composer.press('Enter');
    await expect(panel.getByRole('group', { name: 'Call chart on tracker' })).toContainText(/\d s.*Counting issues/);
    expect(lastText(api)).toContain('Ship sign-in in May.');
    await editor.screenshot('mcp-progress');
    draw();
    await editor.idle();
    await expect(panel.getByRole('img', { name: 'Image 1 of Called chart on tracker' })).toBeVisible();
    await editor.screenshot('mcp-image');

    const ledger = new Ledger(path.join(editor.globalStorage, 'ledger'), console.error);
    const inChat: unknown[] = [];
    for await (const { via, chat, server, endpoint, status } of ledger.read('0', '9'))
      if (via === 'mcp' && chat) inChat.push(`${server} ${endpoint} ${status}`);
    const made = ['tools/call search 401', 'tools/call search 200', 'prompts/get triage 200', 'resources/read 200'];
    expect(inChat).toEqual(expect.arrayContaining(made.map((each) => `tracker ${each}`)));

    await editor.runCommand('Outrider: Show MCP Servers');
    const rows = page.locator('.quick-input-list');
    await expect(rows).toContainText('Running · .mcp.json');
    await editor.screenshot('mcp-servers');
    await rows.getByText('tracker', { exact: true }).click();
    await expect(rows).toContainText('mcp__tracker__chart');
    await editor.screenshot('mcp-server-actions');
    await rows.getByText('Sign Out').click();
    await expect(editor.button('Sign in to tracker')).toBeVisible();
  } finally {
    tracker.stop();
    proxy.stop();
  }
});
