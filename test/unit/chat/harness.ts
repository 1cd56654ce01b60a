import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import * as z from 'zod';
import { createApi } from '../../../src/api';
import type { Connection } from '../../../src/api/client';
import { Chat } from '../../../src/chat/chat';
import type { ChatServices } from '../../../src/chat/services';
// A chat loads this with its first turn, which would count against that test's waits.
import '../../../src/chat/turn';
import { resolvePolicy } from '../../../src/policy/policy';
import { ChatFolder } from '../../../src/store/chat-folder';
import { Ledger } from '../../../src/store/ledger';
import { defineTool, type Tool } from '../../../src/tools/tool';
import type { CallItem, Item } from '../../../src/transcript/view-item';
import type { Workspace } from '../../../src/workspace/workspace';
import { startFakeApi, type Block, type FakeApiOptions, type MessagesBody } from '../../fake-api';
import { diskWorkspace } from '../workspace/disk-workspace';

export const never = new Promise<never>(() => undefined);
export const until = (check: () => unknown) => vi.waitUntil(check, { interval: 2, timeout: 4000 });

export const pathUse = (name: string) => ({ shown: name, named: `/w/${name}`, real: `/w/${name}`, inside: true });

/** `look` only reads. `act` needs approval, and with `hang` it runs until it is stopped. */
export function sampleTools(ran: string[]): Tool[] {
  const input = z.object({ name: z.string(), hang: z.boolean().optional(), fail: z.boolean().optional() });
  return (['look', 'act'] as const).map((tool) =>
    defineTool({
      name: tool,
      description: tool,
      readOnly: tool === 'look',
      input,
      prepare: async ({ name, hang, fail }, { signal }) => ({
        effect: { kind: tool === 'look' ? 'read' : 'edit', paths: [pathUse(name)] },
        summary: `${tool} ${name}`,
        async run() {
          ran.push(name);
          if (fail) throw new Error(`${name} broke`);
          if (hang) await new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
          return { content: `${name} done` };
        },
      }),
    }),
  );
}

interface Options {
  settings?: Record<string, unknown>;
  api?: FakeApiOptions;
  files?: Record<string, string | Uint8Array>;
  tools?: (workspace: Workspace) => Tool[];
}

/** A real chat, loop, SDK client and store against the fake API. The test fails if the API rejects a request. */
export async function startChat(options: Options = {}) {
  const api = await startFakeApi(options.api);
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'outrider-'));
  fs.mkdirSync(path.join(root, 'chats'));
  const settings = { baseUrl: api.url, ...options.settings };
  const ran: string[] = [];
  const problems: string[] = [];
  const errors: unknown[] = [];
  const workspace = diskWorkspace(options.files);
  const tools = options.tools?.(workspace) ?? sampleTools(ran);
  const policy: ChatServices['policy'] = (chat) =>
    resolvePolicy({ scopes: [{ kind: 'user', label: 'User settings', values: settings }], trusted: true, chat });
  const store = {
    root: path.join(root, 'chats'),
    maySave: () => policy({}).history.save,
    onProblem: (text: string) => problems.push(text),
  };
  const ledger = new Ledger(path.join(root, 'ledger'), store.onProblem);
  const services: ChatServices = {
    policy,
    secrets: new Set(['dummy-key']),
    tools: async () => tools,
    workspace,
    editorStorage: [root],
    ledger,
    logError: (error) => errors.push(error),
    connect: async (chat) =>
      createApi({
        key: 'dummy-key',
        baseUrl: api.url,
        policy: () => chat.policy,
        report: (request) =>
          ledger.record({
            chat: chat.folder.id,
            entries: chat.log.entries.length,
            subagent: chat.subagent,
            ...request,
          }),
        firstRetryMs: 1,
      }),
  };

  const rig = {
    api,
    store,
    workspace,
    tools,
    ledger,
    services,
    ran,
    problems,
    chat: new Chat(new ChatFolder(store), services),
    say(text: string) {
      rig.chat.send(text, rig.chat.composer.takeAttachments());
      return rig.chat.idle;
    },
    resume() {
      rig.chat.resume();
      return rig.chat.idle;
    },
    configure(change: Record<string, unknown>) {
      Object.assign(settings, change);
      rig.chat.refreshPolicy();
    },
    items: <Kind extends Item['kind']>(kind: Kind) =>
      rig.chat.transcript.items.all().filter((item) => item.kind === kind) as Extract<Item, { kind: Kind }>[],
    card: (call: { id: string }) => rig.chat.transcript.items.call(call.id) as CallItem,
    notices: () =>
      rig
        .items('notice')
        .map((notice) => notice.text)
        .join('\n'),
    asked: (call: { id: string }) => until(() => rig.card(call)?.approval),
    async allow(call: { id: string }) {
      await rig.asked(call);
      rig.chat.answer(call.id, { allow: true });
    },
    /** Opens the chat from its files as they are at this instant. What the old one does from now on is not saved. */
    async crash() {
      const old = rig.chat;
      old.folder.close();
      Object.assign(old.folder, { write() {}, updateMeta() {} });
      await old.close();
      rig.chat = new Chat(await ChatFolder.open(store, old.folder.id), services);
    },
    get last() {
      return api.messages.at(-1)!;
    },
  };
  onTestFinished(async () => {
    await rig.chat.close();
    await api.close();
    fs.rmSync(root, { recursive: true, force: true });
    expect(api.rejections).toEqual([]);
    expect(errors).toEqual([]);
  });
  return rig;
}

/** Gives the chat's connection more than the usual, and returns it. */
export function connectWith(rig: Awaited<ReturnType<typeof startChat>>, more: Partial<Connection>): Connection {
  const connection = {
    key: 'dummy-key',
    baseUrl: rig.api.url,
    policy: () => rig.chat.policy,
    report: () => () => {},
    firstRetryMs: 1,
    ...more,
  };
  rig.services.connect = async () => createApi(connection);
  return connection;
}

export const blocksOf = (body: MessagesBody) => body.messages.flatMap((message) => message.content as Block[]);

/** A request's messages as `role: type type`, for a quick look at its shape. */
export const outline = (body: MessagesBody) =>
  body.messages.map(({ role, content }) => `${role}: ${(content as Block[]).map(({ type }) => type).join(' ')}`);
