import { newId } from './digest';
import { seal } from './encrypted';
import type { Block, Caller, Citation } from './wire';

export interface Call extends Block {
  id: string;
  name: string;
  caller: Caller;
}

interface CallOptions {
  id?: string;
  /** The `code_execution` call that makes this call, or its id. */
  script?: { id: string } | string;
}

export const text = (value: string, citations?: Citation[]): Block => ({
  type: 'text',
  text: value,
  ...(citations && { citations }),
});

/** Signed when it is served. As on the real API, newer models send the text only if `thinking.display` asks for it. */
export const thinking = (value: string): Block => ({ type: 'thinking', thinking: value, signature: '' });

function call(type: string, idPrefix: string, name: string, input: unknown, { id, script }: CallOptions): Call {
  const caller = script
    ? { type: 'code_execution_20260120', tool_id: typeof script === 'string' ? script : script.id }
    : { type: 'direct' };
  return { type, id: id ?? newId(idPrefix), name, input, caller };
}

export const toolUse = (name: string, input: unknown = {}, options: CallOptions = {}): Call =>
  call('tool_use', 'toolu', name, input, options);

export const serverCall = (name: string, input: unknown = {}, options: CallOptions = {}): Call =>
  call('server_tool_use', 'srvtoolu', name, input, options);

const resultType = ({ name }: Call): string => `${name.replace(/^tool_search_.*/, 'tool_search')}_tool_result`;

/** Only web results name their caller. */
const result = (to: Call, content: unknown): Block => ({
  type: resultType(to),
  tool_use_id: to.id,
  content,
  ...(to.name.startsWith('web_') && { caller: to.caller }),
});

export const searchResult = (to: Call, pages: { url: string; title: string; page_age?: string }[]): Block =>
  result(
    to,
    pages.map((page) => ({ type: 'web_search_result', page_age: null, ...page, encrypted_content: seal(page) })),
  );

/** `pdf` is base64. */
export function fetchResult(to: Call, page: { url: string; title?: string; text?: string; pdf?: string }): Block {
  const source =
    page.pdf === undefined
      ? { type: 'text', media_type: 'text/plain', data: page.text ?? '' }
      : { type: 'base64', media_type: 'application/pdf', data: page.pdf };
  return result(to, {
    type: 'web_fetch_result',
    url: page.url,
    retrieved_at: '2026-01-01T00:00:00Z',
    content: { type: 'document', title: page.title ?? null, citations: { enabled: true }, source },
  });
}

interface Run {
  stdout?: string;
  stderr?: string;
  return_code?: number;
  /** The ids of the files that the run wrote. */
  files?: string[];
  /** Hides the output, as happens when the code searched the web. */
  encrypted?: boolean;
}

export function codeResult(
  to: Call,
  { stdout = '', stderr = '', return_code = 0, files = [], encrypted }: Run = {},
): Block {
  const output = encrypted
    ? { type: 'encrypted_code_execution_result', encrypted_stdout: seal(stdout) }
    : { type: `${to.name}_result`, stdout };
  return result(to, {
    ...output,
    stderr,
    return_code,
    content: files.map((file_id) => ({ type: `${to.name}_output`, file_id })),
  });
}

const EDITOR_DEFAULTS = {
  view: { content: '', file_type: 'text', num_lines: null, start_line: null, total_lines: null },
  create: { is_file_update: false },
  str_replace: { lines: null, old_start: null, old_lines: null, new_start: null, new_lines: null },
};

/** The kind of result follows the call's `command`; `fields` are the API's own. */
export function editorResult(to: Call, fields: Record<string, unknown> = {}): Block {
  const { command = 'view' } = to.input as { command?: keyof typeof EDITOR_DEFAULTS };
  return result(to, { type: `text_editor_code_execution_${command}_result`, ...EDITOR_DEFAULTS[command], ...fields });
}

export const toolSearchResult = (to: Call, names: string[]): Block =>
  result(to, {
    type: 'tool_search_tool_search_result',
    tool_references: names.map((tool_name) => ({ type: 'tool_reference', tool_name })),
  });

export const toolError = (to: Call, code: string, message?: string): Block =>
  result(to, { type: `${resultType(to)}_error`, error_code: code, ...(message && { error_message: message }) });

export const searchCitation = (source: { url: string; title: string | null; cited_text: string }): Citation => ({
  type: 'web_search_result_location',
  ...source,
  encrypted_index: seal(source),
});

export function documentCitation(source: {
  document_index: number;
  cited_text: string;
  start?: number;
  end?: number;
  title?: string;
}): Citation {
  const { document_index, cited_text, start = 0, end = start + cited_text.length, title = null } = source;
  return {
    type: 'char_location',
    document_index,
    document_title: title,
    cited_text,
    start_char_index: start,
    end_char_index: end,
  };
}
