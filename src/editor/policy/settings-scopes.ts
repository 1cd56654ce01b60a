import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { keepProtections, protectionsIn, type Protections } from '../../policy/lost-protections';
import type { Notice } from '../../policy/policy';
import { readScopes } from './scopes';
import { readSettingsFile, type ReadScope } from './settings-files';

const SEEN = 'seenNotices.v1';
/** Local and remote windows share this storage, and only a local one can read the user's file. */
const PROTECTIONS = `userProtections.v1 ${vscode.env.remoteName ?? 'local'}`;

/** The editor's settings, checked against their files and against what they were before. */
export class SettingsScopes {
  #seen: string[];
  #protections: Protections;
  #wasBroken = false;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.#seen = context.workspaceState.get(SEEN, []);
    this.#protections = context.globalState.get(PROTECTIONS, {});
  }

  /** The texts of the notices that no longer hold requests. */
  get seen(): string[] {
    return this.#seen;
  }

  read(): ReadScope[] {
    return readScopes(this.context.globalStorageUri)
      .map(readSettingsFile)
      .map((read) => {
        if (read.scope.kind !== 'user') return read;
        const mended = this.#wasBroken && read.fileValues && protectionsIn(read.fileValues);
        this.#wasBroken = read.scope.unreadable !== undefined;
        const previous = { ...this.#protections, ...mended };
        const { scope, protections } = keepProtections(read.scope, read.fileValues, previous);
        if (!isDeepStrictEqual(protections, this.#protections))
          void this.context.globalState.update(PROTECTIONS, protections);
        this.#protections = protections;
        return { ...read, scope };
      });
  }

  /** The user goes on with the settings as they are, and so without the protections that have gone. */
  accept(texts: string[]): void {
    this.#protections = {};
    void this.context.globalState.update(PROTECTIONS, {});
    this.#setSeen([...this.#seen, ...texts]);
  }

  /** A mistake that is mended and made again holds requests again. */
  forgetAllBut(notices: Notice[]): void {
    const kept = this.#seen.filter((seen) => notices.some(({ text }) => text === seen));
    if (kept.length < this.#seen.length) this.#setSeen(kept);
  }

  #setSeen(texts: string[]): void {
    this.#seen = texts;
    void this.context.workspaceState.update(SEEN, texts);
  }
}
