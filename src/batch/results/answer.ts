import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { parseJson } from '../../base/json-file';
import { count, oneLine } from '../../base/text';
import { outputFileIds, proseOf, type ResponseBlock } from '../../log/blocks';
import { addCost, noCost } from '../../log/cost';
import { documentsIn } from '../../log/history/documents';
import { discards, nextStep } from '../../log/next-step';
import { priceOf } from '../../models/prices';
import type { Policy } from '../../policy/policy';
import type { Ending, JobEntryOf } from '../../store/batch-format';
import { Sources } from '../../transcript/sources';
import { nameKey } from '../input/template';
import type { Job } from '../job/job';

export const BATCH_RATE = 0.5;
/** How many braces from the end are tried as the bounds of the answer's JSON object. */
const BRACES = 20;

export function dollarsFor(
  message: Pick<BetaMessage, 'model' | 'usage' | 'content' | 'stop_reason'>,
  asked: string,
  policy: Policy,
  rate: number,
): number {
  const price = (model: string) => priceOf(policy, model) ?? priceOf(policy, asked);
  return addCost(noCost(), { ...message, stopReason: message.stop_reason }, price, rate).dollars;
}

/** Records what a response means for its row: a follow-up, or its end. `key` is absent in a trial, at the full price. */
export function takeResponse(
  job: Job,
  { row, key }: { row: number; key?: number },
  message: BetaMessage,
  policy: Policy,
): void {
  const billed = { row, key, dollars: dollarsFor(message, job.spec.model, policy, key === undefined ? 1 : BATCH_RATE) };
  const step = nextStep(message);
  const content = discards(step) ? [] : message.content;
  const pauses = (job.row(row).pauses ?? []).flatMap((place) => job.read('paused', place) ?? []);
  const end = (status: Ending, error?: string) => {
    const blocks = [...pauses.flatMap((pause) => pause.content), ...content];
    const found = {
      sources: sourcesOf(job, row, blocks),
      searches: blocks.flatMap(queryOf),
      fileIds: blocks.flatMap(outputFileIds),
    };
    const answer = status === 'refused' ? {} : readAnswer(finalText(blocks), job.spec.columns);
    const ending = status === 'done' && answer.error ? { status: 'errored' as const } : { status, error };
    job.record({ type: 'ended', ...billed, ...found, ...answer, ...ending });
  };
  switch (step.action) {
    case 'finish':
      return end('done');
    case 'halt':
      return end(message.stop_reason === 'refusal' ? 'refused' : 'errored', step.notice.text);
    case 'overflow':
      return end('cut off', "The row's work outgrew the model's context window.");
    case 'run-tools':
      return end('errored', 'The model called a tool that a batch does not have.');
    case 'retry-longer':
    case 'ask-for-more':
    case 'resume': {
      const { continuations } = policy.limits;
      if (pauses.length >= continuations)
        return end(
          'cut off',
          `Unfinished after ${count(continuations, 'continuation')} (outrider.limits.continuations).`,
        );
      if (step.action === 'retry-longer' && pauses.some(({ next }) => next === step.action))
        return end('cut off', "A tool call was longer than the model's output limit.");
      const container = discards(step) ? undefined : message.container?.id;
      job.record({ type: 'paused', ...billed, next: step.action, content, container, usage: message.usage });
    }
  }
}

/** What follows the last tool result. Text before it narrates the work. */
function finalText(blocks: ResponseBlock[]): string {
  const answer = blocks.slice(blocks.findLastIndex((block) => 'tool_use_id' in block) + 1);
  return proseOf(answer).trim();
}

function queryOf(block: ResponseBlock): string[] {
  if (block.type !== 'server_tool_use' || block.name !== 'web_search') return [];
  const { query } = block.input as { query?: unknown };
  return typeof query === 'string' ? [query] : [];
}

function sourcesOf(job: Job, row: number, blocks: ResponseBlock[]): JobEntryOf<'ended'>['sources'] {
  const sources = new Sources();
  const documents = () =>
    [...(job.read('attached', job.row(row).attached)?.blocks ?? []), ...blocks].flatMap(documentsIn);
  for (const block of blocks) {
    sources.see(block);
    if (block.type === 'text') for (const citation of block.citations ?? []) sources.cite(citation, documents);
  }
  return sources.list().map(({ title, url }) => ({ title, url }));
}

/** The columns are asked for in the prompt, because the API's structured output cannot be combined with citations. */
function readAnswer(text: string, columns: string[]): { values?: string[]; error?: string } {
  if (!text) return { error: 'The model gave no answer.' };
  if (columns.length === 0) return { values: [text] };
  for (const object of objectsIn(text)) {
    const given = new Map(Object.entries(object).map(([name, value]) => [nameKey(name), cellText(value)]));
    const missing = columns.filter((column) => !given.has(nameKey(column)));
    if (missing.length === columns.length) continue;
    const values = columns.map((column) => given.get(nameKey(column)) ?? '');
    return missing.length > 0 ? { values, error: `The answer left out: ${missing.join(', ')}.` } : { values };
  }
  return { error: `The answer did not have the named columns: ${oneLine(text, 2000)}` };
}

/** The JSON objects among the last braces of a text, the latest first, and each before those inside it. */
function* objectsIn(text: string): Generator<object> {
  const places = (brace: RegExp) => Array.from(text.matchAll(brace), ({ index }) => index).slice(-BRACES);
  const starts = places(/\{(?=\s*")/g);
  for (const end of places(/\}/g).reverse()) {
    for (const start of starts.filter((at) => at < end)) {
      // A number is kept as it was written: version 1.10 is not 1.1. A raw line break in a text is forgiven.
      const json = text
        .slice(start, end + 1)
        .replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g, (all, number?: string) =>
          number ? `"${number}"` : all.replace(/\r?\n/g, '\\n'),
        );
      const object = parseJson(json);
      if (typeof object === 'object' && object !== null) yield object;
    }
  }
}

function cellText(value: unknown): string {
  if (Array.isArray(value)) return value.map(cellText).join(', ');
  if (value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}
