/** A folder imports only from its own row and those above. */
const rows = [
  ['base'],
  ['models', 'process'],
  ['log'],
  ['policy'],
  ['transcript'],
  ['store', 'api', 'workspace', 'shell'],
  ['tools', 'undo', 'mcp'],
  ['agent'],
  ['chat', 'batch', 'protocol', 'batch-protocol', 'data-sent-protocol'],
  ['editor', 'extension'],
];

/**
 * What is large and loads when first needed: the SDK, a cloud's library, a turn's code, the shell parser,
 * confinement, MCP, batches, the search behind `@`, and the parsers of command files and of an export.
 */
const seams = [
  '^src/api/index',
  '^src/api/hosts/(aws|google|entra)',
  '^src/chat/turn/index',
  '^src/chat/slash/file-commands',
  '^src/transcript/export',
  '^src/workspace/search/mention-list',
  '^src/shell/parse',
  '^src/shell/confine/session',
  '^src/editor/mcp/running',
  '^src/editor/batch/load',
];

const within = (...names) => `^src/(${names.join('|')})(/|\\.ts$)`;
const atRunTime = { dependencyTypesNot: ['type-only', 'type-import'] };

const layerRules = rows.map((row, index) => ({
  name: `${row.join('-')}-import-only-from-above`,
  from: { path: within(...row) },
  to: { path: '^src/', pathNot: within(...rows.slice(0, index + 1).flat()) },
}));

const rules = [
  ...layerRules,
  {
    name: 'every-file-has-a-layer',
    from: { path: '^src/' },
    to: { path: '^src/', pathNot: within(...rows.flat(), 'webview') },
  },
  {
    name: 'webview-imports-the-protocol-and-pure-code',
    from: { path: within('webview') },
    to: {
      path: '^src/',
      pathNot: `${within('webview', 'protocol', 'batch-protocol', 'data-sent-protocol')}|^src/base/text\\.ts$`,
    },
  },
  {
    name: 'protocol-is-types-alone',
    from: { path: within('protocol', 'batch-protocol', 'data-sent-protocol') },
    to: { path: '^src/', ...atRunTime },
  },
  {
    name: 'import()-stands-at-the-seams-alone',
    from: { path: '^src/' },
    to: { dynamic: true, pathNot: seams.join('|') },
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
    from: { path: within('models', 'log', 'policy', 'transcript') },
    to: { dependencyTypes: ['core'], pathNot: '^(node:)?(path|url|util|crypto|buffer)(/|$)' },
  },
  {
    name: 'webview-has-no-node',
    from: { path: within('webview', 'protocol', 'batch-protocol', 'data-sent-protocol') },
    to: { dependencyTypes: ['core'] },
  },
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
