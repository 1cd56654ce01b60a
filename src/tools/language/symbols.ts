import fs from 'node:fs/promises';
import { count, oneLine } from '../../base/text';
import type { PathUse } from '../../policy/permissions/effect';
import { decodeFile, unsavedText, withLf } from '../../workspace/files/text-file';
import { isTypeScript } from '../../workspace/language';
import type { Workspace } from '../../workspace/workspace';
import { CAPS } from '../caps';
import type { CallContext, ToolOutput } from '../tool';
import { admitted, confirmSource, listPlaces } from './places';
import { startingFiles } from './starting-files';

const PARTIAL = '[Not every project that mentions the name was loaded, so confirm with search_files.]';
const UNSURE = 'A language server may be missing or still loading, so confirm with search_files.';

const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export async function reportSymbols(
  workspace: Workspace,
  name: string,
  offset: number,
  context: CallContext,
): Promise<ToolOutput> {
  const { scripts, others, complete } = await startingFiles(workspace, `(?i)${literal(name)}`, context);
  const found = await admitted(
    workspace,
    await workspace.language.symbols(name, [...scripts, ...others], context.signal),
    context,
  );
  if (found.length === 0) return { content: `No symbol was found. ${UNSURE}`, meta: 'none found', files: [] };
  // Servers match loosely, so the cap must not fall on the name itself. TypeScript puts () after a function's.
  const inexact = (symbol: { name: string }) => Number(symbol.name.replace(/\(.*/, '') !== name);
  const best = found.sort((a, b) => inexact(a) - inexact(b)).slice(offset, offset + CAPS.places);
  const shown = best.map((symbol) => ({ ...symbol, text: `${symbol.kind} ${oneLine(symbol.name, CAPS.matchChars)}` }));
  const { content, files } = listPlaces(shown, found.length, offset);
  return { content: complete ? content : `${content}\n${PARTIAL}`, files, meta: count(found.length, 'symbol') };
}

export async function reportReferences(
  workspace: Workspace,
  { path, line, name, offset }: { path: PathUse; line: number; name: string; offset: number },
  context: CallContext,
): Promise<ToolOutput> {
  const text = (await readLines(workspace, path, context))[line - 1] ?? '';
  const start = text.search(new RegExp(`(?<![\\p{ID_Continue}$])${literal(name)}(?![\\p{ID_Continue}$])`, 'u'));
  if (start < 0) throw new Error(`Line ${line} of ${path.shown} does not hold the name ${name}.`);
  // In a name such as cart.total, the last part is meant.
  const position = { line: line - 1, character: start + name.length - 1 };
  const { scripts, complete } = isTypeScript(path.real)
    ? await startingFiles(workspace, `(?:^|\\W)${literal(name.slice(name.lastIndexOf('.') + 1))}(?:\\W|$)`, context)
    : { scripts: [], complete: true };
  const found = await admitted(
    workspace,
    await workspace.language.references(path, position, scripts, context.signal),
    context,
  );
  if (found.length === 0) return { content: `No references were found. ${UNSURE}`, meta: 'none found', files: [] };

  const shown = [];
  let current: { file: string; lines: string[] } | undefined;
  for (const place of found.slice(offset, offset + CAPS.places)) {
    if (current?.file !== place.file)
      current = { file: place.file, lines: await readLines(workspace, place.path, context).catch(() => []) };
    shown.push({ ...place, text: oneLine(current.lines[place.line - 1] ?? '', CAPS.matchChars) });
  }
  const { content, files } = listPlaces(shown, found.length, offset);
  return { content: complete ? content : `${content}\n${PARTIAL}`, files, meta: count(found.length, 'reference') };
}

async function readLines(workspace: Workspace, path: PathUse, context: CallContext): Promise<string[]> {
  await confirmSource(workspace, path, context);
  return (
    unsavedText(workspace, path) ?? withLf(await decodeFile(workspace, path, await fs.readFile(path.real)))
  ).split('\n');
}
