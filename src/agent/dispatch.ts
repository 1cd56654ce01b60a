import { scriptOf, type ClientCall } from '../conversation/blocks';
import type { EntryOf } from '../conversation/entry';
import { CARD_CHARS } from '../conversation/server-card';
import { INTERRUPTED, NEVER_RAN } from '../conversation/settle';
import { errorText } from '../conversation/text';
import { decide, isDeniedPath } from '../policy/permissions';
import type { CallContext, PreparedCall, Tool } from '../tools/tool';
import type { TurnContext } from './turn-context';

type Result = Omit<EntryOf<'result'>, 'type' | 'id'>;

/** How long a stopped side effect has to report what it did. */
const GRACE_MS = 3000;

/** Answers every open client call. A run of read-only calls goes at once; any other waits for those before it. */
export async function dispatch(turn: TurnContext): Promise<{ direct: boolean }> {
  const calls = turn.log.history.openClientCalls();
  const stopped = whenAborted(turn.signal);
  const reading: Promise<void>[] = [];
  for (const call of calls) {
    const tool = turn.tools.find(({ name }) => name === call.name);
    const answer = async () => {
      const result = await perform(turn, call, tool, stopped.promise);
      turn.log.append({ type: 'result', id: call.id, ...result });
    };
    if (tool?.readOnly) {
      reading.push(answer());
    } else {
      await Promise.all(reading.splice(0));
      await answer();
    }
  }
  await Promise.all(reading);
  stopped.dispose();
  return { direct: calls.some((call) => scriptOf(call) === undefined) };
}

async function perform(turn: TurnContext, call: ClientCall, tool: Tool | undefined, stopped: Promise<undefined>) {
  const skipped: Result = { outcome: 'skipped', content: NEVER_RAN };
  if (turn.signal.aborted) return skipped;
  if (!tool)
    return { outcome: 'failed', content: `There is no tool named ${call.name} in this chat.` } satisfies Result;
  let shown: Pick<Result, 'title' | 'detail'> = {};
  try {
    const prepared = await Promise.race([tool.prepare(call.input, callContext(turn, call)), stopped]);
    if (!prepared) return skipped;
    shown = { title: prepared.summary, detail: prepared.detail };
    turn.log.transcript.items.updateCall(call.id, shown);
    const denial = await permit(turn, call, prepared);
    if (turn.signal.aborted as boolean) return { ...shown, ...skipped };
    if (denial !== undefined) return { ...shown, outcome: 'denied', content: denial } satisfies Result;
    return { ...shown, ...(await run(turn, call, prepared, stopped)) };
  } catch (error) {
    const began = (turn.signal.aborted as boolean) && turn.log.history.starts.has(call.id);
    const content = began ? INTERRUPTED : errorText(error) || 'The tool failed without saying why.';
    return { ...shown, outcome: began ? 'interrupted' : 'failed', content } satisfies Result;
  }
}

/** Returns the reason if the call may not run. */
async function permit(turn: TurnContext, call: ClientCall, prepared: PreparedCall): Promise<string | undefined> {
  const decision = decide(prepared.effect, turn.policy());
  if (decision.verdict === 'allow') return undefined;
  if (decision.verdict === 'deny') return decision.reason;
  const answer = await turn.ask(call.id, { reason: decision.reason, prefix: decision.prefix });
  const note = answer.note?.trim();
  return answer.allow ? undefined : `The user denied this call.${note ? ` They say: ${note}` : ''}`;
}

async function run(turn: TurnContext, call: ClientCall, prepared: PreparedCall, stopped: Promise<undefined>) {
  const { log, signal } = turn;
  const sideEffect = prepared.effect.kind !== 'read';
  if (sideEffect) {
    log.append({ type: 'start', id: call.id, title: prepared.summary, detail: prepared.detail });
    await log.sync();
    if (signal.aborted) return { outcome: 'skipped', content: NEVER_RAN } satisfies Result;
  } else {
    log.transcript.items.updateCall(call.id, { state: 'running' });
  }
  const began = Date.now();
  const givenUp = sideEffect
    ? stopped.then(() => new Promise<undefined>((done) => setTimeout(done, GRACE_MS)))
    : stopped;
  const output = await Promise.race([prepared.run(), givenUp]);
  if (!output) return { outcome: 'interrupted', content: INTERRUPTED } satisfies Result;
  const { isError, title = prepared.summary, detail = prepared.detail, ...rest } = output;
  const outcome = !isError ? 'done' : signal.aborted ? 'interrupted' : 'failed';
  return { ...rest, title, detail, outcome, ms: Date.now() - began } satisfies Result;
}

function callContext(turn: TurnContext, call: ClientCall): CallContext {
  const { history, transcript } = turn.log;
  return {
    signal: turn.signal,
    isDenied: (path) => isDeniedPath(path, turn.policy()),
    seenHash: (path) => history.seen.get(path),
    progress(text) {
      const card = transcript.items.call(call.id);
      if (card?.state !== 'running') return;
      const whole = card.output + text;
      const output = turn.log.clean(whole);
      if (output === whole && output.length <= CARD_CHARS) transcript.items.append(call.id, 'output', text);
      else transcript.items.updateCall(call.id, { output: output.slice(-CARD_CHARS / 2) });
    },
  };
}

function whenAborted(signal: AbortSignal): { promise: Promise<undefined>; dispose(): void } {
  const listening = new AbortController();
  const promise = new Promise<undefined>((resolve) => {
    signal.addEventListener('abort', () => resolve(undefined), { signal: listening.signal });
  });
  return { promise, dispose: () => listening.abort() };
}
