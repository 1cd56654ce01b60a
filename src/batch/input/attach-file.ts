import fs from 'node:fs/promises';
import nodePath from 'node:path';
import { safeName } from '../../base/safe-name';
import { overLimit } from '../../base/text';
import type { RequestBlock } from '../../log/blocks';
import { withoutSecrets, withoutUrls } from '../../log/redact';
import type { PathUse } from '../../policy/permissions/effect';
import type { ToolChoice } from '../../store/batch-format';
import { fileSize, unsavedText } from '../../workspace/files/text-file';
import { checkMediaSize, mediaKind } from '../../workspace/media/media';
import { mediaBlock } from '../../workspace/media/media-block';
import { Stopped, type Services } from '../job/services';
import { LIMITS } from '../limits';
import { decodeText, type InputFile } from './input';

const USE_SANDBOX = 'Choose the sandbox tool to analyse it with code.';

export function checkFileSize({ path, bytes }: InputFile, sandbox: boolean): void {
  const kind = mediaKind(path.shown);
  const limit = sandbox ? LIMITS.uploadBytes : LIMITS.textBytes;
  if (kind && !sandbox) checkMediaSize(bytes, path.shown, kind);
  else if (bytes > limit)
    throw new Error(`${path.shown} is ${overLimit(bytes, limit)}. ${sandbox ? '' : USE_SANDBOX}`.trim());
}

/** As in a chat, a URL that was planted in a file must not become fetchable by standing in the user's turn. */
export function hidesUrls(tools: readonly ToolChoice[], services: Services): boolean {
  return tools.includes('fetch') && !services.policy().web.followWorkspaceLinks;
}

/** With the sandbox, a file is uploaded to it. Otherwise it travels in the message. */
export async function attachFile(
  path: PathUse,
  tools: readonly ToolChoice[],
  services: Services,
): Promise<{ blocks: RequestBlock[]; upload?: string }> {
  const { workspace, api, signal } = services;
  const sandbox = tools.includes('sandbox');
  const bytes = await fileSize(path);
  if (bytes === undefined) throw new Error(`${path.shown} does not exist.`);
  checkFileSize({ path, bytes }, sandbox);
  if (sandbox) {
    const name = safeName(nodePath.basename(path.named));
    const uploaded = await api.files.upload({ name, path: path.real }, signal);
    if (uploaded.fault)
      throw uploaded.fault.kind === 'rejected' ? new Error(uploaded.fault.text) : Stopped.by(uploaded.fault);
    const text = `[Outrider] ${path.shown} was uploaded to the sandbox as ${name}.`;
    return {
      upload: uploaded.value,
      blocks: [
        { type: 'container_upload', file_id: uploaded.value },
        { type: 'text', text },
      ],
    };
  }
  const content = await fs.readFile(path.real);
  if (mediaKind(path.shown)) return { blocks: [mediaBlock(path.shown, content)] };
  const whole = unsavedText(workspace, path) ?? (await decodeText(workspace, path, content, USE_SANDBOX));
  const text = hidesUrls(tools, services) ? withoutUrls(whole) : whole;
  return {
    blocks: [
      {
        type: 'text',
        text: `<file>\n${path.shown}:\n${withoutSecrets(text, services.secrets).toWellFormed()}\n</file>`,
      },
    ],
  };
}
