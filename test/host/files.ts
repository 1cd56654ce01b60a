// The files that the tool tests make, all in one folder of the workspace.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { workspace as root } from '../rig/host-context';

export const at = (name: string) => path.join(root, 'tools', name);
export const bytes = (name: string) => fs.readFileSync(at(name));
export const stored = (name: string) => bytes(name).toString();

/** Returns the path as the model names it. */
export function put(name: string, content: string | Uint8Array) {
  fs.mkdirSync(path.dirname(at(name)), { recursive: true });
  fs.writeFileSync(at(name), content);
  return `tools/${name}`;
}

export async function type(name: string, text: string) {
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(at(name)), { preview: false });
  assert.ok(await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), text)));
  return editor.document;
}

export async function until(condition: () => unknown) {
  for (const deadline = Date.now() + 15_000; !condition(); await delay(20))
    assert.ok(Date.now() < deadline, `Never came true: ${condition}`);
}
