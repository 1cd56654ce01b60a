import { errorText } from '../../base/errors';
import { confinementOf, type ConfinementLevel } from '../../policy/commands/confinement';
import { confinementSupport } from './programs';
import type { Session } from './session';
import type { CommandToConfine, ConfinedCommand, ConfinementOwner } from './types';

/** Confines one chat's commands. It loads and starts nothing before the first of them. */
export class Confinement {
  #session?: Promise<Session>;
  #closed = false;

  constructor(private readonly owner: ConfinementOwner) {}

  levelOf(command: Parameters<typeof confinementOf>[0]): ConfinementLevel {
    return confinementOf(command, this.owner.policy());
  }

  /** Rejects if the command cannot be confined. It must not run then. */
  async begin(command: CommandToConfine): Promise<ConfinedCommand> {
    try {
      if (this.#closed) throw new Error('The chat was closed.');
      const session = await (this.#session ??= this.#open());
      return await session.begin(command);
    } catch (cause) {
      throw new Error(`The command did not run, because it could not be confined. ${errorText(cause)}`, { cause });
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    const session = await this.#session?.catch(() => undefined);
    await session?.close();
  }

  async #open(): Promise<Session> {
    try {
      const [support, { Session }] = await Promise.all([confinementSupport(), import('./session')]);
      if (support.problem !== undefined) throw new Error(support.problem);
      return await Session.open(this.owner, support);
    } catch (error) {
      this.#session = undefined;
      throw error;
    }
  }
}
