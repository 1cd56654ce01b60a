import { setTimeout as delay } from 'node:timers/promises';
import { errorText } from '../base/errors';
import { unavailable } from '../policy/features';
import type { Policy } from '../policy/policy';
import type { Tool } from '../tools/tool';
import { readSources, type Configured, type Entry, type Input, type Source } from './config';
import {
  describe,
  holdsApiKey,
  inputsOf,
  launchOf,
  readEnvFile,
  visible,
  type Launch,
  type LaunchContext,
} from './launch';
import { hashOf } from './names';
import { Server, type Status } from './server';

/** A turn waits for a server only this long after its start, so a slow one delays one turn at most. */
const WAIT_MS = 3000;
const ACCEPTED = 'mcpAccepted.v1';
const INPUT = 'mcpInput.v1';

/** What the editor provides. */
export interface Host {
  log: (text: string) => void;
  environment: NodeJS.ProcessEnv;
  /** Holds the Anthropic keys, and takes the secret inputs. */
  knownSecrets: Set<string>;
  state: { get(key: string): unknown; update(key: string, value: unknown): PromiseLike<void> };
  secrets: { get(key: string): PromiseLike<string | undefined>; store(key: string, value: string): PromiseLike<void> };
  redact(text: string): string;
  policy(): Policy;
  confirm(question: string, detail: string): Promise<boolean>;
  ask(server: string, input: Input, previous: string | undefined): Promise<string | undefined>;
  changed(): void;
}

interface Slot {
  server: Server;
  entry: Entry;
  /** The hash of what the server was last told to do. */
  plan?: string;
}

const fileOf = ({ source }: Configured) => ('file' in source ? source.file : undefined);
const acceptanceKey = (entry: Configured) => `${ACCEPTED} ${hashOf([fileOf(entry), entry.name])}`;
/** An `envFile` counts, since a variable such as NODE_OPTIONS changes what runs. */
const acceptance = (entry: Configured, fromFile: object) => hashOf([entry.definition, fromFile]);
/** By file, so that a repository cannot get another's secret by using the same id. */
const inputKey = (entry: Configured, { id }: Input) => `${INPUT} ${hashOf([fileOf(entry), id])}`;

/** The servers of one window: which may run, and their tools. */
export class ServerList {
  #slots = new Map<string, Slot>();
  #queue = Promise.resolve();
  #disposed = false;
  readonly #secretInputs = new Set<string>();
  readonly #context: LaunchContext;

  constructor(private readonly host: Host) {
    this.#context = {
      environment: host.environment,
      apiKeys: () => [...host.knownSecrets].filter((secret) => !this.#secretInputs.has(secret)),
    };
  }

  statuses(): (Status & { name: string })[] {
    return [...this.#slots.values()].map(({ server }) => ({ name: server.name, ...server.status }));
  }

  /** Starts and stops servers to match the configuration. One whose definition is unchanged is left alone. */
  update(sources: readonly Source[]): Promise<void> {
    return this.#inTurn(async () => {
      const before = this.#slots;
      this.#slots = new Map(
        readSources(sources).map((entry) => {
          const slot = before.get(entry.name) ?? { server: this.#server(entry.name) };
          return [entry.name, Object.assign(slot, { entry })];
        }),
      );
      for (const [name, { server }] of before)
        if (!this.#slots.has(name)) void server.stop({ state: 'off', detail: 'It is no longer configured.' });
      await this.#settle();
    });
  }

