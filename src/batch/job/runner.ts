import { setTimeout as sleep } from 'node:timers/promises';
import { errorText } from '../../base/errors';
import { BATCH_SIZE } from '../limits';
import { writeResults } from '../results/results-file';
import { deleteRemoteFiles, saveOutputs } from '../results/sandbox-output';
import { collect, findLost, lost } from './collect';
import type { Job } from './job';
import { Stopped, type Services } from './services';
import { submit, type BatchSize } from './submit';

export interface RunOptions {
  size?: BatchSize;
  /** The first wait between polls. */
  pollMs?: number;
  onProgress?(): void;
}

/** A batch can take a moment to be listed, so it counts as absent only after this many looks. */
const LOOKS = 4;

const UNIDENTIFIED =
  'A submission got no answer, so its batch cannot be told from others until it ends. To stop it sooner, cancel it in the Claude Console.';

/** Small batches end within seconds and large ones within hours, so the wait grows with the time that has passed. */
export function pollDelay(elapsedMs: number, firstMs = 1000): number {
  return Math.min(Math.max(elapsedMs / 5, firstMs), 60 * firstMs);
}

/** Drives a job until every row has ended, it needs the user (`job.stop`), or the signal aborts. */
export class Runner {
  #wake = new AbortController();
  readonly #cancelsSent = new Set<string>();
  readonly #searches = new Map<number, { misses: number; others: Set<string> }>();

  constructor(
    readonly job: Job,
    /** Asked before each round, since the key and the policy can change while a job runs. */
    private readonly connect: () => Promise<Services>,
    private readonly signal: AbortSignal,
    private readonly options: RunOptions = {},
  ) {}

  /** Cuts the wait short, after something was recorded that the job should act on. */
  wake(): void {
    this.#wake.abort();
  }

  async run(): Promise<void> {
    const { job, signal } = this;
    job.folder.active = true;
    signal.addEventListener('abort', () => this.wake(), { once: true });
    let since = Date.now();
    for (;;) {
      const wake = new AbortController();
      this.#wake = wake;
      const batches = job.nextKey;
      const goesOn = await this.#round();
      if (signal.aborted) return;
      this.options.onProgress?.();
      if (!goesOn && !wake.signal.aborted) break;
      if (job.nextKey > batches && !job.stop) since = Date.now();
      await sleep(pollDelay(Date.now() - since, this.options.pollMs), undefined, { signal: wake.signal }).catch(
        () => undefined,
      );
    }
    // A batch that has been paid for is tried for again whenever the editor starts.
    job.folder.active = job.flights.size > 0;
  }

  /** Whether another round is worth it. */
  async #round(): Promise<boolean> {
    const { job, signal } = this;
    const stops: Stopped[] = [];
    const attempt = async <Value>(step: () => Promise<Value>) => {
      try {
        signal.throwIfAborted();
        return await step();
      } catch (error) {
        stops.push(error instanceof Stopped ? error : new Stopped({ cause: 'fault', text: errorText(error) }));
        return undefined;
      }
    };
    const write = () => attempt(async () => job.stale && (await writeResults(job)));
    const mustHalt = () => stops.some(({ transient }) => !transient);

    const services = await attempt(() => this.#services());
    let expecting = false;
    if (services) {
      if (job.cancelled) await this.#cancel(services);
      for (const key of [...job.flights.keys()])
        expecting = (await attempt(() => this.#follow(key, services))) === true || expecting;
      // The sandbox's files go beside the results, whose name is settled by their first write.
      if (job.output === undefined) await write();
      if (job.output !== undefined) await attempt(() => saveOutputs(job, services));
      await attempt(() => deleteRemoteFiles(job, services, 'ended'));
      // Before submitting, so that nothing is paid for whose results have nowhere to go.
      await write();
      const before = job.nextKey;
      if (!mustHalt()) await attempt(() => submit(job, services, this.options.size ?? BATCH_SIZE));
      expecting ||= [...job.flights.keys()].some((key) => key >= before);
    }
    if (signal.aborted) return false;

    const goesOn = expecting || (!mustHalt() && job.count('waiting', 'sent') + job.unsaved.size > 0);
    // While batches are out, the budget is only reserved, and their real cost may leave room for more.
    const stop = stops.find(({ stop, transient }) => (goesOn ? stop.cause !== 'budget' : !transient))?.stop;
    if (stop?.text !== job.stop?.text) job.record(stop ? { ...stop, type: 'stopped' } : { type: 'resumed' });
    if (!goesOn) await write();
    return goesOn;
  }

  async #services(): Promise<Services> {
    const services = await this.connect();
    const { baseUrl } = this.job.spec;
    if (services.baseUrl !== baseUrl)
      throw new Error(`This job was sent to ${baseUrl}. Set outrider.baseUrl back to go on with it.`);
    return services;
  }

  /** Before anything else, since cancelling is permitted even where polling no longer is. */
  async #cancel({ batches }: Services): Promise<void> {
    for (const { id } of this.job.flights.values()) {
      if (id !== undefined && !this.#cancelsSent.has(id) && !(await batches.cancel(id)).fault)
        this.#cancelsSent.add(id);
    }
  }

  /** Whether the batch is still to be waited for. */
  async #follow(key: number, services: Services): Promise<boolean> {
    const { job } = this;
    const flight = job.flights.get(key);
    if (!flight) return false;
    if (flight.id === undefined) {
      const search = this.#searches.get(key) ?? { misses: 0, others: new Set<string>() };
      this.#searches.set(key, search);
      const verdict = await findLost(job, flight, services, search.others);
      if (verdict === 'maybe' && job.cancelled) throw new Stopped({ cause: 'fault', text: UNIDENTIFIED }, true);
      if (verdict === 'absent' && ++search.misses >= LOOKS) {
        if (!job.cancelled) throw lost(flight);
        job.record({ type: 'dropped', key });
      }
    }
    if (flight.id !== undefined) await collect(job, flight, flight.id, services);
    return job.flights.has(key);
  }
}
