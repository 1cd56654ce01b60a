import { once } from 'node:events';
import { errorText, ToolError } from '../base/errors';
import { head } from '../base/text';
import type { Policy } from '../policy/policy';
import type { Tool } from '../tools/tool';
import { Connection, type Request, type Surroundings } from './client/connection';
import { explained, NotRun, SessionLost, SignInNeeded } from './client/errors';
import { gatedFetch, type Gate } from './client/gated-fetch';
import { askCaller, type Caller } from './client/pending-request';
import type { Launch } from './definitions/launch';
import { Account, type AccountHost } from './oauth/account';
import { NO_OFFER, offerToModel, offerToUser } from './offer';
import { callResourceTool } from './resources';
import { callResult } from './result';
import { ServerLog } from './server-log';
import { clientTool, type Call } from './tools';

/** Outrider connects again, or reads the lists again, without being asked. It does so no more often than this. */
const RETRY_MS = 30_000;
const RELIST_MS = 100;
const SIGN_IN_MS = 600_000;
const DETAIL_CHARS = 2200;

export interface Status {
  state: 'unapproved' | 'starting' | 'signed-out' | 'ready' | 'failed' | 'off';
  detail: string;
}

export interface Owner extends AccountHost {
  gate: Gate;
  roots: Surroundings['roots'];
  log: (text: string) => void;
  changed(): void;
  redact(text: string): string;
}

interface Run {
  connection: Connection;
  /** The server has announced a change since its lists were last asked for. */
  stale?: boolean;
  listing?: boolean;
}

const STARTING: Status = { state: 'starting', detail: 'It is starting.' };

/** A configured server across its runs. Its last tools stay declared while it is down, so the prompt cache holds. */
export class Server {
  status: Status = { state: 'off', detail: '' };
  lastError?: string;
  offer = NO_OFFER;
  /** An HTTP server has one, unless its configuration has credentials of its own. */
  account?: Account;
  /** Settles when the latest start has ended, either way. */
  started = Promise.resolve();
  startedAt = 0;
  readonly log = new ServerLog((text) => this.owner.log(text));
  /** Missing while the server is not meant to run. */
  #launch?: Launch;
  #run?: Run;
  #closed: Promise<unknown> = Promise.resolve();
  #retriedAt = 0;
  #signingIn?: AbortController;

  constructor(
    readonly name: string,
    private readonly owner: Owner,
  ) {}

  get version(): string | undefined {
    return this.#run?.connection.version;
  }

  tools(policy: Policy, chat?: () => Caller['chat']): Tool[] {
    const call: Call = (tool, input, context) =>
      // A script cannot wait for the user.
      this.#call(tool, input, { ...context, chat: chat?.(), ...(context.forScript && { ask: undefined }) });
    const { tools, instructions } = this.offer;
    return tools.map((tool) => ({ ...clientTool(this.name, tool, policy, call), serverInstructions: instructions }));
  }

  start(launch: Launch): void {
    void this.stop(STARTING);
    this.#launch = launch;
    const signsIn = 'url' in launch && !new Headers(launch.headers).has('authorization');
    this.account = signsIn ? new Account(launch, this.owner.gate, this.owner) : undefined;
    this.startedAt = Date.now();
    this.started = this.#open(launch);
  }

  async stop(status: Status): Promise<void> {
    this.#launch = undefined;
    this.#signingIn?.abort();
    this.#closed = Promise.allSettled([this.#closed, this.#run?.connection.close()]);
    this.#run = undefined;
    if (status.state === 'off') this.offer = NO_OFFER;
    this.#show(status);
    await this.#closed;
  }

