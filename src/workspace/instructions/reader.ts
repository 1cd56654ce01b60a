import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';
import nodePath from 'node:path';
import { errorText } from '../../base/errors';
import { byteSize, shorten } from '../../base/text';
import type { PathUse } from '../../policy/permissions/effect';
import { unsavedText, withLf } from '../files/text-file';
import { describePath, locate, relativeWithin, resolvePath, shownPath } from '../paths';
import type { Workspace } from '../workspace';
import { refused, unused, type InstructionFile, type Origin } from './file';

const LARGEST_BYTES = 4_200_000;
const QUOTED_CHARS = 40_000;
const DEEPEST = 8;

/** Every turn looks at every file, and decoding one is a round trip to the editor's window. */
const decoded = new WeakMap<Workspace, Map<string, { version: string; text: string }>>();

export const statOf = (path: string): Promise<Stats | undefined> => fs.stat(path).catch(() => undefined);
export const namesIn = async (folder: string): Promise<string[]> => (await fs.readdir(folder).catch(() => [])).sort();

/** Reads the files of one origin. A repository's may not lead out of the workspace, and none may be a denied path. */
export class Reader {
  constructor(
    readonly workspace: Workspace,
    readonly origin: Origin,
    private readonly isDenied: (path: PathUse) => boolean,
  ) {}

  at(...parts: string[]): string {
    return nodePath.join(this.origin.folder, ...parts);
  }

  /** Undefined if there is no such file. One that can be read comes back as always loaded, with its whole text. */
  async read(kind: InstructionFile['kind'], named: string): Promise<InstructionFile | undefined> {
    const entry = await fs.lstat(named).catch(() => undefined);
    if (!entry || entry.isDirectory()) return undefined;
    const file = this.describe(kind, named);
    try {
      file.path = await resolvePath(this.workspace.roots(), named);
      const bar = this.bar(file.path);
      return bar ? refused(file, bar) : await this.#withText(file);
    } catch (error) {
      const isBinary = /binary/i.test(errorText(error));
      return refused(file, isBinary ? 'it is not a text file' : `it cannot be read (${errorText(error)})`);
    }
  }

  /** A file that has not been read. */
  describe(kind: InstructionFile['kind'], named: string): InstructionFile {
    const { origin } = this;
    const path = describePath(this.workspace.roots(), named, named);
    return {
      kind,
      origin,
      path,
      label: this.#label(named),
      text: '',
      use: { when: 'always' },
      ignored: [],
      problems: [],
    };
  }

  /** Why this origin may not have the file read. */
  bar(path: PathUse): string | undefined {
    if (!path.inside && !this.origin.personal) return 'it leads outside the workspace';
    return this.isDenied(path) ? 'outrider.permissions.denyPaths protects it' : undefined;
  }

  /** The paths beneath a folder that end so, in order. A link to a barred folder is among them, for `read` to refuse. */
  async walk(folder: string, ending: string, above: string[] = []): Promise<string[]> {
    const real = await fs.realpath(folder).catch(() => undefined);
    if (real === undefined || above.includes(real) || above.length > DEEPEST) return [];
    if (this.bar(describePath(this.workspace.roots(), folder, real))) return [folder];
    const found = (await namesIn(folder)).map(async (name) => {
      const named = nodePath.join(folder, name);
      if ((await statOf(named))?.isDirectory()) return this.walk(named, ending, [...above, real]);
      return name.toLowerCase().endsWith(ending) ? [named] : [];
    });
    return (await Promise.all(found)).flat();
  }

  async #withText(file: InstructionFile): Promise<InstructionFile> {
    const stats = await statOf(file.path.real);
    if (!stats?.isFile()) return refused(file, 'it leads to no file');
    file.bytes = stats.size;
    if (stats.size > LARGEST_BYTES) return refused(file, `it is over ${byteSize(LARGEST_BYTES)}`);
    file.text = unsavedText(this.workspace, file.path) ?? (await this.#decode(file.path, stats));
    if (file.text.includes('\uFFFD')) file.problems.push('Some characters could not be read. Check "files.encoding".');
    return file;
  }

  async #decode(path: PathUse, { ctimeMs, size }: Stats): Promise<string> {
    const { workspace } = this;
    const texts = decoded.get(workspace) ?? new Map<string, { version: string; text: string }>();
    decoded.set(workspace, texts);
    const version = `${ctimeMs} ${size}`;
    const known = texts.get(path.real);
    if (known?.version === version) return known.text;
    const text = withLf(await workspace.decode(await fs.readFile(path.real), path));
    // A change of the encoding setting may mend this one.
    if (!text.includes('\uFFFD')) texts.set(path.real, { version, text });
    return text;
  }

  #label(named: string): string {
    const roots = this.workspace.roots();
    const place =
      locate(roots, named) ??
      locate(
        roots.map((root) => ({ ...root, real: root.path })),
        named,
      );
    if (place) return shownPath(roots, place.root, place.relative);
    const { personal } = this.workspace;
    const inHome = personal && relativeWithin(personal.home, named);
    return inHome ? `~/${inHome}` : named;
  }
}

/** The file with this as the text that the model gets. */
export function withBody(file: InstructionFile, body: string): InstructionFile {
  const text = body.trim();
  if (!text) return unused(file, 'it is empty');
  if (text.length <= QUOTED_CHARS) return { ...file, text };
  return {
    ...file,
    text: `${shorten(text, QUOTED_CHARS)}\n[Cut short. Use read_file for the rest.]`,
    problems: [...file.problems, `It is cut at ${QUOTED_CHARS.toLocaleString('en-US')} characters.`],
  };
}
