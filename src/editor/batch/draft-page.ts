import * as vscode from 'vscode';
import { errorText } from '../../base/errors';
import type { DraftAction, DraftView, Query } from '../../batch-protocol';
import type { Draft } from '../../batch/draft/draft';
import { draftView, oddRowsOf } from '../../batch/view/draft-view';
import { previewRows } from '../../batch/view/preview';
import { builtInModels, type ModelProfile } from '../../models/profile';
import { unavailable } from '../../policy/features';
import { JobPage } from './job-page';
import type { Jobs } from './jobs';
import type { Page, PageHost } from './page';

export class DraftPage implements Page {
  #models?: ModelProfile[];
  #offline?: string;
  #busy: DraftView['busy'];
  #stopTrial?: AbortController;
  /** Whatever reads the input or sends it runs one at a time. */
  #work: Promise<unknown> = Promise.resolve();
  /** It was submitted or discarded. */
  #ended = false;

  constructor(
    private readonly draft: Draft,
    private readonly jobs: Jobs,
    private readonly host: PageHost,
    private readonly complete = false,
  ) {
    void this.#listModels();
  }

  async view(): Promise<DraftView> {
    const policy = this.jobs.parts.policies.current;
    const view = await draftView(this.draft, policy, this.#models ?? builtInModels(policy.modelAliases));
    return { ...view, complete: this.complete, offline: this.#offline, busy: this.#busy };
  }

  rows(_: Query, from: number, count: number) {
    return Promise.resolve(previewRows(this.draft.source, from, count));
  }

  async shown(): Promise<void> {
    if (!this.#models) void this.#listModels();
    await this.#inTurn(() => this.draft.readAgain());
  }

  /** A draft that the user has worked on stays in Show Batches. */
  async closed(): Promise<void> {
    this.#stopTrial?.abort();
    await this.#inTurn(async () => {
      if (!this.draft.stored.edited) await this.draft.discard();
      this.draft.trial?.folder.close();
    });
  }

  async perform(action: DraftAction): Promise<unknown> {
    const { draft } = this;
    if (this.#ended || this.#busy === 'submitting') return undefined;
    switch (action.type) {
      case 'edit':
        draft.edit(action.change);
        return;
      case 'arrange':
        return this.#inTurn(() => draft.arrange(action.change));
      case 'includeRow':
        draft.include([action.index], action.sent);
        return;
      case 'includeOddRows':
        draft.include(oddRowsOf(draft)[action.group]?.rows ?? [], action.sent);
        return;
      case 'try': {
        const stop = new AbortController();
        return this.#while('trying', () => {
          this.#stopTrial = stop;
          return draft.tryRows(stop.signal, () => this.host.refresh());
        });
      }
      case 'stopTrial':
        return this.#stopTrial?.abort();
      case 'submit':
        return this.#while('submitting', async () => {
          const job = await draft.submit();
          this.#ended = true;
          this.jobs.run(job);
          this.host.show(await JobPage.open(job.folder, this.jobs, this.host));
        });
      case 'discard':
        return this.#discard();
      case 'setApiKey':
        await vscode.commands.executeCommand('outrider.setApiKey');
        return this.#listModels();
    }
  }

  async #discard(): Promise<void> {
    const question = 'Discard this draft, with its prompt and its trial?';
    if (this.draft.stored.edited && !(await vscode.window.showWarningMessage(question, { modal: true }, 'Discard')))
      return;
    this.#stopTrial?.abort();
    await this.#inTurn(async () => {
      await this.draft.discard();
      this.#ended = true;
    });
    this.host.close();
  }

  async #while(busy: DraftView['busy'], work: () => Promise<void>): Promise<void> {
    if (this.#busy) return;
    this.#busy = busy;
    this.host.refresh();
    try {
      await this.#inTurn(work);
    } finally {
      this.#busy = undefined;
    }
  }

  #inTurn(work: () => Promise<unknown>): Promise<unknown> {
    const done = this.#work.then(() => (this.#ended ? undefined : work()));
    this.#work = done.catch(() => undefined);
    return done;
  }

  /** Until the API has listed them, and if it cannot, the draft offers the models that are built in. */
  async #listModels(): Promise<void> {
    if (unavailable('batches', this.jobs.parts.policies.current) !== undefined) return;
    try {
      const { api } = await this.jobs.connect(this.draft.stored.id);
      this.#offline = undefined;
      const listed = await api.models();
      if (!listed.fault) this.#models = listed.value;
    } catch (error) {
      this.#offline = errorText(error);
    }
    this.host.refresh();
  }
}
