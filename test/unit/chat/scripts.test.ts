import { describe, expect, test, vi } from 'vitest';
import * as fake from '../../fake-api';
import { safeName } from '../../../src/base/safe-name';
import { remoteFileIds } from '../../../src/chat/turn/sandbox-files';
import { builtInTools } from '../../../src/tools';
import { blocksOf, outline, sampleTools, startChat, until } from './harness';

const { codeResult, serverCall, text, thinking, toolUse } = fake;
const done = { content: [text('Done.')] };
const newScript = () => serverCall('code_execution', { code: 'work()' });
const answers = (body) => Object.fromEntries(body.messages.at(-1).content.map((block) => [block.tool_use_id, block]));
const scriptable = (ran = []) =>
  sampleTools(ran).map((tool) => ({ ...tool, ...(tool.readOnly && { scriptOutput: 'text.' }) }));

describe('scripts that call tools', () => {
  test('get whole data as text, and are refused what needs approval', async () => {
    const long = 'line\n'.repeat(5000);
    const rig = await startChat({ tools: builtInTools, files: { 'long.txt': long, 'b.txt': 'needle\n' } });
    const script = newScript();
    const inputs = [
      ['read_file', { path: 'long.txt' }],
      ['list_files', {}],
      ['search_files', { pattern: 'needle' }],
      ['read_file', { path: '../outside' }],
      ['run_command', { command: 'true' }],
    ] as const;
    const calls = inputs.map(([name, input]) => toolUse(name, input, { script }));
    rig.api.play({ content: [script, ...calls] }, { content: [codeResult(script), text('Done.')] });
    await rig.say('Go');
    expect(calls.map(({ id }) => answers(rig.last)[id].content)).toEqual([
      long,
      '{"files":["b.txt","long.txt"],"truncated":false}',
      '{"matches":[{"path":"b.txt","line":1,"text":"needle"}],"truncated":false}',
      expect.stringContaining('approval'),
      expect.stringContaining('may not call run_command'),
    ]);
    expect(rig.card(calls[0])).toMatchObject({ parent: script.id, keptOut: long.length });
  });

  test('their rounds are not steps', async () => {
    const rig = await startChat({ tools: () => scriptable(), settings: { 'limits.steps': 1 } });
    const script = newScript();
    const round = () => toolUse('look', { name: 'a' }, { script });
    rig.api.play(
      { content: [script, round()] },
      { content: [round()], whole: true },
      { content: [codeResult(script), text('Done.')] },
    );
    await rig.say('Go');
    expect(rig.items('text')).toHaveLength(1);
  });

  test('one that reads too much gets errors, and the chat is small again afterwards', async () => {
    const rig = await startChat({ tools: builtInTools, files: { 'big.txt': 'x'.repeat(4_500_000) } });
    const script = newScript();
    const calls = Array.from({ length: 9 }, () => toolUse('read_file', { path: 'big.txt' }, { script }));
    rig.api.play(
      { content: [thinking('Hm.'), script, ...calls] },
      { content: [codeResult(script, { stdout: 'sum 7' }), text('Done.')], usage: { input_tokens: 3000 } },
      done,
    );
    await rig.say('Go');
    expect(Object.values(answers(rig.last)).filter((block) => block.is_error)).toHaveLength(5);
    await rig.say('Next');
    expect(JSON.stringify(rig.last.messages).length).toBeLessThan(3000);
    expect(blocksOf(rig.last)[2].text).toContain('sum 7');
  }, 30_000);

  test('one that was refused for its size is told how to go on, and that works', async () => {
    const rig = await startChat({ tools: builtInTools, files: { 'big.txt': 'x'.repeat(4_500_000) } });
    const [first, second, third] = [newScript(), newScript(), newScript()];
    const read = (script) => toolUse('read_file', { path: 'big.txt' }, { script });
    const [atOnce, afterDirectCall] = [read(second), read(third)];
    rig.api.play(
      { content: [first, ...Array.from({ length: 5 }, () => read(first))] },
      { content: [codeResult(first), second, atOnce], usage: { input_tokens: 3000 } },
      { content: [codeResult(second), toolUse('list_files', {})], usage: { input_tokens: 3000 } },
      { content: [third, afterDirectCall], usage: { input_tokens: 3000 } },
      { content: [codeResult(third), text('Done.')], usage: { input_tokens: 3000 } },
    );
    await rig.say('Go');
    expect(answers(rig.api.messages[2])[atOnce.id].content).toMatch(/call any tool directly/);
    expect(answers(rig.last)[afterDirectCall.id].content).toHaveLength(4_500_000);
  }, 30_000);

  test('a round gives up after three minutes, and Stop ends a script', async () => {
    const ran = [];
    const rig = await startChat({ tools: () => scriptable(ran) });
    const script = newScript();
    const hang = () => toolUse('look', { name: 'a', hang: true }, { script });
    const timers = vi.spyOn(globalThis, 'setTimeout');
    rig.api.play({ content: [text('So.'), script, hang()] }, { content: [hang()], whole: true }, done);
    const turn = rig.say('Go');
    await until(() => ran.length === 1);
    timers.mock.calls.find(([, ms]) => ms > 170_000 && ms <= 180_000)[0]();
    timers.mockRestore();
    await until(() => ran.length === 2);
    expect(blocksOf(rig.last).at(-1).content).toContain('gave up');
    rig.chat.stop();
    await turn;
    await rig.say('Next');
    expect(outline(rig.last)).toEqual(['user: text text', 'assistant: text', 'user: text', 'user: text text']);
  });

  test.each([{ zeroDataRetention: true }, { 'sandbox.callTools': false }, { model: 'claude-haiku-4-5' }])(
    'with %j, tools are direct only',
    async (settings) => {
      const rig = await startChat({ tools: builtInTools, settings, files: { a: 'Alpha' } });
      rig.api.play({ content: [toolUse('read_file', { path: 'a' })] }, done);
      await rig.say('Go');
      expect(JSON.stringify(rig.last.tools.filter((tool) => tool.input_schema))).not.toMatch(
        /allowed_callers|A script gets/,
      );
      expect(blocksOf(rig.last).at(-1).content).toContain('Alpha');
    },
  );
});

