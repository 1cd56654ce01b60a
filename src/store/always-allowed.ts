import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { sha256 } from '../base/hash';
import { parseJson, writeJsonFile } from '../base/json-file';
import { prefixRule } from '../policy/permissions/always-allow';

const FORMAT = 1;
const POLL_MS = 100;
const entries = z.array(z.string()).default([]);
const stored = z.object({ format: z.literal(FORMAT), rules: entries, hosts: entries });
const newer = z.object({ format: z.number().gt(FORMAT) });

/** `rules` are for commands, and `hosts` are what confined commands may reach. */
export type Allowed = Record<'rules' | 'hosts', string[]>;

const NOTHING: Allowed = { rules: [], hosts: [] };

/** What the user always allows in one workspace. It is in a file, since the editor gives each window its own state. */
export class AlwaysAllowed {
  current: Allowed;
  readonly #file: string;

  /** `released` are the prefixes that the editor's state holds from before. They count until the file is written. */
  constructor(
    folder: string,
    workspace: string,
    private readonly released: readonly string[],
    private readonly onChange: () => void,
  ) {
    this.#file = path.join(folder, `${sha256(workspace)}.json`);
    this.current = this.#read().allowed;
    fs.watchFile(this.#file, { interval: POLL_MS, persistent: false }, this.#reread);
  }

  add(list: keyof Allowed, added: readonly string[]): void {
    this.#change(list, (present) => [...present, ...added]);
  }

  /** It also takes a prefix as it was first remembered. */
  revoke(list: keyof Allowed, entry: string): void {
    this.#change(list, (present) =>
      present.filter((other) => other !== (present.includes(entry) ? entry : prefixRule(entry))),
    );
  }

  dispose(): void {
    fs.unwatchFile(this.#file, this.#reread);
  }

  /** It starts from the file, which another window may just have written. */
  #change(list: keyof Allowed, change: (present: string[]) => string[]): void {
    const { allowed, isNewer } = this.#read();
    if (isNewer)
      throw new Error('A newer version of Outrider saved the rules of this workspace. Update to change them.');
    writeJsonFile(this.#file, { format: FORMAT, ...allowed, [list]: [...new Set(change(allowed[list]))] });
    this.#reread();
  }

  readonly #reread = (): void => {
    this.current = this.#read().allowed;
    this.onChange();
  };

  /** A file that cannot be read allows nothing. */
  #read(): { allowed: Allowed; isNewer?: boolean } {
    if (!fs.existsSync(this.#file)) return { allowed: { rules: this.released.map(prefixRule), hosts: [] } };
    try {
      const value = parseJson(fs.readFileSync(this.#file, 'utf8'));
      const { rules, hosts } = stored.safeParse(value).data ?? NOTHING;
      return { allowed: { rules, hosts }, isNewer: newer.safeParse(value).success };
    } catch {
      return { allowed: NOTHING };
    }
  }
}
