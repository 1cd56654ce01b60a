import { errorText } from '../../base/errors';
import { count, shorten } from '../../base/text';
import type { DraftView, Option, ToolChoice } from '../../batch-protocol';
import { priceOf } from '../../models/prices';
import { modelProfile, type ModelProfile } from '../../models/profile';
import { domainLabel } from '../../policy/explain/explain';
import type { Policy } from '../../policy/policy';
import { listsModel } from '../../policy/resolve-models';
import { toolChoice } from '../../store/batch-format';
import type { Draft } from '../draft/draft';
import { NoPrompt, sizeProblem, toolsOf, type Plan } from '../draft/plan';
import type { OddRows } from '../input/odd-rows';
import { money } from '../job/progress';
import { TOOL_LABELS, whyOff } from '../job/tools';
import { TRIAL_ROWS } from '../job/trial';
import { BATCH_RATE } from '../results/answer';
import { previewOf } from './preview';
import { rowDetail, tableOf } from './row-detail';

/** The rows that a draft points out: its source's, and the files that are too large for the chosen tools. */
export function oddRowsOf({ source, form }: Draft): OddRows[] {
  const { input, odd } = source;
  const sandbox = form.tools?.includes('sandbox') ?? false;
  const files = input.kind === 'files' ? input.files : [];
  const rows = files.flatMap((file, index) => (sizeProblem(file, sandbox) === undefined ? [] : [index]));
  return rows.length > 0 ? [...odd, { looksLike: 'too large', rows }] : odd;
}

export async function draftView(
  draft: Draft,
  policy: Policy,
  models: ModelProfile[],
): Promise<Omit<DraftView, 'complete'>> {
  const { trial } = draft;
  const trialTable = trial && (await tableOf(trial));
  const { source, form, stored } = draft;
  const model = models.find(({ id }) => id === form.model) ?? modelProfile(form.model, undefined, policy.modelAliases);
  const tools = toolsOf(form, policy, model);
  const noun = source.input.kind === 'table' ? 'row' : 'file';
  let plan: Plan | undefined;
  let problem: DraftView['problem'];
  try {
    plan = draft.plan(model);
  } catch (error) {
    problem = { text: errorText(error), level: error instanceof NoPrompt ? 'hint' : 'error' };
  }
  return {
    ...{ state: 'draft', id: stored.id, title: stored.title, noun, form, problem },
    ...previewOf(source, oddRowsOf(draft), form.prompt),
    models: [
      ...new Set([...models.filter(({ id, batch }) => batch && listsModel(policy.allowedModels, id)), model]),
    ].map((each) => modelOption(each, policy)),
    tools: toolChoice.options.map((tool) => ({
      tool,
      label: TOOL_LABELS[tool],
      on: tools.includes(tool),
      off: whyOff(tool, policy, model),
    })),
    sending: sending(noun, tools, policy),
    plan: plan && planView(draft, plan, noun),
    trial:
      trial && trial === draft.trial
        ? {
            rows: trial.rows.slice(0, TRIAL_ROWS).map((_, row) => rowDetail(trial, trialTable, row)),
            note: `Trials run at once, at the full price, and have cost ${money(stored.trialDollars)}.`,
            outdated: plan ? !draft.trialOf(plan) : form.prompt.trim() !== trial.spec.prompt,
          }
        : undefined,
  };
}

function modelOption({ id, name }: ModelProfile, policy: Policy): Option {
  const price = priceOf(policy, id);
  const cost = price ? `$${price.input * BATCH_RATE} in, $${price.output * BATCH_RATE} out` : 'price unknown';
  return { value: id, label: `${name} (${cost})` };
}

function planView(draft: Draft, plan: Plan, noun: string): DraftView['plan'] {
  const { dollars, budget, measured } = draft.estimate(plan);
  const { rows } = plan.spec;
  const leftOut = new Set(draft.source.layout.leftOut).size;
  return {
    summary: `${count(rows, noun)} to send${leftOut > 0 ? `, ${leftOut.toLocaleString('en-US')} left out` : ''}`,
    cost: measured ? `${money(dollars)}, going by the trial` : `roughly ${money(dollars)}`,
    budget: String(budget),
    firstPrompt: shorten(plan.firstPrompt, 1000),
    trialRows: Math.min(TRIAL_ROWS, rows),
    warning: dollars > budget ? `The job will probably stop at the budget before its last ${noun}.` : undefined,
  };
}

function sending(noun: 'row' | 'file', tools: ToolChoice[], policy: Policy): string[] {
  const files = tools.includes('sandbox')
    ? 'Each file is uploaded to the sandbox.'
    : "Each file's content goes with its prompt.";
  const fileUrls = policy.web.followWorkspaceLinks
    ? 'A URL in a file can be fetched.'
    : "URLs in a file's text are removed, so that they cannot be fetched.";
  return [
    noun === 'row'
      ? 'Only the columns that the prompt names are sent.'
      : `${files} Files that Git ignores are not listed.`,
    tools.includes('fetch') && (noun === 'row' ? 'A URL in one of them can be fetched.' : fileUrls),
    tools.some((tool) => tool !== 'sandbox') && shorten(domainLabel(policy).tooltip, 400),
    `Sent to ${URL.parse(policy.baseUrl)?.host ?? policy.baseUrl}. Anthropic keeps a batch for 29 days.`,
  ].filter((line) => line !== false);
}
