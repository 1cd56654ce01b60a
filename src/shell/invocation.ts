import path from 'node:path';
import { advising } from '../base/errors';
import { encodingLabel } from '../base/encodings';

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

const CODE_PAGES: Record<string, number> = {
  gbk: 936,
  gb2312: 936,
  shift_jis: 932,
  'euc-kr': 949,
  big5: 950,
  cp866: 866,
};

function codePageOf(label: string): number | undefined {
  return label.startsWith('windows-') ? Number(label.slice('windows-'.length)) : CODE_PAGES[label];
}

/** The web's name of the encoding that a command's output is read in, given the value of `files.encoding`. */
export function outputEncoding(shell: string, configured: string): string {
  const label = encodingLabel(configured);
  // UTF-16 is for files alone, and Node has no decoder for Latin-10.
  if (!label || label.startsWith('utf-16') || label === 'iso-8859-16') return 'utf-8';
  const hasConsole = ['powershell', 'cmd'].includes(shellKind(shell));
  return hasConsole && codePageOf(label) === undefined ? 'utf-8' : label;
}

/** `encoding` is what `outputEncoding` gave. A Windows console is told to write in it. */
export function invocation(shell: string, command: string, encoding = 'utf-8'): Invocation {
  const codePage = codePageOf(encoding);
  switch (shellKind(shell)) {
    case 'powershell': {
      // Left alone, PowerShell writes in the console's code page and turns every failure's exit code into 1.
      const script = [
        `[Console]::OutputEncoding = ${codePage ? `[Text.Encoding]::GetEncoding(${codePage})` : '[Text.UTF8Encoding]::new($false)'}`,
        command,
        'if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }',
      ];
      return { args: ['-NoLogo', '-NoProfile', '-NonInteractive', '-Command', script.join('\n')] };
    }
    case 'cmd':
      if (/[\r\n]/.test(command.trim()))
        throw advising('cmd.exe would run the first line only.', 'Join the lines with &&.');
      return { args: ['/d', '/s', '/c', `"chcp ${codePage ?? 65001} >nul & ${command.trim()}"`], verbatim: true };
    case 'wsl':
      return { args: ['--exec', 'bash', '-c', command] };
    case 'posix':
    case 'other':
      return { args: ['-c', command] };
  }
}
