import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { addAttachment, attachMedia } from '../../chat/composer/attach';
import { editorAttachment, removeEditorChip } from '../../chat/composer/editor-chip';
import { submit } from '../../chat/composer/submit';
import { replyTo } from '../../chat/reply';
import { SlashCommands } from '../../chat/slash/slash-command';
import type { Remedy } from '../../log/notice';
import { resultImage } from '../../log/result-images';
import { approvableUrl, findServerCall } from '../../log/server-calls';
import type { HostMessage, TabMessage, WebviewMessage } from '../../protocol';
import { addDropped, pickAttachment } from '../commands/add-to-chat';
import { alwaysAllow, alwaysAllowHost, answerWaiting, openDiff } from '../commands/approvals';
import { reviewChanges, undoChanges } from '../commands/changes';
import type { Mentions } from '../commands/mentions';
import { insertCode, openFile, openPage } from '../commands/open';
import { rerun } from '../commands/rerun';
import {
  analyzeInSandbox,
  imageOf,
  openSandboxFile,
  refetchSandboxFile,
  saveSandboxFile,
} from '../commands/sandbox-files';
import { saveDraft } from '../commands/save-draft';
import type { McpServers } from '../mcp';
import type { PolicySource } from '../policy/policy-source';
import type { Reports } from '../reports';
import type { VirtualFiles } from '../virtual-files';
import { askWorkspaceId } from '../workspace-id';
import type { ActiveEditor } from './active-editor';
import { slashSources } from './slash-sources';

export type Action = Exclude<WebviewMessage, TabMessage | { type: 'ready' | 'switched' }>;
type Reply = (message: HostMessage) => void;
type Actions = {
  [Type in Action['type']]: (chat: Chat, message: Extract<Action, { type: Type }>, reply: Reply) => unknown;
};

/** Does what the user asked for in a panel, to the chat that it shows. */
export type PerformAction = (chat: Chat, message: Action, reply: Reply) => unknown;

const run =
  (command: string, ...args: unknown[]) =>
  () =>
    vscode.commands.executeCommand(command, ...args);

