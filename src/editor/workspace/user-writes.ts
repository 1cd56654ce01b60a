import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { LARGEST_FILE } from '../../undo/commands/baseline';
import { hashOf, Writers } from '../../undo/writers';
import { realOrSame } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';

/** Reports what is saved, created, moved or deleted in the editor while a command runs, so that undo leaves it alone. */
export function reportUserWrites(workspace: Workspace): vscode.Disposable {
  const writers = Writers.of(workspace);
  const report = (moment: 'before' | 'after', uris: readonly vscode.Uri[]) => {
    if (!writers.isWatched) return;
    for (const { fsPath } of uris.filter(({ scheme }) => scheme === 'file')) {
      const real = realOrSame(path.join(realOrSame(path.dirname(fsPath)), path.basename(fsPath)));
      const now = contentOf(real);
      const hash = now && hashOf(now.bytes);
      writers.noteWrite(moment === 'before' ? { real, found: hash } : { real, left: hash, bytes: now?.bytes });
    }
  };
  const bothEnds = ({ files }: vscode.FileRenameEvent) => files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]);
  return vscode.Disposable.from(
    vscode.workspace.onWillSaveTextDocument(({ document }) => report('before', [document.uri])),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => report('after', [uri])),
    vscode.workspace.onDidSaveNotebookDocument(({ uri }) => report('after', [uri])),
    vscode.workspace.onDidCreateFiles(({ files }) => report('after', files)),
    vscode.workspace.onDidDeleteFiles(({ files }) => report('after', files)),
    vscode.workspace.onDidRenameFiles((event) => report('after', bothEnds(event))),
  );
}

/** Undefined for a folder, and for a file that undo would not keep. It is read at once, before anything else writes. */
function contentOf(real: string): { bytes?: Uint8Array } | undefined {
  try {
    const stats = fs.statSync(real, { throwIfNoEntry: false });
    if (!stats) return {};
    return stats.isFile() && stats.size <= LARGEST_FILE ? { bytes: fs.readFileSync(real) } : undefined;
  } catch {
    return undefined;
  }
}
