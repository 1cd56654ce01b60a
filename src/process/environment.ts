export const holdsAnthropicKey = (text: string): boolean => /(?<![a-z])sk-ant-/i.test(text);

/** The API's credentials, and the extension host's own switches, which would turn an Electron app into plain Node. */
const WITHHELD = /^(ANTHROPIC_|AWS_BEARER_TOKEN_BEDROCK$|VSCODE_|ELECTRON_RUN_AS_NODE$)/i;

/** Programs that open an editor look here before they look at their own settings. */
const EDITORS = [
  'GIT_EDITOR',
  'GIT_SEQUENCE_EDITOR',
  'HGEDITOR',
  'SVN_EDITOR',
  'JJ_EDITOR',
  'GH_EDITOR',
  'VISUAL',
  'EDITOR',
];

/** Nobody is there to turn a page, edit a message or type a password. `own` adds to what is inherited, or removes. */
export function commandEnvironment(
  inherited: NodeJS.ProcessEnv,
  platform: NodeJS.Platform,
  own: NodeJS.ProcessEnv = {},
): NodeJS.ProcessEnv {
  const keys = [inherited.ANTHROPIC_API_KEY, inherited.ANTHROPIC_AUTH_TOKEN].filter(Boolean);
  const isKey = (value: string) => keys.includes(value) || holdsAnthropicKey(value);
  // To Windows, Path and PATH are one variable.
  const identity = (name: string) => (platform === 'win32' ? name.toUpperCase() : name);
  const all = [...Object.entries(inherited), ...Object.entries(own)];
  const merged = [...new Map(all.map((variable) => [identity(variable[0]), variable])).values()];
  return {
    ...Object.fromEntries(
      merged.filter(([name, value]) => value !== undefined && !WITHHELD.test(name) && !isKey(value)),
    ),
    ...(platform !== 'win32' && { PAGER: 'cat', MANPAGER: 'cat', TERM: 'dumb' }),
    GIT_PAGER: 'cat',
    ...Object.fromEntries(EDITORS.map((name) => [name, 'true'])),
    GIT_TERMINAL_PROMPT: '0',
    NO_COLOR: '1',
  };
}
