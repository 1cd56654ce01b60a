import { randomBytes } from 'node:crypto';
import { errorText } from '../../base/errors';
import type { Form } from '../../batch-protocol';
import { modelProfile, type ModelProfile } from '../../models/profile';
import type { Policy } from '../../policy/policy';
import { removeDraft, writeDraft } from '../../store/batch-drafts';
import { BatchFolder } from '../../store/batch-folder';
import { BATCH_VERSION, type JobSpec, type Layout, type StoredDraft } from '../../store/batch-format';
import type { Workspace } from '../../workspace/workspace';
import { DEFAULT_SEARCHES, type Choices } from '../input/choices';
import { readInput, type Input } from '../input/input';
import { placeholders } from '../input/template';
import { clearRemoteFiles } from '../job/decisions';
import { Job } from '../job/job';
import type { Services } from '../job/services';
import { tryRows } from '../job/trial';
import { refuseTwin } from '../job/twin';
import { planOf, questionHash, type Plan } from './plan';
import { hashOf, readSource, withHeader, type Source } from './source';

export interface DraftParts {
  /** The folder that holds one folder for each job. */
  root: string;
  workspace: Workspace;
  policy(): Policy;
  connect(job: string, signal?: AbortSignal): Promise<Services>;
  /** Tells the user of files that stay at Anthropic. */
  warn(text: string): void;
}

/** A job before it is submitted. Every change is stored at once. None of the input is sent but by a trial. */
export class Draft {
  /** The job that holds the last trial's answers. It becomes the real one if the question has not changed since. */
  trial?: Job;

  private constructor(
    private readonly parts: DraftParts,
    readonly stored: StoredDraft,
    public source: Source,
  ) {}

  /** `input` is what `paths` led to. */
  static async create(parts: DraftParts, id: string, paths: string[], input: Input, given?: Choices): Promise<Draft> {
    const form: Form = {
      prompt: given?.prompt ?? '',
      columns: given?.columns ?? [],
      model: given?.model ?? parts.policy().model,
      tools: given?.tools,
      searches: String(given?.searches ?? DEFAULT_SEARCHES),
      budget: String(given?.budget ?? ''),
    };
    const source = await readSource(parts.root, input, { sheet: given?.sheet }, placeholders(form.prompt));
    const stored: StoredDraft = {
      ...{ version: 1, id, created: Date.now(), title: input.title, folders: foldersOf(parts), paths },
      ...{ hash: hashOf(input), layout: source.layout, form, edited: false, trialDollars: 0 },
    };
    writeDraft(parts.root, stored);
    return new Draft(parts, stored, source);
  }

  /** A draft whose input has gone still opens, so that its prompt is not lost. */
  static async restore(parts: DraftParts, stored: StoredDraft): Promise<Draft> {
    const input: Input = { kind: 'files', title: stored.title, output: '', files: [], denied: [] };
    const draft = new Draft(parts, stored, { input, odd: [], layout: stored.layout, problem: 'Not read yet.' });
    await draft.readAgain();
    const folder = BatchFolder.find(parts.root, stored.id);
    draft.trial = folder && (await Job.load(folder));
    return draft;
  }

  get form(): Form {
    return this.stored.form;
  }

  edit(change: Partial<Form>): void {
    this.stored.form = { ...this.form, ...change };
    this.#save(true);
  }

  /** Another sheet or separator is another table, whose header and odd rows are looked for anew. */
  async arrange({ header, ...table }: Pick<Layout, 'sheet' | 'separator' | 'header'>): Promise<void> {
    this.source = header === undefined ? await this.#read(this.source.input, table) : withHeader(this.source, header);
    this.#save(true);
  }

  include(rows: number[], sent: boolean): void {
    const leftOut = new Set(this.source.layout.leftOut);
    for (const row of rows) {
      if (sent) leftOut.delete(row);
      else leftOut.add(row);
    }
    this.source = { ...this.source, layout: { ...this.source.layout, leftOut: [...leftOut].sort((a, b) => a - b) } };
    this.#save(true);
  }

  /** Takes in what has happened to the input since it was read. Resolves to whether it has changed. */
  async readAgain(): Promise<boolean> {
    const { stored, parts } = this;
    let input: Input;
    try {
      input = await readInput(parts.workspace, parts.policy(), stored.paths);
    } catch (error) {
      this.source = { ...this.source, problem: errorText(error) };
      return false;
    }
    const hash = hashOf(input);
    const changed = hash !== stored.hash;
    // The rows may have moved, so only a sheet that is still there is kept.
    if (changed) this.source = await this.#read(input, { sheet: stored.layout.sheet });
    else if (this.source.problem === undefined) this.source = { ...this.source, input };
    else this.source = await this.#read(input, stored.layout);
    if (changed && this.source.problem !== undefined) this.source = await this.#read(input, {});
    stored.hash = hash;
    this.#save(false);
    return changed;
  }

  /** Without `model`, it goes by what is built in about the form's. */
  plan(model?: ModelProfile): Plan {
    const policy = this.parts.policy();
    return planOf(
      this.source,
      this.form,
      policy,
      model ?? modelProfile(this.form.model, undefined, policy.modelAliases),
    );
  }

