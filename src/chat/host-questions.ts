import { randomUUID } from 'node:crypto';
import type { Question } from '../agent/run';
import { decideHost } from '../policy/commands/confinement';
import type { Policy } from '../policy/policy';
import type { HostRequest } from '../shell/confine/types';
import { hostCard, type HostOutcome } from '../transcript/host-card';
import type { CallItem } from '../transcript/view-item';

interface Waiting {
  question: Question;
  request: HostRequest;
  settle(outcome: HostOutcome): void;
}

/** The hosts that a chat's confined commands wait for. They belong to no turn, since a background command asks too. */
export class HostQuestions {
  readonly #waiting = new Map<string, Waiting>();

  constructor(private readonly show: (card: CallItem) => void) {}

  /** Oldest first. */
  get questions(): Question[] {
    return [...this.#waiting.values()].map(({ question }) => question);
  }

  ask(request: HostRequest, ended: AbortSignal): Promise<boolean> {
    const callId = `host-${randomUUID()}`;
    const card = hostCard(callId, request, 'waiting');
    return new Promise((resolve) => {
      const settle = (outcome: HostOutcome) => {
        if (!this.#waiting.delete(callId)) return;
        this.show(hostCard(callId, request, outcome));
        resolve(outcome === 'allowed');
      };
      const question = { callId, title: card.title, approval: { host: request.host } };
      this.#waiting.set(callId, { question, request, settle });
      ended.addEventListener('abort', () => settle('withdrawn'));
      this.show(card);
    });
  }

  answer(callId: string, allow: boolean): void {
    this.#waiting.get(callId)?.settle(allow ? 'allowed' : 'denied');
  }

  /** Answers what a changed policy no longer asks. */
  reconsider(policy: Policy): void {
    for (const waiting of this.#waiting.values()) {
      const { verdict } = decideHost(waiting.request.target, policy);
      if (verdict !== 'ask') waiting.settle(verdict === 'allow' ? 'allowed' : 'denied');
    }
  }
}
