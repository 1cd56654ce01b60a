import { randomBytes } from 'node:crypto';
import { decideHost } from '../../../policy/commands/confinement';
import { addressText, shortAddress, type Address } from '../../../policy/commands/hosts';
import type { CommandToConfine, ConfinementOwner } from '../types';

/** How many new hosts one command may ask about. */
const QUESTION_LIMIT = 20;

const DENIED = 'The answer was Deny. It asks again next time, unless it is in outrider.commands.allowedHosts.';
const UNANSWERED = 'The command ended before the user answered.';
const TOO_MANY = `The command asked for more than ${QUESTION_LIMIT} hosts. Add them to outrider.commands.allowedHosts.`;

/** A running command, as the proxy knows it. */
export interface Caller {
  /** It comes with each connection. It is random, so that one command cannot pass for another. */
  id: string;
  /** Why, for each host that was refused. */
  refused: Map<string, string>;
  leave(): Promise<void>;
}

interface Running extends Pick<Caller, 'refused'> {
  command: CommandToConfine;
  ended: AbortSignal;
  /** Each resolves with the reason for a refusal. An install opens many connections to a host, and asks once. */
  answers: Map<string, Promise<string | undefined>>;
}

/** Decides and records every connection of one chat's confined commands. */
export class HostGate {
  readonly #running = new Map<string | undefined, Running>();
  /** What the user has allowed for this chat. */
  readonly #allowed = new Set<string>();

  constructor(private readonly owner: ConfinementOwner) {}

  enter(command: CommandToConfine): Caller {
    const id = randomBytes(12).toString('hex');
    const ending = new AbortController();
    const running: Running = { command, ended: ending.signal, refused: new Map(), answers: new Map() };
    this.#running.set(id, running);
    const leave = async () => {
      this.#running.delete(id);
      ending.abort();
      await Promise.all(running.answers.values());
    };
    return { id, refused: running.refused, leave };
  }

  /** The one command that can have made a connection which carries no id. */
  get onlyCaller(): string | undefined {
    return this.#running.size === 1 ? [...this.#running.keys()][0] : undefined;
  }

  async permits(target: Address, callerId: string | undefined): Promise<boolean> {
    const running = this.#running.get(callerId);
    const asks = decideHost(target, this.owner.policy()).verdict === 'ask';
    const answer = asks ? await this.#ask(target, running) : undefined;
    // The policy can change while the question waits.
    const decision = decideHost(target, this.owner.policy());
    const refusal = decision.verdict === 'deny' ? decision.reason : answer;
    this.#record(target, running, refusal);
    return refusal === undefined;
  }

  /** For a connection that was permitted by its name, and then refused by its address. */
  refuse(target: Address, callerId: string | undefined, reason: string): void {
    this.#record(target, this.#running.get(callerId), reason);
  }

  #record(target: Address, running: Running | undefined, refusal: string | undefined): void {
    this.owner.record({ host: addressText(target), call: running?.command.callId, refusal });
    if (refusal !== undefined) running?.refused.set(shortAddress(target), refusal);
  }

  async #ask(target: Address, running: Running | undefined): Promise<string | undefined> {
    const host = shortAddress(target);
    if (this.#allowed.has(host)) return undefined;
    if (!running) return 'It is not in outrider.commands.allowedHosts, and no running command could ask for it.';
    const { answers, command, ended } = running;
    if (!answers.has(host) && answers.size < QUESTION_LIMIT) {
      const answer = this.owner.ask({ target, host, command: command.command }, ended).then((allowed) => {
        if (allowed) return void this.#allowed.add(host);
        const refusal = ended.aborted ? UNANSWERED : DENIED;
        running.refused.set(host, refusal);
        return refusal;
      });
      answers.set(host, answer);
    }
    return answers.get(host) ?? TOO_MANY;
  }
}
