import type { Api } from '../api/types';
import type { Notice } from '../log/notice';
import type { Policy, PolicyInput } from '../policy/policy';
import type { Ledger } from '../store/ledger';
import type { Tool } from '../tools/tool';
import type { Workspace } from '../workspace/workspace';

export interface SendingChat {
  folder: { id: string };
  policy: Policy;
  log: { entries: readonly unknown[] };
  /** The id of its subagent, if that is who sends. */
  subagent?: string;
}

/** What a chat needs from the editor around it. */
export interface ChatServices {
  policy(chat: NonNullable<PolicyInput['chat']>): Policy;
  /** Lifts the hold of notices that the user has now seen. */
  sendAnyway?(): void;
  /** The API for one turn, or what stands in its way. */
  connect(chat: SendingChat): Promise<Api | Notice>;
  /** Keys, which must never enter a chat. */
  secrets: ReadonlySet<string>;
  tools(policy: Policy, signal: AbortSignal, chat?: SendingChat): Promise<readonly Tool[]>;
  workspace: Workspace;
  /** The editor's own folders, which confined commands cannot read. */
  editorStorage: string[];
  ledger: Pick<Ledger, 'recordConnection'>;
  logError(error: unknown): void;
}
