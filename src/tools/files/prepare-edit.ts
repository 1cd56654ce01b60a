import { ToolError } from '../../base/errors';
import type { FileDiff, LocalDetail } from '../../log/details';
import { SECRET_MARK } from '../../log/redact';
import type { PathUse } from '../../policy/permissions/effect';
import { fileDiff } from '../../workspace/files/line-diff';
import { changeFile, type FileChange, type Rewrite } from '../../workspace/files/rewrite-file';
import { hashText, readEditable, withLf } from '../../workspace/files/text-file';
import { readableText } from '../../workspace/notebook/cell-text';
import { isNotebook, parseNotebook } from '../../workspace/notebook/ipynb';
import { throughCells } from '../../workspace/notebook/rewrite-notebook';
import type { Workspace } from '../../workspace/workspace';
import { capped, CAPS } from '../caps';
import { refuseDenied } from '../denial';
import { watchErrors } from '../language/problems';
import type { CallContext, PreparedCall, ToolOutput } from '../tool';
import { changedLines } from './changed-lines';
import { withoutLongLines } from './long-lines';

interface ChangePlan {
  path: PathUse;
  verb: string;
  rewrite: Rewrite;
  /** The change as far as the call's input tells it, for a file that may not be read before approval. */
  sketch: { before: string; after: string };
}

/** The part that tools which change a file share: a diff to approve, then the same rewrite of the text as it is then. */
export async function prepareChange(workspace: Workspace, plan: ChangePlan, context: CallContext) {
  const { path } = plan;
  const rewrite = isNotebook(path.real) ? throughCells(keepingSecrets(plan, context)) : keepingSecrets(plan, context);
  // A notebook that is given as JSON can change more than its cells' sources, and the user has to see that too.
  const givenAsJson = isNotebook(path.real) && parseNotebook(plan.sketch.after) !== undefined;
  const shown = (text = '') => (givenAsJson ? text : readableText(path.real, text));
  let { before, after } = plan.sketch;
  let verb = plan.verb;
  if (path.inside && !context.isDenied(path)) {
    const file = await readEditable(workspace, path);
    [before, after] = [shown(file?.text), shown(rewrite(file?.text))];
    if (!file) verb = 'Create';
  }
  return {
    effect: { kind: 'edit', paths: [path] },
    summary: `${verb} ${path.shown}`,
    detail: diffDetail(fileDiff(path.shown, withLf(before), withLf(after)), context),
    preview: { path: path.shown, before, after },
    async run() {
      refuseDenied(path, context);
      const newErrors = await watchErrors(workspace, path, context);
      const change = await changeFile(workspace, path, rewrite, context.signal);
      await context.written(change.before?.text ?? '');
      return report(path, asRead(path, change), await newErrors(!change.before), context);
    },
  } satisfies PreparedCall;
}

/** The model reads a mark where a file holds a secret, and must not write that mark in its place. */
function keepingSecrets({ path, rewrite }: ChangePlan, context: CallContext): Rewrite {
  const marks = (text: string) => text.split(SECRET_MARK).length;
  return (before) => {
    const after = rewrite(before);
    if (before && marks(after) > marks(before) && marks(context.redact(before)) > marks(before)) {
      throw new ToolError(
        `Nothing was changed. Where you read ${SECRET_MARK}, ${path.shown} holds a secret, which this would overwrite. Use edit_file on the text around it.`,
        `Nothing was changed, since this would overwrite a secret in ${path.shown}.`,
      );
    }
    return after;
  };
}

function diffDetail(diff: FileDiff, context: CallContext): LocalDetail {
  // Half a secret would no longer be recognised.
  const shown = withoutLongLines(context.redact(diff.patch));
  const patch = capped(shown, CAPS.cardDiffChars, 'The change goes on beyond what is shown here.');
  return { type: 'diff', files: [{ ...diff, patch }] };
}

function asRead({ real }: PathUse, { before, wanted, saved }: FileChange): FileChange {
  return {
    before: before && { ...before, text: readableText(real, before.text) },
    wanted: readableText(real, wanted),
    saved: readableText(real, saved),
  };
}

function report(
  path: PathUse,
  { before, wanted, saved }: FileChange,
  errors: string | undefined,
  context: CallContext,
): ToolOutput {
  const diff = fileDiff(path.shown, before?.text ?? '', saved);
  const title = `${before ? 'Edited' : 'Created'} ${path.shown}`;
  const meta = `+${diff.added} -${diff.removed}`;
  const unchanged = before?.text === saved;
  const notes = [unchanged ? `The text of ${path.shown} is the same as before.` : `${title} (${meta}).`];
  if (before?.unsaved) notes.push("The user's unsaved changes in it were saved too.");
  if (before?.mixedLineBreaks && !unchanged) notes.push('Its line endings were mixed, and are now all of one kind.');
  const onSave = saved === wanted ? '' : fileDiff(path.shown, wanted, saved).patch;
  if (onSave) notes.push(`On saving, the editor changed it further:\n${capped(onSave, CAPS.quoteChars, 'Read it.')}`);
  if (before && !unchanged) notes.push(changedLines(before.text, saved));
  if (errors) notes.push(errors);

  const knewAll = !before?.text || context.seenHash(path.shown) === hashText(before.text);
  const knowsAll = knewAll && onSave.length <= CAPS.quoteChars;
  const files = [{ path: path.shown, hash: knowsAll ? hashText(saved) : `${hashText(saved)}:0` }];
  return { content: notes.join('\n'), title, meta, detail: diffDetail(diff, context), files };
}
