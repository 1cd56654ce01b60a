import * as vscode from 'vscode';
import { addAttachment, attachMedia } from '../../chat/composer/attach';
import type { HostMessage, Remedy, WebviewMessage } from '../../protocol';
import type { App } from '../app';
import { pickAttachment } from '../commands/add-to-chat';
import { openDiff, reviewChanges, undoChanges } from '../commands/changes';
import { findMentions } from '../commands/mentions';
import { insertCode, openFile, openPage } from '../commands/open';
import { rerun } from '../commands/rerun';
import { analyzeInSandbox, imageOf, openSandboxFile, saveSandboxFile } from '../commands/sandbox-files';
import { activeAttachments, attachMention } from './editor-context';

const run =
  (command: string, ...args: unknown[]) =>
  () =>
    vscode.commands.executeCommand(command, ...args);

const REMEDIES: Record<Remedy, (app: App) => Thenable<unknown>> = {
  setApiKey: run('outrider.setApiKey'),
  openSettings: ({ context }) =>
    vscode.commands.executeCommand('workbench.action.openSettings', `@ext:${context.extension.id}`),
  showLog: run('outrider.showLog'),
  newChat: run('outrider.newChat'),
  showPolicy: run('outrider.showPolicy'),
  selectModel: run('outrider.selectModel'),
  compactChat: run('outrider.compactChat'),
  checkConnection: run('outrider.checkConnection'),
  setPrices: run('workbench.action.openSettings', 'outrider.prices'),
  allowHttp: ({ policies }) => policies.askHttpConsent(),
};

type Reply = (message: HostMessage) => void;
type Action = Exclude<WebviewMessage, { type: 'ready' }>;
type Actions = {
  [Type in Action['type']]: (app: App, message: Extract<Action, { type: Type }>, reply: Reply) => unknown;
};

const ACTIONS: Actions = {
  send(app, { text, withEditorContext }) {
    const { chat } = app.current;
    chat.send(text, [...chat.composer.takeAttachments(), ...(withEditorContext ? activeAttachments(app) : [])]);
    chat.setDraft('');
  },
  rerun: (app, { entry, text }) => rerun(app, entry, text),
  takeBack: ({ current }, { id }) => current.chat.composer.takeBack(id),
  carryOutPlan({ current: { chat }, policies }) {
    const usual = policies.current.permissions.mode;
    chat.choose({ mode: usual === 'plan' ? 'ask' : usual });
    chat.send('Carry out the plan.');
  },
  findMentions: async (app, { query }, reply) =>
    reply({ type: 'mentions', query, options: await findMentions(app, query) }),
  attachMention: async (app, { mention }) =>
    addAttachment(app.services, app.current.chat, await attachMention(app, mention)),
  async attachData({ services, current }, { name, bytes, base64 }) {
    const read = () => Promise.resolve(Buffer.from(base64, 'base64'));
    await addAttachment(services, current.chat, await attachMedia(name, bytes, read));
  },
  pickAttachment: (app) => pickAttachment(app),
  insertCode: (_, { text }) => insertCode(text),
  openFile: (app, { path, line }) => openFile(app, path, line),
  openPage: (app, { callId, quote }) => openPage(app, callId, quote),
  draft: ({ current }, { text }) => current.chat.setDraft(text),
  stop: ({ current }) => current.chat.stop(),
  resume: ({ current }) => current.chat.resume(),
  async answer({ current: { chat }, policies }, { callId, allow, note, remember }) {
    const prefix = allow && remember ? chat.transcript.items.call(callId)?.approval?.prefix : undefined;
    const stored = prefix !== undefined && policies.setRemembered([...policies.remembered, prefix]);
    chat.answer(callId, { allow, note });
    await stored;
  },
  approveUrl({ current: { chat } }, { callId }) {
    const detail = chat.transcript.items.call(callId)?.detail;
    if (detail?.type === 'fetch' && detail.approvable) chat.send(`You may fetch ${detail.url}`);
  },
  openDiff: (app, { callId }) => openDiff(app, callId),
  review: (app, { range }) => reviewChanges(app, range),
  undo: (app, { range }) => undoChanges(app, range),
  async sandboxFile(app, { id, action }, reply) {
    if (action === 'show') reply({ type: 'image', id, dataUrl: await imageOf(app, id) });
    else await (action === 'open' ? openSandboxFile : saveSandboxFile)(app, id);
  },
  upload: (app) => analyzeInSandbox(app),
  detach: ({ current }, { id }) => current.chat.composer.detach(id),
  endCommand: ({ services }, { id }) => services.workspace.background.stop(id),
  restartServer: ({ mcp }, { name }) => mcp.restart(name),
  setMode: ({ current }, { mode }) => current.chat.choose({ mode }),
  remedy: (app, { remedy }) => REMEDIES[remedy](app),
  // As a string, since a Uri decodes %2F, %2B and %26, and so leads to another address.
  openLink: (_, { url }) => /^https?:\/\//i.test(url) && vscode.commands.executeCommand('vscode.open', url),
};

export function handlePanelMessage(app: App, message: Action, reply: Reply): unknown {
  // The table's type ties each message to its own action, which an indexed call cannot express.
  return (ACTIONS[message.type] as (app: App, message: Action, reply: Reply) => unknown)(app, message, reply);
}
