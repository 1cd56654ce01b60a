import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Emitter } from '../../../src/base/emitter';
import { Chats } from '../../../src/chat/chats';
import { answerOrShow } from '../../../src/editor/commands/approvals';
import { ChatViews } from '../../../src/editor/panel/chat-views';
import { builtInTools } from '../../../src/tools';
import { text, toolUse } from '../../fake-api';
import { diskWorkspace } from '../workspace/disk-workspace';
import { startChat, until } from './harness';

const { window, commands } = vi.hoisted(() => ({
  window: {
    registerWebviewViewProvider: vi.fn(),
    registerWebviewPanelSerializer: vi.fn(),
    createWebviewPanel: vi.fn(),
    showInformationMessage: vi.fn(),
    showWarningMessage: vi.fn(),
  },
  commands: { executeCommand: vi.fn() },
}));
vi.mock('vscode', () => ({ window, commands, Disposable: { from() {} }, ViewColumn: {}, ThemeIcon: class {} }));
vi.mock('../../../src/editor/panel/chat-panel', () => ({
  ChatPanel: vi.fn(function (_, chat) {
    const ignored = ['onTabMessage', 'show', 'showLatest', 'setVisible', 'tell', 'dispose'];
    return { chat, ...Object.fromEntries(ignored.map((name) => [name, () => {}])) };
  }),
}));

beforeEach(() => void vi.clearAllMocks());

/** Serves as the side bar's view, and as an editor tab. */
function surface() {
  const [changed, closed] = [new Emitter(), new Emitter()];
  return {
    visible: true,
    onDidChangeVisibility: changed.event,
    onDidChangeViewState: changed.event,
    onDidDispose: closed.event,
    reveal() {},
    dispose: () => closed.fire(),
    setVisible(visible: boolean) {
      this.visible = visible;
      changed.fire();
    },
  };
}

async function openWindow(rig, services = rig.services) {
  const chats = new Chats(rig.store, services);
  onTestFinished(async () => void (await Promise.all(chats.all.map((chat) => chats.close(chat)))));
  const views = new ChatViews(chats, { get() {}, update() {} } as never, {} as never);
  await views.restore();
  const [sidebar, editor] = [surface(), surface()];
  window.registerWebviewViewProvider.mock.lastCall[1].resolveWebviewView(sidebar);
  window.createWebviewPanel.mockReturnValue(editor);
  commands.executeCommand.mockImplementation(() => sidebar.setVisible(true));
  rig.api.respondWith(() => ({ content: [text('Done.')] }));
  async function asking(name: string) {
    await views.newChat();
    const chat = views.focused;
    rig.api.play({ content: [toolUse('act', { name })] });
    chat.send(name);
    await until(() => chat.questions.length > 0);
    return chat;
  }
  return { chats, views, sidebar, editor, asking, allow: () => answerOrShow(views, chats, true) };
}

test('Allow answers the chat that is on screen, and shows a hidden one before it answers that', async () => {
  const rig = await startChat();
  const { views, sidebar, asking, allow } = await openWindow(rig);
  const inEditor = await asking('seen');
  views.openInEditor();
  const inSidebar = await asking('hidden');
  sidebar.setVisible(false);

  await allow();
  await inEditor.idle;
  await allow();
  expect([rig.ran, inSidebar.questions.length, views.isOnScreen(inSidebar)]).toEqual([['seen'], 1, true]);
  await allow();
  await inSidebar.idle;
  expect(rig.ran).toEqual(['seen', 'hidden']);
});

test('each question of a hidden chat is announced once, however often the user comes and goes', async () => {
  const rig = await startChat();
  const { views, sidebar, asking } = await openWindow(rig);
  const chat = await asking('first');
  await views.newChat();
  await views.reveal(chat);
  await views.newChat();
  const announced = () => window.showInformationMessage.mock.calls.map(([news]) => news.split(': ').at(-1));
  expect([sidebar.badge.value, announced()]).toEqual([1, ['act first']]);

  rig.api.play({ content: [toolUse('act', { name: 'second' })] });
  chat.answer(chat.questions[0].callId, { allow: true });
  await until(() => chat.questions.length > 0);
  expect(announced()).toEqual(['act first', 'act second']);
});

test('a running chat whose editor tab is closed stays in sight if the user keeps it', async () => {
  const { views, sidebar, editor, asking } = await openWindow(await startChat());
  const chat = await asking('a');
  views.openInEditor();
  sidebar.setVisible(false);
  editor.dispose();
  await until(() => views.isOnScreen(chat));
  expect([window.showWarningMessage.mock.calls.length, chat.state]).toEqual([1, 'running']);
});

test("another workspace's chat offers no question to answer, and what a command adds goes to a new chat", async () => {
  const rig = await startChat({ tools: builtInTools });
  const question = toolUse('ask_user', { question: 'Which?' });
  rig.api.play({ content: [question] });
  void rig.say('Go');
  await rig.asked(question);
  await rig.chat.close();

  const { chats, views } = await openWindow(rig, { ...rig.services, workspace: diskWorkspace() });
  const visitor = await chats.open(rig.chat.folder.id);
  await views.reveal(visitor);
  expect(visitor.status).toMatchObject({ elsewhere: rig.workspace.folder, unanswered: undefined });
  const receiving = await views.receiving();
  expect([receiving.isBlank, views.isOnScreen(receiving)]).toEqual([true, true]);
  expect(await views.receiving()).toBe(receiving);
});
