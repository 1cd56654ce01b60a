import assert from 'node:assert/strict';
import { chromium } from '@playwright/test';
import type { HostMessage, Item, Patch } from '../../src/protocol';
import { answer, buildWebview, call, PanelPage, RUNNING, user } from '../rig/panel-page';
import { findChromium } from '../rig/programs';
import { median, ratio, type Row } from './measure';

const DELTAS = 80;
const DELTA = 50;
const STREAMED = DELTAS * DELTA;
const LONG = 100_000;
const ROUNDS = 5;

const repeat = (piece: (n: number) => string) => Array.from({ length: 4000 }, (_, n) => piece(n)).join('');
const ANSWERS = {
  answer: repeat(
    (n) =>
      `## Step ${n}\n\nThe option \`limit\` in src/a${n}.ts was **renamed**, so the build fails.\n\n- Rename it\n- Test it\n\n`,
  ),
  'code fence':
    '```ts\n' + repeat((n) => `export function step${n}(a: number) {\n  return a * ${n} + "px"; // scaled\n}\n\n`),
  table:
    '| Name | Count | Note |\n|---|--:|---|\n' +
    repeat((n) => `| \`item${n}\` | ${n} | It was **renamed** in version 8 |\n`),
};

/** Blocks that cannot be cut into finished parts. */
const ONE_BLOCK = {
  paragraph: repeat((n) => `The option \`limit${n}\` was **renamed**. `),
  'sub-list': '- Options\n' + repeat((n) => `  - The option \`limit${n}\` was **renamed**\n`),
  'list of "1."': repeat((n) => `1. The option \`limit${n}\` was **renamed**\n`),
  'column of URLs': repeat((n) => `https://example.com/guide/${n}\n`),
};
const LONG_LINES = { 'C#': 'Aa bb<Cc> ', base64: 'QUJD' };

const chatOf = (messages: number): Item[] =>
  Array.from({ length: messages }, (_, n) =>
    n % 2 ? answer(`m${n}`, ANSWERS.answer.slice(0, 400)) : user(`m${n}`, `Question ${n}?`),
  );
const read = (n: number) => call(`Read ${n}`, { parent: 'Script', keptOut: 100 });
const scriptOf = (calls: number) => [
  call('Script', { where: 'sandbox' }),
  ...Array.from({ length: calls }, (_, n) => read(n)),
];

const reset = (items: Item[], feedId = 'chat'): HostMessage => ({
  type: 'reset',
  feedId,
  items,
  draft: '',
  status: RUNNING,
});
const update = (patch: Patch): HostMessage => ({ type: 'update', feedId: 'chat', patches: [patch], status: RUNNING });

/** What is on screen beforehand, and the messages whose cost is measured. */
type Job = [before: HostMessage[], measured: HostMessage[]];

function streaming(earlier: Item[], text: string, from: number): Job {
  const deltas = Array.from({ length: DELTAS }, (_, n) => text.slice(from + n * DELTA, from + (n + 1) * DELTA));
  return [
    [reset([...earlier, answer('a', text.slice(0, from))])],
    deltas.map((delta) => update({ op: 'append', id: 'a', field: 'text', text: delta })),
  ];
}

/** From its first character to its last, in deltas of 200. */
function streamingAll(text: string): Job {
  const deltas = text.match(/.{1,200}/gs).map((delta) => update({ op: 'append', id: 'a', field: 'text', text: delta }));
  return [[reset([answer('a', '')])], deltas];
}

const showing = (text: string): Job => [[], [reset([answer('a', text)])]];

function calling(made: number): Job {
  return [
    [reset(scriptOf(made))],
    Array.from({ length: DELTAS }, (_, n) => update({ op: 'put', item: read(made + n) })),
  ];
}

