import fs from 'node:fs/promises';
import { byteSize } from '../conversation/text';
import type { PathUse } from '../policy/effect';
import { CAPS } from './caps';
import type { ToolOutput } from './tool';

const IMAGES = [
  ['image/png', /^\x89PNG.{8}IHDR.{8}/s],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
] as const;

export function isMedia(path: PathUse): boolean {
  return /\.(png|jpe?g|gif|webp|pdf)$/i.test(path.real);
}

/** A block that the API rejects would fail every later request too, so the type comes from the bytes, not the name. */
export async function readMedia(path: PathUse, size: number): Promise<ToolOutput> {
  const pdf = /\.pdf$/i.test(path.real);
  const [kind, limit] = pdf ? ['a PDF', CAPS.pdfBytes] : ['an image', CAPS.imageBytes];
  const advice = pdf ? 'Extract its text or some pages with a command.' : 'Make a smaller copy with a command.';
  if (size > limit)
    throw new Error(`${path.shown} is ${byteSize(size)}, and the limit for ${kind} is ${byteSize(limit)}. ${advice}`);

  const bytes = await fs.readFile(path.real);
  const start = bytes.toString('latin1', 0, 1024);
  const [data, about] = [bytes.toString('base64'), { meta: byteSize(size), files: [{ path: path.shown }] }];
  if (pdf && start.includes('%PDF-')) {
    const source = { type: 'base64', media_type: 'application/pdf', data } as const;
    // The API wants citations on for every document of a request or for none, and fetched pages have them on.
    return { content: [{ type: 'document', source, title: path.shown, citations: { enabled: true } }], ...about };
  }
  const type = pdf ? undefined : IMAGES.find(([, signature]) => signature.test(start))?.[0];
  if (!type) throw new Error(`${path.shown} is named like ${kind}, but its content is not one.`);
  if (type === 'image/png' && Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) > CAPS.imagePixels)
    throw new Error(`${path.shown} is over ${CAPS.imagePixels} pixels wide or high. ${advice}`);
  return { content: [{ type: 'image', source: { type: 'base64', media_type: type, data } }], ...about };
}
