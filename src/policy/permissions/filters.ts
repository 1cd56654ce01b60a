interface Filter {
  /** The options that take no value, and those that take one. Any other option might name a file. */
  flags?: RegExp;
  valued?: RegExp;
  /** What each word that is no option must look like. A further one would be a file. */
  operands?: RegExp[];
}

const ANY = /^/;
const ends: Filter = { flags: /^(-\d+|-[nc][+-]?\d+|--(lines|bytes)=[+-]?\d+)$/, valued: /^(-[nc]|--lines|--bytes)$/ };
const grep: Filter = {
  flags:
    /^(-[EFGPivwxcoqnasIh]+|-[EFivwn]*[ABCm]?\d+|--colou?r(=\w+)?|--(line-buffered|ignore-case|invert-match|count))$/,
  valued: /^-[ABCme]$/,
  operands: [ANY],
};
/** Printing, deleting or quitting at lines, or one substitution. Other scripts can read, write and run. */
const SED_SCRIPT = /^((\d+|\$)(,(\d+|\$))?[pdq]|\/[^/\\[\n]*\/[pd]|s\/[^/\\[\n]*\/[^/\\\n]*\/[gp]*)$/;

const FILTERS = new Map<string, Filter>([
  ['head', ends],
  ['tail', ends],
  ['grep', grep],
  ['egrep', grep],
  ['fgrep', grep],
  ['wc', { flags: /^-[lwcm]+$/ }],
  ['sort', { flags: /^(-[bdfghnruV]+|-k[\d,.a-z]+|-t.)$/, valued: /^-[kt]$/ }],
  ['uniq', { flags: /^-[cdiu]+$/ }],
  ['cut', { flags: /^(-[bcf][\d,-]+|-d.|-s)$/, valued: /^-[bcdf]$/ }],
  ['tr', { flags: /^-[cds]+$/, operands: [ANY, ANY] }],
  ['cat', { flags: /^-[Abenstv]+$/ }],
  ['nl', { flags: /^-ba$/ }],
  ['tac', {}],
  ['column', { flags: /^-t$/ }],
  ['sed', { flags: /^-[nE]+$/, operands: [SED_SCRIPT] }],
  ['jq', { flags: /^-[rcS]+$/, operands: [/^\.[\w.[\]]*$/] }],
  ['Select-Object', { valued: /^-(First|Last|Skip)$/i }],
  ['Measure-Object', { flags: /^-Line$/i }],
  ['Out-String', {}],
  ['Out-Null', {}],
]);

/** Whether a command, given a pipe to read, opens no file and runs nothing. */
export function readsOnlyItsPipe([name = '', ...args]: string[]): boolean {
  const filter = FILTERS.get(name);
  if (!filter) return false;
  // Given a pattern by this option, grep takes every operand for a file.
  const hasPattern = filter === grep && args.includes('-e');
  const operands = hasPattern ? [] : [...(filter.operands ?? [])];
  const words = args.values();
  for (const word of words) {
    if (filter.valued?.test(word)) words.next();
    else if (!(word.startsWith('-') ? filter.flags : operands.shift())?.test(word)) return false;
  }
  return true;
}
