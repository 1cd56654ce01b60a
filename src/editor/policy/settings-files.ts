import fs from 'node:fs';
import * as vscode from 'vscode';
import { errorCode, errorText } from '../../base/errors';
import type { Notice, Scope } from '../../policy/policy';
import { settings, type SettingName } from '../../policy/settings/descriptors';
import { locateNotice, ownSettings, settingsIn, settingsProblem } from '../../policy/settings/settings-file';

/** A scope with what its file says and the editor does not pass on. `fileValues` are there if the file is sound. */
export interface ReadScope {
  scope: Scope;
  text?: string;
  fileValues?: Scope['values'];
}

/** Synchronous, so that no request leaves between the editor dropping a setting and the discovery of why. */
export function readSettingsFile(scope: Scope): ReadScope {
  if (scope.file === undefined) return { scope };
  let text: string;
  try {
    text = new TextDecoder().decode(fs.readFileSync(scope.file));
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return { scope };
    const problem = `Any setting in this file is ignored, because it cannot be read: ${errorText(error)}`;
    return { scope: { ...scope, doubts: [{ setting: '*', problem }] } };
  }
  const unreadable = settingsProblem(text);
  if (unreadable !== undefined) return { scope: { ...scope, unreadable }, text };
  const all = settingsIn(text, scope.file === vscode.workspace.workspaceFile?.fsPath);
  if (!all) return { scope, text };
  const { values: fileValues, strayKeys } = ownSettings(all);
  // This may be another profile's file, so only the editor says what the user's settings are.
  if (scope.kind === 'user') return { scope, text, fileValues };
  // The editor hides grants outside the user's settings. The policy takes a stricter mode, and explains the rest.
  const grants = Object.entries(fileValues).filter(([name]) => settings[name as SettingName].role === 'grants');
  return { scope: { ...scope, values: { ...scope.values, ...Object.fromEntries(grants) }, strayKeys }, text };
}

/** Underlines each notice's entry in the file where it was written. */
export function showDiagnostics(
  collection: vscode.DiagnosticCollection,
  notices: readonly Notice[],
  files: readonly ReadScope[],
): void {
  collection.clear();
  for (const {
    scope: { file },
    text,
  } of files) {
    if (file === undefined || text === undefined) continue;
    const positionAt = (offset: number) => {
      const lines = text.slice(0, offset).split('\n');
      return new vscode.Position(lines.length - 1, lines.at(-1)?.length ?? 0);
    };
    const diagnostics = notices
      .filter((notice) => notice.scope.file === file)
      .map((notice) => {
        const { offset = 0, length = 0 } = locateNotice(text, notice) ?? {};
        const range = new vscode.Range(positionAt(offset), positionAt(offset + length));
        const diagnostic = new vscode.Diagnostic(range, notice.text, vscode.DiagnosticSeverity.Warning);
        return Object.assign(diagnostic, { source: 'Outrider' });
      });
    collection.set(vscode.Uri.file(file), diagnostics);
  }
}
