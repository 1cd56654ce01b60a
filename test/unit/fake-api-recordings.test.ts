import { afterAll, beforeEach, expect, test } from 'vitest';
import {
  defaultModels,
  fakeModel,
  serverCall,
  startFakeApi,
  toolSearchResult,
  toolUse,
  type Block,
  type MessagesBody,
} from '../fake-api';
import { answer, assistant, post, question, user, sdkClient } from './fake-api-probe';
import { describeRecordings, messageExchanges, recording } from './recordings';

// The recordings predate today's API version. Requests keep their model, which is added here with the
// traits of its time. They lose `temperature`, which is now refused, and `stream`, to get JSON back.
// Headers were not recorded, so the betas that their fields need are always sent.
const older = { bindsThinking: false, forcedToolChoice: true, thinking: ['adaptive', 'enabled', 'disabled'] };
const models = [
  ...defaultModels,
  ...['sonnet-4-6', 'opus-4-6'].map((name) =>
    fakeModel(`claude-${name}`, { ...older, effort: ['low', 'medium', 'high', 'max'] }),
  ),
  ...['opus-4-8', 'fable-5'].map((name) => fakeModel(`claude-${name}`, older)),
  ...['sonnet-4-5', 'sonnet-4-0', '3-5-sonnet-latest'].map((name) =>
    fakeModel(`claude-${name}`, { ...older, prefill: true }),
  ),
];
const headers = { 'anthropic-beta': 'mcp-client-2026-11-21,compact-2026-01-12' };

const api = await startFakeApi({ models });
afterAll(() => api.close());
beforeEach(() => api.reset());

const resend = (request: Partial<MessagesBody> | null | undefined) =>
  post(api, { ...request, temperature: undefined, stream: undefined }, headers);

const custom = toolUse('custom', {}, { id: 'toolu_issue8112_custom' });
const server = serverCall('web_search', {}, { id: 'srvtoolu_issue_17366_invalid' });
const orphan = toolUse('lookup', {}, { id: 'toolu_01Issue12504Lookup', script: 'srvtoolu_01Issue12504Source' });
const finding = serverCall('tool_search_tool_bm25');

/** The second column rebuilds, from the error text, a history whose request was not recorded. */
const refusals: [string, MessagesBody['messages'] | undefined][] = [
  ['error-400-container-object', undefined],
  ['error-400-effort', undefined],
  ['error-400-prefill', undefined],
  ['error-400-server-call-as-client-call', undefined],
  ['error-404-model', undefined],
  ['error-400-missing-tool-result', [question, assistant(custom), question]],
  ['error-400-tool-result-for-server-id', [question, assistant(server), user(answer(server))]],
  ['error-400-ptc-orphan-caller', [question, assistant(orphan), user(answer(orphan))]],
  [
    'error-400-tool-reference-missing',
    [question, assistant(finding, toolSearchResult(finding, ['lookup_documents'])), question],
  ],
];

describeRecordings('against recorded traffic, the fake API', () => {
  const accepted = messageExchanges.filter(({ status }) => status === 200);

  test.each(accepted.filter(({ request }) => request))('accepts $name', async ({ request }) => {
    api.play({ content: [] });
    expect(await resend(request)).toMatchObject({ status: 200 });
  });

  test.each(refusals)('rejects %s in the same words', async (name, messages) => {
    const real = recording(name).exchanges.at(-1);
    const { status, error } = await resend(messages ? { messages } : real?.request);
    // Today's version adds an error code in `details` to some of these.
    expect(status).toBe(real?.status);
    expect({ type: error?.type, message: error?.message }).toEqual(real?.body?.error);
  });

  test.each(accepted.filter(({ events }) => events))(
    'streams the content of $name as the recording does',
    async ({ events = [] }) => {
      const client = sdkClient(api);
      const params = {
        model: 'claude-opus-5-5',
        max_tokens: 4096,
        messages: [{ role: 'user' as const, content: 'Why?' }],
      };
      api.play({ events });
      const real = await client.beta.messages.stream(params).finalMessage();
      api.play({ content: real.content as unknown as Block[] });
      expect((await client.beta.messages.stream(params).finalMessage()).content).toEqual(real.content);
    },
  );
});
