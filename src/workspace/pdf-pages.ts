import { PDFDocument } from '@cantoo/pdf-lib';

/** Throws if the bytes are not a PDF. The library is large, so import this file on first use. */
export async function countPages(bytes: Uint8Array): Promise<number | 'encrypted'> {
  const document = await PDFDocument.load(bytes, { ignoreEncryption: true, updateMetadata: false });
  return document.isEncrypted ? 'encrypted' : document.getPageCount();
}
