import type { PathUse } from '../policy/permissions/effect';
import type { Language } from './language';

export interface Root {
  /** Unique among the roots. It begins every path when there are several. */
  name: string;
  path: string;
  /** `path` with symbolic links resolved. */
  real: string;
}

/** Counted from 0, in UTF-16 units, as the editor counts. */
export interface Position {
  line: number;
  character: number;
}

export interface RangeEdit {
  start: Position;
  end: Position;
  text: string;
}

export interface UnsavedFile {
  real: string;
  text(): string;
}

export interface SearchSettings {
  /** Globs from `files.exclude` and `search.exclude`. */
  excludes: string[];
  /** The value of `files.encoding`. */
  encoding: string;
}

export interface CommandSettings {
  /** From `terminal.integrated.env.*`. One without a value is removed. */
  variables: NodeJS.ProcessEnv;
  /** The value of `files.encoding`. */
  encoding: string;
}

/** One command's share of the terminal. */
export interface TerminalRun {
  write(text: string): void;
  end(summary: string): void;
}

/** What the tools need from the editor. */
export interface Workspace {
  /** The ripgrep binary, and the folder that holds tree-sitter's runtime and grammars. */
  readonly ripgrep: string;
  readonly grammars: string;
  readonly language: Language;
  /** Where the user's own instructions and skills are: the home folder, and the editor's folder of prompt files. */
  readonly personal?: { home: string; prompts?: string };
  roots(): Root[];
  /** The path of the user's shell. */
  shell(): string;
  commandSettings(cwd: PathUse): CommandSettings;
  searchSettings(root: Root): SearchSettings;
  unsavedFiles(): UnsavedFile[];
  /** Both use the encoding that the editor would for this file. `decode` rejects binary data. */
  decode(bytes: Uint8Array, path: PathUse): Promise<string>;
  encode(text: string, path: PathUse): Promise<Uint8Array>;
  /** Fails if the file exists. Only `changeFile` calls this and `edit`. */
  create(path: PathUse, text: string): Promise<void>;
  /**
   * Applies the edits if the file's text is still `before`, saves, and returns the text as saved. When it fails, the
   * file is as it was. All text here has LF line breaks; the file keeps its own.
   */
  edit(path: PathUse, before: string, edits: RangeEdit[]): Promise<string>;
  move(from: PathUse, to: PathUse): Promise<void>;
  delete(path: PathUse): Promise<void>;
  /** Saves the file if it has unsaved changes. */
  saveUnsaved(path: PathUse): Promise<void>;
  /** Brings the editor up to date with a file that was written around it, and then puts `unsaved` back in, unsaved. */
  reload(path: PathUse, unsaved?: string): Promise<void>;
  /** `interrupt` is called when the user stops the command from the terminal. */
  showCommand(command: string, interrupt: () => void): TerminalRun;
}
