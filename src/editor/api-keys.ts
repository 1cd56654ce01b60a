import * as vscode from 'vscode';
import { accessTo, unquoted, variableFor, type Chosen } from '../api/hosts/environment';
import { cloudCredentials } from '../api/hosts/libraries';
import { SignIn } from '../api/hosts/sign-in';
import { providers } from '../policy/hosts/hosts';
import type { Policy } from '../policy/policy';
import { HEADER_PLACEHOLDER } from '../policy/settings/descriptors';

const PREFIX = 'apiKey ';

/** A key is stored for the host that it was entered for, so a changed base URL never receives it. */
const secretName = (baseUrl: string) => PREFIX + new URL(baseUrl).origin;

/** One gateway can front several providers, each with a key of its own. */
const keyName = ({ baseUrl, cloud: { provider } }: Policy) =>
  provider === 'anthropic' ? secretName(baseUrl) : `${secretName(baseUrl)} ${provider}`;

/** Present once the user has chosen the cloud's own sign-in. */
const signInName = ({ cloud }: Policy) => `${PREFIX}signIn.v1 ${cloud.provider}`;

const keyVariables = () => providers.flatMap((provider) => variableFor(provider, 'key', process.env) ?? []);

export class ApiKeys {
  /** Every secret that this window has handled, so that it can be kept out of chats. */
  readonly known = new Set(keyVariables().map(({ value }) => value));
  readonly #signIns = new Map<string, SignIn>();

  readonly onDidChange: vscode.Event<unknown>;

  constructor(private readonly secrets: vscode.SecretStorage) {
    this.onDidChange = secrets.onDidChange;
  }

  async chosen(policy: Policy): Promise<Chosen> {
    const [key, signIn] = await Promise.all(
      [keyName(policy), signInName(policy)].map((name) => this.secrets.get(name)),
    );
    if (key) this.known.add(key);
    return { key, signIn: signIn !== undefined };
  }

  async choose(policy: Policy, { key, signIn }: Chosen): Promise<void> {
    this.#signIns.clear();
    await (key ? this.secrets.store(keyName(policy), key) : this.secrets.delete(keyName(policy)));
    await (signIn ? this.secrets.store(signInName(policy), 'chosen') : this.secrets.delete(signInName(policy)));
  }

  /** What the policy's host is reached with, if there is anything. A sign-in looks for nothing until it signs. */
  async access(policy: Policy): Promise<{ key: string; signIn?: SignIn } | undefined> {
    const { cloud } = policy;
    const access = accessTo(cloud, await this.chosen(policy), process.env);
    if (access !== 'sign-in') return access;
    const name = JSON.stringify(cloud);
    const signIn = this.#signIns.get(name) ?? new SignIn(() => cloudCredentials(cloud, process.env), this.known);
    this.#signIns.set(name, signIn);
    return { key: '', signIn };
  }

  /** Asks for a key, and does not store it yet. */
  ask({ baseUrl }: Policy, more = ''): Promise<string | undefined> {
    return askSecret('Set API Key', baseUrl, more);
  }

  /** The headers with their placeholders filled in. A missing secret is asked for; if the user declines, its name is returned. */
  async fillHeaders(policy: Policy, key: string): Promise<Record<string, string> | string> {
    const values = new Map([['apiKey', key]]);
    for (const [, name = ''] of Object.values(policy.headers).join().matchAll(HEADER_PLACEHOLDER)) {
      const stored = `${secretName(policy.baseUrl)} ${name}`;
      const value =
        values.get(name) ??
        (await this.secrets.get(stored)) ??
        (await this.#ask(stored, `Header Value for ${name}`, policy.baseUrl));
      if (value === undefined) return name;
      values.set(name, value);
      this.known.add(value);
    }
    const fill = (text: string) => text.replace(HEADER_PLACEHOLDER, (_, name: string) => values.get(name) ?? '');
    return Object.fromEntries(Object.entries(policy.headers).map(([name, text]) => [name, fill(text)]));
  }

  async #ask(name: string, title: string, baseUrl: string): Promise<string | undefined> {
    const secret = await askSecret(title, baseUrl);
    if (secret !== undefined) await this.secrets.store(name, secret);
    return secret;
  }

  async clear(): Promise<void> {
    for (const name of await this.secrets.keys()) if (name.startsWith(PREFIX)) await this.secrets.delete(name);
    this.#signIns.clear();
    const rest = keyVariables()
      .map(({ name }) => ` The key in ${name} still applies.`)
      .join('');
    void vscode.window.showInformationMessage(`Outrider has no stored API key or header secret now.${rest}`);
  }
}

async function askSecret(title: string, baseUrl: string, more = ''): Promise<string | undefined> {
  const typed = await vscode.window.showInputBox({
    title: `Outrider: ${title}`,
    prompt: `It is kept in the editor's secret storage and sent only to ${new URL(baseUrl).host}. ${more}`.trim(),
    password: true,
    ignoreFocusOut: true,
    validateInput: (value) =>
      /^[\x20-\x7e]+$/.test(unquoted(value))
        ? undefined
        : 'Paste the whole value. It has no accented or invisible characters.',
  });
  return typed && unquoted(typed);
}
