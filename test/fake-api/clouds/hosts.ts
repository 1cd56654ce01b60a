export const ACCOUNT = {
  awsRegion: 'eu-west-1',
  location: 'europe-west4',
  project: 'demo-project',
  workspace: 'wrkspc_demo',
  key: 'dummy-cloud-key',
  accessKeyId: 'DUMMYACCESSKEYID',
  secretAccessKey: 'dummy-secret-access-key',
};

export interface HostRules {
  prefix: string;
  /** What follows the prefix. */
  paths: RegExp;
  /** The types of the server tools that it knows, and the result blocks that go with them. */
  tools: RegExp;
  blocks: RegExp;
  /** The header that carries a key, if the host has keys. */
  keyHeader?: 'authorization' | 'x-api-key';
  /** The service that a signature has to name. Without one, the host takes bearer tokens. */
  service?: string;
  idHeader: string;
  mostBytes: number;
  /** Its own error, before a request reaches Claude. */
  error(status: number, message: string): unknown;
}

const GOOGLE_STATUS = { 400: 'INVALID_ARGUMENT', 401: 'UNAUTHENTICATED', 403: 'PERMISSION_DENIED', 404: 'NOT_FOUND' };
const googleError = (code: number, message: string) => ({ error: { code, message, status: GOOGLE_STATUS[code] } });
const everything = { paths: /^\/v1\//, tools: /./, blocks: /./, mostBytes: 32_000_000 };

const foundry: HostRules = {
  ...everything,
  prefix: '/anthropic',
  paths: /^\/v1\/(messages$|files)/,
  keyHeader: 'x-api-key',
  idHeader: 'apim-request-id',
  error: (status, message) => ({ error: { code: status === 404 ? 'DeploymentNotFound' : String(status), message } }),
};

export const HOSTS = {
  aws: {
    ...everything,
    prefix: '',
    keyHeader: 'authorization',
    service: 'aws-external-anthropic',
    idHeader: 'x-amzn-requestid',
    error: (_, message) => ({ type: 'error', error: { type: 'permission_error', message } }),
  },
  bedrock: {
    prefix: '/anthropic',
    paths: /^\/v1\/messages$/,
    tools: /^$/,
    blocks: /^$/,
    keyHeader: 'authorization',
    service: 'bedrock-mantle',
    idHeader: 'x-amzn-requestid',
    mostBytes: 20_000_000,
    error: (_, message) => ({ message }),
  },
  'google-cloud': {
    ...everything,
    prefix: `/v1/projects/${ACCOUNT.project}/locations/global/workspaces/${ACCOUNT.workspace}/invoke`,
    idHeader: 'request-id',
    error: googleError,
  },
  vertex: {
    prefix: `/v1/projects/${ACCOUNT.project}/locations/${ACCOUNT.location}/publishers/anthropic/models`,
    paths: /^\/[^/]+:(streamRawPredict|rawPredict)$/,
    tools: /^(web_search_20250305|tool_search_)/,
    blocks: /^(web_search|tool_search)_/,
    idHeader: 'request-id',
    mostBytes: 30_000_000,
    error: (status, message) => [googleError(status, message)],
  },
  foundry,
  'foundry-on-azure': {
    ...foundry,
    paths: /^\/v1\/messages$/,
    tools: /^(web_search_20250305|web_fetch_20250910|tool_search_)/,
    blocks: /^(web_search|web_fetch|tool_search)_/,
  },
} satisfies Record<string, HostRules>;

export type HostName = keyof typeof HOSTS;
