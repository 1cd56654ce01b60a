import { expect, test } from 'vitest';
import * as fake from '../../fake-api';
import { ViewFeed } from '../../../src/chat/view/view-feed';
import { blocksOf, startChat, until } from './harness';

const { codeResult, documentCitation, fetchResult, searchCitation, searchResult, serverCall, text } = fake;
const page = (name: string) => ({ url: `https://example.com/${name}`, title: name, text: `All about ${name}.` });

test('citations of searches and of documents from earlier turns are numbered, and each source is listed once', async () => {
  const rig = await startChat();
  const [a, b] = ['a', 'b'].map((name) => serverCall('web_fetch', page(name)));
  const search = serverCall('web_search', { query: 'c' });
  const hit = searchCitation({ ...page('c'), cited_text: 'Sea.' });
  rig.api.play(
    { content: [a, fetchResult(a, page('a')), b, fetchResult(b, page('b')), text('Read.')] },
    {
      content: [
        search,
        searchResult(search, [page('c'), page('d')]),
        text('One ', [hit]),
        text('two', [documentCitation({ document_index: 1, cited_text: 'All about' })]),
        text(' three', [hit]),
      ],
    },
  );
  await rig.say('Read');
  await rig.say('Cite');
  expect(rig.items('text').at(-1)).toMatchObject({
    text: 'One two three',
    citations: [
      { number: 1, offset: 3, quote: 'Sea.' },
      { number: 2, offset: 7, url: page('b').url },
      { number: 1, offset: 13 },
    ],
  });
  expect(rig.items('sources').map(({ sources }) => sources.map(({ title }) => title))).toEqual([
    ['a', 'b'],
    ['c', 'b'],
  ]);
});

test("a script's calls sit under it, a failure is put in words, and an unknown block is shown and sent back", async () => {
  const rig = await startChat();
  const script = serverCall('code_execution', { code: 'go()' });
  const fetch = serverCall('web_fetch', page('a'), { script });
  const novel = { type: 'hologram', depth: 3 };
  rig.api.play({
    content: [script, fetch, fake.toolError(fetch, 'url_not_accessible'), codeResult(script, { stdout: 'ok' }), novel],
  });
  rig.api.play({ content: [text('Done.')] });
  await rig.say('Go');
  expect(rig.card(script)).toMatchObject({ where: 'sandbox', output: 'ok', detail: { code: 'go()' } });
  expect(rig.card(fetch)).toMatchObject({
    parent: script.id,
    state: 'failed',
    reason: 'The page could not be reached.',
  });
  expect(rig.items('unknown')).toMatchObject([{ type: 'hologram' }]);
  await rig.say('Next');
  expect(blocksOf(rig.last)).toContainEqual(novel);
});

test('the patches that a view is sent add up to the transcript', async () => {
  const rig = await startChat();
  const shown = new Map();
  let running = true;
  const feed = new ViewFeed(rig.chat, (message) => {
    if (message.type !== 'update') return;
    for (const patch of structuredClone(message.patches)) {
      if (patch.op === 'put') shown.set(patch.item.id, patch.item);
      else shown.get(patch.id)[patch.field] += patch.text;
    }
    running = message.status.running;
  });
  const content = [fake.thinking('Let me see.'), text('Looking now.'), fake.toolUse('look', { name: 'a' })];
  rig.api.play({ content, chunk: 2, delayMs: 2 }, { content: [text('Done.')] });
  await rig.say('Go');
  await until(() => !running);
  feed.dispose();
  expect([...shown.values()]).toEqual(rig.chat.transcript.items.all());
});
