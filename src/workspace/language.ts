import type { PathUse } from '../policy/permissions/effect';

/** A line of a file, by its absolute path. Lines count from 1. */
export interface Place {
  file: string;
  line: number;
}

export interface Problem extends Place {
  severity: 'error' | 'warning';
  message: string;
}

export interface Analysis {
  /** Whether a language server answered for this file. Without that, no problems does not mean clean. */
  analysed: boolean;
  problems: Problem[];
}

export interface FoundSymbol extends Place {
  name: string;
  kind: string;
}

/** The moment of a check, which decides how long it may take and whether it may open a tab. */
export type Occasion = 'asked' | 'beforeEdit' | 'afterEdit';

/** What the editor's language providers know. Results may name any file; the tools leave out what is barred. */
export interface Language {
  analyse(path: PathUse, occasion: Occasion, signal: AbortSignal): Promise<Analysis>;
  /** What the Problems view holds. */
  knownProblems(): Problem[];
  /** A server knows only the projects in which a file is open, so `near` is opened first. */
  symbols(query: string, near: PathUse[], signal: AbortSignal): Promise<FoundSymbol[]>;
  /** The position counts from 0. `near` is opened first here too. */
  references(
    path: PathUse,
    position: { line: number; character: number },
    near: PathUse[],
    signal: AbortSignal,
  ): Promise<Place[]>;
}

/** JavaScript goes to the same service. */
export function isTypeScript(path: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx)$/i.test(path);
}
