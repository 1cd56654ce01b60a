import { GIF } from 'image-size/types/gif';
import { JPG } from 'image-size/types/jpg';
import { PNG } from 'image-size/types/png';
import { WEBP } from 'image-size/types/webp';
import * as z from 'zod';
import { CAPS, capped } from '../tools/caps';
import type { ToolOutput } from '../tools/tool';

type Block = Exclude<ToolOutput['content'], string>[number];

const MAX_IMAGES = 8;
const FORMATS = [
  ['image/png', PNG],
  ['image/jpeg', JPG],
  ['image/gif', GIF],
  ['image/webp', WEBP],
] as const;

const text = z.string().optional().catch(undefined);
const resource = z.object({ uri: text, text, blob: text, mimeType: text });
const part = z.object({ type: text, text, data: text, name: text, uri: text, resource: resource.optional() });

/** Looser than the protocol, so that one odd part does not cost the rest of a result. */
export const callResult = z.object({
  content: z.array(part.catch({})).catch([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().catch(false),
});
export type CallResult = z.output<typeof callResult>;
type Part = z.output<typeof part>;

const imageData = ({ type, data, resource }: Part) =>
  type === 'image' ? (data ?? '') : resource?.mimeType?.startsWith('image/') ? resource.blob : undefined;

function textOf(part: Part): string {
  const { type = 'unknown', text, name = '', uri = '', resource } = part;
  if (type === 'resource_link') return `[Link: ${name} ${uri}]`;
  const what = imageData(part) === undefined ? (resource?.uri ?? type) : 'image';
  return text ?? resource?.text ?? `[Content that is not text was left out: ${what}]`;
}

/** The image, or why it is left out. One that the API rejects would fail every later request, so the bytes decide. */
function imageOf(bytes: Buffer): Block | string {
  try {
    const found = FORMATS.find(([, { validate }]) => validate(bytes));
    if (!found) return 'it is not a PNG, JPEG, GIF or WebP image';
    const [type, format] = found;
    const { width, height } = format.calculate(bytes);
    if (!(width > 0 && height > 0)) return 'it is damaged';
    if (Math.max(width, height) > CAPS.imagePixels) return `it is over ${CAPS.imagePixels} pixels wide or high`;
    return { type: 'image', source: { type: 'base64', media_type: type, data: bytes.toString('base64') } };
  } catch {
    return 'it is damaged';
  }
}

/** A script gets the form that the tool's description promised it. */
type Reader = 'model' | 'text-script' | 'json-script';

export function outputOf({ content, structuredContent, isError }: CallResult, reader: Reader): ToolOutput {
  const structured = structuredContent == null ? undefined : JSON.stringify(structuredContent);
  if (reader !== 'model') {
    const written = content.map(textOf).join('\n').toWellFormed();
    return { content: (isError || reader === 'text-script') && written ? written : (structured ?? written), isError };
  }
  const texts = structured === undefined || content.some(({ text }) => text) ? [] : [structured];
  const images: Block[] = [];
  let room = CAPS.imageBytes;
  for (const part of content) {
    const data = imageData(part);
    if (data === undefined) {
      texts.push(textOf(part));
      continue;
    }
    const bytes = Buffer.from(data.replace(/^data:[^,]*,/, ''), 'base64');
    const fits = bytes.length <= room && images.length < MAX_IMAGES;
    const image = fits ? imageOf(bytes) : 'it is beyond the size or number of images that one result may hold';
    if (typeof image === 'string') {
      texts.push(`[An image was left out: ${image}.]`);
    } else {
      images.push(image);
      room -= bytes.length;
    }
  }
  const written = capped(texts.join('\n').toWellFormed(), CAPS.readChars, 'Ask the tool for less at a time.');
  // The API rejects a blank text block, and an error that holds anything but text.
  if (images.length === 0 || isError)
    return { content: written.trim() ? written : '[The tool gave no text.]', isError };
  return { content: written.trim() ? [{ type: 'text', text: written }, ...images] : images };
}
