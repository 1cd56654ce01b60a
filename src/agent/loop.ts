import { count } from '../base/text';
import { scriptOf } from '../log/blocks';
import { GO_ON } from '../log/next-step';
import { usualMaxTokens } from '../models/reasoning';
import { dispatch } from './calls/dispatch';
import { noteChangedInstructions } from './prompt/instructions';
import { shedOldImages } from './old-images';
import { Recovery } from './recover';
import { Repeats } from './calls/repeats';
import { request } from './request';
import type { Ending, Run } from './run';
import { applySetup } from './prompt/setup';

const TOO_LONG = "A tool call was longer than the model's output limit, so nothing was run. Ask for smaller steps.";

/** The model takes no part in a script's rounds, so they are cheap, but each is a request. */
const ROUNDS_PER_STEP = 10;

type Used = Record<'steps' | 'rounds' | 'continuations', number>;

export async function runTurn(run: Run): Promise<Ending> {
  const { log, model } = run;
  const recovery = new Recovery(run);
  const repeats = new Repeats(log);
  const used: Used = { steps: 0, rounds: 0, continuations: 0 };
  const scripts = new Set<string>();
  let maxTokens = usualMaxTokens(model, run.policy().effort);
  applySetup(run);

  let ending: Ending | undefined;
  while (!run.signal.aborted) {
    ending ??= limitReached(run, used);
    if (ending) break;
    if (log.history.openClientCalls().length > 0) {
      // Subagents that the spending limit paused.
      await dispatch(run);
      continue;
    }
    const nothingOpen = log.history.open.size === 0;
    if (nothingOpen) repeats.tellModel();
    if (nothingOpen) noteChangedInstructions(run);
    if (nothingOpen) await run.hooks?.beforeRequest?.();
    shedOldImages(log);
    if (nothingOpen) await recovery.makeRoom();
    const outcome = await request(run, maxTokens);
    if (outcome.fault) {
      ending = await recovery.fromFault(outcome.fault);
      continue;
    }
    const step = outcome.value;
    switch (step.action) {
      case 'finish':
        return {};
      case 'halt':
        return { notice: step.notice, resume: step.discard ? 'retry' : undefined };
      case 'overflow':
        ending = await recovery.fromOverflow();
        break;
      case 'run-tools': {
        const calls = log.history.openClientCalls();
        // The model's own doing: a direct call, or the first round of a script that follows another.
        const chosen = calls.filter((call) => {
          const script = scriptOf(call);
          return script === undefined || (scripts.size > 0 && !scripts.has(script));
        });
        for (const script of calls.flatMap((call) => scriptOf(call) ?? [])) scripts.add(script);
        await dispatch(run);
        used[chosen.length > 0 ? 'steps' : 'rounds']++;
        ending = repeats.afterStep(chosen);
        break;
      }
      case 'resume':
        used.continuations++;
        break;
      case 'ask-for-more':
        log.append({ type: 'note', text: GO_ON });
        used.continuations++;
        break;
      case 'retry-longer':
        if (maxTokens >= model.maxOutput) return { notice: { level: 'error', text: TOO_LONG } };
        maxTokens = model.maxOutput;
        break;
    }
  }
  return ending ?? {};
}

export function isOverBudget(run: Run): boolean {
  const dollars = run.budget.spent();
  return dollars > 0 && dollars >= run.policy().limits.dollarsPerTurn;
}

function limitReached(run: Run, used: Used): Ending | undefined {
  const { limits } = run.policy();
  const dollars = run.budget.spent();
  const paused = (after: string, limit: keyof typeof limits): Ending => ({
    notice: { level: 'info', text: `Paused after ${after} (outrider.limits.${limit}).` },
    resume: 'continue',
  });
  if (used.steps >= limits.steps) return paused(count(used.steps, 'step'), 'steps');
  if (used.rounds >= ROUNDS_PER_STEP * limits.steps)
    return paused(
      `${count(used.rounds, 'round')} of calls from scripts, ${ROUNDS_PER_STEP} for each allowed step`,
      'steps',
    );
  if (used.continuations > limits.continuations)
    return paused(count(limits.continuations, 'continuation'), 'continuations');
  const spent =
    run.log.spending.turn.unpriced.length > 0
      ? `spending an unknown amount, which at the highest list price would be $${dollars.toFixed(2)}`
      : `spending $${dollars.toFixed(2)}`;
  return isOverBudget(run) ? paused(spent, 'dollarsPerTurn') : undefined;
}
