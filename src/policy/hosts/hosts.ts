export const providers = ['anthropic', 'aws', 'bedrock', 'google-cloud', 'vertex', 'foundry'] as const;
export type Provider = (typeof providers)[number];

export const usesAws = (provider: Provider) => provider === 'aws' || provider === 'bedrock';
export const usesGoogle = (provider: Provider) => provider === 'google-cloud' || provider === 'vertex';

/** Who runs a Foundry deployment. Its address does not show that, and it decides what the deployment offers. */
export const foundryHostings = ['azure', 'anthropic'] as const;

/** The `cloud.*` settings in force. */
export interface Cloud {
  provider: Provider;
  region?: string;
  project?: string;
  resource?: string;
  profile?: string;
  foundryHosting?: (typeof foundryHostings)[number];
}

const PARTS = {
  search: 'web search',
  fetch: 'web fetch',
  /** With it come dynamic filtering, scripts that call tools, and the Files API. */
  sandbox: 'the sandbox',
  toolSearch: 'tool search',
  batches: 'batches',
  models: 'a list of models',
};
export type Part = keyof typeof PARTS;

export interface Host {
  title: string;
  lacks: Part[];
  /** It knows only the first versions of the web tools. */
  basicWebTools?: boolean;
  /** The largest request that it takes. */
  requestBytes: number;
}

/** What each host offers. */
const HOSTS: Record<Provider | 'foundry-on-azure', Host> = {
  anthropic: { title: 'Anthropic', lacks: [], requestBytes: 32_000_000 },
  aws: { title: 'Claude Platform on AWS', lacks: [], requestBytes: 32_000_000 },
  'google-cloud': { title: 'Claude on Google Cloud', lacks: [], requestBytes: 32_000_000 },
  foundry: { title: 'Microsoft Foundry', lacks: ['batches', 'models'], requestBytes: 32_000_000 },
  'foundry-on-azure': {
    title: 'Microsoft Foundry (hosted on Azure)',
    lacks: ['sandbox', 'batches', 'models'],
    basicWebTools: true,
    requestBytes: 32_000_000,
  },
  vertex: {
    title: 'Google Vertex AI',
    lacks: ['fetch', 'sandbox', 'batches', 'models'],
    basicWebTools: true,
    requestBytes: 30_000_000,
  },
  bedrock: {
    title: 'Amazon Bedrock',
    lacks: ['search', 'fetch', 'sandbox', 'toolSearch', 'batches', 'models'],
    requestBytes: 20_000_000,
  },
};

export function hostOf({ provider, foundryHosting }: Cloud): Host {
  return HOSTS[provider === 'foundry' && foundryHosting !== 'anthropic' ? 'foundry-on-azure' : provider];
}

export const offers = (cloud: Cloud, part: Part): boolean => !hostOf(cloud).lacks.includes(part);

const either = (parts: Part[]) =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(parts.map((part) => PARTS[part]));

/** A sentence on those of the parts that the host does not offer, if there are any. */
export function notOffered(cloud: Cloud, ...parts: Part[]): string | undefined {
  const lacking = parts.filter((part) => !offers(cloud, part));
  return lacking.length > 0 ? `${hostOf(cloud).title} does not offer ${either(lacking)}.` : undefined;
}

/** The tools, and batches, that a user would miss on this host. */
export const missedOn = (cloud: Cloud) => notOffered(cloud, 'search', 'fetch', 'sandbox', 'toolSearch', 'batches');
