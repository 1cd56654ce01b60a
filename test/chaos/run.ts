// Usage: npm run test:chaos [-- COUNT [FIRST_SEED]]
import { runSchedules } from './schedules';

const [count = 100_000, first = 1] = process.argv.slice(2).map(Number);
const began = Date.now();
const seconds = () => `${Math.round((Date.now() - began) / 1000)} s`;
const { failures, ...totals } = await runSchedules(first, count, 5, ({ schedules, failures: failed }) => {
  const last = failed.at(-1);
  if (last?.seed === first + schedules - 1)
    console.error(`Seed ${last.seed} (${last.mishaps.join(', ')}): ${last.message}`);
  if (schedules % 1000 === 0) console.log(`${schedules} schedules, ${failed.length} failed, ${seconds()}`);
});
console.log(totals, seconds());
console.log(`${totals.schedules - failures.length} passed, ${failures.length} failed`);
process.exit(failures.length > 0 ? 1 : 0);
