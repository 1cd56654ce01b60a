import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { typedRules } from '../../../src/policy/permissions/always-allow';
import { decide, offersFreeEdits } from '../../../src/policy/permissions/decide';
import { AlwaysAllowed } from '../../../src/store/always-allowed';
import { builtInTools } from '../../../src/tools';
import { text, toolUse } from '../../fake-api';
import { policyOf } from '../policy/scopes';
import { caller } from '../tools/caller';
import { diskWorkspace } from '../workspace/disk-workspace';
import { blocksOf, pathUse, startChat, until } from './harness';

const done = { content: [text('Done.')] };

async function judge(line: string, alwaysAllowed: string[] = [], permissions = {}) {
  const workspace = diskWorkspace({ 'src/deep/a': '', 'my app/a': '', '.git/a': '' });
  fs.symlinkSync(path.dirname(workspace.folder), workspace.at('out'));
  const { effect } = await caller(workspace).prepare('run_command', {
    command: line.replace('ROOT', workspace.folder),
  });
  return decide(effect, policyOf({ user: { permissions } }, { chat: { alwaysAllowed } }));
}

describe.skipIf(process.platform === 'win32')('rules', () => {
  test.each([
    ['cd ROOT && npx ava test/retry.ts 2>&1 | tail -30', ['npx ava <files>']],
    ['git status --short && git log --oneline | head -5', ['git status *', 'git log --oneline']],
    ['npx tsc --noEmit 2>&1', ['npx tsc --noEmit']],
    ['git diff --stat 2>/dev/null | tail -3', ['git diff --stat']],
    ['cd "my app" && make > /dev/null 2>&1 && cd ../src/deep && make', ['make']],
    ['git stash list', ['git stash list']],
    [`git commit -m "it's *"`, [`git commit -m "it's *"`]],
    ["rm '*'", ["rm '*'"]],
    ['ls | grep -v x | grep -A 3 -e a -e b | sort -rn | uniq -c | cut -d: -f1 | sed -n 1,5p | tr a b | wc -l', ['ls']],
    ['ls | tail -3 .env', ['ls', 'tail -3 .env']],
    ['ls | tee out.txt', ['ls', 'tee out.txt']],
  ])('%s proposes %j, which then allow it', async (line, rules) => {
    expect(await judge(line)).toEqual({ verdict: 'ask', rules });
    expect(await judge(line, rules)).toEqual({ verdict: 'allow' });
  });

  test.each(['sudo ls', 'ls | sh', 'ls | python3', 'ls | xargs rm', 'cd /etc && ls', 'ls > f'])(
    '%s proposes nothing',
    async (line) =>
      expect({ rules: undefined, ...(await judge(line)) }).toMatchObject({ verdict: 'ask', rules: undefined }),
  );

  test.each([
    ...['cd ..', 'cd out', 'cd out/..', 'cd', 'cd -', 'cd .git', 'cd missing', 'cd src || cd ..'].map(
      (cd) => `${cd} && ls`,
    ),
    ...['cd src | ls && cd .. && ls', 'head', 'ls && grep a', 'ls | ./head', 'ls | head < f'],
    ...['grep a f', 'grep -r a', 'grep -f f', 'grep f -e a', 'grep -e a f', 'sort -o f', 'sort -ro f', 'uniq - f'].map(
      (filter) => `ls | ${filter}`,
    ),
    ...['wc --files0-from=f', "sed 'w f'", "sed 's/a/b/e'", 'sed -i 1d', 'jq env', 'cat f', 'head -- -1'].map(
      (filter) => `ls | ${filter}`,
    ),
  ])('%s is more than ls', async (line) => {
    expect((await judge(line, [], { allowCommands: ['ls'] })).verdict).toBe('ask');
  });

  test('dressings leave a prefix from the settings, and a denial, in force', async () => {
    const line = 'cd src && npm test -- -u 2>&1 | tail -5';
    expect((await judge(line, [], { allowCommands: ['npm test'] })).verdict).toBe('allow');
    expect((await judge(line, ['npm *'], { denyCommands: ['tail'] })).verdict).toBe('deny');
  });

  test.each([
    ['rm -rf build', 'rm -rf build keepme ../outside/gone.txt', 'ask'],
    ['git stash list', 'git stash drop', 'ask'],
    ["rm '*'", 'rm a', 'ask'],
    ['npx ava <files>', 'npx ava test/a.ts test/b.ts', 'allow'],
    ['npx ava <files>', 'npx ava ../evil.js', 'ask'],
    ['npx ava <files>', 'npx ava /tmp/evil.js', 'ask'],
    ['npx ava <files>', 'npx ava --update-snapshots', 'ask'],
    ['git log *', 'git log -p main', 'allow'],
    ['*', 'ls', 'ask'],
  ])('under %s, %s is %s', async (rule, line, verdict) => expect((await judge(line, [rule])).verdict).toBe(verdict));
});

test("a card's title leaves out a cd that leads nowhere else", async () => {
  const workspace = diskWorkspace({ 'src/a': '' });
  const lines = [`cd ${workspace.folder} && ls`, `cd "${workspace.folder}/" && ls`, 'cd src && ls'];
  const calls = await Promise.all(lines.map((command) => caller(workspace).prepare('run_command', { command })));
  expect(calls.map(({ summary }) => summary)).toEqual(['Run ls', 'Run ls', 'Run cd src && ls']);
});

test('a typed rule must cover the command on the card', () => {
  const commands = [['git', 'log', '-3'], ['ls']];
  expect(typedRules(' git  log * \r\n\nls\n', commands)).toEqual(['git  log *', 'ls']);
  for (const rule of ['git log', 'gti *', '*']) expect(() => typedRules(rule, commands)).toThrow('does not cover');
  expect(() => typedRules(' ', commands)).toThrow('Type a rule');
});

