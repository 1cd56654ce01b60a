/** What the API objected to. Its wording is read here, and nowhere outside this folder. */
export type Rejection =
  | { type: 'too-long' }
  /** The key needs a workspace to be named, or may not use the one that was. */
  | { type: 'workspace' }
  /** A tool, its version or one of its fields is unknown or turned off there. Each part is set if it was named. */
  | { type: 'unsupported'; index?: number; tool?: string; field?: string }
  /** An upload has expired or was deleted. */
  | { type: 'file-gone' }
  /** Allowed sites that bar Anthropic's crawler. */
  | { type: 'barred-domains'; domains: string[] }
  /** Allowed sites that the organization's own lists rule out. */
  | { type: 'organization-domains'; domains: string[] }
  /** `index` counts the request's tools. */
  | { type: 'tool-schema'; index: number }
  /** `inMessage` is set if the API named the message that it objects to. */
  | { type: 'history'; blames: 'media' | 'thinking' | 'other'; inMessage: boolean };

const domainsIn = (text: string) => text.match(/(?<![\w.-])[\w-]+(\.[\w-]+)+(\/[^\s'"`,\]\\]*)?/g) ?? [];

export function classifyRejection(status: number, said: string, errorCode?: string | null): Rejection | undefined {
  if (status === 413 || errorCode === 'document_text_limit_exceeded') return { type: 'too-long' };
  if (errorCode === 'organization_url_fetch_disabled') return { type: 'unsupported', tool: 'web_fetch' };
  if ([400, 404].includes(status) && /anthropic-workspace-id|^Workspace \S+ not found/.test(said))
    return { type: 'workspace' };
  if (/\bfile\b.*(not found|expired)/i.test(said)) return { type: 'file-gone' };
  if (status === 403 || status === 422) return unsupported(said);
  if (status !== 400) return undefined;
  if (/prompt is too long|exceed.* context/i.test(said)) return { type: 'too-long' };
  const barred = /not accessible to our user agent: *\[([^\]]*)/i.exec(said)?.[1];
  if (barred !== undefined) return { type: 'barred-domains', domains: domainsIn(barred) };
  if (/organi[sz]ation/i.test(said) && /domain/i.test(said))
    return { type: 'organization-domains', domains: domainsIn(said.toLowerCase()) };
  const tool = /^tools\.(\d+)\.(custom\.)?input_schema/.exec(said)?.[1];
  if (tool !== undefined) return { type: 'tool-schema', index: Number(tool) };
  const inMessage = /^messages\.\d/.test(said);
  const lacking = inMessage ? undefined : unsupported(said);
  if (lacking) return lacking;
  if (/image|pdf/i.test(said)) return { type: 'history', blames: 'media', inMessage };
  if (/thinking|signature/i.test(said)) return { type: 'history', blames: 'thinking', inMessage };
  return /^messages\.|tool.use|tool.result|container/i.test(said)
    ? { type: 'history', blames: 'other', inMessage }
    : undefined;
}

const NOT_OFFERED =
  /not (been )?(supported|enabled|permitted|allowed|available)|n['o]t support|does not match|unsupported|unknown|unrecogni[sz]ed|disabled|disallowed|input should be 'custom'|invalid tool type/i;
const SERVER_TOOL = /(web[_ ]search|web[_ ]fetch|code[_ ]execution|tool[_ ]search)(_tool_[a-z0-9]+)?(_\d{8})?/i;
const TOOL_FIELD =
  /\b(eager_input_streaming|allowed_callers|defer_loading|response_inclusion|user_location|url_sources|(allowed|blocked)_domains|max_uses|max_content_tokens|ttl|(?<=\.)citations)\b/;

/** Hosts word this in many ways. What comes first is the culprit: a list of what would be accepted may follow. */
function unsupported(said: string): Rejection | undefined {
  if (!NOT_OFFERED.test(said)) return undefined;
  const [complaint = ''] = said.split(/expected tags|did you mean|supported (?:\w+ )?(?:types|values)(?: are|:)/i);
  const index = /\btools[.[](\d+)/.exec(complaint)?.[1];
  const tool = SERVER_TOOL.exec(complaint)?.[0].toLowerCase().replace(' ', '_');
  const field = /programmatic tool calling/i.test(complaint) ? 'allowed_callers' : TOOL_FIELD.exec(complaint)?.[0];
  if (!tool && !field && !/\btools?[ ._]types?\b|\btools\.\d+(\.type)?:/i.test(complaint)) return undefined;
  return { type: 'unsupported', index: index === undefined ? undefined : Number(index), tool, field };
}
