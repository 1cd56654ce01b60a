import { rmSync } from 'node:fs';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { explainBlocked, type Evidence } from './blocked';
import { chatVariables, gitVariables, inheritedVariables, outOfRun, proxyVariables } from './environment';
import { existing, fileRules, newlySensitive, setAside } from './files/file-rules';
import { GitViews } from './files/git-view';
import { machineSockets } from './files/outside';
import { holdPlaceholders } from './files/placeholders';
import { ChatNetwork } from './network/chat-network';
import { launchWith, linuxWords, lostMountPoint, macWords, type Profile } from './profile';
import type { LinuxPrograms } from './programs';
import type { CommandToConfine, ConfinedCommand, ConfinementOwner } from './types';

interface Programs {
  linux?: LinuxPrograms;
  git?: string;
}

/** A window that closes does not wait for its chats. */
const openFolders = new Set<string>();
process.once('exit', () => openFolders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/**
 * What one chat's confined commands share: a temporary folder, a network and a proxy. It is built from the library's
 * parts, since the library's own front serves one configuration in a process, and cannot tell who connects.
 */
export class Session {
  readonly #temporary: string;
  readonly #variables: Record<string, string>;
  readonly #network: ChatNetwork;
  readonly #git: GitViews;
  #words?: { key: string; words: string[] };
  /** Each resolves when a running command has ended. */
  readonly #running = new Set<Promise<void>>();
  /** Commands begin one at a time. */
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly owner: ConfinementOwner,
    private readonly programs: Programs,
    private readonly folder: string,
  ) {
    this.#temporary = path.join(folder, 'tmp');
    this.#variables = chatVariables(this.#temporary, folder);
    this.#network = new ChatNetwork(owner, programs.linux, folder);
    this.#git = new GitViews(programs.git, folder);
  }

  static async open(owner: ConfinementOwner, programs: Programs): Promise<Session> {
    const folder = await fs.realpath(await fs.mkdtemp(path.join(os.tmpdir(), 'outrider-')));
    openFolders.add(folder);
    return new Session(owner, programs, folder);
  }

  begin(command: CommandToConfine): Promise<ConfinedCommand> {
    const begun = this.#queue.then(() => this.#begin(command)).then((confined) => this.#track(confined));
    this.#queue = begun.catch(() => undefined);
    return begun;
  }

  /** Waits for the running commands, which the caller must have told to end. */
  async close(): Promise<void> {
    await this.#queue;
    await Promise.all(this.#running);
    await this.#network.close();
    openFolders.delete(this.folder);
    // What a command has made undeletable is left to the system's cleaning of temporary files.
    await fs.rm(this.folder, { recursive: true, force: true }).catch(() => undefined);
  }

  #track(confined: ConfinedCommand): ConfinedCommand {
    let resolve: () => void;
    const ended = new Promise<void>((done) => (resolve = done));
    this.#running.add(ended);
    const forget = () => {
      this.#running.delete(ended);
      resolve();
    };
    return { ...confined, end: () => confined.end().finally(forget) };
  }

  async #begin(command: CommandToConfine): Promise<ConfinedCommand> {
    const policy = this.owner.policy();
    const online = command.level === 'confined';
    const roots = existing(this.owner.roots().map(({ real }) => real));
    await fs.mkdir(this.#temporary, { recursive: true });
    const route = online ? await this.#network.route() : undefined;
    const placeholders = holdPlaceholders(online && this.programs.linux ? roots : []);
    const caller = this.#network.gate.enter(command);
    try {
      const rules = await fileRules({ roots, editorStorage: this.owner.editorStorage() }, policy, online);
      const git = await this.#git.around(rules.denied);
      const profile: Profile = {
        writable: [...rules.writable, this.#temporary],
        readOnly: existing([...placeholders.paths, ...rules.sensitive.map(({ real }) => real)]),
        hidden: [...rules.denied, ...rules.secrets, ...(this.programs.linux ? existing(machineSockets()) : [])],
        visible: [...roots, this.folder],
        standIns: git.standIns,
        online,
      };
      const words = [...(route?.entrance ?? []), ...(await this.#confining(profile, roots, route?.port))];
      const variables = (env: NodeJS.ProcessEnv) => ({
        ...inheritedVariables(env),
        ...this.#variables,
        ...gitVariables(git.settings, env),
        ...(route && proxyVariables(route.port, this.#network.proxy.token, caller.id)),
      });
      const evidence: Omit<Evidence, 'output'> = {
        planMode: !online,
        mayEscape: online && !policy.commands.alwaysConfine,
        hidden: [...rules.denied, ...rules.secrets],
        readOnly: profile.readOnly,
        refused: caller.refused,
        made: [],
      };
      return {
        wrap: ({ program, args, env }) => launchWith(words, { program: outOfRun(program), args, env: variables(env) }),
        blocked: (output) => explainBlocked({ ...evidence, output }),
        failedToStart: (output) => lostMountPoint(profile, output),
        end: async () => {
          await caller.leave();
          const made = await newlySensitive(rules, policy).finally(placeholders.release);
          // Over the life of a background command, it is as likely that the user made them.
          evidence.made = made.map((named) => ({ named, aside: command.background ? undefined : setAside(named) }));
        },
      };
    } catch (error) {
      placeholders.release();
      await caller.leave();
      throw error;
    }
  }

  /** The same profile, which is the usual case, gives the same words. */
  async #confining(profile: Profile, roots: string[], proxyPort: number | undefined): Promise<string[]> {
    const { linux } = this.programs;
    const key = JSON.stringify(profile);
    if (this.#words?.key !== key) {
      const words = linux
        ? await linuxWords(profile, linux.bwrap)
        : macWords(profile, roots, this.#temporary, proxyPort);
      this.#words = { key, words };
    }
    return this.#words.words;
  }
}
