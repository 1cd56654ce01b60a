import { checkCache } from './cache-rules';
import { checkCompaction } from './compaction-rules';
import { digest } from './digest';
import { checkDomains } from './domain-rules';
import { checkEncrypted } from './encrypted';
import { checkHistory } from './history-rules';
import { checkImages } from './image-rules';
import { checkModel } from './model-rules';
import type { FakeModel } from './models';
import type { FakeApiOptions } from './options';
import { reject } from './rejection';
import { checkSearchResults } from './search-result-rules';
import { checkSignatures, type Prefix } from './signatures';
import { checkTools } from './tool-rules';
import { blocksOf, isServerResult, type Block, type MessagesBody } from './wire';
import { checkWire } from './wire-rules';

/** What the server remembers of its own replies. A valid history passes without it, unless it paused on text. */
export interface Served {
  sealed: Set<string>;
  /** Digests of the text that paused replies ended on. */
  pausedOn: Set<string>;
}

/** Throws a `Rejection` for the first broken rule. */
export function validate(
  body: MessagesBody,
  betas: string[],
  model: FakeModel,
  options: FakeApiOptions,
  served: Served,
): Prefix | undefined {
  checkWire(body, betas);
  checkModel(body, model, options);
  checkImages(body);
  checkTools(body);
  checkDomains(body, options);
  checkCache(body);
  const pending = checkHistory(body, options);
  checkCompaction(body, pending, betas);
  if (!model.prefill && isPrefill(body, pending, served)) {
    reject('This model does not support assistant message prefill. The conversation must end with a user message.');
  }
  checkSearchResults(body);
  checkEncrypted(body, served.sealed);
  return checkSignatures(body, model, options);
}

function isPrefill(body: MessagesBody, pending: Block[], served: Served): boolean {
  const last = body.messages.at(-1);
  if (last?.role !== 'assistant' || pending.length > 0 || body.compaction) return false;
  const block = blocksOf(last.content).at(-1);
  return !block || !(isServerResult(block) || block.type === 'compaction' || served.pausedOn.has(digest(block.text)));
}
