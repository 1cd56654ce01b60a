// Usage: npm run test:chaos [-- COUNT [FIRST_SEED]]
import { runSchedules } from './schedules';

const [count = 100_000, first = 1] = process.argv.slice(2).map(Number);
const began = Date.now();
const { failures, ...totals } = await runSchedules(first, count, 5, ({ schedules, failures: failed }) => {
  if (schedules % 1000 === 0)
    console.log(`${schedules} schedules, ${failed.length} failed, ${Math.round((Date.now() - began) / 1000)} s`);
});
for (const failure of failures)
  console.error(`Seed ${failure.seed} (${failure.mishaps.join(', ')}): ${failure.message}`);
console.log(totals, `${Math.round((Date.now() - began) / 1000)} s`);
console.log(`${totals.schedules - failures.length} passed, ${failures.length} failed`);
process.exit(failures.length > 0 ? 1 : 0);
