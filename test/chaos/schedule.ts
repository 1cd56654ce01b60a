// One seeded life of a chat, often with a second beside it: the real Chat, loop, SDK client and store against the strict fake API, under mishaps.
import assert from 'node:assert/strict';
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as nextTick } from 'node:timers/promises';
import * as z from 'zod';
import { createApi } from '../../src/api';
import { Chat } from '../../src/chat/chat';
import { replyTo } from '../../src/chat/reply';
import type { ChatServices } from '../../src/chat/services';
import { resolvePolicy } from '../../src/policy/policy';
import { ChatFolder } from '../../src/store/chat-folder';
import { askUser } from '../../src/tools/chat/ask-user';
import { updateTodos } from '../../src/tools/chat/update-todos';
import { defineTool } from '../../src/tools/tool';
import { toolUse, type FakeApi } from '../fake-api';
import { CHILD_TOOL, Children, isChild } from './children';
import { startCommands } from './commands';
import { Dice } from './dice';
import { HeavyDay } from './heavy';
import { MCP_TOOL, respond, spoil } from './model';
import { Witness, type Settings } from './witness';

const CHANGES: Settings[] = [
  { zeroDataRetention: true },
  { 'sandbox.enabled': false },
  { 'sandbox.enabled': true },
  { 'sandbox.callTools': false },
  { 'web.allowedDomains': ['a.com', 'b.com'] },
  { 'web.allowedDomains': ['a.com'] },
  { 'web.fetch': false },
  { toolSearch: 'off' },
  { model: 'claude-sonnet-5-5' },
  { model: 'claude-haiku-4-5' },
];
/** It stands in the second chat's tools, and so in each of its requests. */
const SECOND = 'second chat';
/** Which subagent, if any, is sending. */
const subagentOf = new AsyncLocalStorage<string | undefined>();
const input = z.object({ name: z.string(), fail: z.boolean().optional() });

export class Schedule {
  readonly witness = new Witness();
  readonly children = new Children();
  readonly mishaps: string[] = [];
  readonly #dice: Dice;
  readonly #settings: Settings;
  readonly #store;
  readonly #errors: unknown[] = [];
  readonly #waits: Promise<unknown>[] = [];
  /** The chats that share the settings, the store and the API. */
  readonly #all: Schedule[];
  readonly #apiDice: Dice;
  readonly #name: string;
  #chat!: Chat;
  /** False from a crash on: a dead window can do nothing more. */
  #window = { alive: false };
  #calm = false;
  #hasServer = true;
  #tearNext = false;
  readonly #confines: boolean;
  readonly #delegates: boolean;
  #commands?: Awaited<ReturnType<typeof startCommands>>;
  /** How many confined commands ran, in all of the schedule's chats. */
  confinedCommands = 0;
  readonly heavy?: HeavyDay;

  constructor(
    seed: number,
    private readonly api: FakeApi,
    root: string,
    first?: Schedule,
  ) {
    this.#name = first ? SECOND : 'first chat';
    this.#all = first ? first.#all : [];
    this.#all.push(this);
    this.#dice = new Dice(`user ${this.#name} ${seed}`);
    this.#apiDice = new Dice(`api ${this.#name} ${seed}`);
    this.#settings = first ? first.#settings : { baseUrl: api.url, 'limits.continuations': 2, 'limits.steps': 3 };
    this.#store = {
      root,
      maySave: () => true,
      onProblem: (problem: string) => this.#window.alive && !this.heavy?.diskIsFull && this.#errors.push(problem),
    };
    this.#confines = process.platform === 'linux' && seed % 20 === 0;
    this.#delegates = seed % 4 === 1;
    if (seed % 5 === 2) this.heavy = first?.heavy ?? new HeavyDay();
    if (this.#confines) this.#settings['permissions.mode'] = 'confined';
    if (!first && seed % 3 === 0) new Schedule(seed, api, root, this);
  }

  get chats(): readonly Schedule[] {
    return this.#all;
  }

