import type { PathUse } from '../../policy/permissions/effect';

/** Where files were looked for: a folder of the workspace, or one of the user's own. */
export interface Origin {
  folder: string;
  personal: boolean;
}

/** A skill, command or rule that is loaded when it is asked for. */
export interface ByName {
  when: 'named';
  name: string;
  description: string;
  hint?: string;
  /** Names for the arguments, in order. */
  parameters: string[];
  byModel: boolean;
  byUser: boolean;
}

/** Without globs, every file beneath the origin's folder matches. */
export interface ByPath {
  when: 'matching';
  globs?: string[];
}

export type Use =
  | { when: 'always' }
  | ByPath
  | ByName
  /** `refused` tells a file that may not or cannot be read from one that has nothing to add. */
  | { when: 'never'; why: string; refused?: boolean };

/** A file that was written for a coding agent. */
export interface InstructionFile<Loaded extends Use = Use> {
  kind: 'instructions' | 'rule' | 'skill' | 'command';
  origin: Origin;
  path: PathUse;
  /** Where it was found, for the user. For a link, that differs from `path.shown`. */
  label: string;
  bytes?: number;
  /** What the model gets. */
  text: string;
  use: Loaded;
  /** The label of the file whose `@path` brought it in. */
  importedBy?: string;
  /** What it asks for and does not get, each as a phrase. */
  ignored: string[];
  /** What is wrong with it, each as a sentence. */
  problems: string[];
}

export const isNamed = (file: InstructionFile): file is InstructionFile<ByName> => file.use.when === 'named';

export const unused = (file: InstructionFile, why: string): InstructionFile => ({
  ...file,
  use: { when: 'never', why },
});

export const refused = (file: InstructionFile, why: string): InstructionFile => ({
  ...file,
  use: { when: 'never', why, refused: true },
});

/** The file's text for the model, with a word on what was left undone. */
export function textFor({ text, ignored }: Pick<InstructionFile, 'text' | 'ignored'>): string {
  return ignored.length > 0 ? `${text}\n\n[Outrider ignored ${ignored.join('; ')}.]` : text;
}
