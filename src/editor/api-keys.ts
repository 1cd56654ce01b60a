import * as vscode from 'vscode';
import type { Policy } from '../policy/policy';
import { HEADER_PLACEHOLDER } from '../policy/settings/descriptors';

const PREFIX = 'apiKey ';

/** A key is stored for the host that it was entered for, so a changed base URL never receives it. */
const secretName = (baseUrl: string) => PREFIX + new URL(baseUrl).origin;

/** Keys get pasted with the spaces and quotes that stood around them. */
const cleanKey = (text: string) => text.trim().replace(/^(["'])(.*)\1$/, '$2');

export class ApiKeys {
  readonly #fromEnvironment = cleanKey(process.env.ANTHROPIC_API_KEY ?? '') || undefined;
  /** Every secret that this window has handled, so that it can be kept out of chats. */
  readonly known = new Set(this.#fromEnvironment ? [this.#fromEnvironment] : []);

  readonly onDidChange: vscode.Event<unknown>;

  constructor(private readonly secrets: vscode.SecretStorage) {
    this.onDidChange = secrets.onDidChange;
  }

  async read(baseUrl: string): Promise<string | undefined> {
    const stored = await this.secrets.get(secretName(baseUrl));
    if (stored) this.known.add(stored);
    return stored ?? this.#fromEnvironment;
  }

  async ask(baseUrl: string): Promise<void> {
    await this.#ask(secretName(baseUrl), 'Set API Key', baseUrl);
  }

  /** The headers with their placeholders filled in. A missing secret is asked for; undefined if the user declines. */
  async fillHeaders(policy: Policy, key: string): Promise<Record<string, string> | undefined> {
    const values = new Map([['apiKey', key]]);
    for (const [, name = ''] of Object.values(policy.headers).join().matchAll(HEADER_PLACEHOLDER)) {
      const stored = `${secretName(policy.baseUrl)} ${name}`;
      const value =
        values.get(name) ??
        (await this.secrets.get(stored)) ??
        (await this.#ask(stored, `Header Value for ${name}`, policy.baseUrl));
      if (value === undefined) return undefined;
      values.set(name, value);
      this.known.add(value);
    }
    const fill = (text: string) => text.replace(HEADER_PLACEHOLDER, (_, name: string) => values.get(name) ?? '');
    return Object.fromEntries(Object.entries(policy.headers).map(([name, text]) => [name, fill(text)]));
  }

  async #ask(name: string, title: string, baseUrl: string): Promise<string | undefined> {
    const typed = await vscode.window.showInputBox({
      title: `Outrider: ${title}`,
      prompt: `It is kept in the editor's secret storage and sent only to ${new URL(baseUrl).host}.`,
      password: true,
      ignoreFocusOut: true,
      validateInput: (value) =>
        /^[\x20-\x7e]+$/.test(cleanKey(value))
          ? undefined
          : 'Paste the whole value. It has no accented or invisible characters.',
    });
    if (typed === undefined) return undefined;
    await this.secrets.store(name, cleanKey(typed));
    return cleanKey(typed);
  }

  async clear(): Promise<void> {
    for (const name of await this.secrets.keys()) if (name.startsWith(PREFIX)) await this.secrets.delete(name);
    const rest = this.#fromEnvironment ? ' The key in ANTHROPIC_API_KEY still applies.' : '';
    void vscode.window.showInformationMessage(`Outrider has no stored API key or header secret now.${rest}`);
  }
}
