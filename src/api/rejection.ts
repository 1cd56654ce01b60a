/** What the API objected to. Its wording is read here, and nowhere outside this folder. */
export type Rejection =
  | { type: 'too-long' }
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

export function classifyRejection(status: number, said: string): Rejection | undefined {
  if (status === 413) return { type: 'too-long' };
  if (/\bfile\b.*(not found|expired)/i.test(said)) return { type: 'file-gone' };
  if (status !== 400) return undefined;
  if (/prompt is too long|exceed.* context/i.test(said)) return { type: 'too-long' };
  const barred = /not accessible to our user agent: *\[([^\]]*)/i.exec(said)?.[1];
  if (barred !== undefined) return { type: 'barred-domains', domains: domainsIn(barred) };
  if (/organi[sz]ation/i.test(said) && /domain/i.test(said))
    return { type: 'organization-domains', domains: domainsIn(said.toLowerCase()) };
  const tool = /^tools\.(\d+)\.(custom\.)?input_schema/.exec(said)?.[1];
  if (tool !== undefined) return { type: 'tool-schema', index: Number(tool) };
  const inMessage = /^messages\.\d/.test(said);
  if (/image|pdf/i.test(said)) return { type: 'history', blames: 'media', inMessage };
  if (/thinking|signature/i.test(said)) return { type: 'history', blames: 'thinking', inMessage };
  return /^messages\.|tool.use|tool.result|container/i.test(said)
    ? { type: 'history', blames: 'other', inMessage }
    : undefined;
}
