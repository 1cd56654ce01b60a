import { asTyped, nameCharacter } from '../../base/look-alikes';

const NAMED = 5;

/** Cyrillic and Greek letters, and the Latin ones that they pass for. */
const [FOREIGN, LATIN] = ['аеорсухіАВЕКМНОРСТХοΑΒΕΚΜΝΟΡΤΧ', 'aeopcyxiABEKMHOPCTXoABEKMNOPTX'];
const FOREIGN_LETTER = new RegExp(`[${FOREIGN}]`, 'g');

/** Leaves out spacing within lines, and whatever else is easy to get wrong when copying by eye. */
function outline(text: string): string {
  return asTyped(text)
    .normalize('NFKD')
    .replace(/[^\S\n]|[^\P{Cc}\n]|\p{M}/gu, '')
    .replace(FOREIGN_LETTER, (letter) => LATIN.charAt(FOREIGN.indexOf(letter)));
}

function characterAt(text: string, index: number): string {
  const code = text.codePointAt(index);
  return code === undefined ? '' : String.fromCodePoint(code);
}

/** If the text holds something that only looks like `old`, this names the characters that differ. */
export function unseenDifference(text: string, old: string): string | undefined {
  const wanted = outline(old);
  const whole = outline(text);
  const found = wanted.trim() ? whole.indexOf(wanted) : -1;
  if (found < 0) return undefined;
  const before = whole.slice(0, found).split('\n');
  const rest = text
    .split('\n')
    .slice(before.length - 1)
    .join('\n');
  // An outline keeps every line break, so only the way along this one line has to be counted out.
  let [start, passed] = [0, 0];
  for (const character of rest) {
    if (passed >= (before.at(-1) ?? '').length) break;
    passed += /[!-~]/.test(character) ? 1 : outline(character).length;
    start += character.length;
  }
  // Spacing ahead of the match is no part of it, unless `old` begins with some.
  if (outline(characterAt(old, 0))) while (start < rest.length && !outline(characterAt(rest, start))) start++;
  const named = differences(rest.slice(start), old, before.length);
  return named.length > 0 ? named.join(' ') : undefined;
}

/** Walks along two texts that have the same outline. Each kind of difference is named once. */
function differences(text: string, old: string, firstLine: number): string[] {
  const lines = new Map<string, number>();
  let [inText, inOld, line] = [0, 0, firstLine];
  while (inOld < old.length && inText < text.length && lines.size < NAMED) {
    let [has, given] = [characterAt(text, inText), characterAt(old, inOld)];
    const [hasOutline, givenOutline] = has === given ? [has, has] : [outline(has), outline(given)];
    if (!hasOutline && givenOutline) given = '';
    else if (hasOutline && !givenOutline) has = '';
    else if (old.startsWith(hasOutline, inOld)) given = hasOutline || given;
    else if (text.startsWith(givenOutline, inText)) has = givenOutline || has;
    const difference = has === given ? undefined : `${describe(has)} where old_text has ${describe(given)}`;
    if (difference && !lines.has(difference)) lines.set(difference, line);
    if (has === '\n') line++;
    inText += has.length;
    inOld += given.length;
  }
  return [...lines].map(([difference, at]) => `Line ${at} has ${difference}.`);
}

function describe(part: string): string {
  if (part === '') return 'nothing';
  return part === characterAt(part, 0) ? nameCharacter(part) : part;
}
