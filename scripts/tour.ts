// The tour's part of the model. Its words and web pages are scripted; each step follows from what the tools returned.
import { randomUUID } from 'node:crypto';
import {
  documentCitation,
  fetchResult,
  searchCitation,
  searchResult,
  serverCall,
  text,
  thinking,
  toolUse,
  type Block,
  type MessagesBody,
  type Reply,
} from '../test/fake-api';
import { blocksOf } from '../test/fake-api/wire';
import { isBatchRow, tourBatch } from './tour-batch';
import { isResearch, researchContent } from './tour-research';

const LABEL =
  '**Scripted tour.** No model is answering, and the web pages are made up. ' +
  'The commands, the file search and the edit are real, on a copy of the sample project.';

const FAULT = { old_text: 'km: row.km,', new_text: 'km: Number(row.km),' };
const SOURCES = ['src/csv.js', 'src/legs.js', 'src/summary.js'];

const JOINS = 'If either operand of + is a string, both are joined as text.';
const CONVERT = 'Convert text with Number() where it enters the program.';
const ADDITION = { url: 'https://docs.example.com/javascript/addition', title: 'The + operator (scripted page)' };
const NUMBERS = { url: 'https://docs.example.com/javascript/numbers', title: 'Numbers from text (scripted page)' };
const NUMBERS_TEXT = `Every cell of a CSV file is text, even one that holds only digits. ${CONVERT}`;

type Step = 'reproduce' | 'search' | 'read' | 'edit' | 'verify' | 'escape';

interface Outcome {
  failed: boolean;
  output: string;
  /** Whether the tour runs where every command is confined. */
  confined: boolean;
}

/** A call's id names its step, so the tour keeps no state and survives a reload or a second chat. */
const call = (step: Step, name: string, input: unknown) =>
  toolUse(name, input, { id: `toolu_${step}_${randomUUID().replaceAll('-', '')}` });

const runTests = (step: Step) => call(step, 'run_command', { command: 'node --test' });
const end = (reason: string) => [
  text(
    `${reason}\n\nThe scripted tour ends here. Send /research to see subagents, or any other message to start again.`,
  ),
];

/** The totals that Node's test runner prints, if it got that far. */
function testTotals(output: string) {
  const [passed, failed] = ['pass', 'fail'].map((word) => new RegExp(`[#ℹ] ${word} (\\d+)`).exec(output)?.[1]);
  return passed && failed ? { passed: Number(passed), failed: Number(failed) } : undefined;
}

function research(body: MessagesBody): Block[] {
  const declared = (name: string) => body.tools?.some((tool) => tool.name === name);
  if (!declared('web_search') || !declared('web_fetch')) return [];
  const search = serverCall('web_search', { query: 'JavaScript + joins strings instead of adding' });
  const fetch = serverCall('web_fetch', { url: NUMBERS.url });
  const earlierDocuments = body.messages
    .flatMap((message) => blocksOf(message.content))
    .filter((block) => block.type === 'document' || block.type === 'web_fetch_tool_result').length;
  const start = NUMBERS_TEXT.indexOf(CONVERT);
  return [
    search,
    searchResult(search, [ADDITION, NUMBERS]),
    fetch,
    fetchResult(fetch, { ...NUMBERS, text: NUMBERS_TEXT }),
    text('With a string on either side, `+` joins instead of adding.', [
      searchCitation({ ...ADDITION, cited_text: JOINS }),
    ]),
    text(' '),
    text('The place to convert is where the text comes in.', [
      documentCitation({ document_index: earlierDocuments, title: NUMBERS.title, cited_text: CONVERT, start }),
    ]),
    text('\n\n'),
  ];
}

