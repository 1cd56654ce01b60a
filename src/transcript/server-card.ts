import { byteSize, count, oneLine, shorten } from '../base/text';
import { inputField, isSandboxCall, type Call, type ServerResult } from '../log/blocks';
import type { CallDetail, CallItem } from './view-item';

/** The most of an input or output that a card holds. The log keeps all of it. */
export const CARD_CHARS = 20_000;

type Description = Pick<CallItem, 'where' | 'title' | 'detail'>;
type Outcome = Pick<CallItem, 'state' | 'title'> & Partial<Pick<CallItem, 'meta' | 'reason' | 'output' | 'detail'>>;

const FAILURES: Record<string, string> = {
  invalid_tool_input: 'The model gave the tool an input that it does not accept.',
  unavailable: 'The tool is unavailable at Anthropic right now.',
  too_many_requests: "The tool's rate limit was reached.",
  max_uses_exceeded: 'The limit on uses for one request was reached (outrider.web.maxUses).',
  query_too_long: 'The query is too long.',
  request_too_large: 'The search request is too large. A very long domain list can cause this.',
  url_too_long: 'The URL is longer than 250 characters.',
  url_not_allowed: "This URL is barred by the domain filter, by the site's robots rules, or as a private address.",
  url_not_in_prior_context: 'Only URLs from your messages or from web results can be fetched, and this is neither.',
  url_not_accessible: 'The page could not be reached.',
  unsupported_content_type: 'Only text, HTML and PDF can be fetched.',
  content_too_large: 'The page is too large.',
  execution_time_exceeded: 'It ran longer than the time limit.',
  output_file_too_large: 'It wrote a file that is too large to return.',
  file_not_found: 'There is no such file in the sandbox.',
};

const EDITOR_TITLES: Record<string, [doing: string, done: string]> = {
  view: ['Read', 'Read'],
  create: ['Write', 'Wrote'],
  str_replace: ['Edit', 'Edited'],
};

function titles(call: Call): [doing: string, done: string] {
  const field = (name: string) => oneLine(inputField(call, name) ?? '', 200);
  const pair = (doing: string, done: string, rest: string): [string, string] => [`${doing} ${rest}`, `${done} ${rest}`];
  if (call.type === 'mcp_tool_use') return pair('Call', 'Called', `${call.name} on ${call.server_name}`);
  if (call.type === 'tool_use') return [call.name, call.name];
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

function sandboxCode(call: Call): Extract<CallDetail, { type: 'code' }> {
  const code = (language: string, field: string) =>
    ({ type: 'code', language, code: shorten(inputField(call, field) ?? '', CARD_CHARS) }) as const;
  if (call.name === 'code_execution') return code('python', 'code');
  if (call.name === 'bash_code_execution') return code('bash', 'command');
  const extension = /\.(\w+)$/.exec(inputField(call, 'path') ?? '')?.[1] ?? 'text';
  return code(extension, inputField(call, 'command') === 'str_replace' ? 'new_str' : 'file_text');
}

export function describeCall(call: Call): Description {
  const [title] = titles(call);
  if (call.type === 'tool_use') return { where: 'local', title };
  if (isSandboxCall(call)) return { where: 'sandbox', title, detail: sandboxCode(call) };
  const url = call.name === 'web_fetch' ? inputField(call, 'url') : undefined;
  return { where: 'server', title, detail: url ? { type: 'fetch', url } : undefined };
}

export function describeResult(call: Call, result: ServerResult): Outcome {
  const [doing, done] = titles(call);
  const { content } = result;
  if (typeof content === 'object' && 'error_code' in content) {
    const message = 'error_message' in content && content.error_message ? ` ${content.error_message}` : '';
    const reason = FAILURES[content.error_code] ?? `It failed with the code "${content.error_code}".`;
    const url = content.error_code === 'url_not_in_prior_context' ? inputField(call, 'url') : undefined;
    // The URL is about to become the user's own words, so it must be nothing but a URL.
    const approvable = url !== undefined && /^https?:\/\/[\x21-\x7e]+$/.test(url);
    const failed: Outcome = { state: 'failed', title: doing, reason: shorten(reason + message, 1000) };
    return approvable ? { ...failed, detail: { type: 'fetch', url, approvable } } : failed;
  }
  const outcome: Outcome = { state: 'done', title: done, ...describeContent(call, result) };
  return { ...outcome, output: shorten(outcome.output ?? '', CARD_CHARS) };
}

function describeContent(call: Call, result: ServerResult): Partial<Outcome> {
  if (result.type === 'mcp_tool_result') {
    const parts = typeof result.content === 'string' ? [result.content] : result.content;
    const output = parts.map((part) => (typeof part === 'string' ? part : 'text' in part ? part.text : '')).join('\n');
    return result.is_error ? { output, state: 'failed', reason: 'The MCP server reported an error.' } : { output };
  }
  const { content } = result;
  if (result.type === 'web_search_tool_result' && Array.isArray(content)) {
    const results = content.map(({ url, title, page_age }) => ({ url, title, age: page_age ?? undefined }));
    return { meta: count(results.length, 'result'), detail: { type: 'search', results } };
  }
  // A result type that the SDK does not know may have any content, or none.
  if (!(content instanceof Object) || Array.isArray(content)) return { output: JSON.stringify(result, null, 2) };
  if ('return_code' in content) {
    const { return_code: exitCode, stderr } = content;
    const output = 'stdout' in content ? content.stdout : '';
    const encrypted = !('stdout' in content);
    const detail = { ...sandboxCode(call), stderr: shorten(stderr, CARD_CHARS), exitCode, encrypted };
    return {
      output,
      detail,
      ...(exitCode !== 0 && { state: 'failed', reason: `It ended with exit code ${exitCode}.` }),
    };
  }
  if (content.type === 'web_fetch_result') {
    const { source, title } = content.content;
    const pdf = source.type === 'base64';
    return {
      meta: byteSize(pdf ? Math.floor(source.data.length * 0.75) : new TextEncoder().encode(source.data).length),
      output: pdf ? '' : source.data,
      detail: { type: 'fetch', url: content.url, title: title ?? undefined, pdf },
    };
  }
  if (content.type === 'tool_search_tool_search_result') {
    const names = content.tool_references.map((reference) => reference.tool_name);
    return { meta: count(names.length, 'tool'), output: names.join('\n') };
  }
  if (content.type === 'text_editor_code_execution_view_result') return { output: content.content };
  if (content.type === 'text_editor_code_execution_str_replace_result') return { output: content.lines?.join('\n') };
  if (content.type === 'text_editor_code_execution_create_result') return {};
  if (content.type === 'advisor_result') return { output: content.text };
  if (content.type === 'advisor_redacted_result') return { output: 'The advice is encrypted.' };
  return { output: JSON.stringify(content, null, 2) };
}
