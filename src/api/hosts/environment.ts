import type { Detail } from '../../policy/hosts/address';
import { providers, usesAws, type Cloud, type Provider } from '../../policy/hosts/hosts';

type Topic = Detail | 'switch' | 'key' | 'signIn' | 'profile' | 'baseUrl';

const AWS = {
  region: ['AWS_REGION', 'AWS_DEFAULT_REGION'],
  profile: ['AWS_PROFILE'],
  signIn: ['AWS_ACCESS_KEY_ID', 'AWS_PROFILE'],
};

/** The variables of Anthropic's packages, of Claude Code and of the clouds' own tools. The first that is set counts. */
const VARIABLES: Record<Provider, Partial<Record<Topic, string[]>>> = {
  anthropic: { key: ['ANTHROPIC_API_KEY'] },
  aws: {
    ...AWS,
    switch: ['CLAUDE_CODE_USE_ANTHROPIC_AWS'],
    key: ['ANTHROPIC_AWS_API_KEY'],
    workspaceId: ['ANTHROPIC_AWS_WORKSPACE_ID'],
    baseUrl: ['ANTHROPIC_AWS_BASE_URL'],
  },
  bedrock: {
    ...AWS,
    switch: ['CLAUDE_CODE_USE_MANTLE', 'CLAUDE_CODE_USE_BEDROCK'],
    key: ['AWS_BEARER_TOKEN_BEDROCK'],
    baseUrl: ['ANTHROPIC_BEDROCK_MANTLE_BASE_URL', 'ANTHROPIC_BEDROCK_BASE_URL'],
  },
  'google-cloud': {
    switch: ['CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD'],
    signIn: ['GOOGLE_APPLICATION_CREDENTIALS'],
    project: ['ANTHROPIC_GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_PROJECT'],
    region: ['ANTHROPIC_GOOGLE_CLOUD_LOCATION'],
    workspaceId: ['ANTHROPIC_GOOGLE_CLOUD_WORKSPACE_ID'],
    baseUrl: ['ANTHROPIC_GOOGLE_CLOUD_BASE_URL'],
  },
  vertex: {
    switch: ['CLAUDE_CODE_USE_VERTEX'],
    signIn: ['GOOGLE_APPLICATION_CREDENTIALS'],
    project: ['ANTHROPIC_VERTEX_PROJECT_ID', 'GOOGLE_CLOUD_PROJECT'],
    region: ['CLOUD_ML_REGION'],
    baseUrl: ['ANTHROPIC_VERTEX_BASE_URL'],
  },
  foundry: {
    switch: ['CLAUDE_CODE_USE_FOUNDRY'],
    key: ['ANTHROPIC_FOUNDRY_API_KEY'],
    signIn: ['ANTHROPIC_FOUNDRY_AUTH_TOKEN', 'AZURE_CLIENT_ID'],
    resource: ['ANTHROPIC_FOUNDRY_RESOURCE'],
    baseUrl: ['ANTHROPIC_FOUNDRY_BASE_URL'],
  },
};

export interface Variable {
  name: string;
  value: string;
}

/** Values get pasted with the spaces and quotes that stood around them. */
export const unquoted = (text: string) => text.trim().replace(/^(["'])(.*)\1$/, '$2');

/** What the environment says on one topic. */
export function variableFor(provider: Provider, topic: Topic, env: NodeJS.ProcessEnv): Variable | undefined {
  const isSet = ({ value }: Variable) => (topic === 'switch' ? /^(1|true|yes|on)$/i.test(value) : value !== '');
  return VARIABLES[provider][topic]?.map((name) => ({ name, value: unquoted(env[name] ?? '') })).find(isSet);
}

/** The providers that the environment speaks of, each with the variable that does. One that is switched on is first. */
export function suggestedProviders(env: NodeJS.ProcessEnv): Map<Provider, string> {
  const suggested = new Map<Provider, string>();
  for (const topic of ['switch', 'key', 'baseUrl', 'workspaceId', 'resource', 'project'] as const) {
    for (const provider of providers) {
      const name = variableFor(provider, topic, env)?.name;
      // Any use of Google's cloud sets this one.
      if (name && name !== 'GOOGLE_CLOUD_PROJECT' && !suggested.has(provider)) suggested.set(provider, name);
    }
  }
  return suggested;
}

/** What the user chose for a host in the editor. */
export interface Chosen {
  key?: string;
  signIn: boolean;
}

/**
 * A key, the cloud's own sign-in, or nothing yet. A sign-in may look through files and call metadata addresses, so it
 * needs the user's word: their choice, a profile, or a variable that names credentials.
 */
export function accessTo(
  cloud: Cloud,
  chosen: Chosen,
  env: NodeJS.ProcessEnv,
): { key: string } | 'sign-in' | undefined {
  const { provider, profile } = cloud;
  if (chosen.key) return { key: chosen.key };
  if (chosen.signIn || (profile && usesAws(provider))) return 'sign-in';
  const key = variableFor(provider, 'key', env)?.value;
  if (key) return { key };
  return variableFor(provider, 'signIn', env) ? 'sign-in' : undefined;
}
