export const holdsAnthropicKey = (text: string): boolean => /(?<![a-z])sk-ant-/i.test(text);

/** The API's credentials, and the extension host's own switches, which would turn an Electron app into plain Node. */
const WITHHELD = /^(ANTHROPIC_|VSCODE_|ELECTRON_RUN_AS_NODE$)/i;

/** Nobody is there to turn a page, edit a message or type a password. */
export function commandEnvironment(inherited: NodeJS.ProcessEnv, platform: NodeJS.Platform): NodeJS.ProcessEnv {
  const keys = [inherited.ANTHROPIC_API_KEY, inherited.ANTHROPIC_AUTH_TOKEN].filter(Boolean);
  const isKey = (value = '') => keys.includes(value) || holdsAnthropicKey(value);
  return {
    ...Object.fromEntries(Object.entries(inherited).filter(([name, value]) => !WITHHELD.test(name) && !isKey(value))),
    ...(platform !== 'win32' && { PAGER: 'cat', MANPAGER: 'cat', TERM: 'dumb' }),
    GIT_PAGER: 'cat',
    GIT_EDITOR: 'true',
    GIT_TERMINAL_PROMPT: '0',
    NO_COLOR: '1',
  };
}
