import path from 'node:path';

export type ShellKind = 'posix' | 'powershell' | 'cmd' | 'wsl' | 'other';

export interface Invocation {
  args: string[];
  /** cmd.exe does not undo the quoting that other Windows programs expect. */
  verbatim?: boolean;
}

export function shellKind(shell: string): ShellKind {
  const name = path.win32
    .basename(shell)
    .toLowerCase()
    .replace(/\.exe$/, '');
  if (/^(ba|z|da|a|k)?sh$/.test(name)) return 'posix';
  if (/^(pwsh(-preview)?|powershell)$/.test(name)) return 'powershell';
  return name === 'cmd' || name === 'wsl' ? name : 'other';
}

export function invocation(shell: string, command: string): Invocation {
  switch (shellKind(shell)) {
    case 'powershell': {
      // Left alone, PowerShell writes in the console's code page and turns every failure's exit code into 1.
      const script = [
        '[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)',
        command,
        'if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }',
      ];
      return { args: ['-NoLogo', '-NoProfile', '-NonInteractive', '-Command', script.join('\n')] };
    }
    case 'cmd':
      if (/[\r\n]/.test(command.trim()))
        throw new Error('cmd.exe would run the first line only. Join the lines with &&.');
      return { args: ['/d', '/s', '/c', `"chcp 65001 >nul & ${command.trim()}"`], verbatim: true };
    case 'wsl':
      return { args: ['--exec', 'bash', '-c', command] };
    case 'posix':
    case 'other':
      return { args: ['-c', command] };
  }
}

/** The API's credentials, and the extension host's own switches, which would turn an Electron app into plain Node. */
const WITHHELD = /^(ANTHROPIC_|VSCODE_|ELECTRON_RUN_AS_NODE$)/i;

/** Nobody is there to turn a page, edit a message or type a password. */
export function commandEnvironment(inherited: NodeJS.ProcessEnv, platform: NodeJS.Platform): NodeJS.ProcessEnv {
  const keys = [inherited.ANTHROPIC_API_KEY, inherited.ANTHROPIC_AUTH_TOKEN].filter(Boolean);
  const isKey = (value = '') => keys.includes(value) || /(?<![a-z])sk-ant-/i.test(value);
  return {
    ...Object.fromEntries(Object.entries(inherited).filter(([name, value]) => !WITHHELD.test(name) && !isKey(value))),
    ...(platform !== 'win32' && { PAGER: 'cat', MANPAGER: 'cat', TERM: 'dumb' }),
    GIT_PAGER: 'cat',
    GIT_EDITOR: 'true',
    GIT_TERMINAL_PROMPT: '0',
    NO_COLOR: '1',
  };
}
