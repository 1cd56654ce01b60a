import type { BetaModelInfo } from '@anthropic-ai/sdk/resources/beta/models';

/** What the Models API said last, kept for when it does not answer or is not to be asked. */
export interface ModelStore {
  get(key: string): unknown;
  update(key: string, info: unknown): unknown;
}

export const modelKey = (baseUrl: string, id: string) => `modelInfo.v1 ${baseUrl} ${id}`;

export const storedModel = (store: ModelStore | undefined, baseUrl: string, id: string) =>
  store?.get(modelKey(baseUrl, id)) as BetaModelInfo | undefined;
