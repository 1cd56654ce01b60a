import { parse } from 'csv-parse/sync';
import { expect, onTestFinished } from 'vitest';
import { parseChoices } from '../../../src/batch/input/choices';
import { readInput } from '../../../src/batch/input/input';
import { Draft, newJobId } from '../../../src/batch/draft/draft';
import { Job } from '../../../src/batch/job/job';
import { Runner, type RunOptions } from '../../../src/batch/job/runner';
import { batchServices } from '../../../src/batch/job/services';
import { draftView } from '../../../src/batch/view/draft-view';
import { BatchFolder } from '../../../src/store/batch-folder';
import { startFakeApi, text } from '../../fake-api';
import { DUMMY_KEY } from '../../rig/api-environment';
import { policyOf } from '../policy/scopes';
import { diskWorkspace } from '../workspace/disk-workspace';

export const promptIn = (body): string => body.messages[0].content.at(-1).text;
export const echo = (body) => ({ content: [text(`About ${promptIn(body)}`)] });
export const libs = (rows: number) => `name\n${Array.from({ length: rows }, (_, i) => `lib${i}\n`).join('')}`;

/** A workspace with these files and a fake API that echoes each prompt. */
export async function batchWindow(files: Record<string, string | Uint8Array>) {
  const api = await startFakeApi();
  const workspace = diskWorkspace(files);
  const root = diskWorkspace().folder;
  onTestFinished(async () => {
    await api.close();
    expect(api.rejections).toEqual([]);
  });
  api.respondWith(echo);
  let policy = policyOf({}, { envBaseUrl: api.url });
  const connection = {
    key: DUMMY_KEY,
    baseUrl: api.url,
    policy: () => policy,
    report: () => () => {},
    firstRetryMs: 1,
  };
  const services = (signal = new AbortController().signal) =>
    batchServices(connection, { workspace, secrets: new Set([DUMMY_KEY]), signal });

  const warnings: string[] = [];
  const parts = {
    root,
    workspace,
    policy: () => policy,
    connect: async (_, signal?) => services(signal),
    warn: (text) => void warnings.push(text),
  };

  async function draft(given = {}) {
    const choices = parseChoices({ input: Object.keys(files), prompt: '{{name}}', budget: 1000, ...given });
    return Draft.create(parts, newJobId(), choices.input, await readInput(workspace, policy, choices.input), choices);
  }
  return {
    api,
    workspace,
    services,
    parts,
    warnings,
    draft,
    view: (shown: Draft) => draftView(shown, policy, []),
    set: (user) => void (policy = policyOf({ user }, { envBaseUrl: api.url })),
    start: async (given = {}) => (await draft(given)).submit(),
    run: (job: Job, options: RunOptions = {}, signal = new AbortController().signal) =>
      new Runner(job, async () => services(signal), signal, { pollMs: 1, ...options }).run(),
    /** The job as the next start of the editor finds it. */
    async reopen(job: Job) {
      job.folder.close();
      const folder = new BatchFolder(job.folder.folder);
      expect(folder.lock()).toBe(true);
      return Job.load(folder);
    },
    results: (name = 'libs.results.csv'): Record<string, string>[] =>
      parse(workspace.read(name), { bom: true, columns: true }),
    sizes: () => api.batches.all.map(({ requests }) => requests.length),
    creations: () =>
      api.requests.filter(({ method, path }) => method === 'POST' && path === '/v1/messages/batches').length,
  };
}
