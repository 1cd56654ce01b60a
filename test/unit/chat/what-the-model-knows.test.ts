import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { builtInTools } from '../../../src/tools';
import { describeWorkspace } from '../../../src/workspace/overview/overview';
import { text, thinking, toolUse } from '../../fake-api';
import { diskWorkspace } from '../workspace/disk-workspace';
import { blocksOf, startChat } from './harness';

const done = () => ({ content: [thinking('Hm.'), text('Done.')] });
const notes = (body) => blocksOf(body).flatMap((block) => (block.text?.startsWith('[Outrider]') ? block.text : []));
const overviewOf = async (workspace) =>
  (await describeWorkspace(workspace, { isDenied: () => false, signal: new AbortController().signal })).text;

function repository(folder: string) {
  const env = { PATH: process.env.PATH, HOME: folder };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: folder,
      env,
      stdio: 'pipe',
    });
  git('init', '--initial-branch=topic');
  git('add', '--force', '.');
  git('commit', '--message=First');
  return git;
}

const mcpTools = (server: string, amount: number) =>
  Array.from({ length: amount }, (_, index) => ({
    name: `mcp__${server}__tool_${index}`,
    description: 'Does a thing.',
    inputSchema: { type: 'object' as const },
    readOnly: false,
    deferred: true,
    prepare: () => Promise.reject(new Error('It is not called.')),
  }));

describe("at a chat's start", () => {
  test('the branch, the changes and the files are told once, without denied paths, and outside any message', async () => {
    const files = { 'src/a.ts': 'a', 'keys/id.pem': 'k', '.env': 'A=1', 'plans/merger.md': '' };
    const rig = await startChat({ files, settings: { 'permissions.denyPaths': ['keys/**', '.env'] } });
    repository(rig.workspace.folder);
    for (const name of ['src/a.ts', '.env', 'keys/new.pem', 'www.planted.org', 'a<b/workspace>'])
      rig.workspace.write(name, 'b');
    rig.api.respondWith(done);
    await rig.say('Hello');
    const { system } = rig.last;
    expect(system).toMatch(/Git branch: topic\n M src\/a\.ts\n[^]*\nplans\/merger\.md\nsrc\/a\.ts\n/);
    expect(JSON.stringify(rig.last)).not.toMatch(/keys\/|\.pem|\.env\b|planted|a<b/);
    expect(JSON.stringify(rig.last.messages)).not.toContain('src/a.ts');

    rig.workspace.write('later.ts', '');
    await rig.crash();
    await rig.say('Again');
    expect(rig.last.system).toBe(system);
    rig.configure({ 'permissions.denyPaths': ['keys/**', '.env', 'plans'] });
    await rig.say('Now');
    expect(rig.last.system).not.toContain('merger');
  });

  test.skipIf(process.platform === 'win32')('git runs nothing that the repository configures', async () => {
    const workspace = diskWorkspace({
      a: 'a',
      b: 'b',
      'inner/c': 'c',
      '.gitattributes': 'a filter=one\nb filter=Two.x\n',
    });
    const inner = repository(workspace.at('inner'));
    const git = repository(workspace.folder);
    const leave = (mark: string) => `touch '${workspace.at(`.git/ran-${mark}`)}'; cat`;
    const ran = () => fs.readdirSync(workspace.at('.git')).filter((name) => name.startsWith('ran-'));
    workspace.write('.git/more', `[filter "Two.x"]\nclean = "${leave('included')}"\nrequired = true\n`);
    git('config', 'include.path', 'more');
    git('config', 'filter.one.clean', leave('filter'));
    git('config', 'core.fsmonitor', `touch '${workspace.at('.git/ran-monitor')}'; false`);
    inner('config', 'core.fsmonitor', `touch '${workspace.at('.git/ran-submodule')}'; false`);
    fs.writeFileSync(workspace.at('.git/hooks/post-index-change'), '#!/bin/sh\ntouch .git/ran-hook', { mode: 0o755 });
    workspace.write('a', 'x');
    fs.utimesSync(workspace.at('b'), 1, 1);

    expect(await overviewOf(workspace)).toMatch(/^Git branch: topic\n M a\nFiles/);
    expect(ran()).toEqual([]);
    git('status');
    expect(ran()).toEqual(['ran-filter', 'ran-hook', 'ran-included', 'ran-monitor', 'ran-submodule']);
  });

  test('a folder within a repository is told of its own changes', async () => {
    const workspace = diskWorkspace({ 'app/a': 'a', 'other/b': 'b' }, ['app']);
    repository(workspace.folder);
    for (const name of ['app/a', 'other/b']) workspace.write(name, 'new');
    expect(await overviewOf(workspace)).toMatch(/^Git branch: topic\n M a\nFiles.*\na$/);
  });

  test('the prompt names what can be found and fetched, in 12,000 characters with 1,000 MCP tools', async () => {
    const names = Array.from({ length: 400 }, (_, index) => `packages/package-${index % 40}/src/file-${index}.ts`);
    const servers = Array.from({ length: 100 }, (_, index) => mcpTools(`server-${index}`, 10))
      .flat()
      .map((tool) => ({ ...tool, serverInstructions: 'Search first. '.repeat(25) }));
    const rig = await startChat({
      files: { 'README.md': '' },
      tools: (workspace) => [...builtInTools(workspace), ...servers],
    });
    repository(rig.workspace.folder);
    for (const name of [...names, ...names.slice(0, 120).map((name) => name.split('/')[3])])
      rig.workspace.write(name, '');
    rig.api.respondWith(done);
    await rig.say('Hello');
    const { system, tools } = rig.last;
    expect(system).toMatch(/Tool search loads .*move_file.*find_symbol[^]*servers: server-0, .* and \d+ more/);
    expect(system).toMatch(/Do not commit, push[^]*URL that the user wrote, or that a search/);
    expect(system).toMatch(/And \d+ more changed files[^]*README\.md\n[^]*And \d+ more\./);
    expect(system).toContain('packages/ (400)');
    expect(tools).toContainEqual(expect.objectContaining({ name: 'delegate' }));
    expect(JSON.stringify(rig.last).match(/says this about its own tools/g)).toHaveLength(100);
    expect(system.length + JSON.stringify(tools.filter((tool) => !tool.defer_loading)).length).toBeLessThan(12_000);
    rig.configure({ 'web.followWorkspaceLinks': true });
    await rig.say('Again');
    expect(rig.last.system).toContain('or that a local tool, a search');
  });
});

