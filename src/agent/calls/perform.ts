import { setTimeout as sleep } from 'node:timers/promises';
import { errorText, ToolError } from '../../base/errors';
import { oneLine } from '../../base/text';
import { scriptOf, type ClientCall } from '../../log/blocks';
import type { Prompt } from '../../log/details';
import type { EntryOf } from '../../log/entry';
import { findImage } from '../../log/history/images';
import { INTERRUPTED, interruption, NEVER_RAN } from '../../log/history/open-calls';
import { decide, isDeniedPath, offersConfinement, offersFreeEdits } from '../../policy/permissions/decide';
import type { CallContext, PreparedCall, Tool, ToolOutput } from '../../tools/tool';
import type { InstructionFile } from '../../workspace/instructions/file';
import { instructionsFor } from '../prompt/instructions';
import type { Run } from '../run';

export type Result = Omit<EntryOf<'result'>, 'type' | 'id'> & Pick<ToolOutput, 'paused'>;

/** `applying` is the rules and folders' instructions for the files that the call read or edited. */
export type Performed = Result & { applying?: InstructionFile[] };

/** How long a stopped side effect has to report what it did. */
const GRACE_MS = 3000;
const SKIPPED: Result = { outcome: 'skipped', content: NEVER_RAN };
const AFTER_DENIAL: Result = {
  outcome: 'skipped',
  content: 'Skipped, because the user denied an earlier call of this response. It did not run.',
  reason: 'It did not run, because you denied an earlier call.',
};
const TIMED_OUT: Result = { outcome: 'failed', content: 'This call gave up, because a script cannot wait any longer.' };

interface CallToMake {
  call: ClientCall;
  tool: Tool | undefined;
  /** The version of each file that the call may take the model to know. */
  seen: Map<string, string>;
  /** When a script stops waiting for it. */
  deadline?: number;
  /** Shared by the calls of one response. */
  round: { denied: boolean };
}

interface Attempt extends Pick<CallToMake, 'call' | 'seen' | 'round'> {
  run: Run;
  signal: AbortSignal;
  /** Resolves when `signal` aborts, so that a tool which ignores it cannot hold the turn up. */
  stopped: Promise<undefined>;
  afterEffect?: (startedFrom?: string) => Promise<void>;
}

/** Takes one call from its input to its result, by way of the policy. It never throws. */
export async function perform(run: Run, { call, tool, seen, round, deadline }: CallToMake): Promise<Performed> {
  if (run.signal.aborted) return SKIPPED;
  if (!tool)
    return {
      outcome: 'failed',
      content: `There is no tool named ${call.name} in this chat, or it is gone.`,
      reason: 'This chat has no such tool.',
    };
  if (deadline !== undefined && deadline <= Date.now()) return TIMED_OUT;
  const controller = new AbortController();
  const stopped = new Promise<undefined>((resolve) => (controller.signal.onabort = () => resolve(undefined)));
  const abort = () => controller.abort();
  const timer = deadline && setTimeout(() => controller.abort(TIMED_OUT), deadline - Date.now());
  run.signal.addEventListener('abort', abort);
  try {
    const result = await prepareAndRun({ run, call, seen, round, signal: controller.signal, stopped }, tool);
    return controller.signal.reason === TIMED_OUT ? { ...result, ...TIMED_OUT } : result;
  } finally {
    clearTimeout(timer);
    run.signal.removeEventListener('abort', abort);
  }
}

async function prepareAndRun(attempt: Attempt, tool: Tool): Promise<Performed> {
  const { run, call, signal, stopped } = attempt;
  let shown: Pick<Result, 'title' | 'detail'> = {};
  // A later change may rest on the one that was denied.
  const followsDenial = attempt.round.denied && !tool.readOnly;
  try {
    // Who may call a tool is only advice to the model, so it is checked here.
    if (scriptOf(call) && !(tool.scriptOutput && run.policy().sandbox.callTools)) {
      return denied(`A script may not call ${tool.name}. Call it directly.`, 'A script may not do this.');
    }
    const prepared = await Promise.race([tool.prepare(call.input, callContext(attempt)), stopped]);
    if (!prepared) return SKIPPED;
    shown = { title: prepared.summary, detail: prepared.detail };
    run.emit({ type: 'call-prepared', callId: call.id, title: prepared.summary, detail: prepared.detail });
    if (followsDenial && prepared.effect.kind !== 'read') return { ...shown, ...AFTER_DENIAL };
    const denial = await permit(attempt, prepared);
    if (signal.aborted) return { ...shown, ...SKIPPED };
    if (denial) return { ...shown, ...denial };
    const execute = prepared.effect.kind === 'read' && !prepared.isLong ? executeRead : executeEffect;
    const result = await execute(attempt, prepared);
    return { ...shown, ...result, applying: scriptOf(call) ? [] : await instructionsFor(run, prepared.effect, result) };
  } catch (error) {
    if (followsDenial && shown.title === undefined) return AFTER_DENIAL;
    const began = signal.aborted && run.log.history.starts.has(call.id);
    if (began) return { ...shown, outcome: 'interrupted', content: INTERRUPTED };
    const content = errorText(error) || 'The tool failed without saying why.';
    return { ...shown, outcome: 'failed', content, ...(error instanceof ToolError && { reason: error.reason }) };
  }
}

