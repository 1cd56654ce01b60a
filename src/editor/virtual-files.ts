import nodePath from 'node:path';
import * as vscode from 'vscode';
import { readBlob } from '../store/blobs';

const SCHEME = 'outrider-file';

export function readOnlyFiles(
  scheme: string,
  readFile: (uri: vscode.Uri) => Uint8Array | Promise<Uint8Array>,
): vscode.Disposable {
  const refuse = () => {
    throw vscode.FileSystemError.NoPermissions();
  };
  const provider: vscode.FileSystemProvider = {
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => vscode.Disposable.from(),
    stat: async (uri) => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: (await readFile(uri)).length }),
    readFile,
    readDirectory: () => [],
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(scheme, provider, { isReadonly: true, isCaseSensitive: true });
}

/** Bytes that open in the editor's own viewers without being written anywhere. */
export class VirtualFiles implements vscode.Disposable {
  readonly #files = new Map<string, Uint8Array>();
  readonly #registration = readOnlyFiles(SCHEME, (uri) => this.#files.get(uri.path) ?? this.#readKept(uri));

  /** `chats` is the folder that holds one folder for each chat. */
  constructor(private readonly chats: string) {}

  /** Opens a file that a chat keeps. Its address says where, so its tab works after a reload too. */
  openKept({ chat, blob, name }: { chat: string; blob: string; name: string }, bytes: Uint8Array): Promise<void> {
    return this.open(`${chat}/${blob}/${name}`, bytes);
  }

  async open(name: string, bytes: Uint8Array): Promise<void> {
    this.#dropClosed();
    this.#files.set(`/${name}`, bytes);
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.from({ scheme: SCHEME, path: `/${name}` }));
  }

  dispose(): void {
    this.#registration.dispose();
  }

  async #readKept(uri: vscode.Uri): Promise<Uint8Array> {
    const [, chat, blob] = /^\/([\w-]+)\/([0-9a-f]{64})\/[^/]+$/.exec(uri.path) ?? [];
    const bytes = chat && blob && (await readBlob(nodePath.join(this.chats, chat), blob).catch(() => undefined));
    if (!bytes) throw vscode.FileSystemError.FileNotFound(uri);
    return bytes;
  }

  #dropClosed(): void {
    const inputs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
    const shown = inputs.flatMap((input) =>
      input instanceof vscode.TabInputText ||
      input instanceof vscode.TabInputCustom ||
      input instanceof vscode.TabInputNotebook
        ? input.uri.path
        : [],
    );
    for (const path of this.#files.keys()) if (!shown.includes(path)) this.#files.delete(path);
  }
}
