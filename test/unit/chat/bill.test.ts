import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import * as fake from '../../fake-api';
import { startChat } from './harness';

const { text, thinking, toolUse } = fake;
const MINUTE = 60_000;
const LONG = 'A long question. '.repeat(1000);
const done = { content: [thinking('Hm.'), text('Done.')] };

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => void vi.useRealTimers());
const wait = (minutes: number) => vi.setSystemTime(Date.now() + minutes * MINUTE);

async function begun(settings = {}) {
  const rig = await startChat({ settings });
  rig.api.respondWith(() => done);
  await rig.say(LONG);
  return rig;
}
const lastCost = (rig) => rig.items('cost').at(-1).cost;

test.each([
  ['auto', [1, 4, 90, 10, 1, 30], ['5m', '5m', '5m', '1h', '1h', '1h'], 2],
  ['5m', [10, 10], ['5m', '5m'], 2],
  ['1h', [1, 30], ['1h', '1h'], 0],
])('with the lifetime %s and pauses of %j minutes', async (lifetime, pauses, lifetimes, misses) => {
  const rig = await begun({ 'cache.lifetime': lifetime });
  for (const minutes of pauses) {
    wait(minutes);
    await rig.crash();
    await rig.say('More');
  }
  expect(rig.api.messages.slice(1).map((body) => body.cache_control.ttl ?? '5m')).toEqual(lifetimes);
  expect(rig.chat.status.usage.cost.cacheMisses).toMatchObject(misses ? [{ cause: 'time', requests: misses }] : []);
});

test('a gateway that refuses the hour gets five minutes', async () => {
  const rig = await startChat({ settings: { 'cache.lifetime': '1h' } });
  const error = { type: 'invalid_request_error', message: 'cache_control.ttl: Extra inputs are not permitted' };
  rig.api.respondWith((body) => (body.cache_control.ttl ? { status: 400, error } : done));
  await rig.say('Hi');
  expect([rig.items('text').length, rig.notices()]).toEqual([1, expect.stringContaining('cache of five minutes')]);
});

test.each([
  ['time', () => wait(6)],
  ['model', (rig) => rig.configure({ model: 'claude-sonnet-5-5' })],
  ['effort', (rig) => rig.configure({ effort: 'low' })],
  ['tools', (rig) => rig.tools.pop()],
  ['policy', (rig) => rig.configure({ 'web.allowedDomains': ['a.com'] })],
  ['unknown', (rig) => rig.api.advanceClock(6 * MINUTE)],
])('a miss is put down to %s', async (cause, change) => {
  const rig = await begun();
  const { cacheWrites } = lastCost(rig);
  change(rig);
  await rig.say('More');
  expect(lastCost(rig).cacheMisses).toMatchObject([{ cause, requests: 1 }]);
  expect(lastCost(rig).cacheMisses[0].tokens).toBeGreaterThan(0.9 * cacheWrites.amount);
  await rig.say('Again');
  expect(lastCost(rig).cacheMisses).toEqual([]);
});

test('an answer of many blocks does not hide the cache from the next request', async () => {
  const rig = await begun();
  rig.api.play({ content: [thinking('Hm.'), ...Array(40).fill(text('Cited. '))] });
  await rig.say('Research');
  await rig.say('More');
  expect([lastCost(rig).cacheMisses, lastCost(rig).cacheReads.amount > 4000]).toEqual([[], true]);
});

test.each([{}, { effort: 'max' }, { model: 'claude-haiku-4-5' }])(
  'compaction reads the cache, with %j',
  async (settings) => {
    const rig = await begun(settings);
    const { cacheWrites } = lastCost(rig);
    rig.chat.compact();
    await rig.chat.idle;
    expect([rig.items('summary').length, cacheWrites.amount > 4000]).toEqual([1, true]);
    expect(lastCost(rig).cacheReads.amount).toBe(cacheWrites.amount);
  },
);

test('compaction writes nothing to a cache that has expired', async () => {
  const rig = await begun();
  wait(10);
  rig.chat.compact();
  await rig.chat.idle;
  expect([rig.items('summary').length, lastCost(rig).cacheWrites.amount]).toEqual([1, 0]);
});

test('a model that calls a tool in place of the summary is asked again without tools', async () => {
  const rig = await begun();
  rig.api.play({ content: [text('First,'), toolUse('look', { name: 'a' })] }, { content: [text('Summary.')] });
  rig.chat.compact();
  await rig.chat.idle;
  expect([rig.ran, rig.last.tool_choice, rig.items('summary')[0].text]).toEqual([[], { type: 'none' }, 'Summary.']);
});

test.each([
  [{}, [0, 0, 0]],
  [{ 'web.toolVersion': 'basic' }, [5, 0, 5]],
  [{ 'web.maxUses': 0 }, [5, 0, 5]],
])('with %j, three turns in the sandbox are billed %j minutes', async (settings, minutes) => {
  const rig = await startChat({ settings });
  rig.api.respondWith(() => {
    const call = fake.serverCall('bash_code_execution', { command: 'ls' });
    return { content: [call, fake.codeResult(call), text('Done.')] };
  });
  for (const pause of [0, 2, 20]) {
    wait(pause);
    await rig.say('Run');
  }
  expect(rig.items('cost').map(({ cost }) => cost.sandbox.amount)).toEqual(minutes);
  expect(lastCost(rig).sandbox.dollars).toBeCloseTo((minutes[2] / 60) * 0.05, 6);
});