test('released prefixes keep working, and a change reaches every window of that workspace', async () => {
  const { folder } = diskWorkspace();
  const [one, two, elsewhere] = ['/a', '/a', '/b'].map(
    (name) => new AlwaysAllowed(folder, name, ['npm test'], () => {}),
  );
  onTestFinished(() => [one, two, elsewhere].forEach((window) => window.dispose()));
  expect(one.current.rules).toEqual(['npm test *']);
  one.add('rules', ['ls']);
  two.add('hosts', ['a.test', 'b.test']);
  one.revoke('hosts', 'a.test');
  two.revoke('rules', 'npm test');
  await until(() => one.current.rules.length === 1);
  const left = { rules: ['ls'], hosts: ['b.test'] };
  expect([one.current, two.current, elsewhere.current]).toEqual([left, left, { rules: ['npm test *'], hosts: [] }]);
});

test("free edits are offered only where they would spare the question, and the administrator's cap allows", () => {
  const offered = (name: string, scopes = {}) =>
    offersFreeEdits({ kind: 'edit', paths: [pathUse(name)] }, policyOf(scopes));
  expect([offered('a'), offered('.vscode/a'), offered('a', { admin: { 'permissions.mode': 'ask' } })]).toEqual([
    true,
    false,
    false,
  ]);
});

describe('a question that waits', () => {
  test('is answered by a mode that would not ask it, and by no other', async () => {
    const rig = await startChat();
    const [plain, sensitive] = ['a', '.vscode/b'].map((name) => toolUse('act', { name }));
    rig.api.play({ content: [plain, sensitive] }, done);
    const turn = rig.say('Go');
    await rig.asked(plain);
    rig.chat.choose({ mode: 'edit' });
    await rig.asked(sensitive);
    rig.chat.choose({ mode: 'auto' });
    expect([rig.ran, rig.chat.questions.length]).toEqual([['a'], 1]);
    await rig.allow(sensitive);
    await turn;
  });

  test('when denied, skips the later changes of its response, but not its reads or the next response', async () => {
    const rig = await startChat({ files: { a: 'x' }, tools: builtInTools });
    const edit = (old_text: string, new_text: string) =>
      toolUse('edit_file', { path: 'a', edits: [{ old_text, new_text }] });
    const [first, next] = [edit('x', 'y'), edit('x', 'w')];
    const later = [edit('y', 'z'), toolUse('run_command', { command: 'rm a' }), toolUse('read_file', { path: 'a' })];
    rig.api.play({ content: [first, ...later] }, { content: [next] }, done);
    const turn = rig.say('Go');
    await rig.asked(first);
    rig.chat.answer(first.id, { allow: false });
    await rig.allow(next);
    await turn;
    const results = blocksOf(rig.last).filter(({ type }) => type === 'tool_result');
    const skipped = expect.stringMatching(/^Skipped, because the user denied/);
    expect(results.slice(1, 4).map(({ content }) => content)).toEqual([
      skipped,
      skipped,
      expect.stringContaining('\tx'),
    ]);
    expect(rig.workspace.read('a')).toBe('w');
  });

  test.each([
    ['Allow', (chat, id) => chat.answer(id, { allow: true }), 'sent'],
    ['Deny', (chat, id) => chat.answer(id, { allow: false }), 'sent'],
    ['a looser mode', (chat) => chat.choose({ mode: 'edit' }), 'sent'],
    ['a stricter mode', (chat) => chat.choose({ mode: 'plan' }), 'draft'],
    ['Stop', (chat) => chat.stop(), 'draft'],
    ['closing the chat', (chat) => chat.close(), 'draft'],
  ])('keeps its note through %s', async (_, act, place) => {
    const rig = await startChat();
    const call = toolUse('act', { name: 'a' });
    rig.api.play({ content: [call] }, done);
    const turn = rig.say('Go');
    await rig.asked(call);
    rig.chat.setNote(call.id, 'Use tabs');
    expect(rig.card(call).approval.note).toBe('Use tabs');
    await act(rig.chat, call.id);
    await turn;
    const places = { sent: JSON.stringify(rig.last.messages), draft: rig.chat.folder.meta.draft };
    expect(Object.entries(places).flatMap(([name, all]) => all.match(/Use tabs/g)?.map(() => name) ?? [])).toEqual([
      place,
    ]);
  });
});

describe.skipIf(process.platform === 'win32')('a pipeline', () => {
  test.each([
    ['sh -c "echo é; exit 3" 2>&1 | tail -1', 'é', 3],
    ['cd . && (exit 4) |& cat | cat && echo hidden', '[No output]', 4],
    ['yes | head -1 && echo on', 'y\non', 0],
    ['echo a | grep b | wc -l', '0', 0],
    ['false | cat || echo handled', 'handled', 0],
    ['! false | cat', '[No output]', 0],
    ['echo "é $(yes | head -1)" \\\n | cat # a | b', 'é y', 0],
    ['cat <<E | tr a b\na | a\nE', 'b | b', 0],
    ['for a in 1 2; do echo $a; done 2>&1 |\n while read b; do echo "<$b>"; done | tail -1', '<2>', 0],
    ['case a in a|b) A=1 printenv A | cat;; esac', '1', 0],
    ['time echo a | cat', 'a', 0],
  ])('%s gives %j and exit code %i', async (command, output, exitCode) => {
    const result = await caller(diskWorkspace()).call('run_command', { command });
    expect(result.text.trim().slice(0, output.length)).toBe(output);
    expect(result).toMatchObject({ isError: exitCode !== 0, detail: { command, exitCode } });
  });
});
