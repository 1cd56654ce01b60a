import * as vscode from 'vscode';
import type { HostMessage, Remedy, WebviewMessage } from '../protocol';
import type { App } from './app';
import { openDiff, reviewChanges, undoChanges } from './commands/changes';
import { analyzeInSandbox, imageOf, openSandboxFile, saveSandboxFile } from './commands/sandbox-files';

const run =
  (command: string, ...args: unknown[]) =>
  () =>
    vscode.commands.executeCommand(command, ...args);

const REMEDIES: Record<Remedy, (app: App) => Thenable<unknown>> = {
  setApiKey: run('outrider.setApiKey'),
  openSettings: run('workbench.action.openSettings', '@ext:outrider.outrider'),
  showLog: run('outrider.showLog'),
  newChat: run('outrider.newChat'),
  showPolicy: run('outrider.showPolicy'),
  allowHttp: ({ policies }) => policies.askHttpConsent(),
};

type Reply = (message: HostMessage) => void;
type Action = Exclude<WebviewMessage, { type: 'ready' }>;
type Actions = {
  [Type in Action['type']]: (app: App, message: Extract<Action, { type: Type }>, reply: Reply) => unknown;
};

const ACTIONS: Actions = {
  send({ current: { chat } }, { text }) {
    chat.send(text);
    chat.setDraft('');
  },
  draft: ({ current }, { text }) => current.chat.setDraft(text),
  stop: ({ current }) => current.chat.stop(),
  resume: ({ current }) => current.chat.resume(),
  async answer({ current: { chat }, policies }, { callId, allow, note, remember }) {
    const prefix = allow && remember ? chat.log.transcript.items.call(callId)?.approval?.prefix : undefined;
    const stored = prefix !== undefined && policies.setRemembered([...policies.remembered, prefix]);
    chat.answer(callId, { allow, note });
    await stored;
  },
  approveUrl({ current: { chat } }, { callId }) {
    const detail = chat.log.transcript.items.call(callId)?.detail;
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
  openLink: (_, { url }) => /^https?:\/\//i.test(url) && vscode.env.openExternal(vscode.Uri.parse(url)),
};

export function handlePanelMessage(app: App, message: Action, reply: Reply): unknown {
  // The table's type ties each message to its own action, which an indexed call cannot express.
  return (ACTIONS[message.type] as (app: App, message: Action, reply: Reply) => unknown)(app, message, reply);
}
