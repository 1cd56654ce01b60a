import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { findInChat } from '../../../src/store/chat-list';
import { exportMarkdown } from '../../../src/transcript/export';
import { findPassage } from '../../../src/transcript/passage';
import { documentCitation, fetchResult, searchCitation, searchResult, serverCall, text } from '../../fake-api';
import { startChat } from './harness';
import { delegate, research } from './subagents';

const PAGE = { url: 'https://a.com/guide', title: 'Guide', text: 'It is off. Version 2: It is off.' };

function citesTheSecond() {
  const fetch = serverCall('web_fetch', { url: PAGE.url });
  const citation = documentCitation({ document_index: 0, cited_text: 'It is off.', start: 22 });
  return { content: [fetch, fetchResult(fetch, PAGE), text('Off.', [citation])] };
}

test('a citation keeps the place in the page that the API gave', async () => {
  const rig = await startChat();
  rig.api.play(citesTheSecond());
  await rig.say(`Read ${PAGE.url}`);
  expect(rig.items('text')[0].citations).toMatchObject([{ quote: 'It is off.', start: 22 }]);
});

test("so does a citation of a subagent's answer", async () => {
  const citation = { type: 'search_result_location', source: PAGE.url, title: 'Guide', cited_text: 'It is off.' };
  const place = { search_result_index: 0, start_block_index: 0, end_block_index: 1 };
  const parent = [{ content: [delegate('Is it?')] }, { content: [text('No.', [{ ...citation, ...place }])] }];
  const rig = await research(parent, citesTheSecond);
  await rig.say('Go');
  expect(rig.items('text').at(-1)).toMatchObject({ text: 'No.', citations: [{ start: 22 }] });
});

test.each([
  ['no. no. no.', 4, 4],
  ['no. no. no.', undefined, 0],
  ['no.   no.', 4, 6],
  ['😀😀😀😀no. no.', 8, 12],
  ['no. Nothing more.', 900, 0],
  ['Something else.', 3, undefined],
])('in %j, the passage at %s is found at %s', (page, start, at) => {
  expect(findPassage(page, 'no.', start)).toBe(at);
});

test('two sections of one page are two sources, and the page is not listed again', async () => {
  const rig = await startChat();
  const hits = ['#install', '#upgrade', '/#upgrade'].map((section) => ({ ...PAGE, url: PAGE.url + section }));
  const [search, fetch] = [serverCall('web_search', { query: 'q' }), serverCall('web_fetch', { url: PAGE.url })];
  const claims = hits.map((hit) => text('So.', [searchCitation({ ...hit, cited_text: 'x' })]));
  rig.api.play({ content: [search, searchResult(search, hits), fetch, fetchResult(fetch, PAGE), ...claims] });
  await rig.say(`Read ${PAGE.url}`);
  expect(rig.items('text')[0].citations.map(({ number }) => number)).toEqual([1, 2, 2]);
  expect(rig.items('sources')[0].sources.map(({ url }) => url)).toEqual([hits[0].url, hits[1].url]);
});

test.each([
  ['Call `a^(b)` now', 'Call `a(b)`[^1] now'],
  ['Call ``a `^\nb`` now', 'b``[^1] now'],
  ['```js\nlet a;^\nlet b;\n```\nEnd', 'let b;\n```\n[^1]\n\nEnd'],
  ['~~~\nlet a;\n~~~^', '~~~\n[^1]\n'],
  ['```js\nstopped^ here', 'stopped here\n```\n[^1]\n'],
  ['1. Do\n   ```\n   it^\n   ```\n2. Next', '   ```\n   [^1]\n\n2. Next'],
  ['> ```\n> it^\n> ```\n> On', '> ```\n> [^1]\n>\n> On'],
  ['So:\n\n    let a;^\n    let b;\n\nEnd', 'let b;\n[^1]\n'],
  ['| a |\n|---|\n| `b^c` |', '`bc`[^1] |'],
  ['See [it](https://a^.com) now', '(https://a.com)[^1] now'],
  ['See https://a^.com/b now', 'https://a.com/b [^1] now'],
  ['Before^ `code`', 'Before[^1] `code`'],
])('an export puts no footnote mark inside code or a URL: %j', (marked, expected) => {
  const citations = [{ number: 1, title: 'A', quote: '', offset: marked.indexOf('^') }];
  const markdown = exportMarkdown('T', [{ kind: 'text', id: 't', text: marked.replace('^', ''), citations }]);
  expect(markdown).toContain(expected);
  expect(new MarkdownIt().render(markdown)).not.toMatch(/<code[^<]*\[\^1/);
});

test('history search finds a phrase as it is shown, and as it was written', async () => {
  const rig = await startChat();
  const answer =
    'Set **the limit** in `max_size`, as _[the guide](https://a.com/b_(c))_ says.\n\n> Un**usual**ly\n> slow\n\n- one\n- two';
  rig.api.play({ content: [text(answer)] });
  await rig.say('How?');
  const { id, path: folder } = rig.chat.folder;
  const phrases = ['set the limit in max_size', 'as the guide says', 'unusually slow', 'one two', '**the limit** in'];
  const found = [];
  for (const phrase of [...phrases, 'the limit says'])
    if (await findInChat(path.dirname(folder), id, phrase, new AbortController().signal)) found.push(phrase);
  expect(found).toEqual(phrases);
});
