const core = ['conversation', 'policy', 'store', 'api', 'shell', 'workspace', 'tools', 'mcp', 'agent'];
const wiring = [...core, 'batch', 'chat', 'protocol'];

/** What each part of src/ may import besides itself. From those under `types` it may import types alone. */
const layers = {
  conversation: {},
  policy: {},
  store: { code: ['conversation'] },
  api: { code: ['conversation', 'policy'] },
  shell: { code: ['policy'] },
  workspace: { code: ['conversation', 'policy'] },
  tools: { code: ['workspace', 'shell', 'conversation', 'policy'] },
  mcp: { code: ['tools', 'policy'] },
  agent: { code: ['tools', 'conversation', 'policy'], types: ['api'] },
  batch: { code: ['api', 'store', 'workspace', 'conversation', 'policy'] },
  chat: { code: [...core, 'protocol'] },
  editor: { code: wiring },
  extension: { code: [...wiring, 'editor'] },
  protocol: { types: ['conversation', 'policy'] },
  webview: { code: ['protocol'] },
};

const within = (...names) => `^src/(${names.join('|')})(/|\\.ts$)`;
const atRunTime = { dependencyTypesNot: ['type-only', 'type-import'] };

const layerRules = Object.entries(layers).flatMap(([name, { code = [], types = [] }]) => [
  {
    name: `${name}-imports`,
    from: { path: within(name) },
    to: { path: '^src/', pathNot: within(name, ...code, ...types) },
  },
  ...types.map((other) => ({
    name: `${name}-imports-only-types-of-${other}`,
    from: { path: within(name) },
    to: { path: within(other), ...atRunTime },
  })),
]);

const rules = [
  ...layerRules,
  {
    name: 'every-file-has-a-layer',
    from: { path: '^src/' },
    to: { path: '^src/', pathNot: within(...Object.keys(layers)) },
  },
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'no-unresolved-imports', from: {}, to: { couldNotResolve: true, pathNot: '^vscode$' } },
  {
    name: 'vscode-only-in-editor',
    from: { path: '^src/', pathNot: within('editor', 'extension') },
    to: { path: '^vscode$|node_modules/@types/vscode/' },
  },
  {
    name: 'sdk-runs-only-in-api',
    from: { path: '^src/', pathNot: within('api') },
    to: { path: 'node_modules/@anthropic-ai/sdk/', ...atRunTime },
  },
  {
    name: 'pure-layers-do-no-io',
    from: { path: within('conversation', 'policy') },
    to: { dependencyTypes: ['core'], pathNot: '^(node:)?(path|url|util|crypto|buffer)(/|$)' },
  },
  { name: 'webview-has-no-node', from: { path: within('webview', 'protocol') }, to: { dependencyTypes: ['core'] } },
  { name: 'product-stands-without-tests', from: { path: '^src/' }, to: { path: '^(test|scripts)/' } },
  { name: 'fake-api-shares-no-code', from: { path: '^test/fake-api/' }, to: { path: '^src/' } },
];

module.exports = {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
      mainFields: ['module', 'main', 'types'],
    },
  },
};
