import type { Rejection } from '../api/faults/rejection';
import type { ToolDeclaration } from '../log/blocks';
import { declareTools } from './prompt/declare';
import { familyOf, HOUR_CACHE, lacksOf, NEWER_WEB, placeOf, SCRIPTS, type Lacks } from './prompt/lacks';
import type { Run } from './run';

type Unsupported = Extract<Rejection, { type: 'unsupported' }>;

const TOOL_NAMES = {
  web_search: 'web search',
  web_fetch: 'web fetch',
  code_execution: 'the sandbox',
  tool_search: 'tool search',
};
const OLDER: Partial<Record<string, string>> = { web_search: NEWER_WEB, web_fetch: NEWER_WEB, code_execution: SCRIPTS };
const LESSER_LOSSES = {
  [SCRIPTS]: 'without scripts that call tools',
  [HOUR_CACHE]: 'with a cache of five minutes',
  'custom.eager_input_streaming': 'without showing a file while it is written',
  'web_search.user_location': 'without the search location',
  'web_fetch.citations': 'without citations of fetched pages',
};

/** Gives up the least that may satisfy the host, and tells the user. False if nothing is left to give up. */
export function stepDown(run: Run, rejection: Unsupported, said: string): boolean {
  const { log, model } = run;
  const policy = run.policy();
  const lacks = lacksOf(log.history, policy, model);
  const declare = (without: Iterable<string>) => declareTools(run.tools, log.history, policy, model, new Set(without));
  const now = JSON.stringify(declare(lacks));
  const helps = (lack: string) =>
    lack === HOUR_CACHE ? !lacks.has(lack) : JSON.stringify(declare([...lacks, lack])) !== now;
  const lack = candidates(rejection, log.history.setup?.tools ?? []).find(helps);
  if (lack === undefined) return false;
  const next = new Set([...lacks, lack]);
  const text = `This chat goes on ${losses(declare([]), declare(next), next)}. A new chat tries again.\n\n${said}`;
  log.append({ type: 'step-down', place: placeOf(policy, model), lack, text });
  return true;
}

/** From the smallest loss to the largest. */
function candidates({ index, tool, field }: Unsupported, sent: ToolDeclaration[]): string[] {
  const indexed = sent[index ?? -1];
  const named = indexed ? (indexed.type ?? 'custom') : tool;
  const families = named === undefined ? [...Object.keys(TOOL_NAMES), 'custom'] : [familyOf(named)];
  const fields = families.map((family) => `${family}.${field ?? ''}`);
  if (field === 'ttl') return [HOUR_CACHE];
  if (field === 'defer_loading') return ['tool_search'];
  if (field === 'response_inclusion') return [NEWER_WEB];
  if (field === 'allowed_callers') return [SCRIPTS, NEWER_WEB, ...fields];
  if (field !== undefined) return fields;
  if (named === undefined) return [NEWER_WEB, SCRIPTS, 'tool_search', 'code_execution', 'web_fetch', 'web_search'];
  const family = familyOf(named);
  if (family === 'custom') return [];
  // A tool that is named without its version is refused in every version.
  const older = tool === undefined || /\d{8}$/.test(tool) ? OLDER[family] : undefined;
  return older === undefined ? [family] : [older, family];
}

function losses(wanted: ToolDeclaration[], left: ToolDeclaration[], lacks: Lacks): string {
  const has = (tools: ToolDeclaration[], family: string) => tools.some(({ type }) => familyOf(type) === family);
  const gone = Object.entries(TOOL_NAMES)
    .filter(([family]) => has(wanted, family) && !has(left, family))
    .map(
      ([family, name]) => `without ${name}${lacks.has(family) ? '' : " (the policy's limits on it cannot be sent)"}`,
    );
  const isBasic = lacks.has(NEWER_WEB) && (has(left, 'web_search') || has(left, 'web_fetch'));
  const lesser = Object.entries(LESSER_LOSSES).flatMap(([lack, words]) => (lacks.has(lack) ? words : []));
  const all = [...gone, ...(isBasic ? ['with the basic web tools'] : []), ...lesser];
  return new Intl.ListFormat('en').format(all) || 'with plainer tool declarations';
}
