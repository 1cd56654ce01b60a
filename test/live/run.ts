// Usage: OUTRIDER_LIVE_KEY=KEY npm run test:live [-- PART-OF-A-NAME...]
import { runScenario, type Result } from './scenario';
import { scenarios } from './scenarios';

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

// A variable of its own, so that a key that happens to be in the environment is never spent.
const key = process.env.OUTRIDER_LIVE_KEY?.trim();
if (!key) refuse('These scenarios call the real API and are billed. To run them, put a key in OUTRIDER_LIVE_KEY.');
const baseUrl = process.env.OUTRIDER_LIVE_BASE_URL?.trim().replace(/\/+$/, '') || 'https://api.anthropic.com';
const model = process.env.OUTRIDER_LIVE_MODEL?.trim() || 'claude-sonnet-5-5';
if (!URL.canParse(baseUrl)) refuse('OUTRIDER_LIVE_BASE_URL must be an address that starts with https://.');

const parts = process.argv.slice(2);
const unknown = parts.find((part) => !scenarios.some(({ name }) => name.includes(part)));
if (unknown) refuse(`No scenario matches ${unknown}. There are: ${scenarios.map(({ name }) => name).join(', ')}.`);
const chosen = scenarios.filter(({ name }) => parts.length === 0 || parts.some((part) => name.includes(part)));

console.log(`${model} at ${new URL(baseUrl).host}\n`);
const results: Result[] = [];
for (const scenario of chosen) {
  const result = await runScenario(scenario, { key, baseUrl, model });
  results.push(result);
  console.log(`${result.verdict.padEnd(14)}${scenario.name}: ${scenario.rule}`);
  if (result.why) console.log(`${' '.repeat(14)}${result.why}`);
}

const [held, broken, open] = (['held', 'did not hold', 'inconclusive'] as const).map(
  (verdict) => results.filter((result) => result.verdict === verdict).length,
);
const dollars = results.reduce((sum, result) => sum + result.dollars, 0);
console.log(`\n${held} held, ${broken} did not hold, ${open} inconclusive. About $${dollars.toFixed(2)}.`);
if (broken) process.exitCode = 1;
else if (open) process.exitCode = 3;