describe('tool search', () => {
  const many = (length: number) =>
    Array.from({ length }, (_, n) => ({ ...sampleTools([])[0], name: `mcp__s__t${n}`, deferred: true }));

  test('with 1,000 deferred tools, the rest stays under 9,000 characters and never changes', async () => {
    const rig = await startChat({ tools: (workspace) => [...builtInTools(workspace), ...many(1000)] });
    rig.api.respondWith(() => ({ content: [thinking('Hm.'), text('Done.')] }));
    await rig.say('One');
    rig.tools.push(many(1001)[1000]);
    await rig.say('Two');
    const [first, second] = rig.api.messages.map(({ system, tools }) =>
      JSON.stringify([system, tools.filter((tool) => !tool.defer_loading)]),
    );
    expect(first.length).toBeLessThan(9000);
    expect(second).toBe(first);
    expect(outline(rig.last)[1]).toBe('assistant: thinking text');
  });

  test('a tool that was found and has gone stays declared, and says so when called', async () => {
    const rig = await startChat({ tools: () => [...sampleTools([]), ...many(2)] });
    const search = serverCall('tool_search_tool_bm25', { query: 'looking' });
    rig.api.play({ content: [search, fake.toolSearchResult(search, ['mcp__s__t1']), text('Found.')] });
    await rig.say('One');
    expect(rig.card(search)).toMatchObject({ title: 'Searched tools for "looking"', output: 'mcp__s__t1' });
    rig.tools.length = 2;
    for (const toolSearch of ['bm25', 'off']) {
      rig.configure({ toolSearch });
      rig.api.play({ content: [toolUse('mcp__s__t1', { name: 'a' })] }, done);
      await rig.say('Again');
      expect(blocksOf(rig.last).at(-1).content).toContain('gone');
    }
  });
});

describe('files', () => {
  async function withUpload() {
    const rig = await startChat({ files: { 'data.csv': 'a,b\n' } });
    const api = await rig.services.connect(rig.chat);
    const { value: id } = await api.files.upload(
      { name: 'data.csv', path: rig.workspace.at('data.csv') },
      new AbortController().signal,
    );
    rig.chat.log.append({ type: 'upload', fileId: id, path: 'data.csv', baseUrl: rig.api.url });
    rig.chat.composer.attach({
      kind: 'upload',
      label: 'data.csv',
      blocks: [{ type: 'container_upload', file_id: id }],
    });
    rig.api.respondWith(() => ({ content: [thinking('Hm.'), text('Done.')] }));
    return Object.assign(rig, { id });
  }

  test('what the sandbox wrote is fetched and kept under a safe name', async () => {
    const rig = await withUpload();
    const script = newScript();
    rig.api.files.set('file_chart', {
      name: '../../chart.png',
      type: 'image/png',
      content: Buffer.from('png'),
      generated: true,
    });
    rig.api.play({ content: [script, codeResult(script, { files: ['file_chart'] }), text('Drawn.')] });
    await rig.say('Plot');
    await rig.crash();
    const [file] = rig.items('file');
    expect(file).toMatchObject({ name: 'chart.png', image: true });
    expect(String(await rig.chat.folder.getBlob(file.blob))).toBe('png');
    expect(String(rig.api.files.get(rig.id).content)).toBe('a,b\n');
    expect(remoteFileIds(rig.chat.log.entries)).toEqual([rig.id, 'file_chart']);
  });

  test('an upload that has expired, or that the policy now rules out, becomes a note', async () => {
    const expired = await withUpload();
    await expired.say('One');
    expired.api.files.clear();
    await expired.say('Two');
    expect(expired.api.rejections.splice(0)).toHaveLength(1);

    const tightened = await withUpload();
    tightened.configure({ zeroDataRetention: true });
    await tightened.say('One');
    for (const rig of [expired, tightened]) expect(blocksOf(rig.last)[0].text).toContain('no longer available');
  });

  test.each([
    ['a/b\\c.csv', 'c.csv'],
    ['.bashrc', 'bashrc'],
    ['NUL.txt', '_NUL.txt'],
    ['x\u202egnp.exe', 'x_gnp.exe'],
    ['..', 'file'],
  ])('the name %j is saved as %j', (name, safe) => expect(safeName(name)).toBe(safe));
});
