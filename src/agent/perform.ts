import { setTimeout as sleep } from 'node:timers/promises';
import { errorText } from '../base/errors';
import { scriptOf, type ClientCall } from '../log/blocks';
import type { EntryOf } from '../log/entry';
import { INTERRUPTED, NEVER_RAN } from '../log/history/open-calls';
import { unavailable } from '../policy/features';
import { decide, isDeniedPath } from '../policy/permissions/decide';
import type { CallContext, PreparedCall, Tool } from '../tools/tool';
import { CARD_CHARS } from '../transcript/server-card';
import type { TurnContext } from './run';

export type Result = Omit<EntryOf<'result'>, 'type' | 'id'>;

/** How long a stopped side effect has to report what it did. */
const GRACE_MS = 3000;
const SKIPPED: Result = { outcome: 'skipped', content: NEVER_RAN };
const TIMED_OUT: Result = { outcome: 'failed', content: 'This call gave up, because a script cannot wait any longer.' };

interface Attempt {
  turn: TurnContext;
  call: ClientCall;
  signal: AbortSignal;
  /** Resolves when `signal` aborts, so that a tool which ignores it cannot hold the turn up. */
  stopped: Promise<undefined>;
  /** Records what an edit made of its files. */
  tracked?: () => Promise<void>;
}

/** Takes one call from its input to its result, by way of the policy. It never throws. */
export async function perform(
  turn: TurnContext,
  call: ClientCall,
  tool: Tool | undefined,
  deadline?: number,
): Promise<Result> {
  if (turn.signal.aborted) return SKIPPED;
  if (!tool) return { outcome: 'failed', content: `There is no tool named ${call.name} in this chat, or it is gone.` };
  if (deadline !== undefined && deadline <= Date.now()) return TIMED_OUT;
  const controller = new AbortController();
  const stopped = new Promise<undefined>((resolve) => (controller.signal.onabort = () => resolve(undefined)));
  const abort = () => controller.abort();
  const timer = deadline && setTimeout(() => controller.abort(TIMED_OUT), deadline - Date.now());
  turn.signal.addEventListener('abort', abort);
  try {
    const result = await prepareAndRun({ turn, call, signal: controller.signal, stopped }, tool);
    return controller.signal.reason === TIMED_OUT ? { ...result, ...TIMED_OUT } : result;
  } finally {
    clearTimeout(timer);
    turn.signal.removeEventListener('abort', abort);
  }
}

async function prepareAndRun(attempt: Attempt, tool: Tool): Promise<Result> {
  const { turn, call, signal, stopped } = attempt;
  let shown: Pick<Result, 'title' | 'detail'> = {};
  try {
    // Who may call a tool is only advice to the model, so it is checked here.
    if (scriptOf(call) && !(tool.scriptOutput && turn.policy().sandbox.callTools)) {
      return { outcome: 'denied', content: `A script may not call ${tool.name}. Call it directly.` };
    }
    const prepared = await Promise.race([tool.prepare(call.input, callContext(attempt)), stopped]);
    if (!prepared) return SKIPPED;
    shown = { title: prepared.summary, detail: prepared.detail };
    turn.log.transcript.items.updateCall(call.id, shown);
    const denial = await permit(attempt, prepared);
    if (signal.aborted) return { ...shown, ...SKIPPED };
    if (denial !== undefined) return { ...shown, outcome: 'denied', content: denial };
    if (prepared.effect.kind === 'edit') attempt.tracked = await turn.track(prepared.effect.paths);
    return { ...shown, ...(await run(attempt, prepared).finally(() => written(attempt))) };
  } catch (error) {
    const began = signal.aborted && turn.log.history.starts.has(call.id);
    const content = began ? INTERRUPTED : errorText(error) || 'The tool failed without saying why.';
    return { ...shown, outcome: began ? 'interrupted' : 'failed', content };
  }
}

/** Returns the reason if the call may not run. */
async function permit({ turn, call }: Attempt, prepared: PreparedCall): Promise<string | undefined> {
  const decision = decide(prepared.effect, turn.policy());
  if (decision.verdict === 'allow') return undefined;
  if (decision.verdict === 'deny') return decision.reason;
  if (scriptOf(call)) return `This needs the user's approval, which a script cannot wait for. Call it directly.`;
  const answer = await turn.ask(call.id, { reason: decision.reason, prefix: decision.prefix }, prepared.preview);
  const note = answer.note?.trim();
  return answer.allow ? undefined : `The user denied this call.${note ? ` They say: ${note}` : ''}`;
}

async function run({ turn: { log }, call, signal, stopped }: Attempt, prepared: PreparedCall): Promise<Result> {
  const sideEffect = prepared.effect.kind !== 'read';
  if (sideEffect) {
    log.append({ type: 'start', id: call.id, title: prepared.summary, detail: prepared.detail });
    await log.sync();
    if (signal.aborted) return SKIPPED;
  } else {
    log.transcript.items.updateCall(call.id, { state: 'running' });
  }
  const began = Date.now();
  const grace = () => sleep(GRACE_MS, undefined, { ref: false });
  const output = await Promise.race([prepared.run(), sideEffect ? stopped.then(grace) : stopped]);
  if (!output) return { outcome: 'interrupted', content: INTERRUPTED };
  const { isError, title = prepared.summary, detail = prepared.detail, ...rest } = output;
  const outcome = !isError ? 'done' : signal.aborted ? 'interrupted' : 'failed';
  return { ...rest, title, detail, outcome, ms: Date.now() - began };
}

async function written(attempt: Attempt): Promise<void> {
  const { tracked } = attempt;
  attempt.tracked = undefined;
  await tracked?.();
}

function callContext(attempt: Attempt): CallContext {
  const { turn, call, signal } = attempt;
  const { history, transcript } = turn.log;
  return {
    signal,
    forScript: scriptOf(call) !== undefined,
    instructions: unavailable('instructionFiles', turn.policy()) === undefined,
    isDenied: (path) => isDeniedPath(path, turn.policy()),
    written: () => written(attempt),
    seenHash: (path) => history.seen.get(path),
    firstToShow(path, hash) {
      if (history.seen.get(path) === hash) return false;
      history.seen.set(path, hash);
      return true;
    },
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
