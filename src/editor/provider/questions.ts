import * as vscode from 'vscode';
import { suggestedProviders, unquoted, variableFor } from '../../api/hosts/environment';
import { detailSettings, type Detail } from '../../policy/hosts/address';
import { hostOf, missedOn, providers, usesAws, usesGoogle, type Provider } from '../../policy/hosts/hosts';
import { settings } from '../../policy/settings/descriptors';
import type { Kind } from '../../policy/settings/kinds';

// Each question of the guided set-up. It resolves to undefined if the user leaves.

type Env = NodeJS.ProcessEnv;
type Row<Value> = vscode.QuickPickItem & { value: Value };

const titleOf = (provider: Provider) => hostOf({ provider, foundryHosting: 'anthropic' }).title;

async function pick<Value>(subject: string, placeHolder: string, rows: Row<Value>[]): Promise<Value | undefined> {
  const options = { title: `Outrider: ${subject}`, placeHolder, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(rows, options))?.value;
}

function featuresOf(provider: Provider): string {
  const missed = missedOn({ provider })?.replace(/.* does not offer /, 'Without ') ?? 'Every feature.';
  return provider === 'foundry' ? `${missed} A deployment that Anthropic hosts has the sandbox.` : missed;
}

export function askProvider(current: Provider, env: Env): Promise<Provider | undefined> {
  const suggested = suggestedProviders(env);
  const rows = [...new Set([...suggested.keys(), ...providers])].map((provider) => {
    const variable = suggested.get(provider);
    const marks = [provider === current && 'current', variable && `from ${variable}`];
    return {
      value: provider,
      label: titleOf(provider),
      description: marks.filter(Boolean).join(', '),
      detail: featuresOf(provider),
    };
  });
  return pick('Choose Provider', 'Where do you reach Claude?', rows);
}

/** An empty answer stands for the provider's own address. */
export function askAddress(provider: Provider, known: { url: string; source: string }[]): Promise<string | undefined> {
  return pick(titleOf(provider), 'Where should requests go?', [
    ...known.map(({ url, source }) => ({ value: url, label: url, description: `from ${source}` })),
    { value: '', label: 'The usual address' },
  ]);
}

const DETAIL_PROMPTS: Record<Detail, (provider: Provider) => string> = {
  region: (provider) =>
    usesAws(provider) ? 'The AWS region, such as us-east-1.' : 'The location, such as global, eu or us-east5.',
  project: () => "The Google Cloud project's ID.",
  resource: () => "The Foundry resource's name, or its endpoint.",
  workspaceId: () => "The Claude workspace's ID, which starts with wrkspc_.",
};

async function askText(
  provider: Provider,
  question: { prompt: string; kind: Kind<string>; optional?: boolean },
  offered: { name?: string; value?: string },
): Promise<string | undefined> {
  const { prompt, kind, optional } = question;
  const isValid = (text: string) => (text === '' ? optional : kind.schema.safeParse(text).success);
  const typed = await vscode.window.showInputBox({
    title: `Outrider: ${titleOf(provider)}`,
    prompt: offered.name ? `${prompt} This one is from ${offered.name}.` : prompt,
    value: offered.value,
    ignoreFocusOut: true,
    validateInput: (text) => (isValid(unquoted(text)) ? undefined : `It must be ${kind.expects}.`),
  });
  const answer = typed && unquoted(typed);
  return answer && kind.schema.parse(answer);
}

export function askDetail(provider: Provider, detail: Detail, current: string | undefined, env: Env) {
  const question = { prompt: DETAIL_PROMPTS[detail](provider), kind: settings[detailSettings[detail]] };
  return askText(provider, question, current ? { value: current } : (variableFor(provider, detail, env) ?? {}));
}

export function askProfile(provider: Provider, current: string | undefined, env: Env) {
  const prompt = 'The AWS profile. Leave it empty for your default credentials.';
  const offered = current ? { value: current } : (variableFor(provider, 'profile', env) ?? {});
  return askText(provider, { prompt, kind: settings['cloud.profile'], optional: true }, offered);
}

export function askFoundryHosting(): Promise<'azure' | 'anthropic' | undefined> {
  return pick(titleOf('foundry'), 'Who hosts the deployment?', [
    { value: 'azure', label: 'Azure', description: "Foundry's default", detail: 'Basic web tools, and no sandbox.' },
    { value: 'anthropic', label: 'Anthropic', detail: 'All web tools, and the sandbox.' },
  ]);
}

export type Method = 'sign-in' | 'variable' | 'stored' | 'type';

function signInRow(provider: Provider): vscode.QuickPickItem {
  if (usesAws(provider)) return { label: 'Use my AWS sign-in', detail: 'A profile, SSO or access keys.' };
  return usesGoogle(provider)
    ? { label: 'Use my Google sign-in', detail: 'Application default credentials, as gcloud sets them up.' }
    : { label: 'Use my Microsoft Entra sign-in', detail: 'az login, a service principal or a managed identity.' };
}

export async function askMethod(provider: Provider, hasStoredKey: boolean, env: Env): Promise<Method | undefined> {
  const [key, credentials] = [variableFor(provider, 'key', env), variableFor(provider, 'signIn', env)];
  const rows: Row<Method>[] = [];
  if (hasStoredKey) rows.push({ value: 'stored', label: 'Keep the stored key' });
  if (key) rows.push({ value: 'variable', label: `Use the key in ${key.name}` });
  if (provider !== 'anthropic')
    rows.push({ value: 'sign-in', ...signInRow(provider), description: credentials && `from ${credentials.name}` });
  if (rows.length === 0) return 'type';
  rows.push({ value: 'type', label: usesGoogle(provider) ? 'Enter an access token' : 'Enter an API key' });
  return pick(titleOf(provider), 'How do you sign in?', rows);
}
