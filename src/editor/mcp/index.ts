import fs from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Attachment } from '../../chat/composer/attachment';
import type { SendingChat } from '../../chat/services';
import type { SlashCommand } from '../../chat/slash/slash-command';
import type { Source } from '../../mcp/definitions/config';
import type { Policy } from '../../policy/policy';
import type { Mention, ServerStatus } from '../../protocol';
import type { Tool } from '../../tools/tool';
import type { Reports } from '../reports';
import type { McpParts } from './parts';
import type { RunningServers } from './running';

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
  #running?: RunningServers;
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
    return this.#running?.list.statuses() ?? [];
  }

  async tools(policy: Policy, signal: AbortSignal, chat?: SendingChat): Promise<Tool[]> {
    await Promise.race([this.#reading, delay(READ_MS, undefined, { signal, ref: false }).catch(() => undefined)]);
    return (await this.#running?.tools(policy, signal, chat)) ?? [];
  }

  commands(): SlashCommand[] {
    return this.#running?.commands() ?? [];
  }

  mentions(query: string): Mention[] {
    return this.#running?.mentions(query) ?? [];
  }

  async attach(chat: SendingChat, mention: Mention): Promise<Attachment> {
    return (await this.#load()).attach(chat, mention);
  }

  async restart(name: string): Promise<void> {
    this.#read();
    await this.#reading;
    await this.#running?.list.restart(name);
  }

  async signIn(name: string): Promise<void> {
    await this.#running?.signIn(name);
  }

  async show(reports: Reports): Promise<void> {
    await (await this.#load()).show({ reports, onDidChange: this.onDidChange, restart: (name) => this.restart(name) });
  }

  dispose(): void {
    this.#disposed = true;
    this.#subscriptions.dispose();
    void this.#running?.list.dispose();
  }

  async #load(): Promise<RunningServers> {
    const { RunningServers } = await import('./running');
    return (this.#running ??= new RunningServers(this.parts, () => this.#changed.fire()));
  }

  #read(): void {
    this.#reading = this.#reading
      .then(async () => {
        const sources = await readSources();
        if (sources.length > 0) await this.#load();
        if (!this.#disposed) await this.#running?.list.update(sources);
        this.#changed.fire();
      })
      .catch((error: unknown) => this.parts.output.error(String(error)));
  }
}
