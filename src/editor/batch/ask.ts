import * as vscode from 'vscode';
import { errorText } from '../../base/errors';
import { budgetChoice, DEFAULT_SEARCHES, parseChoices, searchesChoice, type Choices } from '../../batch/input/choices';
import type { Input } from '../../batch/input/input';
import { listColumns, readGrid, readTable } from '../../batch/input/table';
import type { Services } from '../../batch/job/services';
import { TOOL_LABELS, whyOff } from '../../batch/job/tools';
import { priceOf } from '../../models/prices';
import { builtInModels, modelProfile } from '../../models/profile';
import { toolChoice } from '../../store/batch-format';
import { inertMessage } from '../dialogs';

const STEP = { title: 'Run Batch', ignoreFocusOut: true };

/** Every choice but the budget, which is asked once there is an estimate. Undefined if the user backs out. */
export async function askChoices(input: Input, paths: string[], services: Services): Promise<Choices | undefined> {
  const prompt = await askPrompt(input);
  if (prompt === undefined) return undefined;
  const columns = await vscode.window.showInputBox({
    ...STEP,
    prompt: 'Output columns, separated by commas. Leave this empty for a single answer.',
    placeHolder: 'licence, latest version',
  });
  if (columns === undefined) return undefined;
  const model = await askModel(services);
  if (!model) return undefined;

  const offered = toolChoice.options.filter((tool) => !whyOff(tool, services.policy(), model));
  const notes = {
    search: 'Finds pages',
    fetch: 'Reads pages',
    sandbox: input.kind === 'files' ? 'Uploads each file and runs code on it' : 'Runs code',
  };
  const items = offered.map((tool) => ({
    tool,
    label: TOOL_LABELS[tool],
    description: notes[tool],
    picked: tool !== 'sandbox',
  }));
  const picked =
    items.length > 0
      ? await vscode.window.showQuickPick(items, { ...STEP, canPickMany: true, placeHolder: 'Server tools' })
      : [];
  if (!picked) return undefined;
  const tools = picked.map(({ tool }) => tool);
  const searches = tools.includes('search')
    ? await vscode.window.showInputBox({
        ...STEP,
        prompt: 'Searches per row, at most. Each costs one cent.',
        value: String(DEFAULT_SEARCHES),
        validateInput: (text) => (searchesChoice.safeParse(text).success ? undefined : 'Enter a whole number.'),
      })
    : 0;
  return searches === undefined
    ? undefined
    : parseChoices({ input: paths, prompt, columns, model: model.id, tools, searches });
}

async function askPrompt(input: Input): Promise<string | undefined> {
  const names = input.kind === 'files' ? '{{file}}' : listColumns(await readGrid(input.text, input.title));
  let [value, problem]: (string | undefined)[] = ['', undefined];
  for (;;) {
    value = await vscode.window.showInputBox({
      ...STEP,
      value,
      prompt: inertMessage(
        problem ?? `The prompt for each ${input.kind === 'files' ? 'file' : 'row'}. Placeholders: ${names}`,
      ),
    });
    if (value === undefined) return undefined;
    if (!value.trim()) problem = 'Write a prompt.';
    else if (input.kind === 'files') return value;
    else
      problem = await readTable(input.text, input.title, value).then(
        () => undefined,
        (error: unknown) => errorText(error),
      );
    if (problem === undefined) return value;
  }
}

async function askModel(services: Services) {
  const policy = services.policy();
  const listed = await services.api.models();
  const all = listed.fault ? builtInModels(policy.modelAliases) : listed.value;
  const current =
    all.find(({ id }) => id === policy.model) ?? modelProfile(policy.model, undefined, policy.modelAliases);
  const items = [...new Set([current, ...all])]
    .filter(({ batch }) => batch)
    .map((model) => {
      const price = priceOf(policy, model.id);
      const description = price
        ? `$${price.input / 2} in, $${price.output / 2} out per million tokens in a batch`
        : 'Price unknown';
      return { model, label: model.name, description };
    });
  return (await vscode.window.showQuickPick(items, { ...STEP, placeHolder: 'Model' }))?.model;
}

export async function askBudget(suggested: number, about: string): Promise<number | undefined> {
  const typed = await vscode.window.showInputBox({
    ...STEP,
    prompt: `Budget in dollars. ${about}`,
    value: String(suggested),
    validateInput: (text) =>
      budgetChoice.safeParse(text).success ? undefined : 'Enter an amount above zero, such as 20 or 2.50.',
  });
  return typed === undefined ? undefined : budgetChoice.parse(typed);
}