const after: Record<Step, (outcome: Outcome, body: MessagesBody) => Block[]> = {
  reproduce({ output }) {
    const totals = testTotals(output);
    if (!totals) return end('The tests did not run, so I have nothing to go on and changed nothing.');
    if (totals.failed === 0) return end(`No test fails (${totals.passed} passed), so there is nothing to fix.`);
    return [
      text(
        `${totals.failed} of ${totals.passed + totals.failed} tests failed. I will follow the distances through the code.`,
      ),
      call('search', 'search_files', { pattern: '\\bkm\\b|parseCsv' }),
    ];
  },
  search({ failed, output }) {
    if (failed || !output.includes('legs.js')) return end('The search did not find the code that I expected.');
    return SOURCES.map((path) => call('read', 'read_file', { path }));
  },
  read({ failed, output }, body) {
    if (failed) return end('I could not read all three files, so I changed nothing.');
    if (!output.includes(FAULT.old_text)) return end('`src/legs.js` no longer has the line that this tour can fix.');
    return [
      ...research(body),
      text(
        'The cause spans three files: `csv.js` returns every cell as a string, `legs.js` passes `km` on as it is, ' +
          'and `summary.js` sums it with `+`. I will convert it in `legs.js`.',
      ),
      call('edit', 'edit_file', { path: 'src/legs.js', edits: [FAULT] }),
    ];
  },
  edit({ failed }) {
    if (failed) return end('The edit was not applied, so the fault is still there.');
    return [text('The edit is in. Now the tests again.'), runTests('verify')];
  },
  verify({ output, confined }) {
    const totals = testTotals(output);
    if (!totals) return end('The edit is in, but the tests did not run, so it is untested.');
    if (totals.failed > 0 || totals.passed === 0) {
      return end(`The edit was not enough: ${totals.passed} passed and ${totals.failed} failed.`);
    }
    const fixed = `All ${totals.passed} tests pass. The fix, in \`src/legs.js\`:\n\n\`\`\`js\n${FAULT.new_text}\n\`\`\``;
    if (!confined) return end(fixed);
    return [
      text(
        `${fixed}\n\nThose commands were confined. To show what that means, I will try to write outside the project.`,
      ),
      call('escape', 'run_command', { command: 'touch ../outside.txt' }),
    ];
  },
  escape({ failed, output }) {
    if (!failed) return end('The file was written, so that command was not confined.');
    if (!output.includes('[Confinement:')) return end('That command did not run.');
    return end('The operating system refused. That is why commands need not ask in the mode **Work confined**.');
  },
};

function nextContent(body: MessagesBody, confined: boolean): Block[] {
  const answered = body.messages.findLastIndex((message) => message.role === 'assistant');
  // Outrider's own notes, such as that the mode was changed, are no new message.
  const news = body.messages
    .slice(answered + 1)
    .flatMap((message) => blocksOf(message.content))
    .filter((block) => !block.text?.startsWith('[Outrider]'));
  const step = /^toolu_([a-z]+)_/.exec(news[0]?.tool_use_id ?? '')?.[1];
  if (!step || news.some((block) => block.type !== 'tool_result')) {
    return [
      thinking('Running the tests first shows what fails.'),
      text(
        `${LABEL}\n\nFirst I will run the tests.${confined ? ' Choose **Work confined**, and I will not ask again.' : ''}`,
      ),
      runTests('reproduce'),
    ];
  }
  const output = news
    .flatMap((result) => blocksOf(result.content as string | Block[]))
    .map((block) => block.text ?? '');
  return after[step as Step](
    { failed: news.some((result) => result.is_error), output: output.join('\n'), confined },
    body,
  );
}

/** A responder for the fake API. `delayMs` paces the stream so that a person can watch it. */
export function tour(delayMs = 0, confined = false): (body: MessagesBody) => Reply {
  const batchRow = tourBatch();
  return (body) => {
    if (isResearch(body)) return { content: researchContent(body), delayMs: 10 * delayMs };
    return isBatchRow(body) ? batchRow(body) : { content: nextContent(body, confined), delayMs };
  };
}
