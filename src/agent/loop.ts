import { count } from '../conversation/text';
import { dispatch } from './dispatch';
import { recover } from './recover';
import { request } from './request';
import { shedScriptRounds } from './script-calls';
import { applySetup } from './setup';
import type { Ending, TurnContext } from './turn-context';

/** Enough for any ordinary response, and leaves room to try a cut-off call again. */
const USUAL_MAX_TOKENS = 32_000;

export async function runTurn(turn: TurnContext): Promise<Ending> {
  const { log, model } = turn;
  let maxTokens = Math.min(USUAL_MAX_TOKENS, model.maxOutput);
  let steps = 0;
  let continuations = 0;
  applySetup(turn);

  while (!turn.signal.aborted) {
    const { limits } = turn.policy();
    if (steps >= limits.steps) return paused(count(steps, 'step'), 'steps');
    if (continuations > limits.continuations)
      return paused(count(limits.continuations, 'continuation'), 'continuations');
    if (log.history.open.size === 0) {
      turn.admitQueued();
      shedScriptRounds(log);
    }

    const outcome = await request(turn, maxTokens);
    if (outcome.fault) {
      const ending = recover(turn, outcome.fault);
      if (ending) return ending;
      continue;
    }
    const step = outcome.value;
    switch (step.action) {
      case 'finish':
        return {};
      case 'halt':
        return { notice: step.notice };
      case 'overflow':
        return { notice: { level: 'error', text: "The model's context window is full.", remedy: 'newChat' } };
      case 'run-tools':
        if ((await dispatch(turn)).direct) steps++;
        break;
      case 'resume':
        continuations++;
        break;
      case 'ask-for-more':
        log.append({ type: 'note', text: '[Outrider] You reached the output limit. Go on from where you stopped.' });
        continuations++;
        break;
      case 'retry-longer':
        if (maxTokens >= model.maxOutput) return { notice: { level: 'error', text: TOO_LONG } };
        maxTokens = model.maxOutput;
        break;
    }
  }
  return {};
}

const TOO_LONG = "A tool call was longer than the model's output limit, so nothing was run. Ask for smaller steps.";

function paused(after: string, limit: string): Ending {
  return { notice: { level: 'info', text: `Paused after ${after} (outrider.limits.${limit}).` }, resume: 'continue' };
}
