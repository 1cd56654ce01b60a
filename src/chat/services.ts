import type { Api } from '../api/types';
import type { Notice } from '../conversation/view-item';
import type { Policy, PolicyInput } from '../policy/policy';
import type { Tool } from '../tools/tool';

/** What a chat needs from the editor around it. */
export interface ChatServices {
  policy(chat: NonNullable<PolicyInput['chat']>): Policy;
  /** The API for one turn, or what stands in its way. */
  connect(chat: { id: string; policy: Policy }): Promise<Api | Notice>;
  tools(): readonly Tool[];
  /** The platform and the workspace, in a few lines for the model. */
  environment(): string;
  logError(error: unknown): void;
}
