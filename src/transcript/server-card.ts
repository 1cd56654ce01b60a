import { byteSize, count, oneLine, shorten } from '../base/text';
import { inputField, isSandboxCall, resultObject, type Call, type ServerResult } from '../log/blocks';
import { approvableUrl, errorCodeOf, failureOf, outputOf, sandboxCode } from '../log/server-calls';
import { localTitle } from './local-card';
import type { CallDetail, CallItem } from './view-item';

/** The most of an input or output that a card holds. The log keeps all of it. */
export const CARD_CHARS = 20_000;

export const asJson = (value: unknown): string => shorten(JSON.stringify(value, null, 2), CARD_CHARS);

type Description = Pick<CallItem, 'where' | 'title' | 'detail'>;
type Outcome = Pick<CallItem, 'state' | 'title'> & Partial<Pick<CallItem, 'meta' | 'reason' | 'output' | 'detail'>>;

const EDITOR_TITLES: Record<string, [doing: string, done: string]> = {
  view: ['Read', 'Read'],
  create: ['Write', 'Wrote'],
  str_replace: ['Edit', 'Edited'],
};

function titles(call: Call): [doing: string, done: string] {
  const field = (name: string) => oneLine(inputField(call, name) ?? '', 200);
  const pair = (doing: string, done: string, rest: string): [string, string] => [`${doing} ${rest}`, `${done} ${rest}`];
  if (call.type === 'mcp_tool_use') return pair('Call', 'Called', `${call.name} on ${call.server_name}`);
  if (call.type === 'tool_use') return [localTitle(call), localTitle(call)];
  // The API may bring tools that the SDK's types do not list yet.
  const name: string = call.name;
  switch (name) {
    case 'web_search':
      return pair('Search', 'Searched', field('query') ? `"${field('query')}"` : 'the web');
    case 'web_fetch':
      return pair('Fetch', 'Fetched', field('url').replace(/^https?:\/\/|\/$/g, '') || 'a page');
    case 'code_execution':
      return pair('Run', 'Ran', 'a script in the sandbox');
    case 'bash_code_execution':
      return pair('Run', 'Ran', 'a command in the sandbox');
    case 'text_editor_code_execution':
      return pair(
        ...(EDITOR_TITLES[field('command')] ?? ['Use', 'Used']),
        `${field('path') || 'a file'} in the sandbox`,
      );
    case 'tool_search_tool_regex':
    case 'tool_search_tool_bm25':
      return pair('Search', 'Searched', `tools for "${field('query') || field('pattern')}"`);
    case 'advisor':
      return pair('Consult', 'Consulted', 'the advisor');
    default:
      return pair('Use', 'Used', name);
  }
}

function codeDetail(call: Call): Extract<CallDetail, { type: 'code' }> {
  const { language, code } = sandboxCode(call);
  return { type: 'code', language, code: shorten(code, CARD_CHARS) };
}

export function describeCall(call: Call): Description {
  const [title] = titles(call);
  if (call.type === 'tool_use') return { where: 'local', title };
  if (isSandboxCall(call)) return { where: 'sandbox', title, detail: codeDetail(call) };
  const url = call.name === 'web_fetch' ? inputField(call, 'url') : undefined;
  return { where: 'server', title, detail: url ? { type: 'fetch', url } : undefined };
}

export function describeResult(call: Call, result: ServerResult): Outcome {
  const [doing, done] = titles(call);
  const reason = failureOf(result);
  if (errorCodeOf(result) !== undefined) {
    const url = approvableUrl(call, result);
    const failed: Outcome = { state: 'failed', title: doing, reason };
    return url === undefined ? failed : { ...failed, detail: { type: 'fetch', url, approvable: true } };
  }
  const outcome: Outcome = { state: 'done', title: done, output: shorten(outputOf(result), CARD_CHARS) };
  return { ...outcome, ...describeContent(call, result), ...(reason !== undefined && { state: 'failed', reason }) };
}

function describeContent(call: Call, result: ServerResult): Pick<Outcome, 'meta' | 'detail'> {
  if (result.type === 'web_search_tool_result' && Array.isArray(result.content)) {
    const results = result.content.map(({ url, title, page_age }) => ({ url, title, age: page_age ?? undefined }));
    return { meta: count(results.length, 'result'), detail: { type: 'search', results } };
  }
  const content = resultObject(result);
  if (content && 'return_code' in content) {
    const [stderr, encrypted] = [shorten(content.stderr, CARD_CHARS), !('stdout' in content)];
    return { detail: { ...codeDetail(call), stderr, exitCode: content.return_code, encrypted } };
  }
  if (content?.type === 'web_fetch_result') {
    const { source, title } = content.content;
    const pdf = source.type === 'base64';
    return {
      meta: byteSize(pdf ? Math.floor(source.data.length * 0.75) : Buffer.byteLength(source.data)),
      detail: { type: 'fetch', url: content.url, title: title ?? undefined, pdf },
    };
  }
  return content?.type === 'tool_search_tool_search_result'
    ? { meta: count(content.tool_references.length, 'tool') }
    : {};
}
