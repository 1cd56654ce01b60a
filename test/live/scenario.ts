import { errorText } from '../../src/base/errors';
import { Session, type Target } from './session';
import { DidNotHold, Inconclusive } from './verdict';

export interface Scenario {
  name: string;
  rule: string;
  settings?: Record<string, unknown>;
  /** Returns if the rule held. */
  play(session: Session): Promise<void>;
}

export interface Result {
  verdict: 'held' | 'did not hold' | 'inconclusive';
  why?: string;
  dollars: number;
}

export async function runScenario(scenario: Scenario, target: Target): Promise<Result> {
  const session = new Session(target, scenario.settings);
  const outcome = await scenario.play(session).then(
    () => ({ verdict: 'held' as const }),
    (error: unknown) => ({
      verdict: error instanceof DidNotHold ? ('did not hold' as const) : ('inconclusive' as const),
      why: error instanceof DidNotHold || error instanceof Inconclusive ? error.message : `Error: ${errorText(error)}`,
    }),
  );
  await session.close();
  return { ...outcome, dollars: session.chat.log.spending.total.dollars };
}
