import * as z from 'zod';
import { oneLine } from '../../base/text';
import { findText, type Match } from '../../workspace/search/find';
import type { Workspace } from '../../workspace/workspace';
import { CAPS } from '../caps';
import { nothingFound, scopeInputs } from '../inputs';
import { defineTool, type Tool, type ToolOutput } from '../tool';

export function searchFiles(workspace: Workspace): Tool {
  return defineTool({
    name: 'search_files',
    description: "Searches the workspace's files, unsaved changes included. Answers path:line:text.",
    readOnly: true,
    scriptOutput: 'JSON: {"matches": [{"path", "line", "text"}], "truncated": bool}. A long line ends in " [...".',
    input: z.object({
      pattern: z.string().min(1).max(10_000).describe('A ripgrep regex for one line. (?i) ignores case'),
      ...scopeInputs,
    }),
    prepare({ pattern, glob, include_ignored: includeIgnored }, context) {
      const what = `"${oneLine(pattern, 60)}" in ${glob ? oneLine(glob, 60) : 'files'}`;
      return Promise.resolve({
        effect: { kind: 'read', paths: [] },
        summary: `Search for ${what}`,
        async run() {
          const limits = context.forScript
            ? { limit: CAPS.scriptMatches + 1, lineChars: CAPS.scriptMatchChars }
            : { limit: CAPS.matches + 1, lineChars: CAPS.matchChars };
          const matches = await findText(workspace, { ...context, ...limits, pattern, glob, includeIgnored });
          const title = `Searched for ${what}`;
          if (context.forScript) return { ...forScript(matches), title };
          if (matches.length > 0) return { ...present(matches), title };
          const hint = /\n|\\n/.test(pattern) ? ' A pattern cannot span lines.' : '';
          return { content: nothingFound('matches', includeIgnored) + hint, meta: 'no matches', title };
        },
      });
    },
  });
}

function forScript(all: Match[]): ToolOutput {
  const matches = all.slice(0, CAPS.scriptMatches).map(({ path, line, text }) => ({ path, line, text }));
  const files = [...new Set(matches.map(({ path }) => path))].map((path) => ({ path }));
  return {
    content: JSON.stringify({ matches, truncated: all.length > matches.length }),
    meta: `${matches.length} found`,
    files,
  };
}

function present(matches: Match[]): ToolOutput {
  const lines: string[] = [];
  const paths = new Set<string>();
  let room: number = CAPS.searchChars;
  for (const { path, line, column, text } of matches.slice(0, CAPS.matches)) {
    const preview = text.replace(/ \[\.\.\. [^[\]]+\]$/, (end) =>
      Buffer.byteLength(text) > CAPS.matchChars
        ? ` [Long line; the match is at byte ${column}. Use read_file with start_column]`
        : end,
    );
    const entry = `${path}:${line}:${preview}`;
    room -= entry.length;
    if (room < 0) break;
    lines.push(entry);
    paths.add(path);
  }
  const more = lines.length < matches.length;
  const meta = `${lines.length}${more ? '+' : ''} ${lines.length === 1 ? 'match' : 'matches'}`;
  if (more) lines.push(`[There are more than these ${lines.length} matches. Narrow the pattern or the glob.]`);
  return { content: lines.join('\n'), meta, files: [...paths].map((path) => ({ path })) };
}
