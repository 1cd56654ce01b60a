import { afterEach, expect, test, vi } from 'vitest';
import { History } from '../../../src/log/history/history';
import { Log } from '../../../src/log/log';
import { runSchedules } from '../../chaos/schedules';

afterEach(() => vi.restoreAllMocks());

test('a chat survives a sample of seeded schedules', async () => {
  const tally = await runSchedules(1, 300);
  expect(tally.failures).toEqual([]);
  expect(Math.min(tally.mishaps, tally.extensions)).toBeGreaterThan(200);
  expect(tally.subagents).toBeGreaterThan(50);
  expect(Math.min(tally.refusals, tally.silences, tally.unsaved)).toBeGreaterThan(5);
  if (process.platform === 'linux') expect(tally.confinedCommands).toBeGreaterThan(5);
}, 300_000);

const [append, apply] = [Log.prototype.append, History.prototype.apply];
const afterApply = (spoil: (history: History) => void) =>
  vi.spyOn(History.prototype, 'apply').mockImplementation(function (entry, index) {
    apply.call(this, entry, index);
    spoil(this);
  });

test.each([
  [
    'rollback',
    /without a corresponding|only tool_result blocks/,
    () =>
      vi.spyOn(Log.prototype, 'append').mockImplementation(function (entry) {
        if (entry.type !== 'rollback') append.call(this, entry);
      }),
  ],
  [
    'pairing across responses',
    /without a corresponding|only tool_result blocks|without `tool_result`/,
    () => afterApply(({ open }) => open.forEach((call, id) => call.type !== 'tool_use' && open.delete(id))),
  ],
  ['container forwarding', /container_id is required/, () => afterApply((history) => (history.container = undefined))],
  [
    'keeping of unanswered messages',
    /neither reached the model whole nor returned/,
    () =>
      vi.spyOn(Log.prototype, 'append').mockImplementation(function (entry) {
        append.call(this, entry.type === 'compaction' ? { ...entry, kept: 0 } : entry);
      }),
  ],
])(
  'the schedules notice broken %s',
  async (_, symptom, sabotage) => {
    sabotage();
    const { failures } = await runSchedules(1, 300, 2);
    expect(failures.map(({ message }) => message).join()).toMatch(symptom);
  },
  300_000,
);
