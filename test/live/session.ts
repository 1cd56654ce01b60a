import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { createApi } from '../../src/api';
import type { Connection } from '../../src/api/client';
import type { Api, Fault } from '../../src/api/types';
import { Chat } from '../../src/chat/chat';
import type { Attachment } from '../../src/chat/composer/attachment';
import type { ChatServices } from '../../src/chat/services';
import type { Block, Params } from '../../src/log/blocks';
import { resolvePolicy } from '../../src/policy/policy';
import { ChatFolder } from '../../src/store/chat-folder';
import { defineTool, type Tool } from '../../src/tools/tool';
import type { Workspace } from '../../src/workspace/workspace';
import { DidNotHold, Inconclusive } from './verdict';

export interface Target {
  key: string;
  baseUrl: string;
  model: string;
}

const TURN_MS = 180_000;

/** A scenario switches on only what it needs, since every declared tool is paid for. */
const FRUGAL = {
  effort: 'low',
  'web.search': false,
  'web.fetch': false,
  'web.dynamicFiltering': false,
  'web.maxUses': 2,
  'web.maxContentTokens': 2000,
  'sandbox.enabled': false,
  toolSearch: 'off',
  'delegate.enabled': false,
  'limits.steps': 4,
  'limits.continuations': 2,
  'limits.dollarsPerTurn': 0.25,
};

/** No folder is open, so nothing of the maintainer's can be sent. */
const noFolder = { roots: () => [], shell: () => 'sh', unsavedFiles: () => [] } as unknown as Workspace;

export const blocksOf = (params: Params) => params.messages.flatMap(({ content }) => content as Block[]);

/** The product's own chat, loop and client. It notes every fault, because the chat would repair some unseen. */
export class Session {
  readonly chat: Chat;
  readonly connection: Connection;
  readonly api: Api;
  readonly sent: Params[] = [];
  readonly received: Block[] = [];
  readonly folder = fs.mkdtempSync(path.join(os.tmpdir(), 'outrider-live-'));
  readonly #settings: Record<string, unknown>;
  readonly #tools: Tool[] = [];
  readonly #faults: Fault[] = [];

  constructor({ key, baseUrl, model }: Target, settings: Record<string, unknown> = {}) {
    this.#settings = { ...FRUGAL, baseUrl, model, ...settings };
    this.connection = { key, baseUrl, policy: () => this.chat.policy, report: () => () => undefined };
    this.api = createApi(this.connection);
    const stream: Api['stream'] = async (params, options) => {
      this.sent.push(params);
      const outcome = await this.api.stream(params, options);
      if (!outcome.fault) this.received.push(...(outcome.value.content as Block[]));
      else if (outcome.fault.kind !== 'aborted') this.#faults.push(outcome.fault);
      return outcome;
    };
    const services: ChatServices = {
      policy: (chat) =>
        resolvePolicy({ scopes: [{ kind: 'user', label: 'Scenario', values: this.#settings }], trusted: true, chat }),
      connect: async () => ({ ...this.api, stream }),
      secrets: new Set([key]),
      tools: async () => [...this.#tools],
      workspace: noFolder,
      logError: (error) => this.#faults.push({ kind: 'final', text: `Outrider itself failed: ${String(error)}` }),
    };
    const store = { root: this.folder, maySave: () => false, onProblem: console.error };
    this.chat = new Chat(new ChatFolder(store), services);
  }

  get last(): Params {
    return this.sent.at(-1)!;
  }

  /** Declares a tool without input. */
  addTool(name: string, answer: () => string, traits: Pick<Tool, 'deferred' | 'scriptOutput'> = {}): void {
    const run = async () => ({ content: answer() });
    const prepare = async () => ({ effect: { kind: 'read' as const, paths: [] }, summary: name, run });
    const description = `Returns the ${name.replaceAll('_', ' ')}.`;
    this.#tools.push(defineTool({ name, description, readOnly: true, input: z.object({}), prepare, ...traits }));
  }

  configure(change: Record<string, unknown>): void {
    Object.assign(this.#settings, change);
    this.chat.refreshPolicy();
  }

  /** A turn that only sets the scene, so a rejection says nothing about the rule. */
  prepare(text: string): Promise<void> {
    return this.#turn(() => this.chat.send(text), Inconclusive);
  }

  /** A turn that the API accepts only if the rule holds. */
  probe(text: string, attachments: Attachment[] = []): Promise<void> {
    return this.#turn(() => this.chat.send(text, attachments), DidNotHold);
  }

  probeCompaction(): Promise<void> {
    return this.#turn(() => this.chat.compact(), DidNotHold);
  }

  async close(): Promise<void> {
    await this.chat.close();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  async #turn(start: () => void, Rejected: new (why: string) => Error): Promise<void> {
    const before = this.sent.length;
    const timer = setTimeout(() => {
      this.#faults.push({ kind: 'final', text: `The turn took over ${TURN_MS / 1000} seconds.` });
      this.chat.stop();
    }, TURN_MS).unref();
    start();
    await this.chat.idle;
    clearTimeout(timer);
    const [fault] = this.#faults;
    if (fault) throw new (fault.kind === 'rejected' ? Rejected : Inconclusive)(fault.text);
    if (this.sent.length === before) throw new Inconclusive('The chat sent no request.');
  }
}
