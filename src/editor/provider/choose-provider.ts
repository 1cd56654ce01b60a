import * as vscode from 'vscode';
import { variableFor } from '../../api/hosts/environment';
import { detailSettings, missingDetails, type Place } from '../../policy/hosts/address';
import { usesAws, usesGoogle, type Provider } from '../../policy/hosts/hosts';
import type { SettingName } from '../../policy/settings/descriptors';
import type { ApiKeys } from '../api-keys';
import type { PolicySource } from '../policy/policy-source';
import { askAddress, askDetail, askFoundryHosting, askMethod, askProfile, askProvider } from './questions';

/** The user's settings as the set-up will leave them. Undefined removes one. */
type Answers = Partial<Record<SettingName, string | undefined>>;

/** What belongs to one provider would mislead another. They are saved in this order, with the provider last. */
const CLEARED: Answers = {
  baseUrl: undefined,
  workspaceId: undefined,
  'cloud.region': undefined,
  'cloud.project': undefined,
  'cloud.resource': undefined,
  'cloud.foundryHosting': undefined,
  'cloud.profile': undefined,
  'cloud.provider': undefined,
};

export async function setApiKey(policies: PolicySource, keys: ApiKeys): Promise<void> {
  const policy = policies.current;
  const { provider } = policy.cloud;
  // Google has no API keys, and a cloud whose address is incomplete has no host to keep one for.
  if (usesGoogle(provider) || (provider !== 'anthropic' && policy.blocked)) return chooseProvider(policies, keys);
  const key = await keys.ask(policy, '[Use a cloud or its sign-in](command:outrider.chooseProvider) instead.');
  if (key !== undefined) await keys.choose(policy, { key, signIn: false });
}

/** The guided set-up. Nothing is changed until the last question has its answer. */
export async function chooseProvider(policies: PolicySource, keys: ApiKeys): Promise<void> {
  await policies.readFiles();
  const answers = await askPlace(policies);
  if (!answers) return;
  const policy = policies.preview(answers);
  if (policy.blocked && policy.blocked.kind !== 'http-consent') throw new Error(policy.blocked.reason);
  const { provider } = policy.cloud;

  const stored = (await keys.chosen(policy)).key;
  const method = await askMethod(provider, stored !== undefined, process.env);
  if (!method) return;
  let key = method === 'stored' ? stored : undefined;
  if (method === 'type') {
    key = await keys.ask(policy);
    if (key === undefined) return;
  }
  if (method === 'sign-in' && usesAws(provider)) {
    const profile = await askProfile(provider, policies.current.cloud.profile, process.env);
    if (profile === undefined) return;
    answers['cloud.profile'] = profile || undefined;
  }

  const configuration = vscode.workspace.getConfiguration('outrider');
  for (const [name, value] of Object.entries(answers)) {
    if (configuration.inspect(name)?.globalValue !== value)
      await configuration.update(name, value, vscode.ConfigurationTarget.Global);
  }
  await keys.choose(policy, { key, signIn: method === 'sign-in' });
  await policies.readFiles();
  await policies.askHttpConsent();
  await vscode.commands.executeCommand('outrider.checkConnection');
}

/** Asks for the provider and its address. What the administrator pins is not asked for. */
async function askPlace(policies: PolicySource): Promise<Answers | undefined> {
  const { current } = policies;
  const pinned = policies.preview(CLEARED);
  const isPinned = (name: SettingName) => pinned.sources[name] !== undefined;
  const provider = isPinned('cloud.provider')
    ? pinned.cloud.provider
    : await askProvider(current.cloud.provider, process.env);
  if (!provider) return undefined;
  const before: Partial<Place> =
    provider === current.cloud.provider ? { ...current.cloud, workspaceId: current.workspaceId } : {};
  const answers: Answers = { ...CLEARED, 'cloud.provider': provider === 'anthropic' ? undefined : provider };
  if (provider === 'anthropic') answers.workspaceId = before.workspaceId;

  const known = knownAddresses(policies, provider, answers);
  const baseUrl = known.length > 0 ? await askAddress(provider, known) : '';
  if (baseUrl === undefined) return undefined;
  answers.baseUrl = baseUrl || undefined;

  for (const detail of missingDetails({ ...pinned.cloud, provider }, baseUrl !== '')) {
    const answer = await askDetail(provider, detail, before[detail], process.env);
    if (answer === undefined) return undefined;
    answers[detailSettings[detail]] = answer;
  }
  if (provider === 'google-cloud' && !isPinned('cloud.region'))
    answers['cloud.region'] = before.region ?? variableFor(provider, 'region', process.env)?.value;
  if (provider === 'foundry' && !isPinned('cloud.foundryHosting')) {
    answers['cloud.foundryHosting'] = await askFoundryHosting();
    if (!answers['cloud.foundryHosting']) return undefined;
  }
  return answers;
}

/** The base URLs that the user has named somewhere, without those that the policy would not follow. */
function knownAddresses(policies: PolicySource, provider: Provider, answers: Answers) {
  const variable = variableFor(provider, 'baseUrl', process.env);
  const setting = vscode.workspace.getConfiguration('outrider').inspect('baseUrl')?.globalValue;
  const named = [
    ...(variable ? [{ url: variable.value, source: variable.name }] : []),
    ...(typeof setting === 'string' && setting && setting !== variable?.value
      ? [{ url: setting, source: 'outrider.baseUrl' }]
      : []),
  ];
  return named.filter(({ url }) => {
    const { notices } = policies.preview({ ...answers, baseUrl: url });
    return !notices.some(({ setting, scope }) => setting === 'baseUrl' && scope.kind === 'user');
  });
}