const denied = (content: string, reason?: string): Result => ({ outcome: 'denied', content, reason });

/** Returns the call's result if it may not run. */
async function permit(
  { run, call, round }: Attempt,
  { effect, summary, preview }: PreparedCall,
): Promise<Result | undefined> {
  const decision = decide(effect, run.policy());
  if (run.isSubagent && (effect.kind !== 'read' || decision.verdict === 'ask'))
    return denied(
      'A subagent can only read, and cannot ask the user. Say in your report what you needed.',
      'A subagent can only read, and cannot ask for your approval.',
    );
  if (decision.verdict === 'allow') return undefined;
  if (decision.verdict === 'deny') return denied(decision.reason);
  if (effect.kind === 'read' && effect.paths.every((path) => run.instructions.isOwnSkillFile(path))) return undefined;
  if (scriptOf(call))
    return denied(
      `This needs the user's approval, which a script cannot wait for. Call it directly.`,
      'This needs your approval, which a script cannot wait for.',
    );
  const approval = {
    reason: decision.reason,
    rules: decision.rules,
    freeEdits: offersFreeEdits(effect, run.policy()),
    confinable: offersConfinement(effect, run.policy()),
    previewable: preview !== undefined,
  };
  const answer = await run.ask({ callId: call.id, title: summary, approval, preview, effect });
  if (answer.allow) return undefined;
  round.denied = true;
  const note = answer.note?.trim();
  return denied(
    `The user denied this call.${note ? ` They say: ${note}` : ''}`,
    `You denied this${note ? `: ${note}` : '.'}`,
  );
}

async function executeRead({ run, call, signal, stopped }: Attempt, prepared: PreparedCall): Promise<Result> {
  run.emit({ type: 'call-running', callId: call.id });
  const began = Date.now();
  return resultOf(await Promise.race([prepared.run(), stopped]), prepared, signal, began);
}

async function executeEffect(attempt: Attempt, prepared: PreparedCall): Promise<Result> {
  const { run, call, signal, stopped } = attempt;
  attempt.afterEffect = await run.hooks?.beforeEffect?.(prepared.effect);
  run.log.append({ type: 'start', id: call.id, title: prepared.summary, detail: prepared.detail });
  await run.log.sync();
  if (signal.aborted) {
    await effectHappened(attempt);
    return SKIPPED;
  }
  const began = Date.now();
  // The turn does not wait for a slow save after Stop, but what that save does is still recorded.
  const running = prepared.run().finally(() => effectHappened(attempt));
  const grace = stopped.then(() => sleep(GRACE_MS, undefined, { ref: false }));
  return resultOf(await Promise.race([running, grace]), prepared, signal, began);
}

function resultOf(output: ToolOutput | undefined, prepared: PreparedCall, signal: AbortSignal, began: number): Result {
  if (!output) return { outcome: 'interrupted', content: interruption(prepared.detail) };
  const { isError, stopped, title = prepared.summary, detail = prepared.detail, ...rest } = output;
  const failure = signal.aborted || stopped ? 'interrupted' : 'failed';
  return { ...rest, title, detail, outcome: isError ? failure : 'done', ms: Date.now() - began };
}

async function effectHappened(attempt: Attempt, startedFrom?: string): Promise<void> {
  const { afterEffect } = attempt;
  attempt.afterEffect = undefined;
  await afterEffect?.(startedFrom);
}

async function askInWords({ run, call }: Attempt, prompt: Prompt, until?: AbortSignal): Promise<string | undefined> {
  const title = oneLine(prompt.text, 200);
  // So the question is still there after a reload.
  if (!run.log.history.starts.has(call.id))
    run.log.append({ type: 'start', id: call.id, title, detail: { type: 'question', ...prompt } });
  return (await run.ask({ callId: call.id, title, approval: { prompt }, until })).text;
}

function callContext(attempt: Attempt): CallContext {
  const { run, call, seen, signal } = attempt;
  return {
    signal,
    forScript: scriptOf(call) !== undefined,
    instructions: run.instructions,
    isDenied: (path) => isDeniedPath(path, run.policy()),
    redact: run.log.redact,
    background: run.background,
    confinement: run.confinement,
    callId: call.id,
    cutOutputs: run.log.cutOutputs,
    findImage: (id) => findImage(run.log.entries, id),
    ask: (prompt, until) => askInWords(attempt, prompt, until),
    written: (startedFrom) => effectHappened(attempt, startedFrom),
    seenHash: (path) => seen.get(path),
    progress: (text) => run.emit({ type: 'call-output', callId: call.id, text }),
  };
}
