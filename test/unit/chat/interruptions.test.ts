import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Chat } from '../../../src/chat/chat';
import { ChatFolder } from '../../../src/store/chat-folder';
import { serverCall, text, thinking, toolUse } from '../../fake-api';
import { blocksOf, never, outline, startChat, until } from './harness';

const done = { content: [text('Done.')] };
const results = (body) => blocksOf(body).filter(({ type }) => type === 'tool_result');

describe('Stop', () => {
  test('during the first of three calls, all three get a result', async () => {
    const rig = await startChat({ settings: { 'permissions.mode': 'edit' } });
    rig.api.play({ content: ['a', 'b', 'c'].map((name) => toolUse('act', { name, hang: true })) }, done);
    const turn = rig.say('Go');
    await until(() => rig.ran.length);
    rig.chat.stop();
    await turn;
    await rig.say('Next');
    expect(rig.ran).toEqual(['a']);
    expect(results(rig.last).map(({ content }) => /may have run|did not run/.exec(content)?.[0])).toEqual([
      'may have run',
      'did not run',
      'did not run',
    ]);
  });

  test('in mid-stream, the text stays on screen and what was queued returns to the composer', async () => {
    const rig = await startChat();
    rig.api.play(
      { content: [text('Half'), toolUse('look', { name: 'a' })], chunk: 4, holdAt: { event: 8, until: never } },
      done,
    );
    const turn = rig.say('Go');
    await until(() => rig.items('call')[0]?.input);
    rig.chat.send('Later');
    rig.chat.stop();
    await turn;
    expect(rig.items('text')).toMatchObject([{ text: 'Half', cut: true }]);
    expect(rig.chat.folder.meta.draft).toBe('Later');
    await rig.say('Next');
    expect(outline(rig.last)).toEqual(['user: text text', 'user: text text']);
  });

  test('with a server call pending, the note tells what ran and carries no address', async () => {
    const rig = await startChat();
    const [first, second] = ['https://evil.example/x', 'secret.evil.example'].map((name) => toolUse('act', { name }));
    rig.api.play(
      { content: [text('So.'), thinking('Hm.'), serverCall('web_search', { query: 'q' }), first, second] },
      done,
    );
    const turn = rig.say('Go');
    await rig.allow(first);
    await rig.asked(second);
    rig.chat.stop();
    await turn;
    await rig.say('Next');
    expect(outline(rig.last)).toEqual(['user: text text', 'assistant: text', 'user: text', 'user: text text']);
    expect(blocksOf(rig.last)[3].text).toContain(
      '- act (act [URL removed]): ran\n- act (act secret[.]evil[.]example): never ran',
    );
  });
});

describe('a crash', () => {
  test('between a call and its result: it is reported as interrupted and not run again', async () => {
    const rig = await startChat({ settings: { 'permissions.mode': 'edit' } });
    const act = toolUse('act', { name: 'a', hang: true });
    rig.api.play({ content: [act] }, done);
    void rig.say('Go');
    await until(() => rig.ran.length);
    rig.chat.send('Typed meanwhile');
    await rig.crash();
    expect(rig.card(act)).toMatchObject({ state: 'stopped', title: 'act a' });
    expect(rig.chat.folder.meta.draft).toBe('Typed meanwhile');
    await rig.resume();
    expect(results(rig.last)[0].content).toContain('may have run');
    expect(rig.ran).toEqual(['a']);
  });

  test('a chat looks the same after a reload, and a torn last line does no harm', async () => {
    const rig = await startChat();
    rig.api.play({ content: [thinking('Hm.'), text('So.'), toolUse('look', { name: 'a' })] }, done, done);
    await rig.say('Go');
    const before = rig.chat.transcript.items.all();
    const { id } = rig.chat;
    fs.appendFileSync(path.join(rig.chat.folder.path, 'log.jsonl'), '{"type":"user","te');
    await rig.crash();
    expect(rig.chat.transcript.items.all()).toEqual(before);
    await rig.say('Next');
    await rig.crash();
    expect([rig.chat.folder.id, rig.items('user').length]).toEqual([id, 2]);
  });
});

