import * as vscode from 'vscode';
import { resolvePolicy, type Policy, type PolicyInput } from '../policy/policy';
import { readScopes } from './scopes';

/** The policy of this window, kept up to date with everything that it is resolved from. */
export class PolicySource implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #subscriptions: vscode.Disposable;
  #scopes = readScopes();
  current: Policy;

  constructor() {
    this.current = this.resolve();
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('outrider') && this.#refresh()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.#refresh()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.#refresh()),
    );
  }

  resolve(chat?: PolicyInput['chat']): Policy {
    const envBaseUrl = process.env.ANTHROPIC_BASE_URL;
    return resolvePolicy({ scopes: this.#scopes, trusted: vscode.workspace.isTrusted, envBaseUrl, chat });
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #refresh(): void {
    this.#scopes = readScopes();
    this.current = this.resolve();
    this.#changed.fire();
  }
}
