import fs from 'node:fs/promises';
import type { PathUse } from '../../policy/permissions/effect';
import { EDITABLE_BYTES, fileSize } from '../files/text-file';
import { readableText } from '../notebook/cell-text';
import { isNotebook } from '../notebook/ipynb';
import { relativeWithin } from '../paths';
import type { Workspace } from '../workspace';
import { fileScopes, prefixArgs, type FileQuery, type FileScope } from './file-scope';
import { encodingArgs, runRipgrep } from './ripgrep';

export interface TextQuery extends FileQuery {
  pattern: string;
  /** The search ends at this many lines, and a line is cut at this many characters. */
  limit: number;
  lineChars: number;
  contextLines?: number;
  /** Gives one match for each file. */
  firstInFile?: boolean;
}

export interface Match {
  path: string;
  line: number;
  /** In bytes, from 1. A line of context has none. */
  column?: number;
  text: string;
}

/** ripgrep puts this before each path when it is asked to walk the current folder. */
const HERE = './';

/** Up to `limit` paths, in no order. */
export async function findFiles(workspace: Workspace, query: FileQuery, limit: number): Promise<string[]> {
  const found: string[] = [];
  const walks = fileScopes(workspace, query).map((scope) =>
    walk(workspace, scope, [], query.signal, (relative) => {
      const file = scope.admit(relative);
      if (file) found.push(file.shown);
      return found.length < limit;
    }),
  );
  await Promise.all(walks);
  return found.slice(0, limit);
}

/** Sorted by path and line. A file with unsaved changes is searched as the user sees it, a notebook by its cells. */
export async function findText(workspace: Workspace, query: TextQuery): Promise<Match[]> {
  const { signal, limit } = query;
  const matches: Match[] = [];
  const collect = (fileOf: (printed: string) => PathUse | undefined) => (output: string) => {
    const [, printed, line, column, text = ''] = /^([^\0]+)\0(\d+)(?::(\d+):|-)(.*?)\r?$/s.exec(output) ?? [];
    const file = printed === undefined ? undefined : fileOf(printed);
    if (file) matches.push({ path: file.shown, line: Number(line), column: Number(column) || undefined, text });
    return matches.length < limit;
  };

  const searches = fileScopes(workspace, query).flatMap((scope) => {
    const cwd = scope.root.real;
    const unsaved = new Map(workspace.unsavedFiles().map((file) => [relativeWithin(cwd, file.real), file]));
    const searchText = (file: PathUse, text: string) => {
      const [args, input] = [[...searchArgs(query), '-'], readableText(file.real, text)];
      return runRipgrep(workspace.ripgrep, { args, cwd, signal, input, onLine: collect(() => file) });
    };
    const onDisk = async () => {
      const notebooks = new Map<string, PathUse>();
      const fileOf = (relative: string) => {
        const file = unsaved.has(relative) ? undefined : scope.admit(relative);
        if (!file || !isNotebook(relative)) return file;
        notebooks.set(relative, file);
        return undefined;
      };
      const onLine = collect((printed) => fileOf(printed.slice(HERE.length)));
      await runRipgrep(workspace.ripgrep, { args: diskSearchArgs(workspace, scope, query), cwd, signal, onLine });
      // JSON hides quotes and the ends of lines from a pattern. Finding every notebook costs a walk, so it must be asked for.
      if (isNotebook(query.glob ?? '')) {
        await walk(workspace, scope, [], signal, (relative) => {
          fileOf(relative);
          return true;
        });
      }
      for (const file of notebooks.values()) {
        if (matches.length < limit && ((await fileSize(file)) ?? Infinity) <= EDITABLE_BYTES)
          await searchText(file, await fs.readFile(file.real, 'utf8'));
      }
    };
    const inBuffers = async () => {
      for (const [relative, buffer] of unsaved) {
        const file = relative === undefined ? undefined : scope.admit(relative);
        if (relative && file && (await reaches(workspace, scope, relative, signal)))
          await searchText(file, buffer.text());
      }
    };
    return [onDisk(), inBuffers()];
  });
  await Promise.all(searches);
  return matches.slice(0, limit).sort((a, b) => {
    if (a.path === b.path) return a.line - b.line;
    return a.path < b.path ? -1 : 1;
  });
}

export function diskSearchArgs(workspace: Workspace, scope: FileScope, query: TextQuery): string[] {
  return [...searchArgs(query), ...scope.args, ...encodingArgs(workspace.searchSettings(scope.root).encoding), HERE];
}

function searchArgs({ lineChars, pattern, contextLines, firstInFile }: TextQuery): string[] {
  return [
    ...['--null', '--with-filename', '--line-number', '--column', '--no-heading', '--crlf', '--engine=auto'],
    ...[`--max-columns=${lineChars}`, '--max-columns-preview', `--regexp=${pattern}`],
    ...(contextLines ? [`--context=${contextLines}`, '--no-context-separator'] : []),
    ...(firstInFile ? ['--max-count=1'] : []),
  ];
}

/** Whether the ignore rules let ripgrep get to this file. */
async function reaches(workspace: Workspace, scope: FileScope, relative: string, signal: AbortSignal) {
  let reached = false;
  await walk(workspace, scope, prefixArgs(relative), signal, (found) => !(reached = found === relative));
  return reached as boolean;
}

function walk(
  workspace: Workspace,
  scope: FileScope,
  args: string[],
  signal: AbortSignal,
  onFile: (relative: string) => boolean,
) {
  return runRipgrep(workspace.ripgrep, {
    args: ['--files', ...scope.args, ...args, HERE],
    cwd: scope.root.real,
    signal,
    onLine: (line) => onFile(line.slice(HERE.length)),
  });
}
