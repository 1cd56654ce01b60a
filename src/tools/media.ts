import fs from 'node:fs/promises';
import { byteSize, errorText } from '../conversation/text';
import type { PathUse } from '../policy/effect';
import { checkMedia, checkMediaSize, type MediaKind } from '../workspace/media';
import type { ToolOutput } from './tool';

const ADVICE = { pdf: 'A command may extract its text or some pages.', image: 'A command may make a copy that fits.' };

export async function readMedia(path: PathUse, size: number, kind: MediaKind): Promise<ToolOutput> {
  const { type, data } = await load(path, size, kind).catch((cause: unknown) => {
    throw new Error(`${errorText(cause)} ${ADVICE[kind]}`, { cause });
  });
  const about = { meta: byteSize(size), files: [{ path: path.shown }] };
  if (type !== 'application/pdf')
    return { content: [{ type: 'image', source: { type: 'base64', media_type: type, data } }], ...about };
  const source = { type: 'base64', media_type: type, data } as const;
  // The API wants citations on for every document of a request or for none, and fetched pages have them on.
  return { content: [{ type: 'document', source, title: path.shown, citations: { enabled: true } }], ...about };
}

async function load(path: PathUse, size: number, kind: MediaKind) {
  checkMediaSize(size, path.shown, kind);
  const bytes = await fs.readFile(path.real);
  return { type: await checkMedia(bytes, path.shown, kind), data: bytes.toString('base64') };
}
