// Random turns over all tools, held against what the fake API received. A marker may arrive only if Show Data Sent
// lists its file, and never once that file is denied. OUTRIDER_MARKER_SEEDS asks for a longer run.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { attachPath } from '../../../src/chat/composer/attach';
import { builtInTools } from '../../../src/tools';
import type { Tool } from '../../../src/tools/tool';
import { Dice } from '../../chaos/dice';
import * as fake from '../../fake-api';
import { dataSentBy } from '../chat/data-sent';
import { blocksOf } from '../chat/harness';
import { isSubagent } from '../chat/subagents';
import { startWith } from '../instructions/rig';
import { anyPath, furnish, INPUTS, markedFiles } from './marked-workspace';

const SEEDS = Number(process.env.OUTRIDER_MARKER_SEEDS ?? 4);
const TURNS = 6;

async function play(seed: number, change = (tool: Tool) => tool) {
  const dice = new Dice(`markers ${seed}`);
  const { markers, files } = markedFiles();
  markers.get('MARK0Z').push('moved-a.ts');
  const rig = await startWith(files);
  furnish(rig.workspace);
  rig.tools.splice(0, Infinity, ...builtInTools(rig.workspace).map(change));
  rig.configure({ 'permissions.mode': 'auto' });

  const [faults, called, arrived] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const markersIn = (text: string) => [...markers.keys()].filter((marker) => text.includes(marker));
  const denied = new Set(['.env']);
  const stillSent = () => [...arrived].filter((marker) => !denied.has(markers.get(marker)[0])).sort();
  const deny = () => {
    for (const path of markers.get(dice.pick(stillSent())) ?? []) denied.add(path);
    rig.configure({ 'permissions.denyPaths': [...denied] });
  };

  let isOver = false;
  rig.api.respondWith((body) => {
    const sent = JSON.stringify(body);
    for (const marker of markersIn(sent)) {
      arrived.add(marker);
      if (denied.has(markers.get(marker)[0])) faults.add(`${markers.get(marker)[0]} arrived after it was denied`);
    }
    // A summary and a subagent's report repeat all that they were shown.
    const everything = { content: [fake.text(`Seen: ${markersIn(sent).join(' ')}.`)] };
    if (fake.asksForSummary(body)) return everything;
    if (isOver) return { content: [fake.text('Done.')] };
    if (dice.chance(3)) deny();
    const blocks = blocksOf(body);
    const script = blocks.findLast(({ type }) => type === 'server_tool_use') as fake.Call | undefined;
    const content = script && !blocks.some((each) => each.tool_use_id === script.id) ? [fake.codeResult(script)] : [];
    const hasResults = blocks.at(-1).type === 'tool_result';
    if (hasResults && dice.chance(60))
      return { content: [...content, ...(isSubagent(body) ? everything.content : [fake.text('Done.')])] };

    const inScript = dice.chance(15) ? fake.serverCall('code_execution', { code: 'work()' }) : undefined;
    const offered = body.tools.filter((tool) => tool.name in INPUTS && (!inScript || tool.allowed_callers));
    const favourites = ['read_file', ...(inScript || isSubagent(body) ? [] : ['edit_file'])];
    const names = new Set(
      Array.from({ length: 3 }, () => dice.pick([...offered.map(({ name }) => name), ...favourites])),
    );
    // Alone, so that a denial while it runs finds every replay of the seed in the same state.
    if (names.has('delegate')) for (const name of names) if (name !== 'delegate') names.delete(name);
    const calls = [...names].map((name) => fake.toolUse(name, INPUTS[name](dice, sent), { script: inScript }));
    for (const name of names) called.add(name);
    return { content: [...content, ...(inScript ? [inScript] : []), ...calls] };
  });

  const attach = () =>
    attachPath(rig.workspace, rig.chat.policy, anyPath(dice)).then(
      (attachment) => rig.chat.composer.attach(attachment),
      () => undefined,
    );
  const compact = () => {
    if (rig.chat.log.history.slots.some(({ role }) => role === 'assistant')) rig.chat.compact();
    return rig.chat.idle;
  };
  const betweenTurns = [
    attach,
    attach,
    deny,
    deny,
    compact,
    compact,
    () => rig.crash().then(skipQuestions),
    () => fs.appendFileSync(rig.workspace.at(dice.pick(['b.ts', 'lib/c.ts', 'style.md'])), '\nChanged.\n'),
  ];
  const lastMessage = () => rig.chat.log.entries.findLastIndex(({ type }) => type === 'user');
  const messages = [
    () => rig.chat.send(dice.pick(['Go.', 'Go.', '']), rig.chat.composer.takeAttachments()),
    () => rig.chat.rerun(lastMessage(), 'Again.'),
    () => rig.commands.submit(rig.chat, '/review', (expansion) => rig.chat.send('/review', [], expansion)),
  ];
  function skipQuestions() {
    const { chat } = rig;
    chat.onEvent(() =>
      queueMicrotask(() => chat.questions.forEach(({ callId }) => chat.answer(callId, { allow: false }))),
    );
  }

  skipQuestions();
  const ways = new Set<string>();
  for (let turn = 0; turn < TURNS; turn++) {
    for (let step = 0; step < 2; step++) if (dice.chance(60)) await dice.pick(betweenTurns)();
    await messages[dice.chance(75) || denied.has('.claude/commands/review.md') ? 0 : 1 + dice.below(2)]();
    await rig.chat.idle;

    const page = await dataSentBy(rig);
    const listed = (marker: string) => page.files.filter(({ path }) => markers.get(marker).includes(path));
    for (const marker of arrived)
      if (listed(marker).length === 0) faults.add(`${markers.get(marker)[0]} is not listed`);
    const latest = Math.max(...page.messages.map(({ number }) => number));
    for (const marker of markersIn(JSON.stringify(rig.last ?? '')))
      if (!listed(marker).some(({ last }) => last === latest))
        faults.add(`${markers.get(marker)[0]} is sent for longer`);
    if (page.files.some(({ path }) => path === '.env' || path === 'missing.ts')) faults.add('Too much is listed');
    for (const way of page.files.flatMap((file) => file.ways)) ways.add(way);
  }

  // In the end, all that has arrived is denied, a few files at a time.
  isOver = true;
  while (stillSent().length > 0) {
    for (let file = 0; file < 3; file++) deny();
    await rig.say('Go.');
  }
  return { faults: [...faults].map((fault) => `Seed ${seed}: ${fault}`), called, ways, tools: rig.tools };
}

