// Runs one batch job in a process of its own, so that its memory is the product's alone, and prints the figures.
import fs from 'node:fs';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseChoices } from '../../src/batch/input/choices';
import { readInput } from '../../src/batch/input/input';
import { Draft, newJobId } from '../../src/batch/draft/draft';
import { Runner } from '../../src/batch/job/runner';
import { batchServices } from '../../src/batch/job/services';
import { toRoots } from '../../src/workspace/paths';
import type { Workspace } from '../../src/workspace/workspace';
import { DUMMY_KEY } from '../rig/api-environment';
import { policyOf } from '../unit/policy/scopes';

const [baseUrl, file] = process.argv.slice(2) as [string, string];
const folder = path.dirname(file);
const roots = toRoots([{ name: 'bench', path: folder }]);
const workspace = {
  roots: () => roots,
  unsavedFiles: () => [],
  decode: async (bytes) => new TextDecoder().decode(bytes),
} as Workspace;
const policy = policyOf({}, { envBaseUrl: baseUrl });
const { signal } = new AbortController();
const services = batchServices(
  { key: DUMMY_KEY, baseUrl, policy: () => policy, report: () => () => {} },
  { workspace, secrets: new Set(), signal },
);

const delays = monitorEventLoopDelay();
delays.enable();
const [began, before] = [performance.now(), process.memoryUsage.rss()];
const outcome = await (async () => {
  const choices = parseChoices({ input: file, prompt: 'Find the licence of {{name}} by {{owner}}.', budget: 1e6 });
  const input = await readInput(workspace, policy, choices.input);
  const parts = {
    root: path.join(folder, 'jobs'),
    workspace,
    policy: () => policy,
    connect: async () => services,
    warn: console.error,
  };
  const job = await (await Draft.create(parts, newJobId(), choices.input, input, choices)).submit();
  await new Runner(job, async () => services, signal, { pollMs: 1 }).run();
  return { done: job.count('done'), bytes: fs.statSync(job.output!).size };
})().catch((error) => ({ refusal: error.message }));
const megabytes = (process.resourceUsage().maxRSS * 1024 - before) / 1e6;
console.log(JSON.stringify({ ...outcome, ms: performance.now() - began, megabytes, stall: delays.max / 1e6 }));
