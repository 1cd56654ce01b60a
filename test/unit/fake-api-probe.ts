import Anthropic from '@anthropic-ai/sdk';
import type { Block, FakeApi, Message } from '../fake-api';

// Plain requests for the fake's own tests, which have to send what the SDK's types forbid.

export const user = (...content: Block[]): Message => ({ role: 'user', content });
export const assistant = (...content: Block[]): Message => ({ role: 'assistant', content });
export const question: Message = { role: 'user', content: 'Why?' };
export const answer = (call: { id: string }, content: unknown = 'done'): Block => ({
  type: 'tool_result',
  tool_use_id: call.id,
  content,
});
export const customTool = (name: string, fields: object = {}) => ({
  name,
  input_schema: { type: 'object' },
  ...fields,
});

export interface Outcome {
  status: number;
  content: Block[];
  error?: { type: string; message: string };
}

/** Posts a minimal valid request, with `fields` laid over it. */
export async function post(api: FakeApi, fields: object = {}, headers: Record<string, string> = {}): Promise<Outcome> {
  const response = await fetch(`${api.url}/v1/messages`, {
    method: 'POST',
    headers: { authorization: 'Bearer dummy', 'content-type': 'application/json', ...headers },
    body: JSON.stringify({ model: 'claude-opus-5-5', max_tokens: 4096, messages: [question], ...fields }),
  });
  return { ...((await response.json()) as Outcome), status: response.status };
}

export const sdkClient = (api: FakeApi): Anthropic =>
  new Anthropic({ apiKey: 'dummy', baseURL: api.url, maxRetries: 0, logLevel: 'off', openTelemetry: false });
