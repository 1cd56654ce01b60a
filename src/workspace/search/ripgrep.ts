import { once } from 'node:events';
import { encodingLabel } from '../../base/encodings';
import { errorText } from '../../base/errors';
import { startProcess } from '../../process/supervisor';

export const COMMON_ARGS = ['--no-config', '--no-messages'];

export interface RipgrepRun {
  args: string[];
  cwd: string;
  signal: AbortSignal;
  /** Text to search in place of files. */
  input?: string;
  /** Returns false once it has had enough. */
  onLine(line: string): boolean;
}

/** ripgrep needs only what leads it to the global ignore file, and must not be handed the API key. */
const homeEnvironment = () =>
  Object.fromEntries(['HOME', 'USERPROFILE', 'XDG_CONFIG_HOME', 'SystemRoot'].map((name) => [name, process.env[name]]));

export async function runRipgrep(binary: string, run: RipgrepRun): Promise<void> {
  const { cwd, signal } = run;
  signal.throwIfAborted();
  const options = { cwd, env: homeEnvironment(), alone: true };
  const ripgrep = await startProcess(binary, [...COMMON_ARGS, ...run.args], options).catch((cause: unknown) => {
    throw new Error(`ripgrep could not run in ${cwd}: ${errorText(cause)}`, { cause });
  });
  const { child } = ripgrep;
  const read = { partial: '', complaint: '', enough: false };
  // ripgrep may exit without reading its input, and its exit code then tells why.
  child.stdin?.on('error', () => undefined).end(run.input);
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (read.complaint += text));
  child.stdout?.setEncoding('utf8').on('data', (text: string) => {
    if (read.enough) return;
    const lines = (read.partial + text).split('\n');
    read.partial = lines.pop() ?? '';
    read.enough = !lines.every((line) => run.onLine(line));
    if (read.enough) void ripgrep.end();
  });
  await once(child, 'close', { signal }).finally(() => ripgrep.end());
  const code = child.exitCode;
  // Code 2 with nothing said stands for an unreadable file, which is no reason to lose the other results.
  if (read.enough || code === 0 || code === 1 || (code === 2 && !read.complaint)) return;
  throw new Error(read.complaint.replace(/^rg: /, '').trim() || 'ripgrep was ended before it finished.');
}

/** Translates a value of `files.encoding`. UTF-8 needs no flag. */
export function encodingArgs(encoding: string): string[] {
  const label = encodingLabel(encoding);
  return label ? [`--encoding=${label}`] : [];
}
