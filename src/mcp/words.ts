/** A word runs up to a space that is neither in quotes nor in a variable. An apostrophe within a word is no quote. */
const WORD = /(?:\$\{[^}]*\}|"[^"]*"|(?<![^\s=])'[^']*'|\\ |\S)+/g;
const QUOTING = /"([^"]*)"|(?<![^=])'([^']*)'|\\( )/g;

/** The words of a line as typed, quotes and all. */
export const typedWords = (line: string): string[] => line.match(WORD) ?? [];

/** A backslash escapes only a space, so that Windows paths stay whole. */
export const unquoted = (word: string): string => word.replace(QUOTING, '$1$2$3');

export const wordsOf = (line: string): string[] => typedWords(line).map(unquoted);
