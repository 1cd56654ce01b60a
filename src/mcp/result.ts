import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { parseJson } from '../base/json-file';
import { head } from '../base/text';
import type { CutOutputs } from '../log/cut-outputs';
import { CAPS } from '../tools/caps';
import { imageResult, type ResultBlock } from '../tools/image-result';
import type { ToolOutput } from '../tools/tool';
import { isObject } from './schema';

const MAX_IMAGES = 8;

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

function imageData({ type, data, resource }: Part): string | undefined {
  if (type === 'image') return data ?? '';
  return resource?.mimeType?.startsWith('image/') ? resource.blob : undefined;
}

function textOf(part: Part): string {
  const { type = 'unknown', text, name = '', uri = '', resource } = part;
  if (type === 'resource_link') return `[Link: ${name} ${uri}]`;
  const what = imageData(part) === undefined ? (resource?.uri ?? type) : 'image';
  return text ?? resource?.text ?? `[Content that is not text was left out: ${what}]`;
}

/** Most servers repeat their data as text. Some wrap a plain value as `{"result": …}`, and give each item a part. */
function repeatsData(content: Part[], data: unknown): boolean {
  const texts = content.flatMap((part) => part.text ?? part.resource?.text ?? []);
  const says = (text: string | undefined, value: unknown) =>
    text === value || (text !== undefined && isDeepStrictEqual(parseJson(text), value));
  const [only, ...others] = isObject(data) ? Object.entries(data) : [];
  const isWrapped = only && others.length === 0 && ['result', 'content'].includes(only[0]);
  return (isWrapped ? [data, only[1]] : [data]).some(
    (value) =>
      texts.some((text) => says(text, value)) ||
      isDeepStrictEqual(value, content) ||
      (Array.isArray(value) && value.length > 0 && value.every((item, index) => says(texts[index], item))),
  );
}

/** A script gets the form that the tool's description promised it. */
type Reader = 'model' | 'text-script' | 'json-script';

export function outputOf(
  { content, structuredContent, isError }: CallResult,
  reader: Reader,
  cutOutputs?: CutOutputs,
): Pick<ToolOutput, 'content' | 'isError'> {
  const structured = structuredContent == null ? undefined : JSON.stringify(structuredContent);
  if (reader !== 'model') {
    const written = content.map(textOf).join('\n').toWellFormed();
    return { content: (isError || reader === 'text-script') && written ? written : (structured ?? written), isError };
  }
  const texts: string[] = [];
  const images: ResultBlock[] = [];
  let room = CAPS.imageBytes;
  for (const part of content) {
    const data = imageData(part);
    if (data === undefined) {
      texts.push(textOf(part));
      continue;
    }
    const bytes = Buffer.from(data.replace(/^data:[^,]*,/, ''), 'base64');
    const fits = bytes.length <= room && images.length < MAX_IMAGES;
    const image = fits ? imageResult(bytes) : 'It is beyond the size or number of images that one result may hold.';
    if (typeof image === 'string') {
      texts.push(`[An image was left out. ${image}]`);
    } else {
      images.push(image);
      room -= bytes.length;
    }
  }
  if (structured !== undefined && !repeatsData(content, structuredContent)) texts.push(structured);
  const whole = texts.join('\n').toWellFormed();
  const written =
    whole.length > CAPS.readChars
      ? `${head(whole, CAPS.readChars)}\n[Cut short. ${cutOutputs?.keep(whole) ?? 'Ask the tool for less at a time.'}]`
      : whole;
  // The API rejects a blank text block, and an error that holds anything but text.
  if (images.length === 0 || isError)
    return { content: written.trim() ? written : '[The tool gave no text.]', isError };
  return { content: written.trim() ? [{ type: 'text', text: written }, ...images] : images };
}
