import { diffChars } from 'diff';
import { settingNames, type SettingName } from './descriptors';

/** The share of two spellings' letters that may differ. */
const TOLERANCE = 0.2;

const letters = (text: string) =>
  text
    .toLowerCase()
    .replace(/[^a-z]/g, '')
    .replace(/denied|blocked|block|blacklist/, 'deny')
    .replace(/allowed|whitelist/, 'allow')
    .replace('zdr', 'zerodataretention');

/** How many letters differ, or Infinity if the two are not alike. */
function distance(typed: string, meant: string): number {
  const [a, b] = [letters(typed), letters(meant)];
  const maxEditLength = Math.floor((a.length + b.length) * TOLERANCE);
  if (Math.abs(a.length - b.length) > maxEditLength) return Infinity;
  const parts = diffChars(a, b, { maxEditLength });
  return parts?.reduce((sum, part) => sum + (part.added || part.removed ? part.count : 0), 0) ?? Infinity;
}

export const looksLikeOutrider = (word: string) => distance(word, 'outrider') <= 2;

const lastPart = (name: string) => name.slice(name.lastIndexOf('.') + 1);

/** The setting that an unknown key, without its prefix, was probably meant to be. */
export function meantSetting(key: string): SettingName | undefined {
  const nearest = (spell: (name: string) => string) => {
    const distances = settingNames.map((name) => distance(spell(key), spell(name)));
    const least = Math.min(...distances);
    return least === Infinity ? [] : settingNames.filter((_, index) => distances[index] === least);
  };
  const [whole, byLastPart] = [nearest((name) => name), nearest(lastPart)];
  // `mode` is nearly `model`, and exactly `permissions.mode` without its group.
  const exact = byLastPart.filter((name) => lastPart(name) === key);
  const ofGroup = settingNames.find((name) => name.startsWith(`${key.toLowerCase()}.`));
  return [exact, whole.slice(0, 1), byLastPart].find((names) => names.length === 1)?.[0] ?? ofGroup;
}
