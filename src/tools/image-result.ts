import { errorText } from '../conversation/text';
import { mediaBlock } from '../workspace/media-block';
import type { ToolOutput } from './tool';

export type ResultBlock = Exclude<ToolOutput['content'], string>[number];

/** An image from another program as part of a result, or a sentence on why the API would reject it. */
export const imageResult = (bytes: Buffer): Promise<ResultBlock | string> => mediaBlock('It', bytes).catch(errorText);
