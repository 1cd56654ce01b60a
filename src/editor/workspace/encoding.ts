import { isUtf8 } from 'node:buffer';
import * as vscode from 'vscode';
import type { PathUse } from '../../policy/permissions/effect';
import { openDocument } from './documents';

const utf8 = new TextDecoder();

/** An open document may have been reopened with an encoding of the user's choice. */
export async function encode(text: string, file: PathUse, uri: vscode.Uri): Promise<Uint8Array> {
  const encoding = openDocument(file)?.encoding;
  return encoding ? vscode.workspace.encode(text, { encoding }) : vscode.workspace.encode(text, { uri });
}

/**
 * The editor decodes in its window, which is another process and can be on another machine. A script reads hundreds
 * of files one after another, so the editor is not asked where its answer is certain: UTF-8 text that is set as such.
 */
export async function decode(bytes: Uint8Array, file: PathUse, uri: vscode.Uri): Promise<string> {
  const encoding = openDocument(file)?.encoding;
  if ((encoding ?? fixedEncoding(uri)) === 'utf8' && isUtf8(bytes) && !bytes.includes(0)) return utf8.decode(bytes);
  return encoding ? vscode.workspace.decode(bytes, { encoding }) : vscode.workspace.decode(bytes, { uri });
}

/** Undefined if the editor guesses encodings, or a language has one of its own. */
function fixedEncoding(uri: vscode.Uri): string | undefined {
  const files = vscode.workspace.getConfiguration('files', uri);
  const byLanguage = ['encoding', 'autoGuessEncoding'].some((name) => files.inspect(name)?.languageIds?.length);
  return byLanguage || files.get('autoGuessEncoding') ? undefined : files.get('encoding');
}
