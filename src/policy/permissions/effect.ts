/** A file that a call touches, after symbolic links are resolved. */
export interface PathUse {
  /** As the model and the user see it, with forward slashes; absolute when it lies outside the workspace. */
  shown: string;
  /** The absolute path as it was named, and the absolute path that it really is. */
  named: string;
  real: string;
  /** Absolute paths that reach the same file through the workspace's links. */
  aliases?: string[];
  /** Whether the real path is inside a workspace folder. */
  inside: boolean;
}

export interface ParsedCommand {
  /** Every simple command found, nested ones included, as its unquoted words. */
  commands: string[][];
  /** The indexes of those that read another's output. */
  piped?: number[];
  /** What keeps the words from telling the whole story, such as "a redirect to a file". */
  opaque?: string;
}

/** What a call would do. Policy decides on this alone, never on a tool's name. */
export type Effect =
  | { kind: 'read'; paths: PathUse[] }
  | { kind: 'edit'; paths: PathUse[] }
  | {
      kind: 'command';
      command: string;
      parsed: ParsedCommand;
      cwd: PathUse;
      /** The folders that a `cd` may lead to, by its index among the commands, where they are known. */
      entered?: ReadonlyMap<number, PathUse[]>;
      /** The model asks to run it outside confinement. */
      unconfined?: boolean;
      /** Why this machine cannot confine it, and what to do about that. */
      cannotConfine?: string;
    }
  /** `tool` is the name that the model calls. `readOnly` is only the server's own word. */
  | { kind: 'mcp'; tool: string; readOnly: boolean };