  /** Before a turn: an HTTP server that was down may be back, and lists that nobody watches may have changed. */
  catchUp(): void {
    if (Date.now() - Math.max(this.startedAt, this.#retriedAt) < RETRY_MS) return;
    if (!this.#run) return this.#reconnect();
    if (this.status.state !== 'ready' || this.#run.connection.hearsChanges) return;
    this.#retriedAt = Date.now();
    void this.#run.connection.listen();
    this.#relist(this.#run);
  }

  rootsChanged(): void {
    if (this.status.state === 'ready') void this.#run?.connection.rootsChanged().catch(() => undefined);
  }

  /** Opens the browser. A sign-in that still waits, perhaps for a tab that was closed, gives way. */
  async signIn(cancelled: AbortSignal): Promise<void> {
    if (!this.account || !this.#launch) throw new Error(`The MCP server ${this.name} has no sign-in just now.`);
    this.#signingIn?.abort();
    this.#signingIn = new AbortController();
    const given = AbortSignal.any([cancelled, this.#signingIn.signal]);
    const late = AbortSignal.timeout(SIGN_IN_MS);
    try {
      await this.account.signIn(AbortSignal.any([given, late]));
    } catch (error) {
      if (given.aborted) return;
      const why = late.aborted
        ? `It was not finished within ${SIGN_IN_MS / 60_000} minutes.`
        : explained(error).message;
      throw new NotRun(this.#noteError(`The sign-in to the MCP server ${this.name} failed. ${why}`));
    }
    if (this.#run && this.status.state === 'ready') this.#relist(this.#run);
    else this.#reconnect();
    await this.started;
  }

  async signOut(): Promise<void> {
    const launch = this.#launch;
    await this.stop(launch ? { state: 'off', detail: 'You are signed out.' } : this.status);
    await this.account?.signOut();
    if (launch && this.status.state === 'off') this.start(launch);
  }

  /** A request is sent again only if it certainly has not run: on a new session, or after the user has signed in. */
  async request(request: Request, caller: Caller): Promise<unknown> {
    const tried = new Set<'session' | 'sign-in'>();
    for (;;) {
      let connection: Connection | undefined;
      try {
        connection = await this.#connection(caller.signal);
        return await connection.request(request, caller);
      } catch (error) {
        if (error instanceof SessionLost && !tried.has('session')) {
          tried.add('session');
          if (this.#run?.connection === connection) this.#reconnect();
        } else if (error instanceof SignInNeeded && !tried.has('sign-in') && (await this.#offerSignIn(error, caller))) {
          tried.add('sign-in');
        } else {
          throw this.#failure(error, caller);
        }
      }
    }
  }

  async #call(name: string, input: Record<string, unknown>, caller: Caller) {
    const send = (request: Request) => this.request(request, caller);
    if (this.offer.resourceTools.includes(name)) return callResourceTool(send, name, input);
    const tool = this.offer.tools.find(({ ownName }) => ownName === name);
    if (!tool && this.#launch) throw new Error(`The MCP server ${this.name} no longer offers ${name}.`);
    const params = { name, arguments: input };
    return callResult.parse(await send({ method: 'tools/call', params, inputSchema: tool?.ownSchema }));
  }

  async #connection(signal: AbortSignal): Promise<Connection> {
    if (!this.#run) this.#reconnect();
    while (this.status.state === 'starting' && !signal.aborted)
      await Promise.race([this.started, once(signal, 'abort')]);
    const { state, detail } = this.status;
    if (this.#run && state === 'ready') return this.#run.connection;
    if (state === 'signed-out') throw new SignInNeeded(detail);
    throw new NotRun(`${detail}\nIt is not running. Show MCP Servers in the Command Palette can start it.`);
  }

  async #offerSignIn({ message }: SignInNeeded, caller: Caller): Promise<boolean> {
    const { action } = await askCaller(caller, { server: this.name, kind: 'sign-in', message, fields: [] });
    if (action !== 'accept') return false;
    caller.progress?.('Waiting for you to sign in, in your browser.\n');
    await this.signIn(caller.signal);
    return true;
  }

  #failure(error: unknown, caller: Caller): Error {
    const text = caller.signal.aborted ? 'It was stopped, or took too long.' : this.#noteError(errorText(error));
    if (error instanceof SignInNeeded)
      return new ToolError(
        `The MCP server ${this.name} did not run the call. The user must sign in. They were told: ${text}`,
        `Sign in to the MCP server ${this.name} first. ${text}`,
      );
    const what = error instanceof NotRun ? 'did not run the call' : 'did not complete the call, which may have run';
    return new Error(`The MCP server ${this.name} ${what}. ${text}`);
  }

  /** A process that has ended stays down until the user restarts it. */
  #reconnect(): void {
    if (!this.#launch || !('url' in this.#launch)) return;
    this.#retriedAt = Date.now();
    this.#leave(STARTING);
    this.started = this.#open(this.#launch);
  }

  #leave(status: Status): void {
    const connection = this.#run?.connection;
    this.#run = undefined;
    if (this.#launch && 'url' in this.#launch) void connection?.retire();
    else this.#closed = Promise.allSettled([this.#closed, connection?.close()]);
    this.#show(status);
  }

  #fail(error: unknown): void {
    this.#leave({ state: error instanceof SignInNeeded ? 'signed-out' : 'failed', detail: errorText(error) });
  }

  async #open(launch: Launch): Promise<void> {
    const { owner } = this;
    const connection = new Connection(launch, {
      ...owner,
      server: this.name,
      fetch: this.account?.fetch ?? gatedFetch(owner.gate),
      log: (text) => this.log.write(text),
      listChanged: () => this.#relist(run),
      lost: (why) => {
        if (this.#run !== run) return;
        if ('url' in launch && Date.now() - this.#retriedAt > RETRY_MS) this.#reconnect();
        else this.#fail(why);
      },
    });
    const run: Run = { connection, listing: true };
    this.#run = run;
    try {
      // The last run may still hold a port or a lock.
      await this.#closed;
      await connection.open();
      void connection.listen();
      await this.#list(run);
    } catch (error) {
      if (this.#run === run) this.#fail(error);
    }
  }

  async #list(run: Run): Promise<void> {
    const log = (line: string) => this.#run === run && this.log.write(`${line}\n`);
    run.stale = false;
    const forModel = await offerToModel(this.name, run.connection, log);
    if (this.#run !== run) return;
    this.offer = { ...this.offer, ...forModel };
    this.#show({ state: 'ready', detail: forModel.summary });
    run.listing = false;
    if (run.stale as boolean) {
      this.#relist(run);
      return;
    }
    void offerToUser(run.connection, log).then((forUser) => {
      if (this.#run === run) this.offer = { ...this.offer, ...forUser };
    });
  }

  #relist(run: Run): void {
    run.stale = true;
    if (run.listing || this.#run !== run) return;
    run.listing = true;
    setTimeout(() => {
      this.#list(run).catch((error: unknown) => {
        run.listing = false;
        if (this.#run === run) this.#noteError(`Its new tools could not be listed. ${errorText(error)}`);
      });
    }, RELIST_MS);
  }

  #show({ state, detail }: Status): void {
    const shown = state === 'failed' ? this.#noteError(detail) : head(this.owner.redact(detail), DETAIL_CHARS);
    this.status = { state, detail: shown };
    this.owner.changed();
  }

  #noteError(text: string): string {
    this.lastError = head(this.owner.redact(text), DETAIL_CHARS);
    this.log.write(`${this.lastError}\n`);
    return this.lastError;
  }
}