  /** The trial, if it asked what this plan asks. */
  trialOf(plan: Plan): Job | undefined {
    return this.stored.trial?.of === questionHash(plan, this.stored.hash) ? this.trial : undefined;
  }

  /** The whole job's cost, going by the trial if there is one, and the budget: twice that, unless one is given. */
  estimate(plan: Plan): { dollarsPerRow: number; dollars: number; budget: number; measured: boolean } {
    const trial = this.trialOf(plan);
    const measured = trial && this.stored.trial?.dollarsPerRow;
    const dollarsPerRow = measured ?? plan.dollarsPerRow;
    const dollars = (trial?.dollars ?? 0) + (trial?.count('waiting') ?? plan.spec.rows) * dollarsPerRow;
    const budget = plan.budget ?? Math.max(1, Math.ceil(2 * dollars));
    return { dollarsPerRow, dollars, budget, measured: measured !== undefined };
  }

  /** `onChange` is called when the trial begins, and for each answer. */
  async tryRows(signal?: AbortSignal, onChange: () => void = () => undefined): Promise<void> {
    const { plan, services } = await this.#check(signal);
    const job = await this.#createJob(plan, services);
    const of = questionHash(plan, this.stored.hash);
    this.trial = job;
    this.stored.trial = { of };
    try {
      this.#save(true);
      onChange();
      const { dollarsPerRow, failure } = await tryRows(job, services, onChange);
      this.stored.trial = { of, dollarsPerRow };
      this.stored.trialDollars += job.dollars;
      this.#save(true);
      if (failure !== undefined) throw new Error(failure);
    } finally {
      job.folder.close();
    }
  }

  /** Ends the draft. The caller gets the job with its lock, and has to run it. */
  async submit(): Promise<Job> {
    const { root } = this.parts;
    const { plan, services } = await this.#check();
    await refuseTwin(root, plan.spec);
    const { dollarsPerRow, budget } = this.estimate(plan);
    const isTried = this.trialOf(plan)?.spec.baseUrl === services.baseUrl;
    const job = (isTried ? await this.#holdTrial(plan) : undefined) ?? (await this.#createJob(plan, services));
    job.record({ type: 'budget', dollars: budget });
    job.record({ type: 'start', dollarsPerRow });
    job.folder.active = true;
    removeDraft(root, this.stored.id);
    return job;
  }

  async discard(): Promise<void> {
    await this.#dropTrial();
    removeDraft(this.parts.root, this.stored.id);
  }

  /** Refuses what it can before any request, and then checks again with what the API says of the model. */
  async #check(signal?: AbortSignal): Promise<{ plan: Plan; services: Services }> {
    if (await this.readAgain())
      throw new Error(`${this.stored.title} has changed, so nothing was sent. Look at the preview again.`);
    this.plan();
    const services = await this.parts.connect(this.stored.id, signal);
    return { services, plan: this.plan(await services.api.model(this.form.model, services.signal)) };
  }

  async #createJob(plan: Plan, { baseUrl }: Services): Promise<Job> {
    await this.#dropTrial();
    const { input } = this.source;
    const { title, kind, output } = input;
    const spec: JobSpec = {
      ...{ version: BATCH_VERSION, id: this.stored.id, created: Date.now(), title, kind, output, baseUrl },
      folders: foldersOf(this.parts),
      ...plan.spec,
    };
    const folder = await BatchFolder.create(this.parts.root, spec, input.kind === 'table' ? input.content : undefined);
    const job = new Job(folder, plan.table);
    job.record({ type: 'tools', tools: plan.declared });
    return job;
  }

  async #holdTrial(plan?: Plan): Promise<Job | undefined> {
    this.trial?.folder.close();
    const folder = BatchFolder.find(this.parts.root, this.stored.id);
    if (!folder) return undefined;
    if (!folder.lock()) throw new Error('Another window is using this draft.');
    const job = await Job.load(folder, plan?.table);
    if (!job.started) return job;
    folder.close();
    throw new Error('Another window has submitted this draft. Open the job in Show Batches.');
  }

  async #dropTrial(): Promise<void> {
    const job = await this.#holdTrial();
    this.trial = undefined;
    if (!job) return;
    const remains = await clearRemoteFiles(job, () => this.parts.connect(this.stored.id));
    job.folder.remove();
    if (remains !== undefined) this.parts.warn(`Of the trial on ${this.stored.title}, ${remains}`);
  }

  #read(input: Input, layout: Layout): Promise<Source> {
    return readSource(this.parts.root, input, layout, placeholders(this.form.prompt));
  }

  #save(byUser: boolean): void {
    this.stored.layout = this.source.layout;
    this.stored.edited ||= byUser;
    writeDraft(this.parts.root, this.stored);
  }
}

export const newJobId = () => randomBytes(8).toString('hex');

export const foldersOf = ({ workspace }: Pick<DraftParts, 'workspace'>) => workspace.roots().map(({ real }) => real);
