import fs from 'node:fs/promises';
import path from 'node:path';
import { asTyped, isAscii, nameCharacter } from '../base/look-alikes';

/**
 * Spells an absolute path as the disk does, where a name in it is missing and one that looks the same is there. macOS
 * puts a narrow no-break space in a screenshot's name, and some programs store an accent apart from its letter.
 */
export async function asStored(typed: string): Promise<string> {
  const parent = path.dirname(typed);
  if (parent === typed || (await fs.lstat(typed).catch(() => undefined))) return typed;
  const [folder, name] = [await asStored(parent), path.basename(typed)];
  const names = await fs.readdir(folder).catch((): string[] => []);
  const wanted = asTyped(name);
  const alike = names.includes(name) ? [name] : names.filter((each) => asTyped(each) === wanted);
  if (alike.length > 1)
    throw new Error(`Several names look like ${name}: ${alike.map(spelled).join('; ')}. Give the exact one.`);
  return path.join(folder, alike[0] ?? name);
}

function spelled(name: string): string {
  if (isAscii(name)) return name;
  return `${name}, with ${[...new Set(name.match(/\P{ASCII}/gu))].map(nameCharacter).join(', ')}`;
}
