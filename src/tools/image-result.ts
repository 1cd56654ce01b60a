import { errorText } from '../base/errors';
import { mediaBlock } from '../workspace/media/media-block';
import type { ToolOutput } from './tool';

export type ResultBlock = Exclude<ToolOutput['content'], string>[number];

/** An image from another program as part of a result, or a sentence on why the API would reject it. */
export function imageResult(bytes: Buffer): ResultBlock | string {
  try {
    return mediaBlock('It', bytes);
  } catch (error) {
    return errorText(error);
  }
}
