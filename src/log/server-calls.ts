import { shorten } from '../base/text';
import { answeredId, inputField, isCall, resultObject, type Call, type ServerResult } from './blocks';
import type { Entry } from './entry';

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

export function sandboxCode(call: Call): { language: string; code: string } {
  const code = (language: string, field: string) => ({ language, code: inputField(call, field) ?? '' });
  if (call.name === 'code_execution') return code('python', 'code');
  if (call.name === 'bash_code_execution') return code('bash', 'command');
  const extension = /\.(\w+)$/.exec(inputField(call, 'path') ?? '')?.[1] ?? 'text';
  return code(extension, inputField(call, 'command') === 'str_replace' ? 'new_str' : 'file_text');
}

export function errorCodeOf(result: ServerResult): string | undefined {
  const content = resultObject(result);
  return content && 'error_code' in content ? content.error_code : undefined;
}

/** Why a server call failed, in plain words. Undefined if it did not. */
export function failureOf(result: ServerResult): string | undefined {
  if (result.type === 'mcp_tool_result') return result.is_error ? 'The MCP server reported an error.' : undefined;
  const content = resultObject(result);
  if (content && 'error_code' in content) {
    const message = 'error_message' in content && content.error_message ? ` ${content.error_message}` : '';
    const reason = FAILURES[content.error_code] ?? `It failed with the code "${content.error_code}".`;
    return shorten(reason + message, 1000);
  }
  const exitCode = content && 'return_code' in content ? content.return_code : 0;
  return exitCode === 0 ? undefined : `It ended with exit code ${exitCode}.`;
}

/** What a server call printed or returned, as text. */
export function outputOf(result: ServerResult): string {
  if (result.type === 'mcp_tool_result' && typeof result.content === 'string') return result.content;
  if (result.type === 'mcp_tool_result' && Array.isArray(result.content))
    return result.content.map((part) => ('text' in part ? part.text : '')).join('\n');
  if (result.type === 'web_search_tool_result' && Array.isArray(result.content)) return '';
  const content = resultObject(result);
  if (!content) return JSON.stringify(result, null, 2);
  if ('error_code' in content) return '';
  if ('return_code' in content) return 'stdout' in content ? content.stdout : '';
  switch (content.type) {
    case 'web_fetch_result':
      return content.content.source.type === 'text' ? content.content.source.data : '';
    case 'tool_search_tool_search_result':
      return content.tool_references.map((reference) => reference.tool_name).join('\n');
    case 'text_editor_code_execution_view_result':
      return content.content;
    case 'text_editor_code_execution_str_replace_result':
      return content.lines?.join('\n') ?? '';
    case 'text_editor_code_execution_create_result':
      return '';
    case 'advisor_result':
      return content.text;
    case 'advisor_redacted_result':
      return 'The advice is encrypted.';
    default:
      return JSON.stringify(content, null, 2);
  }
}

/** The URL of a fetch that failed only because the user has not named it. */
export function approvableUrl(call: Call, result: ServerResult): string | undefined {
  const url = errorCodeOf(result) === 'url_not_in_prior_context' ? inputField(call, 'url') : undefined;
  // The URL is about to become the user's own words, so it must be nothing but a URL.
  return url !== undefined && /^https?:\/\/[\x21-\x7e]+$/.test(url) ? url : undefined;
}

/** A server call with its result, from any response of the log. */
export function findServerCall(
  entries: readonly Entry[],
  id: string,
): { call: Call; result: ServerResult } | undefined {
  const blocks = entries.flatMap((entry) => (entry.type === 'response' ? entry.content : []));
  const call = blocks.filter(isCall).findLast((each) => each.id === id);
  const result = blocks.findLast((block): block is ServerResult => answeredId(block) === id);
  return call && result && { call, result };
}
