import type { Cloud, Provider } from './hosts';

/** All that decides where a cloud's requests go. */
export type Place = Cloud & { workspaceId?: string };

export const detailSettings = {
  region: 'cloud.region',
  project: 'cloud.project',
  resource: 'cloud.resource',
  workspaceId: 'workspaceId',
} as const;
export type Detail = keyof typeof detailSettings;

/** What each provider has to be told. */
export const NEEDED: Record<Provider, Detail[]> = {
  anthropic: [],
  aws: ['region', 'workspaceId'],
  bedrock: ['region'],
  'google-cloud': ['project', 'workspaceId'],
  vertex: ['project', 'region'],
  foundry: ['resource'],
};

export function missingDetails(place: Place, hasBaseUrl: boolean): Detail[] {
  // A resource only names the host, which a base URL replaces.
  return NEEDED[place.provider].filter((detail) => !place[detail] && !(hasBaseUrl && detail === 'resource'));
}

function vertexHost(location: string): string {
  if (location === 'global') return 'aiplatform.googleapis.com';
  return ['us', 'eu'].includes(location)
    ? `aiplatform.${location}.rep.googleapis.com`
    : `${location}-aiplatform.googleapis.com`;
}

function ownAddress(place: Place): { host: string; path: string } {
  const { provider, region = 'global', project = '', resource = '', workspaceId = '' } = place;
  const location = `/v1/projects/${project}/locations/${region}`;
  switch (provider) {
    case 'anthropic':
      return { host: 'api.anthropic.com', path: '' };
    case 'aws':
      return { host: `aws-external-anthropic.${region}.api.aws`, path: '' };
    case 'bedrock':
      return { host: `bedrock-mantle.${region}.api.aws`, path: '/anthropic' };
    case 'google-cloud':
      return {
        host: 'claude.googleapis.com',
        path: `${location}/workspaces/${encodeURIComponent(workspaceId)}/invoke`,
      };
    case 'vertex':
      return { host: vertexHost(region), path: `${location}/publishers/anthropic/models` };
    case 'foundry':
      return { host: `${resource}.services.ai.azure.com`, path: '/anthropic' };
  }
}

/**
 * What every request's URL begins with. `baseUrl` replaces the provider's host. If it has a path of its own, it means
 * what it means to Anthropic's packages: the whole base, or on Vertex what stands before the project.
 */
export function addressOf(place: Place, baseUrl?: string): string {
  const { host, path } = ownAddress(place);
  if (baseUrl === undefined) return `https://${host}${path}`;
  if (place.provider === 'vertex') return baseUrl.replace(/\/v1\/projects\/.*/, '') + path;
  return new URL(baseUrl).pathname === '/' ? baseUrl + path : baseUrl;
}
