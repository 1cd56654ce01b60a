import { setTimeout as delay } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { errorText } from '../base/errors';
import type { Policy } from '../policy/policy';
import type { Tool } from '../tools/tool';
import { addressRefusal, serverRefusal, whyAllAreOff } from './definitions/allowed';
import type { Answer, Sent } from './client/gated-fetch';
import type { Caller } from './client/pending-request';
import { readSources, type Configured, type Entry, type Source } from './definitions/config';
import { Consent, type ConsentHost } from './definitions/consent';
import { holdsApiKey, inputsOf, launchOf, readEnvFile, type Launch, type LaunchContext } from './definitions/launch';
import { hashOf } from './names';
import type { Browser } from './oauth/sign-in';
import { Server, type Status } from './server';

/** A turn waits for a server only this long after its start, so a slow one delays one turn at most. */
const WAIT_MS = 3000;

/** What the editor provides. */
export interface Host extends ConsentHost, Browser {
  log: (text: string) => void;
  environment: NodeJS.ProcessEnv;
  /** Holds the Anthropic keys, and takes the servers' secrets. */
  knownSecrets: Set<string>;
  folders: LaunchContext['folders'];
  redact(text: string): string;
  policy(): Policy;
  /** Writes to the ledger, and returns what takes the answer. */
  record(sent: Sent & { server: string }): (answer: Answer) => void;
  changed(): void;
}

export interface ListedServer {
  server: Server;
  entry: Entry;
}

interface Slot extends ListedServer {
  /** The hash of what the server was last told to do. */
  plan?: string;
}

/** The servers of one window: which may run, and their tools. */
export class ServerList {
  #slots = new Map<string, Slot>();
  #queue = Promise.resolve();
  #disposed = false;
  #roots = '';
  readonly #serverSecrets = new Set<string>();
  readonly #context: LaunchContext;
  readonly #consent: Consent;

  constructor(private readonly host: Host) {
    this.#consent = new Consent(host);
    this.#context = {
      environment: host.environment,
      folders: () => host.folders(),
      apiKeys: () => [...host.knownSecrets].filter((secret) => !this.#serverSecrets.has(secret)),
    };
  }

  all(): ListedServer[] {
    return [...this.#slots.values()];
  }

  named(name: string): Server {
    const server = this.#slots.get(name)?.server;
    if (!server) throw new Error(`There is no MCP server ${name} any more.`);
    return server;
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
      const roots = hashOf(this.host.folders());
      if (roots !== this.#roots) for (const { server } of this.#slots.values()) server.rootsChanged();
      this.#roots = roots;
    });
  }

  async tools(policy: Policy, signal: AbortSignal, chat?: () => Caller['chat']): Promise<Tool[]> {
    if (whyAllAreOff(policy)) return [];
    for (const { server } of this.#slots.values()) server.catchUp();
    const waits = [...this.#slots.values()]
      .filter(({ server }) => server.status.state === 'starting')
      .map(({ server }) => {
        const left = Math.max(0, server.startedAt + WAIT_MS - Date.now());
        return Promise.race([server.started, delay(left, undefined, { signal, ref: false })]);
      });
    await Promise.allSettled(waits);
    return [...this.#slots.values()]
      .sort((a, b) => (a.server.name < b.server.name ? -1 : 1))
      .flatMap(({ server }) => server.tools(policy, chat));
  }

  /** Starts it anew, even if it was disabled. The only path that prompts. */
  async restart(name: string): Promise<void> {
    const slot = this.#slots.get(name);
    if (!slot) return;
    const { entry, server } = slot;
    if ('definition' in entry && !whyAllAreOff(this.host.policy())) {
      await this.#consent.setDisabled(entry, false);
      // An unreadable envFile is reported as the server's state below.
      const fromFile = await readEnvFile(entry, this.#context).catch(() => undefined);
      if (fromFile && this.#foreseenRefusal(entry, fromFile)) return this.#resettle();
      if (fromFile && !(await this.#consent.accept(entry, fromFile))) return this.#resettle();
      const hasRun = ['failed', 'ready', 'signed-out'].includes(server.status.state);
      if (fromFile && !(await this.#consent.askInputs(entry, hasRun))) return this.#resettle();
    }
    await this.#resettle(slot);
  }

  isDisabled(entry: Entry): boolean {
    return 'definition' in entry && this.#consent.isDisabled(entry);
  }

  /** Keeps it from starting in this workspace, until it is restarted. */
  async disable(name: string): Promise<void> {
    const entry = this.#slots.get(name)?.entry;
    if (entry && 'definition' in entry) await this.#consent.setDisabled(entry, true);
    await this.#resettle();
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
    const off = whyAllAreOff(this.host.policy());
    if (off) return { state: 'off', detail: off };
    if (!('definition' in entry)) return { state: entry.state, detail: entry.detail };
    if (this.#consent.isDisabled(entry)) return { state: 'off', detail: 'You disabled it in this workspace.' };
    const fromFile = await readEnvFile(entry, this.#context);
    if (!this.#consent.isAccepted(entry, fromFile)) {
      const unapproved = `${entry.source.label} defines it. It starts once you accept it.`;
      return this.#foreseenRefusal(entry, fromFile) ?? { state: 'unapproved', detail: unapproved };
    }
    const answers = new Map<string, string>();
    for (const input of inputsOf(entry)) {
      const answer = await this.#consent.answerTo(entry, input);
      if (answer === undefined) return { state: 'off', detail: `It needs "${input.id}". Restart it to enter that.` };
      answers.set(input.id, answer);
      if (input.password) this.#hide(answer);
    }
    const launch = launchOf(entry, this.#context, answers, fromFile);
    if ('url' in launch && launch.oauth?.clientSecret) this.#hide(launch.oauth.clientSecret);
    return this.#refusal(launch) ?? launch;
  }

  #refusal(launch: Launch): Status | undefined {
    const detail = serverRefusal(launch, this.host.policy());
    return detail === undefined ? undefined : { state: 'off', detail };
  }

  /** Nobody should be asked to accept a server that could not start. With inputs to fill in, that is not yet known. */
  #foreseenRefusal(entry: Configured, fromFile: Record<string, string>): Status | undefined {
    try {
      return this.#refusal(launchOf(entry, this.#context, new Map(), fromFile));
    } catch {
      return undefined;
    }
  }

  #hide(secret: string): void {
    if (secret === '' || holdsApiKey(secret, this.#context)) return;
    this.#serverSecrets.add(secret);
    this.host.knownSecrets.add(secret);
  }

  #server(name: string): Server {
    const { host } = this;
    return new Server(name, {
      secrets: host.secrets,
      gate: {
        refusal: (url) => addressRefusal(url, host.policy()),
        record: (sent) => host.record({ ...sent, server: name }),
      },
      roots: () => host.folders().map((folder) => ({ name: folder.name, uri: pathToFileURL(folder.path).href })),
      externalUrl: (local) => host.externalUrl(local),
      openBrowser: (url) => host.openBrowser(url),
      hide: (secret) => this.#hide(secret),
      redact: (text) => host.redact(text),
      changed: () => host.changed(),
      log: (text) => host.log(host.redact(`MCP server ${name}: ${text}`)),
    });
  }
}
