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
