import fs from 'node:fs/promises';
import * as vscode from 'vscode';
import { UPLOAD_BYTES } from '../../api/limits';
import { safeName } from '../../base/safe-name';
import { byteSize, count, overLimit } from '../../base/text';
import type { Chat } from '../../chat/chat';
import { collectFile } from '../../chat/turn/sandbox-files';
import type { EntryOf } from '../../log/entry';
import { withoutUrls } from '../../log/redact';
import { withSubagents } from '../../log/subagents/entries';
import { unavailable } from '../../policy/features';
import type { PathUse } from '../../policy/permissions/effect';
import { attachablePath } from '../../workspace/attachments';
import { apiFor } from '../connect';
import { askWhereToSave, inertMessage, withProgress } from '../dialogs';
import type { VirtualFiles } from '../virtual-files';

const UPLOAD_FILES = 100;

export async function analyzeInSandbox(chat: Chat, given?: vscode.Uri[]): Promise<void> {
  const reason = unavailable('fileUpload', chat.policy);
  if (reason !== undefined) throw new Error(reason);
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const uris =
    given ?? (await vscode.window.showOpenDialog({ canSelectMany: true, defaultUri, title: 'Analyze in Sandbox' }));
  if (!uris?.length) return;
  if (uris.length > UPLOAD_FILES) throw new Error(`Choose at most ${UPLOAD_FILES} files, or an archive of them.`);

  const files = await Promise.all(uris.map((uri) => describeUpload(chat, uri)));
  const api = await apiFor(chat.services, chat);
  const model = await api.model(chat.policy.model);
  if (!model.codeExecution) throw new Error(`${model.name} cannot run code. Select another model.`);
  const list = files.map(({ path, bytes }) => `${path.shown} (${byteSize(bytes)})`).join('\n');
  const until = chat.policy.history.save ? 'delete this chat' : 'delete or close this chat';
  const detail = `${list}\n\nThe saved files will be stored at Anthropic until you ${until}, for at most 30 days.`;
  const question = `Upload ${count(files.length, 'file')} to Anthropic's sandbox?`;
  if (!(await vscode.window.showInformationMessage(question, { modal: true, detail }, 'Upload'))) return;

  const total = files.reduce((sum, { bytes }) => sum + bytes, 1);
  await withProgress('Uploading', async (progress, cancelled) => {
    const signal = AbortSignal.any([cancelled, chat.untilStricter]);
    for (const { path, bytes } of files) {
      await attachablePath(chat.services.workspace, chat.policy, path.named);
      progress.report({ message: inertMessage(path.shown) });
      const name = uploadName(chat, path);
      chat.log.append({ type: 'uploading', path: path.shown });
      const uploaded = await api.files.upload({ name, path: path.real }, signal);
      if (uploaded.fault?.kind === 'aborted') return;
      if (uploaded.fault) throw new Error(`${path.shown} was not uploaded. ${uploaded.fault.text}`);
      chat.log.append({ type: 'upload', fileId: uploaded.value, path: path.shown, baseUrl: chat.policy.baseUrl });
      const text = withoutUrls(`[Outrider] ${path.shown} was uploaded to the sandbox as ${name}.`);
      chat.composer.attach({
        kind: 'upload',
        label: name,
        source: path,
        files: [{ path: path.shown }],
        blocks: [
          { type: 'container_upload', file_id: uploaded.value },
          { type: 'text', text },
        ],
      });
      progress.report({ increment: (100 * bytes) / total });
    }
  });
  await vscode.commands.executeCommand('outrider.openChat');
}

/** The model tells uploads apart by name alone, so a name that comes again is numbered. */
function uploadName({ log }: Chat, { shown }: PathUse): string {
  const name = safeName(shown);
  const earlier = log.entries.filter((entry) => entry.type === 'upload' && safeName(entry.path) === name);
  return earlier.length > 0 ? `${earlier.length + 1}-${name}` : name;
}

async function describeUpload(chat: Chat, uri: vscode.Uri): Promise<{ path: PathUse; bytes: number }> {
  const path = await attachablePath(chat.services.workspace, chat.policy, uri.fsPath);
  const stats = await fs.stat(path.real);
  if (!stats.isFile()) throw new Error(`${path.shown} is not a file. Choose files, or an archive of a folder.`);
  if (stats.size > UPLOAD_BYTES) throw new Error(`${path.shown} is ${overLimit(stats.size, UPLOAD_BYTES)}.`);
  return { path, bytes: stats.size };
}

function fileOf({ log }: Chat, id: string): EntryOf<'file'> {
  const entry = withSubagents(log.entries).findLast((each) => each.type === 'file' && each.fileId === id);
  if (entry?.type !== 'file') throw new Error('This file is not part of the open chat.');
  return entry;
}

async function contentOf(chat: Chat, { blob, fileId, name }: EntryOf<'file'>): Promise<Uint8Array> {
  if (blob !== undefined) return chat.folder.getBlob(blob);
  const api = await apiFor(chat.services, chat);
  const outcome = await withProgress('Fetching the file', (_, signal) => api.files.download(fileId, signal));
  if (outcome.fault) throw new Error(`${name} was not fetched. ${outcome.fault.text}`);
  return outcome.value;
}

export async function imageOf(chat: Chat, id: string): Promise<string> {
  const file = fileOf(chat, id);
  return `data:${file.mediaType};base64,${Buffer.from(await contentOf(chat, file)).toString('base64')}`;
}

export async function openSandboxFile(chat: Chat, virtualFiles: VirtualFiles, id: string): Promise<void> {
  const file = fileOf(chat, id);
  const bytes = await contentOf(chat, file);
  await virtualFiles.openKept(
    { chat: chat.folder.id, blob: file.blob ?? chat.folder.putBlob(bytes), name: file.name },
    bytes,
  );
}

/** Tries again for a file that could not be fetched when it was made. Its card shows the outcome. */
export async function refetchSandboxFile(chat: Chat, id: string): Promise<void> {
  const { fileId } = fileOf(chat, id);
  const api = await apiFor(chat.services, chat);
  await withProgress('Fetching the file', (_, signal) => collectFile(chat, api.files, fileId, signal));
}

export async function saveSandboxFile(chat: Chat, id: string): Promise<void> {
  const file = fileOf(chat, id);
  const target = await askWhereToSave(file.name);
  if (target) await vscode.workspace.fs.writeFile(target, await contentOf(chat, file));
}
