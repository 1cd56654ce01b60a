import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { isTypeScript, type Problem } from '../../workspace/language';

const RETRY_MS = 100;

interface Response {
  body?: { start: { line: number }; text: string; code?: number; category: string }[];
}

function service(): vscode.Extension<unknown> | undefined {
  return vscode.extensions.getExtension('vscode.typescript-language-features');
}

export function isForTypeScript({ path }: vscode.Uri): boolean {
  return isTypeScript(path) && service() !== undefined;
}

/**
 * Undefined if there is no answer before the signal. The built-in service publishes nothing for a clean file, nor for
 * one without a tab, so only asking it tells clean from not analysed. The file must be open as a document.
 */
export function typeScriptProblems(uri: vscode.Uri, signal: AbortSignal): Promise<Problem[] | undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    signal.addEventListener('abort', () => resolve(undefined), { once: true });
    askUntilAnswered(uri, signal).then(resolve, () => resolve(undefined));
  });
}

async function askUntilAnswered(uri: vscode.Uri, signal: AbortSignal): Promise<Problem[]> {
  await service()?.activate();
  // A service that is starting does not know the document yet.
  for (;;) {
    const syntax = await ask('syntacticDiagnosticsSync', uri);
    const types = syntax && (await ask('semanticDiagnosticsSync', uri));
    if (!syntax || !types) {
      await delay(RETRY_MS, undefined, { signal });
      continue;
    }
    return [...syntax, ...types].flatMap(({ start, text, code, category: severity }) =>
      severity === 'error' || severity === 'warning'
        ? { file: uri.fsPath, line: start.line, severity, message: `${text} (ts ${code ?? ''})` }
        : [],
    );
  }
}

function ask(request: string, file: vscode.Uri): Thenable<Response['body']> {
  return vscode.commands.executeCommand<Response | undefined>('typescript.tsserverRequest', request, { file }).then(
    (response) => response?.body,
    () => undefined,
  );
}