export default async function (): Promise<Row[]> {
  const browser = await chromium.launch({ executablePath: await findChromium(), args: ['--disable-gpu'] });
  try {
    const page = await browser.newPage({ viewport: { width: 400, height: 800 }, reducedMotion: 'reduce' });
    const panel = new PanelPage(page, await buildWebview());
    await panel.open();
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });

    /** The page's processor time, which covers script, layout and paint, and not the waits for a frame. */
    const busyMs = async () => {
      const { metrics } = await devtools.send('Performance.getMetrics');
      return 1000 * metrics.find(({ name }) => name === 'TaskDuration')!.value;
    };
    const play = async (messages: HostMessage[]) => {
      await page.evaluate((json) => Object.assign(window, { inbox: JSON.parse(json) }), JSON.stringify(messages));
      const began = await busyMs();
      // The copy stands for the one that a real message costs.
      await page.evaluate(`(async () => {
        for (const data of inbox) {
          dispatchEvent(new MessageEvent('message', { data: structuredClone(data) }));
          await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
        }
      })()`);
      return (await busyMs()) - began;
    };
    const run = async ([before, measured]: Job) => {
      await play([reset([], 'other'), ...before]);
      await devtools.send('HeapProfiler.collectGarbage');
      const empty = await panel.log.textContent();
      const ms = await play(measured);
      assert.notEqual(await panel.log.textContent(), empty);
      return ms;
    };
    const compare = async (measure: string, job: Job, baseline: Job, target: number, most = ROUNDS) => {
      const rounds: [number, number][] = [];
      for (let round = 0; round <= most; round++) rounds.push([await run(job), await run(baseline)]);
      const warm = (side: 0 | 1) => median(rounds.slice(1).map((round) => round[side]));
      return ratio(`Panel: ${measure}`, warm(0), warm(1), target);
    };
    const mostNodes = async (messages: number) => {
      await play([reset(chatOf(messages), `paged ${messages}`)]);
      const counts = [];
      for (let turn = 0; turn < 8 && (await panel.button('Show earlier').count()); turn++) {
        await panel.button('Show earlier').dispatchEvent('click');
        counts.push(await page.locator('*').count());
      }
      return Math.max(...counts);
    };

    const rows = [
      await compare(
        'deltas, 2,000 messages to 20',
        streaming(chatOf(2000), ANSWERS.answer, 0),
        streaming(chatOf(20), ANSWERS.answer, 0),
        1.5,
      ),
      await compare('opening, 2,000 messages to 20', [[], [reset(chatOf(2000))]], [[], [reset(chatOf(20))]], 3),
      await compare('calls of a script, after 5,000 to after 20', calling(5000), calling(20), 1.5),
    ];
    for (const [shape, text] of Object.entries(ANSWERS)) {
      rows.push(
        await compare(
          `deltas, end of a 100 KB ${shape} to start`,
          streaming(chatOf(20), text, LONG - STREAMED),
          streaming(chatOf(20), text, 0),
          2,
        ),
      );
    }
    for (const [shape, text] of Object.entries(ONE_BLOCK)) {
      const [whole, tenth] = [50_000, 5000].map((chars) => streamingAll(text.slice(0, chars)));
      rows.push(await compare(`streaming one ${shape}, 50 KB to 5 KB`, whole, tenth, 13, 1));
    }
    for (const [shape, piece] of Object.entries(LONG_LINES)) {
      const [whole, tenth] = [19_000, 1900].map((chars) => showing(`\`\`\`csharp\n${''.padEnd(chars, piece)}\n\`\`\``));
      rows.push(await compare(`one line of ${shape}, 19,000 characters to 1,900`, whole, tenth, 13));
    }
    const cited = (claims: number) => showing(`See https://exam^ple.com/a now. ${'It is so.^ '.repeat(claims - 1)}`);
    rows.push(await compare('citations with one inside a URL, 200 to 20', cited(200), cited(20), 13));
    const [long, short] = [await mostNodes(2000), await mostNodes(200)];
    rows.push({
      measure: `Panel: elements when paging back, 2,000 messages to 200 (${long} / ${short})`,
      value: long / short,
      target: 1.1,
    });
    assert.deepEqual(panel.faults, []);
    return rows;
  } finally {
    await browser.close();
  }
}
