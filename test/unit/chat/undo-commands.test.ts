import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Chat } from '../../../src/chat/chat';
import { ChatFolder } from '../../../src/store/chat-folder';
import { builtInTools } from '../../../src/tools';
import { Copies } from '../../../src/undo/commands/copies';
import { stampOf } from '../../../src/undo/commands/stamp';
import { MANY_FILES, StampThreads } from '../../../src/undo/commands/stamp-threads';
import { changedSince, undoFiles, withWholeMoves } from '../../../src/undo/undo';
import { text, toolUse } from '../../fake-api';
import { diskWorkspace } from '../workspace/disk-workspace';
import { startChat, until } from './harness';

const done = { content: [text('Done.')] };
const run = (command: string, more = {}) => toolUse('run_command', { command, ...more });
const edit = (path: string, old_text: string, new_text: string) =>
  toolUse('edit_file', { path, edits: [{ old_text, new_text }] });

/** Every file, link and folder outside .git, with its mode and content. */
function treeOf(folder: string) {
  const names = (fs.readdirSync(folder, { recursive: true }) as string[]).filter((name) => !/^\.git(\/|$)/.test(name));
  return Object.fromEntries(
    names.map((name) => {
      const [file, stats] = [path.join(folder, name), fs.lstatSync(path.join(folder, name))];
      if (stats.isSymbolicLink()) return [name, `-> ${fs.readlinkSync(file)}`];
      return [name, stats.isFile() ? `${stats.mode} ${fs.readFileSync(file, 'hex')}` : 'folder'];
    }),
  );
}

async function start(files) {
  const rig = await startChat({ files, tools: builtInTools, settings: { 'permissions.mode': 'auto' } });
  const { workspace, api } = rig;
  const driver = (chat: () => Chat) => {
    const parts = () => ({ workspace, folder: chat().folder, log: chat().log });
    const changes = () => chat().log.changes.between(0);
    return {
      turn(...content) {
        api.play({ content }, done);
        chat().send('Go');
        return chat().idle;
      },
      /** Starts a command that stops halfway until the function that this returns is called. */
      async pausedCommand(first: string, second: string) {
        const gate = path.join(rig.store.root, `gate-${chat().id}`);
        const script = `${first}; touch ${gate}; while [ -e ${gate} ]; do sleep 0.01; done; ${second}`;
        api.play({ content: [run(script)] });
        chat().send('Go');
        await until(() => fs.existsSync(gate));
        return () => {
          api.play(done);
          fs.rmSync(gate);
          return chat().idle;
        };
      },
      changed: () =>
        changes()
          .map((file) => `${file.status} ${file.path}`)
          .sort(),
      conflicts: async () => (await changedSince(parts(), changes())).map((file) => file.path).sort(),
      async undo(only?: string) {
        const chosen = withWholeMoves(changes(), (file) => file.path === (only ?? file.path));
        const { failures } = await chat().undo(() => undoFiles(parts(), 0, chosen));
        await chat().idle;
        return failures;
      },
    };
  };
  const second = new Chat(new ChatFolder(rig.store), rig.services);
  onTestFinished(() => second.close());
  return Object.assign(
    rig,
    driver(() => rig.chat),
    { other: driver(() => second), tree: () => treeOf(workspace.folder) },
  );
}

