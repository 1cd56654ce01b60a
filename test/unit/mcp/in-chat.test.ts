import { expect, it } from 'vitest';
import { serverInstructions } from '../../../src/agent/prompt/server-instructions';
import { replyTo } from '../../../src/chat/reply';
import { resultImage } from '../../../src/log/result-images';
import { text, toolUse } from '../../fake-api';
import { INSTRUCTIONS } from '../../rig/mcp/tracker';
import { startChat } from '../chat/harness';
import { openTracker, openWindow } from './window';

async function chatWithTracker() {
  const [rig, { url }, window] = [
    await startChat({ settings: { 'permissions.allowTools': ['*'], toolSearch: 'off' } }),
    await openTracker(),
    openWindow(),
  ];
  rig.services.tools = () => window.tools();
  const connect = async () => {
    await window.setUser({ s: { url } });
    await window.reaches('ready');
  };
  return { rig, connect };
}

it("gives the model a server's instructions as that server's words", async () => {
  const { rig, connect } = await chatWithTracker();
  await connect();
  rig.api.play({ content: [text('Hello.')] });
  await rig.say('Hi');
  expect(rig.chat.log.history.setup?.system).toMatch(/The MCP server s says .* not the user's/);
  expect(rig.chat.log.history.setup?.system).toContain(INSTRUCTIONS);
});

it('gives those of a late server in a note, once and without URLs, and keeps the system prompt', async () => {
  const { rig, connect } = await chatWithTracker();
  rig.configure({ toolSearch: 'bm25' });
  const { tools } = rig.services;
  rig.services.tools = async (...given) => [
    { ...rig.tools[0]!, deferred: true },
    rig.tools[1]!,
    ...(await tools(...given)),
  ];
  rig.api.play(...[1, 2, 3].map(() => ({ content: [text('Hello.')] })));
  await rig.say('Hi');
  await connect();
  await rig.say('Again');
  await rig.say('Once more');
  expect(rig.last.system).toEqual(rig.api.messages[0]!.system);
  const sent = JSON.stringify(rig.last.messages);
  expect(sent.match(/The MCP server s says.*?Search before you file/g)).toHaveLength(1);
  expect(sent).not.toContain('tracker.example');
});

it('keeps the instructions of many servers out of the system prompt', () => {
  const servers = ['a', 'b', 'c', 'd'];
  const tools = servers.map((server) => ({ name: `mcp__${server}__t`, serverInstructions: 'x'.repeat(300) }));
  const { inPrompt, rest } = serverInstructions(tools, servers);
  expect([inPrompt.length, rest.length]).toEqual([2, 2]);
});

it("shows a server's question on the card of its call, and an image as an image", async () => {
  const { rig, connect } = await chatWithTracker();
  await connect();
  const [file, chart] = [toolUse('mcp__s__file', {}), toolUse('mcp__s__chart', {})];
  rig.api.play({ content: [file, chart] }, { content: [text('Done.')] });
  const turn = rig.say('File it');
  expect(await rig.asked(file)).toMatchObject({ prompt: { from: 's', form: { kind: 'form' } } });
  replyTo(rig.chat, file.id, JSON.stringify({ action: 'accept', content: { title: 'Bug' } }));
  await turn;
  expect(rig.card(file).output).toContain('"title":"Bug"');
  await rig.crash();
  expect(rig.card(chart)).toMatchObject({ images: 1, output: '' });
  expect(resultImage(rig.chat.log.entries, chart.id, 0)).toMatch(/^data:image\/png;base64,iVBOR/);
});