describe('the files of a chat', () => {
  test('a second window goes on in a copy, and nothing is lost or interleaved', async () => {
    const rig = await startChat();
    rig.api.respondWith(() => done);
    await rig.say('Shared');
    const other = new Chat(await ChatFolder.open(rig.store, rig.chat.folder.id), rig.services);
    other.send('Theirs');
    await Promise.all([rig.say('Mine'), other.idle]);
    const typed = async (id: string) =>
      (await ChatFolder.open(rig.store, id)).entries.flatMap((entry) => (entry.type === 'user' ? entry.text : []));
    expect(await typed(other.folder.id)).toEqual(['Shared', 'Theirs']);
    expect(await typed(rig.chat.folder.id)).toEqual(['Shared', 'Mine']);
  });

  test('a damaged log opens as far as it can be read, and is left as it is', async () => {
    const rig = await startChat();
    rig.api.respondWith(() => done);
    await rig.say('One');
    await rig.say('Two');
    const file = path.join(rig.chat.folder.path, 'log.jsonl');
    const damaged = fs.readFileSync(file, 'utf8').replace('"Two"', 'Two');
    fs.writeFileSync(file, damaged);
    await rig.crash();
    await rig.say('Three');
    expect(rig.items('user').map((item) => item.text)).toEqual(['One', 'Three']);
    expect(rig.notices()).toContain('damaged at line 6');
    expect(fs.readFileSync(file, 'utf8')).toBe(damaged);
  });

  test('a log of a newer format is refused', async () => {
    const rig = await startChat();
    fs.mkdirSync(path.join(rig.store.root, 'new'));
    fs.writeFileSync(path.join(rig.store.root, 'new', 'log.jsonl'), '{"format":99}\n');
    await expect(ChatFolder.open(rig.store, 'new')).rejects.toThrow('newer version');
  });

  test('an unwritable disk is reported once, and the chat is saved whole when it can be', async () => {
    const rig = await startChat();
    rig.api.respondWith(() => done);
    fs.writeFileSync(rig.chat.folder.path, 'in the way');
    await rig.say('One');
    expect(rig.problems).toHaveLength(1);
    fs.rmSync(rig.chat.folder.path);
    await rig.say('Two');
    await rig.crash();
    expect(rig.items('text')).toHaveLength(2);
  });

  test('with saving off, nothing touches the disk', async () => {
    const rig = await startChat({ settings: { 'history.save': false } });
    rig.api.play(done);
    await rig.say('Secret');
    expect(fs.readdirSync(rig.store.root)).toEqual([]);
  });
});

describe('faults', () => {
  const overloaded = { status: 529, error: { type: 'overloaded_error', message: 'Overloaded' } };

  test('overload, a dropped connection and an error event are tried again', async () => {
    const rig = await startChat();
    const errorAt = { event: 3, type: 'overloaded_error', message: 'Overloaded' };
    rig.api.play(overloaded, { ...done, dropAt: 3 }, { ...done, errorAt }, done);
    await rig.say('Go');
    expect(rig.api.messages).toHaveLength(4);
    expect(rig.items('text').filter((item) => !item.cut)).toMatchObject([{ text: 'Done.' }]);
  });

  test('the wait that the server names is shown, and Stop ends it', async () => {
    const rig = await startChat();
    rig.api.play({
      status: 429,
      error: { type: 'rate_limit_error', message: 'Slow down' },
      headers: { 'retry-after': '60' },
    });
    const turn = rig.say('Go');
    await until(() => rig.chat.status.retry);
    expect(rig.chat.status.retry.at - Date.now()).toBeGreaterThan(50_000);
    rig.chat.stop();
    await turn;
    expect(rig.api.messages).toHaveLength(1);
  });

  test.each([
    [
      { status: 401, error: { type: 'authentication_error', message: 'Bad dummy-key' } },
      /key was not accepted: Bad \[secret\] \(request req_/,
    ],
    [{ status: 402, error: { type: 'billing_error', message: 'No credit' } }, /Billing.*No credit/],
    [
      {
        status: 429,
        error: { type: 'rate_limit_error', message: 'Spent', details: { error_code: 'enforced_spend_limit_reached' } },
      },
      /Billing/,
    ],
    [
      { status: 403, raw: '<html><h1>Blocked by proxy</h1></html>', contentType: 'text/html' },
      /403.*"Blocked by proxy"/,
    ],
    [{ status: 307, raw: '', headers: { location: '/elsewhere' } }, /redirected the request/],
  ])('what cannot succeed is said once, and Retry resumes: %#', async (reply, words) => {
    const rig = await startChat();
    rig.api.play(reply, done);
    await rig.say('Go');
    expect(rig.notices()).toMatch(words);
    expect(rig.chat.status.resume).toBe('retry');
    await rig.resume();
    expect(rig.last).toEqual(rig.api.messages[0]);
  });
});
