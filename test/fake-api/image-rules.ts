import { imageSize } from 'image-size';
import { reject } from './rejection';
import { history, isObject, type MessagesBody } from './wire';

const MANY = 20;
const PIXELS = 2000;

export function checkImages(body: MessagesBody): void {
  const images = [...history(body)].flatMap(({ block, path }) => {
    const parts = block.type === 'tool_result' && Array.isArray(block.content) ? block.content : [block];
    return parts.filter((part) => isObject(part) && part.type === 'image').map((part) => ({ part, path }));
  });
  if (images.length <= MANY) return;
  for (const { part, path } of images) {
    const { width, height } = imageSize(Buffer.from(part.source.data, 'base64'));
    if (Math.max(width, height) > PIXELS) {
      reject(
        `${path}.image.source.base64.data: At least one of the image dimensions exceed max allowed size for many-image requests: ${PIXELS} pixels`,
      );
    }
  }
}
