import path from 'node:path';
import which from 'which';
import { typedWords, unquoted } from '../words';

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const SHELL_SYNTAX = /^(&&?|\|\|?|;|\d?>.*|<)$/;

export interface CommandLine {
  program: string;
  args: string[];
  env: Record<string, string>;
}

/** Whether `command` names a program as it stands, like "C:\Program Files\nodejs\npx". */
export function isProgram(command: string, cwd: string, searchPath: string | undefined): boolean {
  const place = /[\\/]/.test(command) ? path.resolve(cwd, command) : command;
  return which.sync(place, { nothrow: true, path: searchPath }) !== null;
}

/** Splits a line as a README gives it for a terminal. No shell runs it. */
export function readCommandLine(line: string): CommandLine {
  const typed = typedWords(line);
  const syntax = typed.find((word) => SHELL_SYNTAX.test(word));
  if (syntax !== undefined)
    throw new Error(`Its command has "${syntax}", which needs a shell. Put the line in a script, and name that.`);
  const first = Math.max(
    0,
    typed.findIndex((word) => !ASSIGNMENT.test(word)),
  );
  const words = typed.map(unquoted);
  const [program = line, ...args] = words.slice(first);
  const pairs = words.slice(0, first).map((word) => {
    const [, name = '', value = ''] = ASSIGNMENT.exec(word) ?? [];
    return [name, value] as const;
  });
  return { program, args, env: Object.fromEntries(pairs) };
}
