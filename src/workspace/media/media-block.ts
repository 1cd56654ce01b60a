import type { BetaImageBlockParam, BetaRequestDocumentBlock } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { withoutUrls } from '../../log/redact';
import { checkMedia } from './media';

/** An image or a PDF as the API takes it. Throws with the reason if it would not. */
export function mediaBlock(name: string, bytes: Buffer): BetaImageBlockParam | BetaRequestDocumentBlock {
  const [media_type, data] = [checkMedia(bytes, name), bytes.toString('base64')];
  if (media_type !== 'application/pdf') return { type: 'image', source: { type: 'base64', media_type, data } };
  // The API wants citations on for every document of a request or for none, and fetched pages have them on.
  return {
    type: 'document',
    source: { type: 'base64', media_type, data },
    title: withoutUrls(name),
    citations: { enabled: true },
  };
}
