import type { ServerQuestion } from './server-question';

/** Stands for an attachment. */
export interface Chip {
  kind: 'upload' | 'file' | 'folder' | 'selection' | 'problems' | 'terminal' | 'image' | 'pdf' | 'resource';
  label: string;
  /** Why the model does not get all of it. */
  note?: 'shortened' | 'protected';
}

export interface FileDiff {
  path: string;
  /** Unified hunks, from the first `@@` line on. */
  patch: string;
  added: number;
  removed: number;
}

export interface Todo {
  text: string;
  status: 'pending' | 'active' | 'done';
}

/** A question that is answered in words, by an option or by typing. */
export interface Prompt {
  text: string;
  options: string[];
  /** Who asks, if not the model. */
  from?: string;
  /** Set if an MCP server asks. The answer is then a `ServerAnswer`, as JSON. */
  form?: ServerQuestion;
}

/** What a local tool shows on its card, beside its output. */
export type LocalDetail =
  /** `blocked` is what confinement kept the command from doing. */
  | { type: 'command'; command: string; cwd?: string; exitCode?: number; confined?: boolean; blocked?: string[] }
  | { type: 'diff'; files: FileDiff[] }
  | { type: 'todos'; todos: Todo[] }
  | ({ type: 'question'; answer?: string } & Prompt);
