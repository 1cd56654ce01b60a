import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { sha256 } from '../base/hash';
import { parseJson, writeJsonFile } from '../base/json-file';
import { prefixRule } from '../policy/permissions/always-allow';

const FORMAT = 1;
const POLL_MS = 100;
const stored = z.object({ format: z.literal(FORMAT), rules: z.array(z.string()) });
const newer = z.object({ format: z.number().gt(FORMAT) });

/** One workspace's rules from "Always allow". They are in a file, since the editor gives each window its own state. */
export class AlwaysAllowed {
  rules: string[];
  readonly #file: string;

  /** `released` are the prefixes that the editor's state holds from before. They count until the file is written. */
  constructor(
    folder: string,
    workspace: string,
    private readonly released: readonly string[],
    private readonly onChange: () => void,
  ) {
    this.#file = path.join(folder, `${sha256(workspace)}.json`);
    this.rules = this.#read().rules;
    fs.watchFile(this.#file, { interval: POLL_MS, persistent: false }, this.#reread);
  }

  add(rules: readonly string[]): void {
    this.#change((present) => [...present, ...rules]);
  }

  /** It also takes a prefix as it was first remembered. */
  revoke(rule: string): void {
    this.#change((present) => present.filter((other) => other !== (present.includes(rule) ? rule : prefixRule(rule))));
  }

  dispose(): void {
    fs.unwatchFile(this.#file, this.#reread);
  }

  /** It starts from the file, which another window may just have written. */
  #change(change: (present: string[]) => string[]): void {
    const { rules, isNewer } = this.#read();
    if (isNewer)
      throw new Error('A newer version of Outrider saved the rules of this workspace. Update to change them.');
    writeJsonFile(this.#file, { format: FORMAT, rules: [...new Set(change(rules))] });
    this.#reread();
  }

  readonly #reread = (): void => {
    this.rules = this.#read().rules;
    this.onChange();
  };

  /** A file that cannot be read allows nothing. */
  #read(): { rules: string[]; isNewer?: boolean } {
    if (!fs.existsSync(this.#file)) return { rules: this.released.map(prefixRule) };
    try {
      const value = parseJson(fs.readFileSync(this.#file, 'utf8'));
      return { rules: stored.safeParse(value).data?.rules ?? [], isNewer: newer.safeParse(value).success };
    } catch {
      return { rules: [] };
    }
  }
}
