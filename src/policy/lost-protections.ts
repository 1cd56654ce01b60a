import { isDeepStrictEqual } from 'node:util';
import { isStricter, resolvePolicy, type Scope } from './policy';
import { protects, settingNames, type SettingName } from './settings/descriptors';

type Values = Scope['values'];

/** The protective user settings as they were last seen. `inFile`: the user's settings file was seen to hold the value. */
export type Protections = Partial<Record<SettingName, { value: unknown; inFile: boolean }>>;

const NOT_LOADED = 'Your settings.json has it, but the editor has not applied it. Reload the window.';

const describeLoss = (now: unknown) =>
  `${now === undefined ? 'It is no longer set' : 'It has lost entries'}, which permits more. If you did not mean that, look for a syntax error in your settings.json.`;

/** What a file that has just been mended states. The editor may be slow to load it, or miss a change made outside it. */
export const protectionsIn = (fileValues: Values): Protections =>
  Object.fromEntries(Object.entries(fileValues).map(([name, value]) => [name, { value, inFile: true }]));

const policyWith = (values: Values) => resolvePolicy({ scopes: [{ kind: 'user', label: '', values }], trusted: true });

/** A syntax error drops a key or the end of a list. Any other change of a value was made on purpose. */
function isLost(name: SettingName, before: unknown, values: Values): boolean {
  const now = values[name];
  const dropped =
    Array.isArray(before) && Array.isArray(now) ? before.some((entry) => !now.includes(entry)) : now === undefined;
  return dropped && isStricter(policyWith({ ...values, [name]: before }), policyWith(values));
}

/**
 * The editor drops settings from a broken file without a word, and in a remote window or another profile Outrider
 * cannot read that file. So a protection that goes stays in force, with a doubt, unless the file shows that it was removed.
 * `fileValues` are those of the user's settings file, if it can be read and is sound.
 */
export function keepProtections(
  user: Scope,
  fileValues: Values | undefined,
  previous: Protections,
): { scope: Scope; protections: Protections } {
  const scope = { ...user, values: { ...user.values }, doubts: [...(user.doubts ?? [])] };
  const protections: Protections = {};
  for (const name of settingNames.filter(protects)) {
    const [before, value] = [previous[name], user.values[name]];
    const fileHas = (expected: unknown) => isDeepStrictEqual(fileValues?.[name], expected);
    const wasRemoved = before?.inFile && fileValues && !fileHas(before.value);
    if (before && !wasRemoved && isLost(name, before.value, user.values)) {
      protections[name] = before;
      scope.values[name] = before.value;
      const problem = fileHas(before.value) ? NOT_LOADED : describeLoss(value);
      if (user.unreadable === undefined) scope.doubts.push({ setting: name, problem });
    } else if (value !== undefined) {
      const wasInFile = before?.inFile === true && isDeepStrictEqual(before.value, value);
      protections[name] = { value, inFile: wasInFile || fileHas(value) };
    }
  }
  return { scope, protections };
}