describe.skipIf(process.platform === 'win32')('undo of commands', () => {
  test('rewritten, generated, deleted and moved files, links and modes come back after a reload', async () => {
    const rig = await start({
      'a.txt': '\ufeffone\r\n',
      'same-size': 'x',
      'run.sh': 'x',
      'old/deep/pic.bin': Uint8Array.of(0, 255, 1),
      'src/é b.ts': 'moved',
      'was-file': 'f',
      'was-folder/inner': 'i',
      untouched: 'u',
    });
    fs.symlinkSync('a.txt', rig.workspace.at('link'));
    const original = rig.tree();
    await rig.turn(
      run('sed s/one/1/ a.txt > t && mv t a.txt; printf y > same-size; chmod +x run.sh; touch untouched'),
      edit('a.txt', '1', '2'),
      run('rm -r old link; mv src lib; mkdir -p gen/x; echo g > gen/x/g; ln -s run.sh new-link; exit 1'),
      run('rm -r was-file was-folder; mkdir was-file; echo n > was-file/n; echo n2 > was-folder'),
    );
    await rig.crash();
    expect(rig.changed()).toEqual([
      ...['gen/x/g', 'lib/é b.ts', 'new-link', 'was-file/n', 'was-folder'].map((name) => `created ${name}`),
      ...['link', 'old/deep/pic.bin', 'src/é b.ts', 'was-file', 'was-folder/inner'].map((name) => `deleted ${name}`),
      ...['a.txt', 'run.sh', 'same-size'].map((name) => `edited ${name}`),
    ]);
    expect(rig.items('changes')[0].files.find((file) => file.path === 'a.txt')).toMatchObject({ added: 1, removed: 1 });
    expect(await rig.conflicts()).toEqual([]);
    expect(await rig.undo()).toEqual([]);
    expect(rig.tree()).toEqual(original);
    expect(rig.notices()).toContain('ignored or denied files');
  });

  test('ignored and denied files are left out, also when a command stops ignoring them', async () => {
    const rig = await start({
      '.gitignore': '\ufeffdist/\r\n*.log\r\n',
      'lib/.gitignore': '!kept.log\n',
      'dist/a.js': 'built',
      'lib/.env': 'TOKEN=hush',
    });
    // The copies are in a file without a name.
    const copied = vi.spyOn(Copies.prototype, 'add');
    onTestFinished(() => copied.mockRestore());
    await rig.turn(
      run('mkdir node_modules; for f in dist/a.js x.log lib/kept.log lib/.env node_modules/m; do echo n >> $f; done'),
      run(': > .gitignore'),
    );
    expect(rig.changed()).toEqual(['created lib/kept.log', 'edited .gitignore']);
    expect(rig.items('changes')[0].ranCommands).toBe(true);
    expect(copied.mock.calls.join().match(/hush|!kept/g)).toEqual(['!kept']);
    expect(JSON.stringify(treeOf(rig.store.root))).not.toContain(Buffer.from('hush').toString('hex'));
    await rig.undo();
    expect(rig.workspace.read('dist/a.js')).toBe('builtn\n');
  });

  test('a file that was moved in from where undo does not look is not deleted unasked', async () => {
    const rig = await start({ '.gitignore': 'data/', 'data/only.csv': 'rows' });
    await rig.turn(run('sleep 0.05'), run('mv data/only.csv .'));
    expect(await rig.conflicts()).toEqual(['only.csv']);
  });

  test('a backup that a command has moved aside is undone without a question', async () => {
    const rig = await start({ a: 'x\n' });
    await rig.turn(run('sleep 0.05'), run('sed -i.bak s/x/y/ a'));
    expect([rig.changed(), await rig.conflicts()]).toEqual([['created a.bak', 'edited a'], []]);
  });

  test('git is neither run nor touched, whatever the repository sets up', async () => {
    const rig = await start({ a: 'x', '.gitattributes': '* filter=trap' });
    const env = { PATH: process.env.PATH, HOME: rig.store.root };
    const git = (...args: string[]) => execFileSync('git', args, { cwd: rig.workspace.folder, env });
    git('init', '-q');
    git('add', '-A');
    for (const name of ['core.fsmonitor', 'filter.trap.clean']) git('config', name, 'touch sprung');
    rig.workspace.write('.git/info/exclude', 'private');
    const repository = treeOf(rig.workspace.at('.git'));
    await rig.turn(run('echo y > a; echo y > private'));
    expect(rig.changed()).toEqual(['edited a']);
    await rig.undo();
    expect(treeOf(rig.workspace.at('.git'))).toEqual(repository);
    expect([rig.workspace.read('a'), fs.existsSync(rig.workspace.at('sprung'))]).toEqual(['x', false]);
  });

  test('what changed between two commands is not theirs, and unsaved typing stays', async () => {
    const rig = await start({ a: 'x', b: 'x', c: 'x' });
    await rig.turn(run('true'));
    for (const name of ['a', 'b']) rig.workspace.write(name, 'mine');
    rig.workspace.type('c', 'typed');
    await rig.turn(run('echo y > a; echo y > c'));
    expect(await rig.undo()).toEqual([]);
    expect(['a', 'b', 'c'].map(rig.workspace.read)).toEqual(['mine', 'mine', 'x']);
    expect(rig.workspace.unsavedFiles().map((file) => file.text())).toEqual(['typed']);
  });

  test('a command that is stopped, or runs in the background, is covered', async () => {
    const rig = await start({ a: 'x', b: 'x' });
    await rig.turn(run('sleep 0.05; echo y > b', { background: true }), run('until grep -q y b; do sleep 0.01; done'));
    await rig.pausedCommand('echo y > a', 'true');
    rig.chat.stop();
    await rig.chat.idle;
    expect(rig.items('changes').map(({ files }) => files.map((file) => file.path))).toEqual([['b'], ['a']]);
  });

  test('a file that is too large to keep is named', async () => {
    const rig = await start({ big: new Uint8Array(20_000_001), idle: new Uint8Array(20_000_001) });
    await rig.turn(run('rm big'));
    expect(rig.notices()).toContain('Undo does not cover what a command did to big. ');
  });

  test.each([
    ['a tool', [toolUse('move_file', { from: 'a', to: 'b' }), toolUse('move_file', { from: 'b', to: 'd/c' })]],
    ['a command', [run('mv a b'), run('mkdir d; mv b d/c')]],
  ])('moves by %s are undone whole from either end, or not at all', async (_, calls) => {
    const rig = await start({ a: 'only copy' });
    const original = rig.tree();
    await rig.turn(...calls);
    rig.workspace.write('d/c', 'mine');
    expect(await rig.conflicts()).toEqual(['a', 'd/c']);
    expect(await rig.undo('a')).toHaveLength(2);
    expect(Object.keys(rig.tree())).toEqual(['d', 'd/c']);

    rig.workspace.write('d/c', 'only copy');
    const { saveUnsaved } = rig.workspace;
    rig.workspace.saveUnsaved = ({ shown }) =>
      shown === 'a' ? Promise.resolve() : Promise.reject(new Error('Locked'));
    expect(await rig.undo('a')).toEqual(['a: Locked', 'd/c: Locked']);
    expect(Object.keys(rig.tree())).toEqual(['d', 'd/c']);

    rig.workspace.saveUnsaved = saveUnsaved;
    expect(await rig.undo('d/c')).toEqual([]);
    expect(rig.tree()).toEqual(original);
  });

  test('a folder that has left the workspace is not written to', async () => {
    const rig = await start({ a: 'x', b: 'x' });
    await rig.turn(run('printf y > a'), edit('b', 'x', 'y'), toolUse('write_file', { path: 'c', content: 'y' }));
    rig.workspace.roots = () => [];
    const names = ['a', 'b', 'c'];
    expect(await rig.undo()).toEqual(names.map((name) => `${name}: Its folder is no longer part of this workspace.`));
    expect(names.map(rig.workspace.read)).toEqual(['y', 'y', 'y']);
  });
});

