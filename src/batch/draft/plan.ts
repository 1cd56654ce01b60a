import type { Form } from '../../batch-protocol';
import { count } from '../../base/text';
import { sha256 } from '../../base/hash';
import type { ToolDeclaration } from '../../log/blocks';
import { estimateTokens } from '../../log/history/tokens';
import { priceOf } from '../../models/prices';
import type { ModelProfile } from '../../models/profile';
import { unavailable } from '../../policy/features';
import { refusal } from '../../policy/model-rules';
import type { Policy } from '../../policy/policy';
import type { JobSpec, ToolChoice } from '../../store/batch-format';
import { mediaKind } from '../../workspace/media/media';
import { errorText } from '../../base/errors';
import { checkFileSize } from '../input/attach-file';
import { budgetChoice, searchesChoice } from '../input/choices';
import type { InputFile } from '../input/input';
import { bindTable, type Table } from '../input/table';
import { nameKey, placeholders, render } from '../input/template';
import { declareTools, whyOff } from '../job/tools';
import { BATCH_RATE, dollarsFor } from '../results/answer';
import type { Source } from './source';

/** Guesses at one row's tokens, until a trial or the first results tell better. */
const GUESS = { system: 300, output: 800, search: 8000, fetch: 8000, sandbox: 6000 };
const SAMPLED_ROWS = 200;

/** What a draft would send if it were submitted now. */
export interface Plan {
  spec: Pick<JobSpec, 'paths' | 'rows' | 'prompt' | 'columns' | 'model' | 'tools' | 'searches' | 'layout'>;
  table?: Table;
  declared: ToolDeclaration[];
  firstPrompt: string;
  dollarsPerRow: number;
  /** Absent if the user has left it to the estimate. */
  budget?: number;
}

/** Until the user chooses, the web tools that the policy and the model allow. */
export function toolsOf(form: Form, policy: Policy, model: ModelProfile): ToolChoice[] {
  return form.tools ?? (['search', 'fetch'] as const).filter((tool) => !whyOff(tool, policy, model));
}

/** Throws the first thing that keeps the draft from being submitted. What no prompt could mend comes first. */
export function planOf(source: Source, form: Form, policy: Policy, model: ModelProfile): Plan {
  const { input, grid, layout, problem } = source;
  const refused = unavailable('batches', policy) ?? problem ?? refusal(policy, form.model);
  if (refused !== undefined) throw new Error(refused);
  const leftOut = new Set(layout.leftOut);
  const chosen = toolsOf(form, policy, model);
  const files = input.kind === 'files' ? input.files.filter((_, index) => !leftOut.has(index)) : [];
  if (input.kind === 'files') checkFiles(files, chosen.includes('sandbox'));

  if (!model.batch) throw new Error(`${model.name} does not take batches. Choose another model.`);
  if (!priceOf(policy, form.model))
    throw new Error(`The price of ${form.model} is unknown, so no budget could be kept. Add it to outrider.prices.`);
  const off = chosen.map((tool) => whyOff(tool, policy, model)).find(Boolean);
  if (off !== undefined) throw new Error(off);

  const prompt = form.prompt.trim();
  if (!prompt) throw new NoPrompt('Write a prompt to see the cost.');
  const table = grid && bindTable(grid, input.title, prompt, leftOut);
  const stray = table ? undefined : placeholders(prompt).find((name) => nameKey(name) !== 'file');
  if (stray !== undefined)
    throw new Error(`{{${stray}}} matches nothing: a set of files has only {{file}}. Columns need one table file.`);
  const { columns } = form;
  const twice = columns.find(
    (column, index) => columns.findIndex((other) => nameKey(other) === nameKey(column)) < index,
  );
  if (twice) throw new Error(`The output column "${twice}" is named twice.`);
  const asked = chosen.includes('search') ? searchesChoice.safeParse(form.searches).data : 0;
  if (asked === undefined) throw new Error('Enter a whole number of searches.');

  const spec = {
    paths: input.kind === 'table' ? [input.path.named] : files.map(({ path }) => path.named),
    rows: table?.sent.length ?? files.length,
    ...{ prompt, columns, model: form.model, layout: table && layout },
    tools: chosen.filter((tool) => tool !== 'search' || asked > 0),
    searches: Math.min(asked, policy.web.maxUses),
  };
  const promptOf = (row: number) => table?.prompt(row) ?? render(prompt, () => files[row]?.path.shown ?? '');
  return {
    spec,
    table,
    declared: declareTools(spec, policy, model),
    firstPrompt: promptOf(0),
    dollarsPerRow: guessDollars(spec, promptOf, files, policy),
    budget: form.budget.trim() ? parseBudget(form.budget) : undefined,
  };
}

/** Not a mistake: it is how every draft begins. */
export class NoPrompt extends Error {}

export function parseBudget(typed: string): number {
  const budget = budgetChoice.safeParse(typed).data;
  if (budget === undefined) throw new Error('Enter a budget above zero, such as 20 or 2.50.');
  return budget;
}

/** Plans with the same hash ask the same, so a trial of one holds for the other. */
export const questionHash = ({ spec, declared }: Plan, inputHash: string) =>
  sha256(JSON.stringify([inputHash, spec, declared]));

/** Why a file cannot be sent, if it cannot. */
export function sizeProblem(file: InputFile, sandbox: boolean): string | undefined {
  try {
    checkFileSize(file, sandbox);
    return undefined;
  } catch (error) {
    return errorText(error);
  }
}

function checkFiles(files: InputFile[], sandbox: boolean): void {
  if (files.length === 0) throw new Error('Every file is left out.');
  const [first, ...others] = files.flatMap((file) => sizeProblem(file, sandbox) ?? []);
  if (first !== undefined)
    throw new Error(others.length > 0 ? `${first} The same goes for ${count(others.length, 'other file')}.` : first);
}

function guessDollars(
  spec: Plan['spec'],
  promptOf: (row: number) => string,
  files: InputFile[],
  policy: Policy,
): number {
  const { rows, tools, searches, model } = spec;
  const sampled = Math.min(rows, SAMPLED_ROWS);
  let tokens = GUESS.system;
  for (let index = 0; index < sampled; index++)
    tokens += estimateTokens(promptOf(Math.floor((index * rows) / sampled))) / sampled;
  if (!tools.includes('sandbox'))
    for (const { path, bytes } of files) tokens += bytes / (mediaKind(path.shown) ? 40 : 3.5) / rows;
  for (const tool of tools) tokens += GUESS[tool] * (tool === 'search' ? searches : 1);
  const usage = {
    input_tokens: tokens,
    output_tokens: GUESS.output,
    server_tool_use: { web_search_requests: searches, web_fetch_requests: 0 },
  };
  const response = { model, usage, content: [], stop_reason: 'end_turn' } as unknown as Parameters<
    typeof dollarsFor
  >[0];
  return dollarsFor(response, model, policy, BATCH_RATE);
}
