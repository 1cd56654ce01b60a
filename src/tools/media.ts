import fs from 'node:fs/promises';
import { byteSize, errorText } from '../conversation/text';
import type { PathUse } from '../policy/effect';
import { checkMediaSize, type MediaKind } from '../workspace/media';
import { mediaBlock } from '../workspace/media-block';
import type { ToolOutput } from './tool';

const ADVICE = { pdf: 'A command may extract its text or some pages.', image: 'A command may make a copy that fits.' };

export async function readMedia(path: PathUse, size: number, kind: MediaKind): Promise<ToolOutput> {
  try {
    checkMediaSize(size, path.shown, kind);
    const block = await mediaBlock(path.shown, await fs.readFile(path.real));
    return { content: [block], meta: byteSize(size), files: [{ path: path.shown }] };
  } catch (cause) {
    throw new Error(`${errorText(cause)} ${ADVICE[kind]}`, { cause });
  }
}