test('among many files, the threads pick out those that are changed, gone, new or only just written', async () => {
  const names = ['same', 'changed', 'gone', 'new', 'fresh'];
  const workspace = diskWorkspace(Object.fromEntries(names.map((name) => [name, 'x'])));
  const [same, ...others] = names.map((name) => {
    const stamp = { ...stampOf(fs.lstatSync(workspace.at(name))), isFresh: name === 'fresh' };
    return { path: workspace.at(name), stamp: name === 'new' ? undefined : stamp };
  });
  workspace.write('changed', 'longer');
  fs.rmSync(workspace.at('gone'));
  const files = [...others, ...Array(MANY_FILES + 1).fill(same), ...others];
  expect(await new StampThreads().mayHaveChanged(files, ({ stamp }) => stamp)).toEqual([...others, ...others]);
});

describe.skipIf(process.platform === 'win32')('two chats', () => {
  test('neither overwrites what it has not read, or undoes the other unasked', async () => {
    const rig = await start({ a: 'one two' });
    await rig.turn(toolUse('read_file', { path: 'a' }), edit('a', 'one', '1'));
    await rig.other.turn(edit('a', 'two', '2'));
    const overwrite = toolUse('write_file', { path: 'a', content: 'all mine' });
    await rig.turn(overwrite);
    expect(rig.card(overwrite).reason).toContain('has changed since the model read it');
    expect(await rig.undo()).toEqual(['a: It has just been changed.']);
    expect(rig.workspace.read('a')).toBe('1 2');
    expect([await rig.other.undo(), await rig.undo(), rig.workspace.read('a')]).toEqual([[], [], 'one two']);
  });

  test("an edit that lands between the other chat's snapshot and its write is a conflict", async () => {
    const rig = await start({ a: 'one two' });
    const { folder } = rig.chat;
    const sync = folder.sync.bind(folder);
    folder.sync = async () => {
      if (rig.chat.log.changes.latest && rig.workspace.read('a') === 'one two') rig.workspace.write('a', 'one 2');
      await sync();
    };
    await rig.turn(edit('a', 'one', '1'));
    expect([rig.workspace.read('a'), await rig.conflicts()]).toEqual(['1 2', ['a']]);
  });

  test("one chat's command does not take the other's edits for its own", async () => {
    const rig = await start({ theirs: 'x\n', first: 'x\n', last: 'x\n', own: 'x\n' });
    const finish = await rig.pausedCommand('echo c >> first', 'echo c >> last; echo c >> own');
    const created = toolUse('write_file', { path: 'new', content: 'n' });
    await rig.other.turn(...['theirs', 'first', 'last'].map((name) => edit(name, 'x', 'y')), created);
    await finish();
    expect(rig.changed()).toEqual(['edited first', 'edited last', 'edited own']);
    expect([await rig.conflicts(), await rig.other.conflicts()]).toEqual([['first'], ['last']]);
    expect(await rig.undo()).toHaveLength(1);
    const texts = ['theirs', 'first', 'last', 'own', 'new'].map(rig.workspace.read);
    expect(texts).toEqual(['y\n', 'y\nc\n', 'y\n', 'x\n', 'n']);
  });

  test("one chat's command does not take the other's undo for its own", async () => {
    const rig = await start({ a: 'x' });
    await rig.other.turn(edit('a', 'x', 'y'));
    const finish = await rig.pausedCommand('true', 'true');
    await rig.other.undo();
    await finish();
    expect([rig.workspace.read('a'), rig.changed()]).toEqual(['x', []]);
  });

  test('what changes while both run a command is undone only after asking', async () => {
    const rig = await start({ a: 'x', b: 'x' });
    const finish = await rig.pausedCommand('echo y > a', 'true');
    await rig.other.turn(run('echo y > b'));
    await finish();
    expect([rig.changed(), await rig.conflicts()]).toEqual([['edited a', 'edited b'], ['b']]);
    expect(rig.other.changed()).toEqual(['edited b']);
  });
});
