import { count } from '../base/text';
import { GO_ON, USUAL_MAX_TOKENS } from '../log/next-step';
import { dispatch } from './dispatch';
import { Recovery } from './recover';
import { request } from './request';
import type { Ending, TurnContext } from './run';
import { applySetup } from './setup';

const TOO_LONG = "A tool call was longer than the model's output limit, so nothing was run. Ask for smaller steps.";

export async function runTurn(turn: TurnContext): Promise<Ending> {
  const { log, model } = turn;
  const recovery = new Recovery(turn);
  const used = { steps: 0, continuations: 0 };
  let maxTokens = Math.min(USUAL_MAX_TOKENS, model.maxOutput);
  let ending: Ending | undefined;
  applySetup(turn);

  while (!turn.signal.aborted && !(ending ??= limitReached(turn, used))) {
    if (log.history.open.size === 0) {
      turn.admitQueued();
      await recovery.makeRoom();
    }
    const outcome = await request(turn, maxTokens);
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
      case 'run-tools':
        if ((await dispatch(turn)).direct) used.steps++;
        break;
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

function limitReached(turn: TurnContext, used: { steps: number; continuations: number }): Ending | undefined {
  const { limits } = turn.policy();
  const { dollars } = turn.log.spending.turn;
  const paused = (after: string, limit: keyof typeof limits): Ending => ({
    notice: { level: 'info', text: `Paused after ${after} (outrider.limits.${limit}).` },
    resume: 'continue',
  });
  if (used.steps >= limits.steps) return paused(count(used.steps, 'step'), 'steps');
  if (used.continuations > limits.continuations)
    return paused(count(limits.continuations, 'continuation'), 'continuations');
  return dollars > 0 && dollars >= limits.dollarsPerTurn
    ? paused(`spending $${dollars.toFixed(2)}`, 'dollarsPerTurn')
    : undefined;
}
