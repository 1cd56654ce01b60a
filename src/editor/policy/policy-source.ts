import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { resolvePolicy, type Policy, type PolicyInput, type Scope } from '../../policy/policy';
import { AlwaysAllowed } from '../../store/always-allowed';
import { adminFiles, readAdminScopes } from './admin-file';
import { showDiagnostics, type ReadScope } from './settings-files';
import { SettingsScopes } from './settings-scopes';

const HTTP_CONSENT = 'httpConsent.v1';
const RELEASED_PREFIXES = 'allowedCommands.v1';
/** Polling also notices a folder that does not exist yet, and files on a network share. */
const POLL_MS = 500;

/** The policy of this window, kept up to date with everything that it is resolved from. */
export class PolicySource implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #diagnostics = vscode.languages.createDiagnosticCollection('outrider');
  readonly #subscriptions: vscode.Disposable;
  readonly #scopes: SettingsScopes;
  #settings: ReadScope[];
  #admin: Scope[] = [];
  #reading = Promise.resolve();
  current: Policy;
  /** These live in the editor's storage, where a repository cannot write. */
  readonly alwaysAllowed: AlwaysAllowed;

  constructor(private readonly context: vscode.ExtensionContext) {
    const { workspaceFile, workspaceFolders } = vscode.workspace;
    this.alwaysAllowed = new AlwaysAllowed(
      path.join(context.globalStorageUri.fsPath, 'always-allowed'),
      (workspaceFile ?? workspaceFolders?.[0]?.uri)?.fsPath ?? '',
      context.workspaceState.get(RELEASED_PREFIXES, []),
      () => this.#update(),
    );
    this.#scopes = new SettingsScopes(context);
    this.#settings = this.#scopes.read();
    this.current = this.resolve();
    const reread = () => void this.readFiles();
    const settingsChanged = () => {
      this.#update();
      reread();
    };
    // The editor says nothing when a file breaks or is mended and no value changes.
    const watched = [...adminFiles(), ...this.#settings.flatMap(({ scope }) => scope.file ?? [])];
    for (const file of watched) fs.watchFile(file, { interval: POLL_MS, persistent: false }, reread);
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      this.#diagnostics,
      this.alwaysAllowed,
      { dispose: () => watched.forEach((file) => fs.unwatchFile(file, reread)) },
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('outrider') && settingsChanged()),
      vscode.workspace.onDidChangeWorkspaceFolders(settingsChanged),
      vscode.workspace.onDidGrantWorkspaceTrust(settingsChanged),
      vscode.workspace.onDidSaveTextDocument(
        ({ uri }) => this.#settings.some(({ scope }) => scope.file === uri.fsPath) && reread(),
      ),
    );
  }

  /** The policy as it would be with these changes to the user's settings. */
  preview(changes: Scope['values']): Policy {
    const changed = (scope: Scope) =>
      scope.kind === 'user' ? { ...scope, values: { ...scope.values, ...changes } } : scope;
    return this.resolve(
      undefined,
      this.#settings.map(({ scope }) => changed(scope)),
    );
  }

  resolve(chat?: PolicyInput['chat'], settings = this.#settings.map(({ scope }) => scope)): Policy {
    const { rules, hosts } = this.alwaysAllowed.current;
    return resolvePolicy({
      scopes: [...this.#admin, ...settings],
      trusted: vscode.workspace.isTrusted,
      envBaseUrl: process.env.ANTHROPIC_BASE_URL,
      httpConsent: this.context.globalState.get(HTTP_CONSENT, []),
      seen: this.#scopes.seen,
      chat: { ...chat, alwaysAllowed: rules, allowedHosts: hosts },
    });
  }

  /** Reads the files behind the policy again. Anything that is about to send awaits this first. */
  readFiles(): Promise<void> {
    return (this.#reading = this.#reading.then(async () => {
      this.#admin = await readAdminScopes();
      this.#update();
      showDiagnostics(this.#diagnostics, this.current.notices, this.#settings);
    }));
  }

  /** The user has seen the notices that hold requests, and wants to go on. */
  sendAnyway(): void {
    const { unseen } = this.current.blocked ?? {};
    if (!unseen) return;
    this.#scopes.accept(unseen);
    this.#update();
  }

  async askHttpConsent(): Promise<void> {
    const { origin } = this.current.blocked ?? {};
    if (origin === undefined) return;
    const detail = 'Anyone on the network between you and it can read your API key, your code and your chats.';
    const agree = 'Send Unencrypted';
    const question = `Send requests to ${origin} without encryption?`;
    if ((await vscode.window.showWarningMessage(question, { modal: true, detail }, agree)) !== agree) return;
    await this.context.globalState.update(HTTP_CONSENT, [...this.context.globalState.get(HTTP_CONSENT, []), origin]);
    this.#update();
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #update(): void {
    this.#settings = this.#scopes.read();
    this.current = this.resolve();
    this.#scopes.forgetAllBut(this.current.notices);
    this.#changed.fire();
  }
}
