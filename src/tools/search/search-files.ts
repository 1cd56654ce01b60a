import * as z from 'zod';
import { count, oneLine } from '../../base/text';
import { findText, type Match, type TextQuery } from '../../workspace/search/find';
import type { Workspace } from '../../workspace/workspace';
import { CAPS } from '../caps';
import { nothingFound, offsetInput, scopeInputs } from '../inputs';
import { defineTool, type Tool, type ToolOutput } from '../tool';

/** What a text may hold where the model can only see, or only type, the plain character. */
const LOOK_ALIKES: Record<string, string> = { ' ': '\\p{Zs}', "'": "['\u2018\u2019]", '"': '["\u201C\u201D]' };

export function searchFiles(workspace: Workspace): Tool {
  return defineTool({
    name: 'search_files',
    description: "Searches the workspace's files, unsaved changes included. Answers path:line:text.",
    readOnly: true,
    scriptOutput: 'JSON: {"matches": [{"path", "line", "text"}], "truncated": bool}. A long line ends in " [...".',
    input: z.object({
      pattern: z.string().min(1).max(10_000).describe('A ripgrep regex for one line. (?i) ignores case'),
      ...scopeInputs,
      context_lines: z.int32().min(0).max(50).optional().describe('Around each match'),
      files_only: z.boolean().optional(),
      offset: offsetInput,
    }),
    prepare(input, context) {
      const { pattern, glob, include_ignored: includeIgnored, files_only: filesOnly = false, offset = 0 } = input;
      const what = `"${oneLine(pattern, 60)}" in ${glob ? oneLine(glob, 60) : 'files'}`;
      const query: TextQuery = {
        ...{ pattern, glob, includeIgnored, isDenied: context.isDenied, signal: context.signal },
        ...{ firstInFile: filesOnly, contextLines: filesOnly ? 0 : input.context_lines },
        // Files are searched in no fixed order, so pages fit together only if all that they cover is gathered.
        limit: CAPS.scriptMatches + 1,
        lineChars: context.forScript ? CAPS.scriptMatchChars : CAPS.matchChars,
      };
      const search = async (): Promise<ToolOutput> => {
        const lines = await findText(workspace, query);
        if (context.forScript) return forScript(lines.slice(offset), lines.length > CAPS.scriptMatches);
        if (lines.length > 0) return present(lines, offset, filesOnly);
        const content = nothingFound('matches', includeIgnored);
        if (/\n|\\n/.test(pattern))
          return { content: `${content} A pattern cannot span lines.`, meta: 'no matches', files: [] };
        const alike = await findLookAlikes(workspace, query);
        if (alike.length === 0) return { content, meta: 'no matches', files: [] };
        const shown = present(alike, offset, filesOnly);
        const note = 'No exact matches. These have another kind of space or quote, such as a no-break space:';
        return { ...shown, content: `${note}\n${shown.content}` };
      };
      return Promise.resolve({
        effect: { kind: 'read', paths: [] },
        summary: `Search for ${what}`,
        run: async () => ({ ...(await search()), title: `Searched for ${what}` }),
      });
    },
  });
}

async function findLookAlikes(workspace: Workspace, query: TextQuery): Promise<Match[]> {
  // Escapes, classes and counts stay as they are.
  const pattern = query.pattern.replace(/\\.|\[[^\]]*\]|\{[^}]*\}|[ '"]/g, (part) => LOOK_ALIKES[part] ?? part);
  return pattern === query.pattern ? [] : findText(workspace, { ...query, pattern }).catch(() => []);
}

function forScript(all: Match[], truncated: boolean): ToolOutput {
  const matches = all
    .slice(0, CAPS.scriptMatches)
    .map(({ path, line, text, column }) => ({ path, line, text, ...(column === undefined && { context: true }) }));
  const files = [...new Set(matches.map(({ path }) => path))].map((path) => ({ path }));
  return { content: JSON.stringify({ matches, truncated }), meta: `${matches.length} found`, files };
}

/** As grep prints it: a line of context has dashes for colons. */
function printed({ path, line, column, text }: Match): string {
  if (column === undefined) return `${path}-${line}-${text}`;
  const preview = text.replace(/ \[\.\.\. [^[\]]+\]$/, (end) =>
    Buffer.byteLength(text) > CAPS.matchChars
      ? ` [Long line; the match is at byte ${column}. Use read_file with start_column]`
      : end,
  );
  return `${path}:${line}:${preview}`;
}

function present(all: Match[], offset: number, filesOnly: boolean): ToolOutput & { content: string } {
  if (offset >= all.length) throw new Error(`There are only ${count(all.length, 'result')}, so none at that offset.`);
  const lines: string[] = [];
  const paths = new Set<string>();
  let [room, matches] = [CAPS.searchChars as number, 0];
  for (const match of all.slice(offset)) {
    const entry = filesOnly ? match.path : printed(match);
    const isMatch = match.column !== undefined;
    room -= entry.length;
    if (room < 0 || (isMatch && matches === CAPS.matches)) break;
    if (isMatch) matches++;
    lines.push(entry);
    paths.add(match.path);
  }
  const next = offset + lines.length;
  const total = all.filter(({ column }) => column !== undefined).length;
  const tooMany = all.length > CAPS.scriptMatches;
  const [one, many] = filesOnly ? ['file', 'files'] : ['match', 'matches'];
  const meta = `${total.toLocaleString('en-US')}${tooMany ? '+' : ''} ${total === 1 ? one : many}`;
  if (tooMany) lines.push(`[${matches} of ${meta}, too many to page through. Narrow the pattern or the glob.]`);
  else if (next < all.length)
    lines.push(`[${matches} of ${meta}. Continue with offset=${next}, or narrow the search.]`);
  return { content: lines.join('\n'), meta, files: [...paths].map((path) => ({ path })) };
}