test('every file that arrives is listed, and none arrives once it is denied', { timeout: 30_000 * SEEDS }, async () => {
  const runs = [];
  for (let seed = 0; seed < SEEDS; seed++) runs.push(await play(seed));
  expect(runs.flatMap(({ faults }) => faults)).toEqual([]);

  // A new tool needs an input here, and the seeds have to reach every tool and every way out.
  const all = (of: 'called' | 'ways') => [...new Set(runs.flatMap((run) => [...run[of]]))].sort();
  expect(all('called')).toEqual([...runs[0].tools.map(({ name }) => name), 'delegate'].sort());
  expect(all('ways')).toEqual([
    'Attachment',
    'Error',
    'Instructions',
    'Result',
    'Skill list',
    "Subagent's answer",
    'Summary',
  ]);
});

test('a read_file that names no file is caught', { timeout: 30_000 * SEEDS }, async () => {
  const broken = (tool: Tool): Tool => ({
    ...tool,
    async prepare(input, context) {
      const call = await tool.prepare(input, context);
      return tool.name === 'read_file' ? { ...call, run: async () => ({ ...(await call.run()), files: [] }) } : call;
    },
  });
  const expected = [/is not listed/, /arrived after it was denied/];
  let faults = '';
  for (let seed = 0; seed < SEEDS && !expected.every((fault) => fault.test(faults)); seed++)
    faults += (await play(seed, broken)).faults.join('\n');
  for (const fault of expected) expect(faults).toMatch(fault);
});
