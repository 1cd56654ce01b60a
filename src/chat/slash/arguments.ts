const WORD = /(?:"(?:\\"|[^"])*"|(?<![^\s=])'[^']*'(?!\S)|\S)+/g;
const QUOTED = /"((?:\\"|[^"])*)"|(?<![^=])'([^']*)'$/g;
const PLACEHOLDER = /(\\?)\$(?:ARGUMENTS\[(\d+)\]|\{input:([^:}\n]+)(?::[^}\n]*)?\}|\{(\w+)\}|(\d+|[A-Za-z_]\w*))/g;

/** Quotes group words as in a shell. An apostrophe and the backslashes of a Windows path stay as they are. */
export function splitArguments(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) =>
    word.replace(QUOTED, (_, double?: string, single?: string) => double?.replaceAll('\\"', '"') ?? single ?? ''),
  );
}

/** A parameter is given as `name=value`, or else by its position. The last takes all the words that are left. */
function valuesOf(parameters: readonly string[], words: string[]): Map<string, string> {
  const values = new Map<string, string>();
  const rest = words.filter((word) => {
    const name = parameters.find((each) => word.startsWith(`${each}=`));
    if (name !== undefined) values.set(name, word.slice(name.length + 1));
    return name === undefined;
  });
  const open = parameters.filter((name) => !values.has(name));
  open.forEach((name, index) => {
    const value = index === open.length - 1 ? rest.slice(index).join(' ') : rest[index];
    if (value) values.set(name, value);
  });
  return values;
}

/**
 * Fills in the placeholders of Claude Code's commands and of Copilot's prompt files, in one pass, so that an argument is
 * never taken for a placeholder. One without a value stays as it is.
 */
export function fillIn(
  template: string,
  args: string,
  parameters: readonly string[],
  variables: ReadonlyMap<string, string>,
): string {
  const words = splitArguments(args);
  const values = valuesOf(parameters, words);
  const replaced: string[] = [];
  const filled = template.replace(PLACEHOLDER, (match, ...groups: (string | undefined)[]) => {
    const [escape, index, input, variable, bare = ''] = groups;
    if (variable !== undefined) return escape ? match : (variables.get(variable) ?? match);
    const position = index ?? (/^\d/.test(bare) ? bare : undefined);
    const isArgument =
      position !== undefined || input !== undefined || bare === 'ARGUMENTS' || parameters.includes(bare);
    if (!isArgument) return match;
    if (escape) return match.slice(1);
    const byName = bare === 'ARGUMENTS' ? args : values.get(input ?? bare);
    const value = position === undefined ? byName : words[Number(position)];
    if (value !== undefined) replaced.push(value);
    return value ?? match;
  });
  return args && replaced.length === 0 ? `${filled}\n\nARGUMENTS: ${args}` : filled;
}