  async run(): Promise<void> {
    const senderOf = (json: string) => this.#all[json.includes(SECOND) ? 1 : 0];
    const commands = this.#confines ? await startCommands(this.#store.root) : undefined;
    for (const each of this.#all) each.#commands = commands;
    this.api.reset();
    this.api.respondWith((body) => senderOf(JSON.stringify(body.tools)).#reply(body));
    const realFetch = globalThis.fetch;
    globalThis.fetch = (url, init) => {
      if (!init?.body) return realFetch(url, init);
      const sender = senderOf(String(init.body));
      if (!sender.#window.alive) return Promise.reject(new Error('A dead window sends nothing, not even a retry.'));
      const child = subagentOf.getStore();
      if (child) sender.children.request(String(init.body), child, this.#settings, sender.#chat.log);
      else sender.witness.request(String(init.body), this.#settings, sender.#chat.log.entries);
      return realFetch(url, init);
    };
    try {
      for (const each of this.#all) each.#open(new ChatFolder(each.#store));
      await Promise.all(this.#all.map((each) => each.#suffer()));
      // One chat's last mishap can still stop the other.
      for (const each of this.#all) each.#calm = true;
      await Promise.all(this.#all.map((each) => each.#quiet()));
      this.heavy?.end();
      await Promise.all(this.#all.map((each) => each.#check()));
      await Promise.all(this.#all.map((each) => each.#chat.close()));
      commands?.check();
      this.confinedCommands = commands?.ran().length ?? 0;
    } finally {
      globalThis.fetch = realFetch;
      this.heavy?.end();
      for (const each of this.#all) {
        await each.#chat.close();
        fs.rmSync(each.#chat.folder.path, { recursive: true, force: true });
      }
      commands?.close();
    }
  }

  #reply(body) {
    const dice = this.#apiDice;
    const tooLong = this.heavy?.tooLong(body);
    if (tooLong) return tooLong;
    if (!isChild(body)) this.witness.accepted(body);
    if (this.heavy && !this.#calm && dice.chance(10)) return this.heavy.stall(respond(body, dice, false), dice);
    if (this.#commands && !this.#calm && !body.tool_choice && dice.chance(50)) {
      const act = toolUse('act', { name: randomUUID(), fail: dice.chance(20) });
      return spoil({ content: [...respond(body, dice, true).content.slice(0, -1), act] }, dice);
    }
    if (this.#calm || (isChild(body) && dice.chance(40))) return respond(body, dice, true);
    return spoil(respond(body, dice, false, this.#delegates), dice);
  }

  async #suffer(): Promise<void> {
    for (let turns = 1 + this.#dice.below(2); turns > 0; turns--) {
      if (this.#chat.status.resume && this.#dice.chance(60)) this.#chat.resume();
      else this.#type(this.heavy && this.#dice.chance(40) ? this.heavy.bulk(this.#dice) : '');
      await this.#quiet();
      if (this.#dice.chance(30)) this.#mishap();
      await this.#quiet();
      this.heavy?.checkSaved(this.#chat);
    }
  }

  async #check(): Promise<void> {
    // A message that was too large may still wait from a stopped turn, and takes those after it back with it.
    do {
      this.#type();
      await this.#quiet();
    } while (this.#chat.status.refused);
    const stored = await ChatFolder.open(this.#store, this.#chat.folder.id);
    assert.deepEqual([...this.api.rejections, ...this.#errors], []);
    this.witness.check(stored.entries, [stored.meta.draft, ...stored.meta.queued].join());
    this.children.check();
    this.witness.checkSteering(stored.entries, this.#chat.status.todos);
    for (const other of this.#all.filter((each) => each !== this))
      assert(!JSON.stringify(stored.entries).includes(other.#name), 'one chat holds something of the other');
  }

  async #quiet(): Promise<void> {
    do await Promise.all([this.#chat.idle, ...this.#waits.splice(0)]);
    while (this.#waits.length > 0 || this.#chat.status.running);
  }

  #type(bulk = ''): void {
    const text = `<${this.#name}, message ${this.witness.typed.size}${bulk}>`;
    const { draft } = this.#chat.folder.meta;
    const chat = this.#chat;
    this.witness.typed.add(text);
    chat.setDraft(draft + text);
    const { unanswered } = chat.status;
    if (unanswered) replyTo(chat, unanswered, text);
    else chat.send(text);
    chat.setDraft(chat.folder.meta.draft.replace(text, ''));
    if (chat.state === 'idle' && !chat.status.refused) this.witness.faults.push('a message was dropped without a word');
  }

  /** Called at every change on screen, every write to the log and every tool run. */
  #event(): void {
    if (!this.#calm && this.mishaps.length < 4 && this.#dice.chance(4))
      this.#waits.push(nextTick().then(() => this.#mishap()));
  }

  #mishap(): void {
    if (!this.#window.alive) return;
    const chat = this.#chat;
    const { heavy } = this;
    const mishaps = {
      stop: () => chat.stop(),
      crash: () => this.#crash(),
      tear: () => (this.#tearNext = true),
      type: () => this.#type(),
      change: () => {
        Object.assign(this.#settings, this.#dice.pick(CHANGES));
        for (const each of this.#all) each.#chat.refreshPolicy();
      },
      expire: () => this.api.expireContainer(chat.log.history.container ?? ''),
      'stop a subagent': () => chat.stopSubagent([...chat.log.subagents.keys()].at(-1)),
      unplug: () => (this.#hasServer = !this.#hasServer),
      ...(heavy && {
        paste: () => this.#type(heavy.bulk(this.#dice)),
        'fill the disk': () => heavy.fillDisk(),
        'free the disk': () => heavy.freeDisk(),
      }),
    };
    const name = this.#dice.pick([
      ...Object.keys(mishaps),
      'change',
      'stop',
      ...(heavy ? ['fill the disk', 'paste'] : []),
    ]);
    this.mishaps.push(name);
    mishaps[name]();
  }

  #crash(): void {
    const dead = this.#chat;
    this.#window.alive = false;
    // A crash on a full disk does lose what is unsaved, as the chat warns.
    this.heavy?.freeDisk();
    dead.folder.close();
    Object.assign(dead.folder, { write() {}, updateMeta() {}, sync: async () => {} });
    this.#waits.push(
      nextTick()
        .then(() => dead.close())
        .then(async () => this.#open(await ChatFolder.open(this.#store, dead.folder.id))),
    );
  }

  #open(folder: ChatFolder): void {
    const window = { alive: true };
    this.#window = window;
    const chat = new Chat(folder, this.#services(window));
    this.#chat = chat;
    this.heavy?.watch(chat, this.#dice, (act) => this.#waits.push(nextTick().then(act)));
    const write = folder.write.bind(folder);
    folder.write = (entry) => {
      const file = path.join(folder.path, 'log.jsonl');
      if (!this.#tearNext || this.#calm || !fs.existsSync(file) || this.heavy?.diskIsFull || folder.unsaved) {
        write(entry);
        return this.#event();
      }
      this.#tearNext = false;
      fs.appendFileSync(file, JSON.stringify(entry).slice(0, 1 + this.#dice.below(12)));
      const torn = entry.type === 'subagent' ? entry.entry : entry;
      if (torn.type === 'response') this.witness.finished.delete(torn.content);
      this.#crash();
    };
    chat.transcript.items.onPatch((patch) => {
      if (!window.alive) return;
      this.#event();
      if (patch.op !== 'put' || patch.item.kind !== 'call' || !patch.item.approval) return;
      const { id, input: json, approval } = patch.item;
      const allow = this.#dice.chance(80);
      const answer = () => {
        if (approval.prompt) return chat.answer(id, { allow, text: allow ? this.witness.answerTo(id) : undefined });
        if (allow && approval.host) this.#commands.allowedBy.add(chat.folder.id);
        else if (allow) this.witness.approved.add(JSON.parse(json).name);
        chat.answer(id, { allow });
      };
      this.#waits.push(
        nextTick()
          .then(() => nextTick())
          .then(answer),
      );
    });
  }

  #services(window: { alive: boolean }): ChatServices {
    const reads = (name: string) => name === 'look' || name === CHILD_TOOL;
    const tool = (name: string) =>
      defineTool({
        name,
        description: `${name}, for the ${this.#name}`,
        input,
        readOnly: reads(name),
        deferred: name === MCP_TOOL,
        scriptOutput: reads(name) ? 'text.' : undefined,
        prepare: async (call) => ({
          effect: reads(name) ? { kind: 'read', paths: [] } : { kind: 'mcp', tool: name, readOnly: false },
          summary: call.name,
          run: async () => {
            if (window.alive && !reads(name)) this.witness.sideEffect(call.name);
            if (window.alive) this.#event();
            await nextTick();
            if (call.fail || (name === MCP_TOOL && !this.#hasServer)) throw new Error('It broke.');
            return { content: this.heavy?.result(this.#dice) ?? 'ok' };
          },
        }),
      });
    const tools = ['look', 'act', MCP_TOOL].map(tool);
    const commands = this.#commands;
    if (commands) {
      tools[1].prepare = async (call, context) => {
        const { name, fail: background = false } = input.parse(call);
        const prepared = await commands.prepare(name, background, context);
        return { ...prepared, run: () => (window.alive ? prepared.run() : Promise.reject(new Error('Dead.'))) };
      };
    }
    return {
      policy: (chat) =>
        resolvePolicy({ scopes: [{ kind: 'user', label: 'User', values: this.#settings }], trusted: true, chat }),
      secrets: new Set(),
      workspace: commands?.workspace ?? ({ roots: () => [], shell: () => 'sh' } as never),
      editorStorage: [],
      ledger: commands?.ledger,
      tools: async () => [askUser(), updateTodos(), tool(CHILD_TOOL), ...tools.slice(0, this.#hasServer ? 3 : 2)],
      logError: (error) => this.#errors.push(error),
      connect: async (chat) => {
        const api = createApi({
          key: 'dummy-key',
          baseUrl: this.api.url,
          policy: () => chat.policy,
          report: () => () => {},
          firstRetryMs: 0,
          silence: this.heavy?.silence,
        });
        const stream: typeof api.stream = async (params, options) => {
          if (!window.alive) return { fault: { kind: 'aborted', text: '' } };
          const outcome = await subagentOf.run(chat.subagent, () => api.stream(params, options));
          if (!outcome.fault && window.alive) this.witness.finished.add(outcome.value.content);
          return outcome;
        };
        return { ...api, stream };
      },
    };
  }
}
