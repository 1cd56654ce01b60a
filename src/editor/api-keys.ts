import * as vscode from 'vscode';

const PREFIX = 'apiKey ';

/** A key is stored for the host that it was entered for, so a changed base URL never receives it. */
const secretName = (baseUrl: string) => PREFIX + new URL(baseUrl).origin;

/** Keys get pasted with the spaces and quotes that stood around them. */
const cleanKey = (text: string) => text.trim().replace(/^(["'])(.*)\1$/, '$2');

export class ApiKeys {
  readonly #fromEnvironment = cleanKey(process.env.ANTHROPIC_API_KEY ?? '') || undefined;
  /** Every secret that this window has handled, so that it can be kept out of chats. */
  readonly known = new Set(this.#fromEnvironment ? [this.#fromEnvironment] : []);

  constructor(private readonly secrets: vscode.SecretStorage) {}

  async read(baseUrl: string): Promise<string | undefined> {
    const stored = await this.secrets.get(secretName(baseUrl));
    if (stored) this.known.add(stored);
    return stored ?? this.#fromEnvironment;
  }

  async ask(baseUrl: string): Promise<void> {
    const typed = await vscode.window.showInputBox({
      title: 'Outrider: Set API Key',
      prompt: `The key is kept in the editor's secret storage and sent only to ${new URL(baseUrl).host}.`,
      placeHolder: 'sk-ant-…',
      password: true,
      ignoreFocusOut: true,
      validateInput: (value) =>
        /^[\x21-\x7e]+$/.test(cleanKey(value))
          ? undefined
          : 'Paste the whole key. It has no spaces or accented letters.',
    });
    if (typed !== undefined) await this.secrets.store(secretName(baseUrl), cleanKey(typed));
  }

  async clear(): Promise<void> {
    for (const name of await this.secrets.keys()) if (name.startsWith(PREFIX)) await this.secrets.delete(name);
    const rest = this.#fromEnvironment ? ' The key in ANTHROPIC_API_KEY still applies.' : '';
    void vscode.window.showInformationMessage(`Outrider has no stored API key now.${rest}`);
  }
}
