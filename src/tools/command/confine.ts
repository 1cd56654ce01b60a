import type { ConfinementLevel } from '../../policy/commands/confinement';
import { confinementSupport } from '../../shell/confine/programs';
import type { CallContext } from '../tool';

const STRICTEST_FIRST: ConfinementLevel[] = ['read-only', 'confined', 'none'];

/**
 * `escape` goes into the command's effect. `level` is to be asked when the command starts: the mode can change while it
 * waits, and the stricter of the two counts, so that a command which was allowed as confined never runs free.
 */
export async function planConfinement({ confinement }: CallContext, unconfined: boolean | undefined) {
  const { problem } = await confinementSupport();
  const escape = { ...(unconfined && { unconfined }), ...(problem !== undefined && { cannotConfine: problem }) };
  const planned = confinement.levelOf(escape);
  const level = () => {
    const now = confinement.levelOf(escape);
    return STRICTEST_FIRST.find((each) => each === planned || each === now) ?? now;
  };
  return { escape, level };
}

/** As the model gets it, after the command's output. */
export const blockedText = (blocked: string[]): string =>
  blocked.length > 0 ? `\n[Confinement: ${blocked.join('\n')}]` : '';
