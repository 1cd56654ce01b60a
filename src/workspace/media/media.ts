import { imageSize } from 'image-size';
import { count, overLimit } from '../../base/text';
import { pdfPages } from './pdf-pages';

export const MEDIA_LIMITS = {
  /** The API's limit is 5 MB once in base64. */
  imageBytes: 3_750_000,
  imagePixels: 8000,
  pdfBytes: 10_000_000,
  pdfPages: 600,
} as const;

export type MediaKind = 'image' | 'pdf';
export type MediaType = 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp' | 'application/pdf';

const IMAGE_TYPES: Record<string, MediaType | undefined> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
};

export function mediaKind(name: string): MediaKind | undefined {
  if (/\.pdf$/i.test(name)) return 'pdf';
  return /\.(png|jpe?g|gif|webp)$/i.test(name) ? 'image' : undefined;
}

/** Needs no bytes, so that a huge file is refused before it is read. */
export function checkMediaSize(size: number, name: string, kind: MediaKind): void {
  const [what, limit] = kind === 'pdf' ? ['a PDF', MEDIA_LIMITS.pdfBytes] : ['an image', MEDIA_LIMITS.imageBytes];
  if (size > limit) throw new Error(`${name} is ${overLimit(size, limit, what)}.`);
}

/**
 * Gives the type that the bytes really have, or throws with the reason why the API would reject them. A rejected block
 * would cost the chat its other images and PDFs too.
 */
export function checkMedia(bytes: Uint8Array, name: string): MediaType {
  const kind = mediaKind(name) ?? 'image';
  checkMediaSize(bytes.length, name, kind);
  return kind === 'pdf' ? checkPdf(bytes, name) : checkImage(bytes, name);
}

function checkImage(bytes: Uint8Array, name: string): MediaType {
  const image = measure(bytes);
  const type = IMAGE_TYPES[image?.type ?? ''];
  if (!type || !image?.width || !image.height) throw new Error(`${name} is not a PNG, JPEG, GIF or WebP image.`);
  if (Math.max(image.width, image.height) > MEDIA_LIMITS.imagePixels)
    throw new Error(
      `${name} is ${image.width} × ${image.height}, which is over ${MEDIA_LIMITS.imagePixels} pixels wide or high.`,
    );
  if (isCutOff(Buffer.from(bytes), type)) throw new Error(`${name} is damaged: the end of the image is missing.`);
  return type;
}

/** In pixels; 0 for what is no image. */
export function longestSide(bytes: Uint8Array): number {
  const { width = 0, height = 0 } = measure(bytes) ?? {};
  return Math.max(width, height);
}

function measure(bytes: Uint8Array): ReturnType<typeof imageSize> | undefined {
  try {
    return imageSize(bytes);
  } catch {
    return undefined;
  }
}

/** An interrupted download has a sound header. */
function isCutOff(bytes: Buffer, type: MediaType): boolean {
  if (type === 'image/png') return !bytes.includes('IEND');
  if (type === 'image/webp') return bytes.length < bytes.readUInt32LE(4) + 8;
  if (type === 'image/gif') return !bytes.includes('003b', -1024, 'hex');
  return !bytes.includes('ffd9', 0, 'hex');
}

function checkPdf(bytes: Uint8Array, name: string): MediaType {
  const text = Buffer.from(bytes).toString('latin1');
  const whole = text.slice(0, 1024).includes('%PDF-') && text.lastIndexOf('%%EOF') > text.lastIndexOf(' obj');
  if (!whole) throw new Error(`${name} is not a PDF, or is damaged.`);
  // A trailer is never inside a stream, where a page or an attachment could hold the same words.
  const outsideStreams = text.split('endstream').map((part) => part.split('stream', 1).join());
  if (outsideStreams.some((part) => /\/Encrypt(\s+\d|\s*<<)/.test(part)))
    throw new Error(`${name} is encrypted, and the API takes no encrypted PDF.`);
  const pages = countPages(bytes);
  if (pages > MEDIA_LIMITS.pdfPages)
    throw new Error(`${name} has ${count(pages, 'page')}, and the API's limit is ${MEDIA_LIMITS.pdfPages}.`);
  return 'application/pdf';
}

const counted = new WeakMap<Uint8Array, number>();

/** 0 if they cannot be counted. If the API then finds too many, the chat drops the PDF and goes on. */
export function countPages(pdf: Uint8Array): number {
  const pages = counted.get(pdf) ?? pdfPages(pdf) ?? 0;
  counted.set(pdf, pages);
  return pages;
}
