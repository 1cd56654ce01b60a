import fs from 'node:fs/promises';
import nodePath from 'node:path';
import { count, overLimit } from '../../base/text';
import { isDeniedPath } from '../../policy/permissions/decide';
import type { PathUse } from '../../policy/permissions/effect';
import type { Policy } from '../../policy/policy';
import { attachablePath } from '../../workspace/attachments';
import { decodeFile, fileSize, unsavedText } from '../../workspace/files/text-file';
import { checkMediaSize, countPages, mediaKind } from '../../workspace/media/media';
import { mediaBlock } from '../../workspace/media/media-block';
import { readableText } from '../../workspace/notebook/cell-text';
import { findFiles } from '../../workspace/search/find';
import type { Workspace } from '../../workspace/workspace';
import type { Chat } from '../chat';
import type { Attachment } from './attachment';
import { quote } from './quote';

const TEXT_BYTES = 10_000_000;
const LISTED_FILES = 300;
/** With a context window under a million tokens, the API takes no more pages of PDF than this. */
const FEW_PAGES = 100;

export async function addAttachment(chat: Chat, attachment: Attachment): Promise<void> {
  await checkPages(chat, attachment);
  chat.composer.attach(attachment);
}

/** Throws with the reason if the chat's model would not take it. */
export async function checkPages(chat: Chat, { label, pages = 0 }: Attachment): Promise<void> {
  const api = pages > FEW_PAGES ? await chat.services.connect(chat) : undefined;
  const model = api && 'model' in api ? await api.model(chat.policy.model) : undefined;
  if (model && model.contextWindow < 1_000_000) {
    throw new Error(
      `${label} has ${pages} pages, and the limit for ${model.name} is ${FEW_PAGES}. Select a model with a 1M context.`,
    );
  }
}

/** An image or a PDF. Throws with the reason if the API would not take it. */
export async function attachMedia(name: string, size: number, read: () => Promise<Buffer>): Promise<Attachment> {
  const kind = mediaKind(name);
  if (!kind)
    throw new Error(`${name} is not a PNG, JPEG, GIF, WebP or PDF file. Mention a workspace file with @ instead.`);
  checkMediaSize(size, name, kind);
  const bytes = await read();
  const block = mediaBlock(name, bytes);
  const pages = kind === 'pdf' ? countPages(bytes) : undefined;
  return { kind, label: nodePath.basename(name), blocks: [block], files: [{ path: name }], pages };
}

export async function attachPath(workspace: Workspace, policy: Policy, input: string): Promise<Attachment> {
  const source = await attachablePath(workspace, policy, input);
  return { ...(await readPath(workspace, policy, source)), source, reread: true };
}

async function readPath(workspace: Workspace, policy: Policy, source: PathUse): Promise<Attachment> {
  const label = nodePath.basename(source.named);
  if ((await fs.stat(source.real).catch(() => undefined))?.isDirectory()) {
    const glob = source.shown === '.' ? undefined : `./${source.shown.replace(/[[\]{}()*?!]/g, '\\$&')}/**`;
    const query = {
      glob,
      signal: new AbortController().signal,
      isDenied: (path: PathUse) => isDeniedPath(path, policy),
    };
    const usual = await findFiles(workspace, query, Infinity);
    // The user may have chosen a folder that is ignored as a whole.
    const inside = (
      usual.length > 0 ? usual : await findFiles(workspace, { ...query, includeIgnored: true }, Infinity)
    ).sort();
    const title = `The folder ${source.shown}, with ${count(inside.length, 'file')}${inside.length > LISTED_FILES ? ', starting with' : ''}`;
    return { kind: 'folder', label, ...quote(title, inside.slice(0, LISTED_FILES).join('\n')) };
  }
  let text = unsavedText(workspace, source);
  if (text === undefined) {
    const size = await fileSize(source);
    if (size === undefined) throw new Error(`${source.shown} does not exist.`);
    if (mediaKind(source.shown)) return attachMedia(source.shown, size, () => fs.readFile(source.real));
    if (size > TEXT_BYTES)
      throw new Error(
        `${source.shown} is ${overLimit(size, TEXT_BYTES, 'an attached text')}. Name it in your message, and the model reads what it needs.`,
      );
    text = await decodeFile(workspace, source, await fs.readFile(source.real));
  }
  return {
    kind: 'file',
    label,
    files: [{ path: source.shown }],
    ...quote(source.shown, readableText(source.real, text)),
  };
}
