import type { BetaOutputConfig } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { BetaCapabilitySupport, BetaModelInfo } from '@anthropic-ai/sdk/resources/beta/models';

export type Effort = NonNullable<BetaOutputConfig['effort']>;

export const efforts = ['low', 'medium', 'high', 'xhigh', 'max'] as const;

/** Anthropic's model ids, by the names that a gateway gives them. */
export type ModelAliases = Record<string, string>;

export interface ModelProfile {
  id: string;
  name: string;
  contextWindow: number;
  maxOutput: number;
  thinking: 'adaptive' | 'enabled' | 'none';
  efforts: Effort[];
  /** Programmatic tool calling and dynamic filtering. */
  scripts: boolean;
  codeExecution: boolean;
  webSearch: boolean;
  toolSearch: boolean;
  batch: boolean;
}

type Traits = Omit<ModelProfile, 'id' | 'name'>;

/** Asks for nothing that a Claude model might reject. */
const careful: Traits = {
  contextWindow: 200_000,
  maxOutput: 32_000,
  thinking: 'none',
  efforts: [],
  scripts: false,
  codeExecution: false,
  webSearch: true,
  toolSearch: false,
  batch: true,
};
const haiku45: Traits = { ...careful, maxOutput: 64_000, thinking: 'enabled', codeExecution: true, toolSearch: true };
const current: Traits = {
  ...haiku45,
  contextWindow: 1_000_000,
  maxOutput: 128_000,
  thinking: 'adaptive',
  efforts: [...efforts],
  scripts: true,
};

const known = new Map<string, Traits>([
  ...['opus-5-6', 'opus-5-5', 'opus-5', 'sonnet-5-6', 'sonnet-5-5', 'sonnet-5', 'haiku-5-5'].map(
    (key) => [key, current] as const,
  ),
  ...['fable-5-2', 'fable-5-1', 'mythos-5-2', 'mythos-5-1'].map((key) => [key, current] as const),
  ['haiku-4-5', haiku45],
]);

/** Finds the line and version in ids such as `us.anthropic.claude-haiku-4-5-20251001-v1:0`. */
export function identify(id: string): { line: string; version: number; key: string } | undefined {
  const [, line, major, minor] = /claude-([a-z]+)-(\d{1,2})(?:[-.](\d{1,2}))?(?!\d)/.exec(id.toLowerCase()) ?? [];
  if (!line || !major) return undefined;
  return { line, version: Number(`${major}.${minor ?? 0}`), key: [line, major, minor].filter(Boolean).join('-') };
}

/** The Anthropic id behind a gateway's name for a model. */
export function unaliased(id: string, aliases: ModelAliases): string {
  return (Object.hasOwn(aliases, id) ? aliases[id] : undefined) ?? id;
}

export function modelProfile(id: string, info?: BetaModelInfo, aliases: ModelAliases = {}): ModelProfile {
  const model = identify(unaliased(id, aliases));
  const version = model?.version ?? 0;
  // Tool search cannot be discovered. It came with the 4.5 models, and the long context with those of 4.6.
  const table = known.get(model?.key ?? '') ?? {
    ...careful,
    toolSearch: version >= 4.5,
    ...(version >= 4.6 && { contextWindow: current.contextWindow }),
  };
  const name = model ? `Claude ${model.line.charAt(0).toUpperCase()}${model.line.slice(1)} ${model.version}` : id;
  // A gateway may leave out any part of the answer.
  const can: Partial<NonNullable<BetaModelInfo['capabilities']>> = info?.capabilities ?? {};
  const types = can.thinking?.types;
  const has = (capability: BetaCapabilitySupport | null | undefined, fallback = false) =>
    capability?.supported ?? fallback;
  const offered = (['adaptive', 'enabled'] as const).find((type) => has(types?.[type]));
  return {
    id,
    name: info?.display_name || name,
    contextWindow: info?.max_input_tokens || table.contextWindow,
    maxOutput: info?.max_tokens || table.maxOutput,
    thinking: types ? (offered ?? 'none') : table.thinking,
    efforts: can.effort ? efforts.filter((effort) => has(can.effort?.[effort])) : table.efforts,
    scripts: has(can.code_execution, table.scripts),
    codeExecution: has(can.server_tools?.code_execution, table.codeExecution),
    webSearch: has(can.server_tools?.web_search, table.webSearch),
    toolSearch: table.toolSearch,
    batch: has(can.batch, table.batch),
  };
}

/** For a gateway that has no list of models. */
export function builtInModels(aliases: ModelAliases): ModelProfile[] {
  const ids = [...Object.keys(aliases), ...[...known.keys()].map((key) => `claude-${key}`)];
  return ids.map((id) => modelProfile(id, undefined, aliases));
}
