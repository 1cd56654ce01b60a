import * as vscode from 'vscode';
import { advising } from '../../base/errors';
import type { PathUse } from '../../policy/permissions/effect';
import type { Analysis, Language, Occasion, Place, Problem } from '../../workspace/language';
import { openDocument } from './documents';
import { reloadFile } from './edits';
import { isForTypeScript, typeScriptProblems } from './typescript-service';

/** TypeScript answers as soon as it can. Other servers may never speak, so their whole wait is often spent. */
const WAIT_MS: Record<Occasion, { typeScript: number; other: number }> = {
  asked: { typeScript: 30_000, other: 4000 },
  beforeEdit: { typeScript: 500, other: 0 },
  afterEdit: { typeScript: 1500, other: 700 },
};

/** Servers often clear a file's problems just before they publish the new ones. */
const SETTLE_MS = 200;

export function createLanguage(uriOf: (path: PathUse) => vscode.Uri): Language {
  async function load(path: PathUse): Promise<vscode.TextDocument> {
    const document = openDocument(path);
    if (document && !document.isDirty) await reloadFile(document.uri, path, undefined);
    return document ?? vscode.workspace.openTextDocument(uriOf(path));
  }

  /** While a TypeScript project loads, the service answers from the open files alone, and does not say so. */
  async function loadProject(path: PathUse, signal: AbortSignal): Promise<vscode.Uri> {
    const { uri } = await load(path);
    if (isForTypeScript(uri) && !(await typeScriptProblems(uri, within(WAIT_MS.asked.typeScript, signal))))
      throw advising('The TypeScript service has not loaded this project.', 'Try again, or use search_files.');
    return uri;
  }

  return {
    async analyse(path, occasion, signal): Promise<Analysis> {
      const wait = WAIT_MS[occasion];
      const uri = openDocument(path)?.uri ?? uriOf(path);
      if (isForTypeScript(uri)) {
        await load(path);
        const own = await typeScriptProblems(uri, within(wait.typeScript, signal));
        const others = vscode.languages.getDiagnostics(uri).filter(({ source }) => source !== 'ts');
        return { analysed: own !== undefined, problems: [...(own ?? []), ...toProblems(uri, others)] };
      }
      const read = (analysed: boolean) => ({
        analysed,
        problems: toProblems(uri, vscode.languages.getDiagnostics(uri)),
      });
      if (wait.other === 0) return read(false);
      const over = new AbortController();
      const report = nextReport(uri, AbortSignal.any([within(wait.other, signal), over.signal]));
      try {
        const { languageId } = await load(path);
        // A server may take its problems back when the tab closes, so they are read before that.
        if (occasion === 'asked') return await withTab(uri, () => report.then(read));
        return read(languageId !== 'plaintext' && (await report));
      } finally {
        over.abort();
      }
    },

    knownProblems: () =>
      vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => toProblems(uri, diagnostics)),

    async symbols(query, near, signal) {
      await Promise.all(near.map((path) => loadProject(path, signal)));
      const found = await vscode.commands.executeCommand<vscode.SymbolInformation[]>(
        'vscode.executeWorkspaceSymbolProvider',
        query,
      );
      return found.flatMap(({ name, kind, location }) =>
        toPlaces(location).map((place) => ({ ...place, name, kind: vscode.SymbolKind[kind].toLowerCase() })),
      );
    },

    async references(path, { line, character }, near, signal) {
      await Promise.all(near.map((each) => loadProject(each, signal)));
      const at = [await loadProject(path, signal), new vscode.Position(line, character)];
      return (
        await vscode.commands.executeCommand<vscode.Location[]>('vscode.executeReferenceProvider', ...at)
      ).flatMap(toPlaces);
    },
  };
}

/** AbortSignal.timeout can be collected before it fires when only AbortSignal.any holds it. */
function within(ms: number, signal: AbortSignal): AbortSignal {
  const late = new AbortController();
  setTimeout(() => late.abort(), ms).unref();
  return AbortSignal.any([signal, late.signal]);
}

/** Whether any provider published diagnostics for the file, even an empty list, before the signal. */
function nextReport(uri: vscode.Uri, signal: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    const settle = () => {
      clearTimeout(timer);
      listener.dispose();
      resolve(timer !== undefined);
    };
    const listener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      if (!uris.some((each) => each.toString() === uri.toString())) return;
      clearTimeout(timer);
      timer = setTimeout(settle, SETTLE_MS);
    });
    if (signal.aborted) settle();
    else signal.addEventListener('abort', settle, { once: true });
  });
}

function tabsOf(uri: vscode.Uri): vscode.Tab[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri.toString());
}

/** Some servers analyse only files that have a tab. This one opens behind the user's, and stays only if they go to it. */
async function withTab<T>(uri: vscode.Uri, work: () => Promise<T>): Promise<T> {
  if (tabsOf(uri).length > 0) return work();
  await vscode.commands.executeCommand('vscode.open', uri, { background: true, preserveFocus: true, preview: false });
  const inFront = tabsOf(uri).some(({ isActive }) => isActive);
  try {
    return await work();
  } finally {
    const untouched = tabsOf(uri).filter(({ isDirty, isActive }) => !isDirty && (inFront || !isActive));
    await vscode.window.tabGroups.close(untouched, true);
  }
}

function toPlaces({ uri, range }: vscode.Location): Place[] {
  return uri.scheme === 'file' ? [{ file: uri.fsPath, line: range.start.line + 1 }] : [];
}

function toProblems(uri: vscode.Uri, diagnostics: vscode.Diagnostic[]): Problem[] {
  return diagnostics.flatMap(({ range, severity: level, message: text, source, code }) => {
    if (level > vscode.DiagnosticSeverity.Warning) return [];
    const severity = level === vscode.DiagnosticSeverity.Error ? 'error' : 'warning';
    const origin = [source, typeof code === 'object' ? code.value : code].filter(Boolean).join(' ');
    const message = origin ? `${text} (${origin})` : text;
    return toPlaces(new vscode.Location(uri, range)).map((place): Problem => ({ ...place, severity, message }));
  });
}
