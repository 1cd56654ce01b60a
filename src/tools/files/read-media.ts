import fs from 'node:fs/promises';
import { advising, errorText } from '../../base/errors';
import { byteSize } from '../../base/text';
import type { PathUse } from '../../policy/permissions/effect';
import { checkMediaSize, type MediaKind } from '../../workspace/media/media';
import { mediaBlock } from '../../workspace/media/media-block';
import type { ToolOutput } from '../tool';

const ADVICE = { pdf: 'A command may extract its text or some pages.', image: 'A command may make a copy that fits.' };

export async function readMedia(path: PathUse, size: number, kind: MediaKind): Promise<ToolOutput> {
  try {
    checkMediaSize(size, path.shown, kind);
    const block = mediaBlock(path.shown, await fs.readFile(path.real));
    return { content: [block], meta: byteSize(size), files: [{ path: path.shown }] };
  } catch (cause) {
    throw advising(errorText(cause), ADVICE[kind], { cause });
  }
}
