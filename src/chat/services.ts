import type { Api } from '../api/types';
import type { Log } from '../conversation/log';
import type { Notice } from '../conversation/view-item';
import type { Policy, PolicyInput } from '../policy/policy';
import type { Tool } from '../tools/tool';

export interface SendingChat {
  id: string;
  policy: Policy;
  log: Log;
}

/** What a chat needs from the editor around it. */
export interface ChatServices {
  policy(chat: NonNullable<PolicyInput['chat']>): Policy;
  /** The API for one turn, or what stands in its way. */
  connect(chat: SendingChat): Promise<Api | Notice>;
  /** Keys, which must never enter a chat. */
  secrets: ReadonlySet<string>;
  tools(): readonly Tool[];
  /** The platform and the workspace, in a few lines for the model. */
  environment(): string;
  logError(error: unknown): void;
}
