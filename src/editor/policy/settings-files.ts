import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Notice, Scope } from '../../policy/policy';
import { locateNotice } from '../../policy/settings/settings-file';

/** The text of the workspace's and the folders' settings files, by the `file` of their scope. */
export async function readSettingsFiles(scopes: readonly Scope[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const { file } of scopes) {
    if (file === undefined) continue;
    const bytes = await fs.readFile(file).catch(() => undefined);
    if (bytes) texts.set(file, new TextDecoder().decode(bytes));
  }
  return texts;
}

/** Underlines each notice's entry in the file where it was written. */
export function showDiagnostics(
  collection: vscode.DiagnosticCollection,
  notices: readonly Notice[],
  texts: ReadonlyMap<string, string>,
): void {
  collection.clear();
  for (const [file, text] of texts) {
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
