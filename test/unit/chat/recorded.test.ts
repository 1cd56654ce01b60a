import Anthropic from '@anthropic-ai/sdk';
import { expect, test } from 'vitest';
import { text, type Reply } from '../../fake-api';
import { describeRecordings, recordings, type RecordedExchange } from '../recordings';
import { blocksOf, startChat } from './harness';

const CALLS = ['tool_use', 'server_tool_use', 'mcp_tool_use'];

/** An unstreamed recording is played as a response that arrives whole. */
const asReply = ({ events, body }: RecordedExchange) =>
  ({ events: events ?? [{ type: 'message_start', message: body }, { type: 'message_stop' }] }) as Reply;

async function recordedContent(rig, exchange: RecordedExchange) {
  if (exchange.body) return exchange.body.content;
  rig.api.play(asReply(exchange));
  const client = new Anthropic({ apiKey: 'dummy-key', baseURL: rig.api.url, openTelemetry: false });
  const params = { model: 'claude-opus-5-5', max_tokens: 1, messages: [{ role: 'user' as const, content: 'x' }] };
  return JSON.parse(JSON.stringify((await client.beta.messages.stream(params).finalMessage()).content));
}

describeRecordings('recorded responses, through the real loop and view model', () => {
  const conversations = recordings
    .map(({ name, exchanges }) => ({
      name,
      exchanges: exchanges.filter(({ path, status }) => !path && status === 200),
    }))
    .filter(({ exchanges }) => exchanges.length > 0);

  test.each(conversations)('$name', async ({ exchanges }) => {
    // These responses answer other tools than ours, so the request rules that compare the two cannot apply.
    const rig = await startChat({ api: { validate: false } });
    const recorded = [];
    for (const exchange of exchanges) recorded.push(...(await recordedContent(rig, exchange)));
    rig.api.reset();
    const fileIds = JSON.stringify(recorded).match(/(?<="file_id":")\w+/g) ?? [];
    for (const id of fileIds)
      rig.api.files.set(id, { name: id, type: 'text/plain', content: Buffer.from(id), generated: true });

    // Where the recording starts in mid-turn, the calls that it answers come first.
    const opening = (exchanges[0].request ? blocksOf(exchanges[0].request) : []).filter(
      (block) => CALLS.includes(block.type) && recorded.some((other) => other.tool_use_id === block.id),
    );
    if (opening.length > 0) rig.api.play({ content: opening, stop_reason: 'pause_turn' });
    rig.api.play(...exchanges.map(asReply));
    rig.api.respondWith(() => ({ content: [text('END')] }));
    while (!rig.items('text').some((item) => item.text === 'END')) {
      await (rig.chat.status.resume === 'continue' ? rig.resume() : rig.say('Go on'));
      expect(rig.items('notice').filter(({ level }) => level === 'error')).toEqual([]);
    }

    for (const call of recorded.filter(({ type }) => CALLS.includes(type))) {
      expect(['done', 'failed']).toContain(rig.card(call).state);
    }
    expect(rig.items('file').map(({ name }) => name)).toEqual([...new Set(fileIds)]);
    const echoed = rig.last.messages.filter(({ role }) => role === 'assistant').flatMap(({ content }) => content);
    const unmarked = echoed.map((block) => ({ ...block, cache_control: undefined }));
    expect(unmarked).toEqual([...opening, ...recorded.filter((block) => block.text?.trim() !== '')]);
  });
});
