const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
const THINKING_TYPES = ['adaptive', 'between_tools', 'disabled', 'enabled'];

export interface FakeModel {
  id: string;
  maxInputTokens: number;
  maxTokens: number;
  thinking: string[];
  effort: string[];
  /** Programmatic tool calling and dynamic filtering. */
  scripts: boolean;
  /** Thinking signatures are bound to everything before them. */
  bindsThinking: boolean;
  /** Thinking text is left out unless the request asks for it. */
  omitsThinking: boolean;
  prefill: boolean;
  systemMessages: boolean;
  forcedToolChoice: boolean;
  compaction: boolean;
  requiresRetention: boolean;
  /** A prefix of fewer tokens is not cached. */
  leastCached: number;
}

/** A model with the traits of the newest generation, except where `traits` says otherwise. */
export const fakeModel = (id: string, traits: Partial<FakeModel> = {}): FakeModel => ({
  id,
  maxInputTokens: 1_000_000,
  maxTokens: 128_000,
  thinking: ['adaptive'],
  effort: EFFORTS,
  scripts: true,
  bindsThinking: true,
  omitsThinking: true,
  prefill: false,
  systemMessages: true,
  forcedToolChoice: false,
  compaction: true,
  requiresRetention: false,
  leastCached: 512,
  ...traits,
});

const optionalThinking = { thinking: ['adaptive', 'disabled'], forcedToolChoice: true };

export const defaultModels: FakeModel[] = [
  fakeModel('claude-opus-5-6', { requiresRetention: true }),
  fakeModel('claude-sonnet-5-6'),
  fakeModel('claude-fable-5-2', { requiresRetention: true }),
  fakeModel('claude-mythos-5-2', { requiresRetention: true }),
  fakeModel('claude-opus-5-5'),
  fakeModel('claude-sonnet-5-5', { thinking: ['adaptive', 'between_tools'] }),
  fakeModel('claude-haiku-5-5', optionalThinking),
  fakeModel('claude-fable-5-1', { requiresRetention: true }),
  fakeModel('claude-opus-5', { ...optionalThinking, bindsThinking: false }),
  fakeModel('claude-sonnet-5', { ...optionalThinking, bindsThinking: false, systemMessages: false }),
  fakeModel('claude-haiku-4-5', {
    maxInputTokens: 200_000,
    maxTokens: 64_000,
    thinking: ['enabled', 'disabled'],
    effort: [],
    scripts: false,
    bindsThinking: false,
    omitsThinking: false,
    prefill: true,
    systemMessages: false,
    forcedToolChoice: true,
    compaction: false,
    leastCached: 4096,
  }),
];

/** A dated snapshot name resolves to its alias. */
export const findModel = (models: FakeModel[], id: string): FakeModel | undefined =>
  models.find((model) => model.id === id) ?? models.find((model) => model.id === id.replace(/-\d{8}$/, ''));

const support = (supported: boolean) => ({ supported });
const supportFor = (all: string[], supported: string[]) =>
  Object.fromEntries(all.map((name) => [name, support(supported.includes(name))]));

/** The model as the Models API describes it. */
export function modelInfo(model: FakeModel): Record<string, unknown> {
  const [, line = '', version = ''] = /^claude-(haiku|sonnet|opus|fable|mythos)-(.+)$/.exec(model.id) ?? [];
  return {
    type: 'model',
    id: model.id,
    display_name: line
      ? `Claude ${line.charAt(0).toUpperCase()}${line.slice(1)} ${version.replace('-', '.')}`
      : model.id,
    line: line || null,
    lifecycle: 'active',
    created_at: '2026-01-01T00:00:00Z',
    deprecated_at: null,
    retires_at: null,
    allowed_fallback_models: null,
    max_input_tokens: model.maxInputTokens,
    max_tokens: model.maxTokens,
    capabilities: {
      async_tools: support(false),
      batch: support(true),
      citations: support(true),
      code_execution: support(model.scripts),
      compaction: { supported: model.compaction, summarize: support(model.compaction) },
      context_management: {
        supported: true,
        clear_thinking_20251015: support(true),
        clear_tool_uses_20250919: support(true),
        compact_20260112: support(model.compaction),
      },
      effort: { supported: model.effort.length > 0, ...supportFor(EFFORTS, model.effort) },
      image_input: support(true),
      pdf_input: support(true),
      server_tools: { supported: true, code_execution: support(true), web_search: support(true) },
      structured_outputs: support(true),
      thinking: { supported: model.thinking.length > 0, types: supportFor(THINKING_TYPES, model.thinking) },
    },
  };
}

export function modelPage(models: FakeModel[], query: URLSearchParams): Record<string, unknown> {
  const limit = Number(query.get('limit') ?? 20);
  const position = (cursor: string) => models.findIndex((model) => model.id === query.get(cursor));
  const before = position('before_id');
  const start = before >= 0 ? Math.max(0, before - limit) : position('after_id') + 1;
  const page = models.slice(start, before >= 0 ? before : start + limit);
  return {
    data: page.map(modelInfo),
    has_more: before >= 0 ? start > 0 : start + limit < models.length,
    first_id: page[0]?.id ?? null,
    last_id: page.at(-1)?.id ?? null,
  };
}
