import { errorText } from '../base/errors';
import { head } from '../base/text';
import type { Policy } from '../policy/policy';
import type { Tool } from '../tools/tool';
import { Connection } from './connection';
import type { Launch } from './launch';
import { clientTool, readTools, type Call, type ServerTool } from './tools';

/** A lost HTTP session is opened again by itself, but not more often than this. */
const RECONNECT_MS = 30_000;
const RELIST_MS = 100;
const DETAIL_CHARS = 2200;

export interface Status {
  state: 'unapproved' | 'starting' | 'ready' | 'failed' | 'off';
  detail: string;
}

interface Owner {
  log: (text: string) => void;
  changed(): void;
  redact(text: string): string;
}

interface Run {
  connection?: Connection;
  /** The server has announced a change since its tools were last asked for. */
  stale?: boolean;
  listing?: boolean;
}

/** A configured server across its runs. Its last tools stay declared while it is down, so the prompt cache holds. */
export class Server {
  status: Status = { state: 'off', detail: '' };
  /** Settles when the latest start has ended, either way. */
  started = Promise.resolve();
  startedAt = 0;
  #run?: Run;
  #closed: Promise<unknown> = Promise.resolve();
  #tools: ServerTool[] = [];
  #reconnectedAt = 0;

  constructor(
    readonly name: string,
    private readonly owner: Owner,
  ) {}

  tools(policy: Policy): Tool[] {
    return this.#tools.map((tool) => clientTool(this.name, tool, policy, this.#call));
  }

  start(launch: Launch): void {
    void this.stop({ state: 'starting', detail: 'It is starting.' });
    this.startedAt = Date.now();
    this.started = this.#open(launch);
  }

  async stop(status: Status): Promise<void> {
    this.#closed = Promise.allSettled([this.#closed, this.#run?.connection?.close()]);
    this.#run = undefined;
    this.#show(status);
    await this.#closed;
  }

  async #open(launch: Launch): Promise<void> {
    const run: Run = {};
    this.#run = run;
    const current = () => this.#run === run;
    try {
      // The last run may still hold a port or a lock.
      const [{ Connection }] = await Promise.all([import('./connection'), this.#closed]);
      if (!current()) return;
      const connection = new Connection(launch, {
        ...this.owner,
        listChanged: () => {
          run.stale = true;
          relist();
        },
        lost: (why) => current() && this.#lost(launch, why),
      });
      run.connection = connection;
      const list = async () => {
        run.stale = false;
        const listed = await connection.list();
        if (current()) this.#take(listed);
      };
      const relist = () => {
        if (run.listing || !run.stale || !current()) return;
        run.listing = true;
        setTimeout(() => {
          void list()
            .catch(
              (error: unknown) => current() && this.owner.log(`Its new tools could not be listed. ${errorText(error)}`),
            )
            .then(listed);
        }, RELIST_MS);
      };
      const listed = () => {
        run.listing = false;
        relist();
      };
      run.listing = true;
      await connection.open();
      await list();
      listed();
    } catch (error) {
      if (current()) void this.stop({ state: 'failed', detail: errorText(error) });
    }
  }

  #take(listed: unknown[]): void {
    this.#tools = readTools(this.name, listed, (why) => this.owner.log(`A tool is left out. ${why}`));
    const { length } = this.#tools;
    const rest = listed.length > length ? `, ${listed.length - length} left out (see the log)` : '';
    this.#show({ state: 'ready', detail: `${length} ${length === 1 ? 'tool' : 'tools'}${rest}` });
  }

  #lost(launch: Launch, why: string): void {
    if ('url' in launch && Date.now() - this.#reconnectedAt > RECONNECT_MS) {
      this.#reconnectedAt = Date.now();
      this.owner.log(why);
      this.start(launch);
    } else {
      void this.stop({ state: 'failed', detail: why });
    }
  }

  #show({ state, detail }: Status): void {
    this.status = { state, detail: head(this.owner.redact(detail), DETAIL_CHARS) };
    if (state === 'failed') this.owner.log(detail);
    this.owner.changed();
  }

  readonly #call: Call = async (tool, input, context) => {
    const { state, detail } = this.status;
    const connection = this.#run?.connection;
    const subject = `The MCP server ${this.name}`;
    if (state !== 'ready' || !connection) {
      const advice = state === 'starting' ? 'Try again shortly.' : 'The user can restart it in the panel.';
      throw new Error(`${subject} is not running, so the call did not run. ${detail}\n${advice}`);
    }
    if (!this.#tools.some(({ ownName }) => ownName === tool)) throw new Error(`${subject} no longer offers ${tool}.`);
    return connection.call(tool, input, context).catch((error: unknown) => {
      const gone = this.#run?.connection !== connection;
      const what = gone ? 'stopped during the call, which may have run' : 'did not complete the call';
      throw new Error(`${subject} ${what}. ${head(this.owner.redact(errorText(error)), DETAIL_CHARS)}`);
    });
  };
}