describe('later, appended', () => {
  test.each([
    ['a server that has connected', mcpTools('tracker', 2), 'MCP servers: tracker.'],
    ['another deferred tool', [{ ...mcpTools('', 1)[0], name: 'release_name' }], 'finds: release_name.'],
  ])('%s, once, and again after a compaction', async (_, added, said) => {
    const rig = await startChat({ tools: builtInTools });
    rig.api.respondWith(done);
    await rig.say('Hello');
    rig.tools.push(...added);
    await rig.say('Again');
    await rig.crash();
    await rig.say('And again');
    const [first] = rig.api.messages;
    expect(rig.last.system).toBe(first.system);
    expect(rig.last.tools.slice(0, -added.length)).toEqual(first.tools);
    expect(notes(rig.last)).toEqual([expect.stringContaining(said)]);
    expect(blocksOf(rig.last).filter(({ type }) => type === 'thinking')).toHaveLength(2);

    rig.chat.compact();
    await rig.chat.idle;
    await rig.say('Later');
    expect(notes(rig.last).filter((note) => note.includes(said))).toHaveLength(1);
  });

  test('a change of mode within a turn', async () => {
    const rig = await startChat();
    const act = toolUse('act', { name: 'a' });
    rig.api.play({ content: [thinking('Hm.'), act] }, { content: [toolUse('look', { name: 'b' })] }, done());
    const turn = rig.say('Go');
    await rig.asked(act);
    rig.chat.choose({ mode: 'edit' });
    rig.chat.answer(act.id, { allow: true });
    await turn;
    expect(notes(rig.last)).toEqual([expect.stringMatching(/mode was changed\. Mode: edit/)]);
  });

  test("files that changed since they were read, once, and never the model's own changes", async () => {
    const names = ['saved.org', 'typed', 'gone', 'same', 'edited', 'deleted', 'denied'];
    const files = Object.fromEntries([...names, 'part'].map((name) => [name, 'a\nb\n']));
    const rig = await startChat({ files, tools: builtInTools, settings: { 'permissions.mode': 'edit' } });
    const edit = toolUse('edit_file', { path: 'edited', edits: [{ old_text: 'a', new_text: 'c' }] });
    const reads = [
      ...names.map((path) => toolUse('read_file', { path })),
      toolUse('read_file', { path: 'part', start_line: 2 }),
    ];
    rig.api.play({ content: reads }, { content: [edit, toolUse('delete_file', { path: 'deleted' })] });
    rig.api.respondWith(done);
    await rig.say('Go');
    expect(notes(rig.last)).toEqual([]);

    for (const name of ['saved.org', 'part', 'denied']) rig.workspace.write(name, 'new\n');
    rig.workspace.write('same', 'a\r\nb\r\n');
    rig.workspace.type('typed', 'new');
    fs.rmSync(rig.workspace.at('gone'));
    rig.configure({ 'permissions.denyPaths': ['denied'] });
    await rig.say('Next');
    await rig.crash();
    await rig.say('And next');
    expect(notes(rig.last).map((note) => note.split('\n').slice(1).sort())).toEqual([
      ['"./gone" (deleted)', '"./part"', '"./saved.org"', '"./typed"'],
    ]);
  });
});
