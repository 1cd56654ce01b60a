import type { ResultContent } from './blocks';
import type { Entry } from './entry';

export function imagesIn(content: ResultContent) {
  if (typeof content === 'string') return [];
  return content.flatMap((block) => (block.type === 'image' && block.source.type === 'base64' ? block.source : []));
}

export const withoutImages = (content: ResultContent): ResultContent =>
  typeof content === 'string' ? content : content.filter((block) => block.type !== 'image');

/** One image of a call's result, as a data URL. */
export function resultImage(entries: readonly Entry[], callId: string, index: number): string | undefined {
  const result = entries.findLast((entry) => entry.type === 'result' && entry.id === callId);
  const image = result?.type === 'result' ? imagesIn(result.content)[index] : undefined;
  return image && `data:${image.media_type};base64,${image.data}`;
}
