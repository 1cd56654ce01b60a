import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import * as vscode from 'vscode';
import { DUMMY_KEY } from '../rig/api-environment';
import { extension } from '../rig/host-context';

describe('the extension', () => {
  it('registers every command that it contributes', async () => {
    await extension.activate();
    const registered = await vscode.commands.getCommands();
    const contributed: string[] = extension.packageJSON.contributes.commands.map((c: vscode.Command) => c.command);
    assert.ok(contributed.includes('outrider.openChat'));
    assert.deepEqual(
      contributed.filter((id) => !registered.includes(id)),
      [],
    );
  });

  it("binds no key that the editor's own commands use", async () => {
    const defaults = await vscode.workspace.openTextDocument(
      vscode.Uri.parse('vscode://defaultsettings/keybindings.json'),
    );
    const bound = [...defaults.getText().matchAll(/"key": "([^"]+)",\s*"command": "([^"]+)"/g)];
    for (const { key, mac, command } of extension.packageJSON.contributes.keybindings) {
      const own = process.platform === 'darwin' ? mac : key;
      const users = bound.filter(([, keys]) => keys.split(' ')[0] === own).map(([, , id]) => id);
      assert.deepEqual(users, [command]);
    }
  });

  it('carries a ripgrep that runs', () => {
    const version = execFileSync(path.join(extension.extensionPath, 'dist', 'bin', 'rg'), ['--version']);
    assert.match(version.toString(), /^ripgrep \d+/);
  });

  it('is tested with a dummy key and a loopback API', () => {
    assert.equal(process.env.ANTHROPIC_API_KEY, DUMMY_KEY);
    assert.equal(new URL(process.env.ANTHROPIC_BASE_URL!).hostname, '127.0.0.1');
  });
});
