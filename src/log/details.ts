/** Stands for an attachment. */
export interface Chip {
  kind: 'upload' | 'file' | 'folder' | 'selection' | 'problems' | 'terminal' | 'image' | 'pdf';
  label: string;
}

export interface FileDiff {
  path: string;
  /** Unified hunks, from the first `@@` line on. */
  patch: string;
  added: number;
  removed: number;
}

/** What a local tool shows on its card, beside its output. */
export type LocalDetail =
  { type: 'command'; command: string; cwd?: string; exitCode?: number } | { type: 'diff'; files: FileDiff[] };
