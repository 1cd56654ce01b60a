import type { ConfinementLevel } from '../../policy/commands/confinement';
import type { Address } from '../../policy/commands/hosts';
import type { Policy } from '../../policy/policy';
import type { Root } from '../../workspace/workspace';

export interface CommandToConfine {
  callId: string;
  command: string;
  level: Exclude<ConfinementLevel, 'none'>;
  background: boolean;
}

export interface Launch {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** One command's stay in confinement. */
export interface ConfinedCommand {
  /** Turns the start of a shell into its confined start. */
  wrap: (launch: Launch) => Launch;
  /** What was blocked so far, and how to allow it. Much of that shows only in the command's output. */
  blocked(output: string): string[];
  /** Whether this output says that it never ran, because a path to guard had just gone. A new start would work. */
  failedToStart(output: string): boolean;
  /** To be called once, when the command has ended or failed to start. */
  end(): Promise<void>;
}

export interface HostRequest {
  target: Address;
  /** The target as the user is asked about it. */
  host: string;
  command: string;
}

export interface Connection {
  /** With its port. */
  host: string;
  call?: string;
  refusal?: string;
}

/** What confinement needs from the chat that it serves. */
export interface ConfinementOwner {
  roots(): Root[];
  /** The editor's own folders, which hold chats, keys and approvals. */
  editorStorage(): string[];
  policy(): Policy;
  /** Whether the user allows the host. `ended` aborts when the command ends, which withdraws the question. */
  ask(request: HostRequest, ended: AbortSignal): Promise<boolean>;
  record(connection: Connection): void;
}
