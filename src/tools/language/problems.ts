import { count, oneLine } from '../../base/text';
import type { PathUse } from '../../policy/permissions/effect';
import type { Analysis, Occasion, Problem } from '../../workspace/language';
import type { Workspace } from '../../workspace/workspace';
import { CAPS } from '../caps';
import type { CallContext, ToolOutput } from '../tool';
import { admitted, confirmSource, filesOf, listPlaces, type Located } from './places';

const ONLY_KNOWN =
  '[Many language servers analyse only open files, so other files may have problems. Give a path to have one analysed.]';

export async function reportProblems(
  workspace: Workspace,
  path: PathUse | undefined,
  offset: number,
  context: CallContext,
): Promise<ToolOutput> {
  if (!path) {
    const known = await admitted(workspace, workspace.language.knownProblems(), context);
    return present(known, false, ONLY_KNOWN, offset, context);
  }
  const { analysed, problems } = await analyse(workspace, path, 'asked', context);
  const doubt = `[No language server answered for ${path.shown} just now, so it is not known to be clean. Check it with the project's compiler or linter.]`;
  return present(
    problems.map((problem) => ({ ...problem, path })),
    analysed,
    doubt,
    offset,
    context,
  );
}

/** Call it before a change, and what it returns afterwards: that gives a note on new errors, if there are any. */
export async function watchErrors(workspace: Workspace, path: PathUse, context: CallContext) {
  // An edit must not fail for want of a language server.
  const errors = async (occasion: Occasion) => {
    const analysis = await analyse(workspace, path, occasion, context).catch(() => undefined);
    return { sure: analysis?.analysed, found: analysis?.problems.filter(({ severity }) => severity === 'error') ?? [] };
  };
  const before = await errors('beforeEdit');
  return async (created: boolean): Promise<string | undefined> => {
    // An edit moves lines, so errors are told apart by their words, and counted.
    const old = new Map<string, number>();
    for (const { message } of before.found) old.set(message, (old.get(message) ?? 0) + 1);
    const fresh = (await errors('afterEdit')).found.filter(({ message }) => {
      const left = old.get(message) ?? 0;
      old.set(message, left - 1);
      return left <= 0;
    });
    if (fresh.length === 0) return undefined;
    const heading = before.sure || created ? 'New errors:' : 'Errors, of which some may be older than this change:';
    const shown = fresh.slice(0, CAPS.errorLines).map((problem) => described({ ...problem, path }));
    const more = fresh.length > shown.length ? `\n[And ${fresh.length - shown.length} more. Use get_diagnostics.]` : '';
    return `${heading}\n${listPlaces(shown, shown.length, 0).content}${more}`;
  };
}

async function analyse(
  workspace: Workspace,
  path: PathUse,
  occasion: Occasion,
  context: CallContext,
): Promise<Analysis> {
  await confirmSource(workspace, path, context);
  return workspace.language.analyse(path, occasion, context.signal);
}

function present(
  found: Located<Problem>[],
  analysed: boolean,
  doubt: string,
  offset: number,
  context: CallContext,
): ToolOutput {
  const all = found.toSorted((a, b) => a.severity.localeCompare(b.severity));
  const meta = all.length > 0 || analysed ? count(all.length, 'problem') : 'not analysed';
  if (context.forScript) {
    const kept = all.slice(offset, offset + CAPS.scriptMatches);
    const problems = kept.map(({ path, line, severity, message }) => ({
      path: path.shown,
      line,
      severity,
      message: oneLine(message, CAPS.scriptMatchChars),
    }));
    return {
      content: JSON.stringify({ problems, analysed, truncated: all.length > offset + kept.length }),
      meta,
      files: filesOf(kept),
    };
  }
  const { content, files } = listPlaces(all.slice(offset, offset + CAPS.places).map(described), all.length, offset);
  return { content: analysed ? content || 'No errors or warnings.' : `${content}\n${doubt}`.trim(), meta, files };
}

function described(problem: Located<Problem>) {
  return { ...problem, text: `${problem.severity}: ${oneLine(problem.message, CAPS.problemChars)}` };
}
