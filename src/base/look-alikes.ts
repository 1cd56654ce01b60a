const NAMES: Record<string, string> = {
  ' ': 'a space',
  '\t': 'a tab',
  '\u00A0': 'a no-break space',
  '\u00AD': 'a soft hyphen',
  '\u200B': 'a zero-width space',
  '\u202F': 'a narrow no-break space',
  '\u3000': 'an ideographic space',
  '\uFEFF': 'a byte order mark',
};

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

export const isAscii = (text: string): boolean => !/\P{ASCII}/u.test(text);

/** The same for texts that differ only in ways that nobody can see, or that a keyboard does not offer. */
export function asTyped(text: string): string {
  if (isAscii(text)) return text;
  return text
    .normalize('NFD')
    .replace(INVISIBLE, '')
    .replace(/\p{Zs}/gu, ' ')
    .replace(/[\u2018\u2019\u02BC]/g, "'")
    .replace(/[\u201C\u201D]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replaceAll('\u2026', '...');
}

/** Such as `a no-break space (U+00A0)`. */
export function nameCharacter(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  const unseen = /[\p{Zs}\p{C}]/u.test(character) ? 'an invisible character' : undefined;
  const accent = /\p{M}/u.test(character) ? 'a combining mark' : undefined;
  return `${NAMES[character] ?? unseen ?? accent ?? character} (U+${code})`;
}