export function panelActions(parts: {
  extensionId: string;
  policies: PolicySource;
  mcp: McpServers;
  active: ActiveEditor;
  mentions: Mentions;
  reports: Reports;
  virtualFiles: VirtualFiles;
}): PerformAction {
  const { extensionId, policies, mcp, active, mentions, reports, virtualFiles } = parts;
  const commands = new SlashCommands([...slashSources(active), () => mcp.commands()]);
  const vocabulary = (chat: Chat) => ({ commands, find: mentions.finder(chat) });

  const remedies: Record<Remedy, () => Thenable<unknown>> = {
    setApiKey: run('outrider.setApiKey'),
    setWorkspaceId: () => askWorkspaceId(),
    setAliases: run('workbench.action.openSettings', 'outrider.modelAliases'),
    chooseProvider: run('outrider.chooseProvider'),
    openSettings: run('workbench.action.openSettings', `@ext:${extensionId}`),
    showLog: run('outrider.showLog'),
    newChat: run('outrider.newChat'),
    showInstructions: run('outrider.showInstructions'),
    showPolicy: run('outrider.showPolicy'),
    selectModel: run('outrider.selectModel'),
    compactChat: run('outrider.compactChat'),
    exportChat: run('outrider.exportChat'),
    checkConnection: run('outrider.checkConnection'),
    setPrices: run('workbench.action.openSettings', 'outrider.prices'),
    allowHttp: () => policies.askHttpConsent(),
  };

  const actions: Actions = {
    send: (chat, { text, withEditorContext }) =>
      submit(chat, text, vocabulary(chat), withEditorContext ? editorAttachment(chat, active.context) : undefined),
    rerun: (chat, { entry, text }) => rerun(chat, entry, text, vocabulary(chat)),
    typed: (chat, { id, text }) => chat.composer.keepTyped(id, text),
    removeEditorChip: (chat) => active.context && removeEditorChip(chat, active.context),
    listCommands: async (chat, _, reply) => reply({ type: 'commands', options: await commands.options(chat) }),
    reply: (chat, { callId, text }) => replyTo(chat, callId, text),
    takeBack: (chat, { id }) => chat.composer.takeBack(id),
    carryOutPlan(chat, { text }) {
      const usual = policies.current.permissions.mode;
      chat.choose({ mode: usual === 'plan' ? 'ask' : usual });
      return submit(chat, `Carry out the plan.\n\n${text}`.trim(), vocabulary(chat));
    },
    findMentions: (chat, { query }, reply) =>
      mentions.complete(chat, query, (options) => reply({ type: 'mentions', query, options })),
    async attachData(chat, { name, bytes, base64 }) {
      const read = () => Promise.resolve(Buffer.from(base64, 'base64'));
      await addAttachment(chat, await attachMedia(name, bytes, read));
    },
    attachUris: (chat, { uris }) => addDropped(chat, uris),
    pickAttachment: (chat) => pickAttachment(chat),
    insertCode: (_, { text }) => insertCode(text, active.editor),
    openFile: ({ services }, { path, line }) => openFile(services.workspace, path, line),
    openPage: ({ log }, page) => openPage(log, { reports, virtualFiles }, page),
    draft(chat, { text }) {
      chat.setDraft(text);
      return mentions.showIn(chat);
    },
    saveDraft,
    dismissRefusal: (chat) => chat.refusal.dismiss(),
    stop: (chat) => chat.stop(),
    stopSubagent: (chat, { callId }) => chat.stopSubagent(callId),
    resume: (chat) => chat.resume(),
    answer: (chat, { callId, allow, note }) => chat.answer(callId, { allow, note }),
    note: (chat, { callId, text }) => chat.setNote(callId, text),
    alwaysAllow: (chat, { callId, rules }) => alwaysAllow(chat, policies, callId, rules),
    alwaysAllowHost: (chat, { callId }) => alwaysAllowHost(chat, policies, callId),
    deny: (chat) => answerWaiting(chat, false),
    approveUrl(chat, { callId }) {
      const found = findServerCall(chat.log.entries, callId);
      const url = found && approvableUrl(found.call, found.result);
      if (url !== undefined) chat.send(`You may fetch ${url}`);
    },
    openDiff: (chat, { callId }) => openDiff(chat, reports, callId),
    review: (chat, { range }) => reviewChanges(chat, range),
    undo: (chat, { range }) => undoChanges(chat, range),
    async sandboxFile(chat, { id, action }, reply) {
      if (action === 'show') reply({ type: 'image', id, dataUrl: await imageOf(chat, id) });
      else if (action === 'open') await openSandboxFile(chat, virtualFiles, id);
      else if (action === 'retry') await refetchSandboxFile(chat, id);
      else await saveSandboxFile(chat, id);
    },
    upload: (chat) => analyzeInSandbox(chat),
    detach: (chat, { id }) => chat.composer.detach(id),
    endCommand: (chat, { id }) => chat.background.stop(id),
    restartServer: (_, { name }) => mcp.restart(name),
    signInToServer: (_, { name }) => mcp.signIn(name),
    showCallImage({ log }, { callId, index }, reply) {
      const dataUrl = resultImage(log.entries, callId, index);
      if (dataUrl) reply({ type: 'image', id: `${callId}.${index}`, dataUrl });
    },
    setMode: (chat, { mode }) => chat.choose({ mode }),
    openOwnWorkspace: ({ elsewhere }) =>
      elsewhere && run('vscode.openFolder', vscode.Uri.file(elsewhere), { forceNewWindow: true })(),
    remedy: (_, { remedy }) => remedies[remedy](),
    // As a string, since a Uri decodes %2F, %2B and %26, and so leads to another address.
    openLink: (_, { url }) => /^https?:\/\//i.test(url) && vscode.commands.executeCommand('vscode.open', url),
  };

  // The table's type ties each message to its own action, which an indexed call cannot express.
  return (chat, message, reply) => (actions[message.type] as PerformAction)(chat, message, reply);
}
