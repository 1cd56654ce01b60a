import { randomBytes } from 'node:crypto';
import { count } from '../../base/text';
import { estimateTokens } from '../../log/history/tokens';
import { priceOf } from '../../models/prices';
import { unavailable } from '../../policy/features';
import { refusal } from '../../policy/model-rules';
import { BatchFolder } from '../../store/batch-folder';
import { BATCH_VERSION, type JobSpec } from '../../store/batch-format';
import { mediaKind } from '../../workspace/media/media';
import { checkFileSize } from '../input/attach-file';
import type { Choices } from '../input/choices';
import type { Input } from '../input/input';
import { readTable } from '../input/table';
import { nameKey, placeholders } from '../input/template';
import { BATCH_RATE, dollarsFor, takeResponse } from '../results/answer';
import { Job } from './job';
import { promptOf, requestFor } from './request';
import { valueOf, type Services } from './services';
import { declareTools, whyOff } from './tools';

export const TRIAL_ROWS = 3;
/** Guesses at one row's tokens, until a trial or the first results tell better. */
const GUESS = { system: 300, output: 800, search: 8000, fetch: 8000, sandbox: 6000 };
const SAMPLED_ROWS = 200;

/** A job that the user has not submitted yet. */
export interface Draft {
  job: Job;
  dollarsPerRow: number;
}

export const newJobId = () => randomBytes(8).toString('hex');

/** Checks everything that can be checked without sending any of the input. */
export async function draftJob(
  root: string,
  id: string,
  input: Input,
  choices: Choices,
  services: Services,
): Promise<Draft> {
  const policy = services.policy();
  const { prompt, columns, searches, model: modelId = policy.model } = choices;
  const refused = unavailable('batches', policy) ?? refusal(policy, modelId);
  if (refused !== undefined) throw new Error(refused);
  const twice = columns.find(
    (column, index) => columns.findIndex((other) => nameKey(other) === nameKey(column)) < index,
  );
  if (twice) throw new Error(`The output column "${twice}" is named twice.`);
  const table = input.kind === 'table' ? await readTable(input.text, input.title, prompt) : undefined;
  const files = input.kind === 'files' ? input.files : [];
  const stray = table ? undefined : placeholders(prompt).find((name) => nameKey(name) !== 'file');
  if (stray !== undefined)
    throw new Error(
      `{{${stray}}} matches nothing: a set of files has only {{file}}. Columns need one .csv, .tsv or .jsonl file.`,
    );

  const model = await services.api.model(modelId, services.signal);
  if (!model.batch) throw new Error(`${model.name} does not take batches. Choose another model.`);
  if (!priceOf(policy, modelId))
    throw new Error(`The price of ${modelId} is unknown, so no budget could be kept. Add it to outrider.prices.`);
  const tools = choices.tools ?? (['search', 'fetch'] as const).filter((tool) => !whyOff(tool, policy, model));
  const off = tools.map((tool) => whyOff(tool, policy, model)).find(Boolean);
  if (off !== undefined) throw new Error(off);
  const sandbox = tools.includes('sandbox');
  for (const file of files) checkFileSize(file, sandbox);

  const spec: JobSpec = {
    ...{ version: BATCH_VERSION, id, created: Date.now(), title: input.title, kind: input.kind, output: input.output },
    folders: services.workspace.roots().map(({ real }) => real),
    baseUrl: services.baseUrl,
    paths: input.kind === 'table' ? [input.path.named] : files.map(({ path }) => path.named),
    rows: table?.sent.length ?? files.length,
    ...{ prompt, columns, model: modelId, tools: tools.filter((tool) => tool !== 'search' || searches > 0) },
    searches: tools.includes('search') ? Math.min(searches, policy.web.maxUses) : 0,
  };
  const job = new Job(await BatchFolder.create(root, spec, input.kind === 'table' ? input.text : undefined), table);
  job.record({ type: 'tools', tools: declareTools(spec, policy, model) });
  const fileTokens = files.reduce(
    (sum, { path, bytes }) => sum + (sandbox ? 0 : bytes / (mediaKind(path.shown) ? 40 : 3.5)),
    0,
  );
  return { job, dollarsPerRow: await guessDollars(job, fileTokens / spec.rows, services) };
}

async function guessDollars(job: Job, fileTokens: number, services: Services): Promise<number> {
  const { rows, tools, searches, model } = job.spec;
  const sampled = Math.min(rows, SAMPLED_ROWS);
  let tokens = GUESS.system + fileTokens;
  for (let index = 0; index < sampled; index++)
    tokens += estimateTokens(await promptOf(job, Math.floor((index * rows) / sampled), services)) / sampled;
  for (const tool of tools) tokens += GUESS[tool] * (tool === 'search' ? searches : 1);
  const usage = {
    input_tokens: tokens,
    output_tokens: GUESS.output,
    server_tool_use: { web_search_requests: searches, web_fetch_requests: 0 },
  };
  const response = { model, usage, content: [], stop_reason: 'end_turn' } as unknown as Parameters<
    typeof dollarsFor
  >[0];
  return dollarsFor(response, job, services.policy(), BATCH_RATE);
}

/** Runs the first rows at once, at the full price. Their answers stay in the job, and their cost becomes the estimate. */
export async function tryRows(draft: Draft, services: Services): Promise<void> {
  const { job } = draft;
  const { api, signal } = services;
  const model = await api.model(job.spec.model, signal);
  const costs: number[] = [];
  const tryRow = async (row: number) => {
    let dollars = 0;
    while (job.row(row).status === 'waiting') {
      const params = await requestFor(job, row, model, services);
      if (!params) return;
      const options = { signal, containerTries: 4, onEvent: () => undefined, onBroken: () => undefined };
      const message = valueOf(await api.stream(params, options));
      dollars += dollarsFor(message, job, services.policy(), BATCH_RATE);
      takeResponse(job, { row }, message, services.policy());
    }
    if (dollars > 0) costs.push(dollars);
  };
  const outcomes = await Promise.allSettled(job.rows.slice(0, TRIAL_ROWS).map((_, row) => tryRow(row)));
  if (costs.length > 0) draft.dollarsPerRow = costs.reduce((sum, dollars) => sum + dollars) / costs.length;
  const failed = outcomes.filter((outcome) => outcome.status === 'rejected');
  if (failed[0])
    throw new Error(`The trial failed for ${count(failed.length, 'row')}. ${(failed[0].reason as Error).message}`);
}

export function estimate({ job, dollarsPerRow }: Draft): number {
  return job.dollars + job.count('waiting') * dollarsPerRow;
}

/** Twice the estimate, since that is rough. */
export const usualBudget = (draft: Draft) => Math.max(1, Math.ceil(2 * estimate(draft)));

export function startJob({ job, dollarsPerRow }: Draft, budget: number): void {
  job.record({ type: 'budget', dollars: budget });
  job.record({ type: 'start', dollarsPerRow });
  job.folder.active = true;
}