  async tools(policy: Policy, signal: AbortSignal): Promise<Tool[]> {
    if (unavailable('mcpServers', policy)) return [];
    const waits = [...this.#slots.values()]
      .filter(({ server }) => server.status.state === 'starting')
      .map(({ server }) => {
        const left = Math.max(0, server.startedAt + WAIT_MS - Date.now());
        return Promise.race([server.started, delay(left, undefined, { signal, ref: false })]);
      });
    await Promise.allSettled(waits);
    return [...this.#slots.values()]
      .sort((a, b) => (a.server.name < b.server.name ? -1 : 1))
      .flatMap(({ server }) => server.tools(policy));
  }

  /** The only path that prompts. */
  async restart(name: string): Promise<void> {
    const slot = this.#slots.get(name);
    if (!slot) return;
    const { entry, server } = slot;
    if ('definition' in entry && !unavailable('mcpServers', this.host.policy())) {
      // An unreadable envFile is reported as the server's state below.
      const fromFile = await readEnvFile(entry, this.#context).catch(() => undefined);
      if (fromFile && !(await this.#accept(entry, fromFile))) return;
      const hasRun = server.status.state === 'failed' || server.status.state === 'ready';
      if (fromFile && !(await this.#askInputs(entry, hasRun))) return this.#resettle();
    }
    await this.#resettle(slot);
  }

  async dispose(): Promise<void> {
    this.#disposed = true;
    const slots = [...this.#slots.values()];
    await Promise.all(slots.map(({ server }) => server.stop({ state: 'off', detail: 'The window has closed.' })));
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    return (this.#queue = this.#queue.then(work).catch((error: unknown) => this.host.log(errorText(error))));
  }

  #resettle(restarted?: Slot): Promise<void> {
    return this.#inTurn(() => {
      if (restarted) restarted.plan = undefined;
      return this.#settle();
    });
  }

  async #settle(): Promise<void> {
    for (const slot of this.#slots.values()) {
      const failed = (error: unknown): Status => ({ state: 'failed', detail: errorText(error) });
      const plan = await this.#plan(slot.entry).catch(failed);
      const hash = hashOf(plan);
      if (this.#disposed || hash === slot.plan) continue;
      slot.plan = hash;
      if ('state' in plan) void slot.server.stop(plan);
      else slot.server.start(plan);
    }
  }

  /** How to start a server, or why not to. */
  async #plan(entry: Entry): Promise<Launch | Status> {
    const off = unavailable('mcpServers', this.host.policy());
    if (off) return { state: 'off', detail: off };
    if (!('definition' in entry)) return entry;
    const fromFile = await readEnvFile(entry, this.#context);
    if (!this.#isAccepted(entry, fromFile))
      return { state: 'unapproved', detail: `${entry.source.label} defines it. It starts once you accept it.` };
    const answers = new Map<string, string>();
    for (const input of inputsOf(entry)) {
      const answer = await this.host.secrets.get(inputKey(entry, input));
      if (answer === undefined) return { state: 'off', detail: `It needs "${input.id}". Restart it to enter that.` };
      answers.set(input.id, answer);
      if (input.password && answer !== '' && !holdsApiKey(answer, this.#context)) {
        this.#secretInputs.add(answer);
        this.host.knownSecrets.add(answer);
      }
    }
    return launchOf(entry, this.#context, answers, fromFile);
  }

  #isAccepted(entry: Configured, fromFile: object): boolean {
    return fileOf(entry) === undefined || this.host.state.get(acceptanceKey(entry)) === acceptance(entry, fromFile);
  }

  async #accept(entry: Configured, fromFile: Record<string, string>): Promise<boolean> {
    if (this.#isAccepted(entry, fromFile)) return true;
    const { name, source, definition } = entry;
    const risk =
      'url' in definition ? 'It receives what Claude passes to its tools.' : 'It runs with your permissions.';
    const detail = `${describe(definition, fromFile)}\n\n${risk} Domain lists and Zero Data Retention do not confine it.`;
    if (!(await this.host.confirm(`Start the MCP server ${visible(name)} from ${source.label}?`, detail))) return false;
    await this.host.state.update(acceptanceKey(entry), acceptance(entry, fromFile));
    return true;
  }

  /** A restart offers the stored answers again: many servers start with a wrong token, and only their calls fail. */
  async #askInputs(entry: Configured, again: boolean): Promise<boolean> {
    for (const input of inputsOf(entry)) {
      const stored = await this.host.secrets.get(inputKey(entry, input));
      if (stored !== undefined && !again) continue;
      const answer = await this.host.ask(entry.name, input, stored);
      if (answer === undefined) return false;
      await this.host.secrets.store(inputKey(entry, input), answer.trim());
    }
    return true;
  }

  #server(name: string): Server {
    const { host } = this;
    const redact = (text: string) => host.redact(text);
    return new Server(name, {
      redact,
      changed: () => host.changed(),
      log: (text) => host.log(redact(`MCP server ${name}: ${text}`)),
    });
  }
}
