import * as vscode from 'vscode';
import { count, oneLine, shorten } from '../../base/text';
import { hidesUrls } from '../../batch/input/attach-file';
import { isFilled } from '../../batch/input/grid';
import { estimate, TRIAL_ROWS, type Draft } from '../../batch/job/draft';
import { money } from '../../batch/job/progress';
import { promptOf } from '../../batch/job/request';
import type { Services } from '../../batch/job/services';
import { TOOL_LABELS } from '../../batch/job/tools';
import { resultOf } from '../../batch/results/row-result';
import { domainLabel } from '../../policy/explain/explain';

/** The last word before anything is sent. */
export async function confirm(draft: Draft, budget: number, services: Services): Promise<'submit' | 'try' | undefined> {
  const { job } = draft;
  const { kind, rows, title, model, tools, searches, columns, baseUrl } = job.spec;
  const noun = kind === 'table' ? 'row' : 'file';
  const tried = job.rows
    .slice(0, TRIAL_ROWS)
    .flatMap(({ status }, row) => (status === 'waiting' ? [] : resultOf(job, row)));
  const toolNames = tools.map((tool) => TOOL_LABELS[tool] + (tool === 'search' ? ` (${searches} per ${noun})` : ''));
  const table = kind === 'table' ? await job.table() : undefined;
  const skipped = table ? table.grid.records.filter((record) => record.some(isFilled)).length - rows : 0;
  const lines = (...all: (string | false)[]) => all.filter(Boolean).join('\n');
  const fileUrls = hidesUrls(tools, services)
    ? "URLs in a file's text are removed, so that they cannot be fetched (outrider.web.followWorkspaceLinks)."
    : 'A URL in a file can be fetched.';
  const detail = [
    skipped > 0 && `Not sent: ${count(skipped, 'row')} with a header, a total, or no value for the prompt.`,
    `First prompt:\n${shorten(await promptOf(job, 0, services), 500)}`,
    lines(
      `Model: ${model}`,
      `Tools: ${toolNames.join(', ') || 'none'}`,
      columns.length > 0 && `Columns: ${columns.join(', ')}`,
    ),
    lines(
      `Policy in force:\n${shorten(domainLabel(services.policy()).tooltip, 400)}`,
      `Sent to ${new URL(baseUrl).host}. Anthropic keeps a batch for 29 days.`,
      kind === 'files' &&
        (tools.includes('sandbox')
          ? 'Each file is uploaded to the sandbox.'
          : "Each file's content goes with its prompt."),
      tools.includes('fetch') &&
        (kind === 'table' ? 'A URL in a column that the prompt names can be fetched.' : fileUrls),
    ),
    tried.length > 0 &&
      lines(
        `Trial, for ${money(job.dollars)}:`,
        ...tried.map(
          ({ values, status, error }) =>
            `• ${oneLine(status === 'done' ? values.join(' | ') : `${status}: ${error}`, 160)}`,
        ),
      ),
    lines(
      `${tried.length > 0 ? 'Cost, going by the trial' : 'Rough cost'}: ${money(estimate(draft))}. Budget: ${money(budget)}.`,
      estimate(draft) > budget && `The job will probably stop at the budget before its last ${noun}.`,
    ),
  ];
  const trial =
    tried.length > 0 ? [] : [`Try ${count(Math.min(TRIAL_ROWS, rows), kind === 'table' ? 'Row' : 'File')} Now`];
  const question = `Run this prompt on ${count(rows, noun)} (${title})?`;
  const answer = await vscode.window.showInformationMessage(
    question,
    { modal: true, detail: detail.filter(Boolean).join('\n\n') },
    'Submit',
    ...trial,
  );
  if (answer === undefined) return undefined;
  return answer === 'Submit' ? 'submit' : 'try';
}
