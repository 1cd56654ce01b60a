import { expect, test } from 'vitest';
import { attachMedia } from '../../../src/chat/composer/attach';
import { builtInTools } from '../../../src/tools';
import { searchResult, serverCall, text, thinking, toolUse } from '../../fake-api';
import { screenshot } from '../tools/screenshot';
import { startChat } from './harness';

const done = () => ({ content: [thinking('Hm.'), text('Done.')] });
const range = (length: number) => Array.from({ length }, (_, index) => index);
const imagesOf = (body) => JSON.stringify(body.messages).match(/"type":"image"/g)?.length ?? 0;
const idsOf = (body) => JSON.stringify(body.messages).match(/image-\d+-\d+/g) ?? [];
const holds = (body, mark: number) => JSON.stringify(body).includes(screenshot(2880, mark).toString('base64'));
const pasted = (mark: number, width = 2880) => attachMedia('screen.png', 100, async () => screenshot(width, mark));
const read = (mark: number) => toolUse('read_file', { path: `${mark}.png` });
const withScreenshots = () =>
  startChat({
    tools: builtInTools,
    files: Object.fromEntries(range(25).map((mark) => [`${mark}.png`, screenshot(2880, mark)])),
  });

test('a screenshot in each of 25 messages: old ones go in rare steps, and one comes back after a reload', async () => {
  const rig = await startChat({ tools: builtInTools });
  rig.api.respondWith(done);
  for (const mark of range(25)) {
    rig.chat.send('Look', [await pasted(mark)]);
    await rig.chat.idle;
    expect(holds(rig.last, mark)).toBe(true);
  }
  const sent = rig.api.messages;
  expect(Math.max(...sent.map(imagesOf))).toBe(10);
  const start = (body) => JSON.stringify(body.messages).slice(0, -1);
  expect(sent.slice(1).filter((body, at) => !start(body).startsWith(start(sent[at])))).toHaveLength(2);
  expect([holds(rig.last, 3), rig.notices()]).toEqual([false, '']);

  await rig.crash();
  rig.api.play({ content: [toolUse('read_more', { id: idsOf(rig.last)[3] })] });
  await rig.say('The fourth again');
  expect(holds(rig.last, 3)).toBe(true);
});

test('one turn keeps its images up to 20, and the 21st goes out beside a pending search', async () => {
  const rig = await withScreenshots();
  const search = serverCall('web_search', { query: 'q' });
  rig.api.play(
    { content: [thinking('Hm.'), ...range(19).map(read)] },
    { content: [thinking('Hm.'), read(19)] },
    { content: [thinking('Hm.'), search, read(20)] },
    { content: [searchResult(search, []), text('Done.')] },
  );
  await rig.say('Go');
  expect(rig.api.messages.map(imagesOf)).toEqual([0, 19, 20, 2]);
  expect([holds(rig.last, 20), rig.notices()]).toEqual([true, '']);
});

test('of 25 large images at once, 20 arrive and the rest can be asked for; 25 small ones all arrive', async () => {
  const rig = await startChat({ tools: builtInTools });
  rig.api.respondWith(done);
  rig.chat.send('Small', await Promise.all(range(25).map((mark) => pasted(mark, 2000))));
  await rig.chat.idle;
  expect(imagesOf(rig.last)).toBe(25);
  rig.chat.send('Large', await Promise.all(range(25).map((mark) => pasted(mark))));
  await rig.chat.idle;
  expect([imagesOf(rig.last), holds(rig.last, 0)]).toEqual([20, true]);
  expect(rig.notices()).toContain('5 images did not go');
  rig.api.play({ content: [toolUse('read_more', { id: idsOf(rig.last).at(-1) })] });
  await rig.say('And the last?');
  expect(holds(rig.last, 24)).toBe(true);
});

test('an image does not come back once its file is denied, or by a made-up id', async () => {
  const rig = await withScreenshots();
  rig.api.play({ content: range(12).map(read) }, done(), done());
  await rig.say('Go');
  await rig.say('Next');
  const calls = [...idsOf(rig.last), 'image-0-0'].map((id) => toolUse('read_more', { id }));
  rig.configure({ 'permissions.denyPaths': ['*.png'] });
  rig.api.play({ content: calls }, done());
  await rig.say('Again');
  expect(imagesOf(rig.last)).toBe(0);
  expect(JSON.stringify(rig.last.messages.at(-1)).match(/is barred|has no image/g)).toHaveLength(11);
});
