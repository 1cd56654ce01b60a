import fs from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Source } from '../../mcp/config';
import type { ServerList } from '../../mcp/server-list';
import type { Policy } from '../../policy/policy';
import type { ServerStatus } from '../../protocol';
import type { Tool } from '../../tools/tool';
import type { McpParts } from './parts';

const FILES = ['.vscode/mcp.json', '.mcp.json'];
/** Secret storage can wait on a locked keyring, and a turn must not wait with it. */
const READ_MS = 2000;

async function readSources(): Promise<Source[]> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const servers = vscode.workspace.getConfiguration('outrider').inspect('mcp.servers')?.globalValue ?? {};
  const sources: Source[] = [];
  if (Object.keys(servers).length > 0)
    sources.push({ label: 'outrider.mcp.servers', folder: folders[0]?.uri.fsPath, servers });
  for (const { uri, name } of folders) {
    for (const relative of FILES) {
      const file = vscode.Uri.joinPath(uri, relative).fsPath;
      if (!(await fs.stat(file).catch(() => undefined))?.isFile()) continue;
      const content = await fs.readFile(file, 'utf8').then(
        (text) => ({ text }),
        (error: unknown) => ({ unreadable: String(error) }),
      );
      sources.push({
        label: folders.length > 1 ? `${name}/${relative}` : relative,
        folder: uri.fsPath,
        file,
        ...content,
      });
    }
  }
  return sources;
}

/** Watches the MCP configuration. All else loads once there is some, since this file is part of activation. */
export class McpServers implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #subscriptions: vscode.Disposable;
  #serverList?: ServerList;
  #reading = Promise.resolve();
  #disposed = false;

  constructor(private readonly parts: McpParts) {
    const read = () => this.#read();
    const watcher = vscode.workspace.createFileSystemWatcher(`**/{${FILES.join(',')}}`);
    // The policy also announces changes of settings, folders and trust.
    const events = [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete, parts.policies.onDidChange];
    this.#subscriptions = vscode.Disposable.from(this.#changed, watcher, ...events.map((event) => event(read)));
    read();
  }

  statuses(): ServerStatus[] {
    return this.#serverList?.statuses() ?? [];
  }

  async tools(policy: Policy, signal: AbortSignal): Promise<Tool[]> {
    await Promise.race([this.#reading, delay(READ_MS, undefined, { signal, ref: false }).catch(() => undefined)]);
    return (await this.#serverList?.tools(policy, signal)) ?? [];
  }

  async restart(name: string): Promise<void> {
    this.#read();
    await this.#reading;
    await this.#serverList?.restart(name);
  }

  dispose(): void {
    this.#disposed = true;
    this.#subscriptions.dispose();
    void this.#serverList?.dispose();
  }

  #read(): void {
    this.#reading = this.#reading
      .then(async () => {
        const sources = await readSources();
        if (sources.length > 0)
          this.#serverList ??= (await import('./host')).createServerList(this.parts, () => this.#changed.fire());
        if (!this.#disposed) await this.#serverList?.update(sources);
      })
      .catch((error: unknown) => this.parts.output.error(String(error)));
  }
}
