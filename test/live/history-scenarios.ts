import { isSandboxCall, isThinking, type Params } from '../../src/log/blocks';
import type { Scenario } from './scenario';
import { blocksOf, type Session } from './session';
import { claim, need } from './verdict';

const PUZZLE = 'Think it through first: what is the sum of the primes between 40 and 70?';
const OK = 'Reply with the word OK, and use no tool.';
const hasThinking = (params: Params) => blocksOf(params).some(isThinking);

/** A tool whose call is where the user presses Stop. */
function addStopTool(session: Session) {
  session.addTool('build_status', () => {
    session.chat.stop();
    return 'green';
  });
}

/** Some accounts accept any earlier thinking. There, an accepted request proves nothing. */
async function needCheckedSignatures({ api, last }: Session) {
  const ignore = () => undefined;
  const { fault } = await api.stream(
    { ...last, system: 'This is another system prompt.' },
    { signal: AbortSignal.timeout(60_000), needsContainer: false, onEvent: ignore, onBroken: ignore },
  );
  need(fault, 'It was accepted, but so was a changed system prompt: this account or model does not check signatures.');
  need(
    fault.rejection?.type === 'history' && fault.rejection.blames === 'thinking',
    `The control request failed for another reason. ${fault.text}`,
  );
}

export const historyScenarios: Scenario[] = [
  {
    name: 'rollback',
    rule: 'A response can be cut back to before its pending call, and the thinking that is left stays valid',
    settings: { effort: 'high', 'web.fetch': true },
    async play(session) {
      addStopTool(session);
      await session.prepare(
        `${PUZZLE} Write the sum. Then, in the same response and in parallel, call both web_fetch for ` +
          'https://example.com and build_status.',
      );
      const cut = session.chat.log.entries.find((entry) => entry.type === 'rollback');
      need(cut, 'The model left no server call pending.');
      need(cut.from.block > 0, 'The model wrote nothing before its calls.');
      await session.probe(OK);
      need(hasThinking(session.last), 'The model did not think before its calls.');
      await needCheckedSignatures(session);
    },
  },
  {
    name: 'setup-change',
    rule: 'After a change of tools, the history is accepted with its thinking left out',
    settings: { effort: 'high' },
    async play(session) {
      session.addTool('build_status', () => 'green');
      await session.prepare(`${PUZZLE} Then call build_status.`);
      need(session.received.some(isThinking), 'The model did not think.');
      session.configure({ 'web.fetch': true });
      await session.probe(OK);
      need(!hasThinking(session.last), 'The chat did not leave the thinking out.');
    },
  },
  {
    name: 'deferred-added',
    rule: 'Adding a deferred tool keeps earlier thinking valid',
    settings: { effort: 'high', toolSearch: 'bm25' },
    async play(session) {
      session.addTool('build_status', () => 'green', { deferred: true });
      await session.prepare(`${PUZZLE} Use no tool.`);
      session.addTool('release_name', () => 'Juniper', { deferred: true });
      await session.probe(OK);
      need(hasThinking(session.last), 'The request held no thinking.');
      await needCheckedSignatures(session);
    },
  },
  {
    name: 'script-digest',
    rule: 'A script and its calls can be replaced by a text digest',
    settings: { 'sandbox.enabled': true },
    async play(session) {
      session.addTool('build_status', () => 'green', { scriptOutput: 'text.' });
      await session.prepare('Run one Python script that calls build_status and prints the result in capitals.');
      const ranScript = () => blocksOf(session.last).some((b) => b.type === 'server_tool_use' && isSandboxCall(b));
      need(ranScript(), 'The model ran no script that called the tool.');
      session.configure({ 'sandbox.enabled': false });
      await session.probe(OK);
      need(!ranScript(), 'The chat did not replace the script.');
    },
  },
  {
    name: 'user-messages',
    rule: 'A user message may follow a user message that holds tool results',
    async play(session) {
      addStopTool(session);
      await session.prepare('Call build_status.');
      await session.probe(OK);
      const roles = session.last.messages.map(({ role }) => role);
      need(roles.join().endsWith('assistant,user,user'), 'The model did not call the tool.');
    },
  },
  {
    name: 'compaction',
    rule: 'A history with tool calls gets a summary, without a change of tool_choice',
    async play(session) {
      session.addTool('build_status', () => 'green');
      await session.prepare('Call build_status and tell me the result.');
      need(
        session.received.some(({ type }) => type === 'tool_use'),
        'The model did not call the tool.',
      );
      await session.probeCompaction();
      need(session.last.tool_choice === undefined, 'The model called a tool, so the summary missed the cache.');
      claim(
        session.chat.log.entries.some(({ type }) => type === 'compaction'),
        'The answer was not a whole summary.',
      );
    },
  },
];
