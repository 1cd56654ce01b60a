import { beforeEach, expect, test, vi } from 'vitest';
import { Chats } from '../../../src/chat/chats';
import { deleteChat, deleteUnsavedFiles } from '../../../src/editor/commands/delete-chat';
import { analyzeInSandbox } from '../../../src/editor/commands/sandbox-files';
import { codeResult, serverCall, text } from '../../fake-api';
import { startChat, until } from './harness';

const dialogs = vi.hoisted(() => ({
  showInformationMessage: vi.fn((_text, _options, yes) => yes),
  showWarningMessage: vi.fn((_text, _options, yes) => yes),
  showErrorMessage: vi.fn(),
  withProgress: (_options, work) => work({ report() {} }, { onCancellationRequested() {} }),
}));
vi.mock('vscode', () => ({
  window: dialogs,
  workspace: {},
  commands: { executeCommand() {} },
  ProgressLocation: {},
}));
beforeEach(() => void vi.resetAllMocks());

async function openWindow(settings = {}) {
  const rig = await startChat({ settings, files: { 'a.csv': '1', 'b.csv': '2', 'old/a.csv': '3' } });
  const chats = new Chats(rig.store, rig.services);
  rig.chat = chats.create();
  chats.onClosed((chat) => deleteUnsavedFiles(chats, chat));
  return Object.assign(rig, {
    chats,
    upload: (name) => analyzeInSandbox(rig.chat, [{ fsPath: rig.workspace.at(name) } as never]),
    stored: () => [...rig.api.files.values()].map(({ name }) => name),
  });
}

test('two files of one name get different names in the sandbox', async () => {
  const rig = await openWindow();
  await rig.upload('a.csv');
  await rig.upload('old/a.csv');
  expect(rig.stored()).toEqual(['a.csv', '2-a.csv']);
});

test.each([2, 0])('closing an unsaved chat deletes its %i uploads and what its sandbox wrote', async (uploads) => {
  const rig = await openWindow({ 'history.save': false });
  for (const name of ['a.csv', 'b.csv'].slice(0, uploads)) await rig.upload(name);
  const script = serverCall('code_execution', { code: 'plot()' });
  rig.api.files.set('file_chart', { name: 'c.png', type: 'image/png', content: Buffer.from('png'), generated: true });
  rig.api.play({ content: [script, codeResult(script, { files: ['file_chart'] }), text('Drawn.')] });
  await rig.say('Plot');
  expect(rig.stored()).toHaveLength(uploads + 1);
  await rig.chats.close(rig.chat);
  await until(() => rig.stored().length === 0);
});

test('the files that a saved part of the chat knows of stay', async () => {
  const rig = await openWindow();
  await rig.upload('a.csv');
  rig.configure({ 'history.save': false });
  await rig.upload('b.csv');
  await rig.chats.close(rig.chat);
  await until(() => !rig.stored().includes('b.csv'));
  expect(rig.stored()).toEqual(['a.csv']);
});

test('the user hears of files that could not be deleted, and can try again', async () => {
  const rig = await openWindow({ 'history.save': false });
  await rig.upload('a.csv');
  vi.spyOn(rig.services, 'connect').mockResolvedValueOnce({ level: 'error', text: 'No key.' });
  dialogs.showErrorMessage.mockResolvedValueOnce('Retry');
  await rig.chats.close(rig.chat);
  await until(() => rig.stored().length === 0);
  expect(dialogs.showErrorMessage).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('No key.'), 'Retry');
});

test('a chat that is kept after a failed deletion can still upload', async () => {
  const rig = await openWindow();
  await rig.upload('a.csv');
  vi.spyOn(rig.services, 'connect').mockResolvedValueOnce({ level: 'error', text: 'No key.' });
  await deleteChat(rig.chats, rig.chat.folder.id);
  await rig.upload('b.csv');
  expect(rig.stored()).toEqual(['a.csv', 'b.csv']);
  await deleteChat(rig.chats, rig.chat.folder.id);
  expect(rig.stored()).toEqual([]);
});
