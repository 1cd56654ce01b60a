import { nameCharacter } from '../../base/look-alikes';
import { THIS_CHAT, type Combined } from '../settings/combine';
import { modeRank, settings, type Mode } from '../settings/descriptors';
import { joined } from '../settings/rules';
import { ruleWords } from './command-rules';
import type { PathRules } from './path-rules';

/** The administrator caps the mode. A workspace can make chats start in a stricter one, which the user can leave. */
export function resolveMode(
  { stated, credit, notify }: Combined,
  ofChat?: Mode,
): { mode: Mode; maxMode: Mode; askedBy?: string } {
  const name = 'permissions.mode';
  const strictestFirst = stated(name).toSorted((a, b) => modeRank(a.value) - modeRank(b.value));
  const cap = strictestFirst.find(({ scope }) => scope.kind === 'admin');
  const own = stated(name).find(({ scope }) => scope.kind === 'user');
  const others = strictestFirst.filter(({ scope }) => scope.kind !== 'admin' && scope.kind !== 'user');
  const usual = own?.value ?? settings[name].default;
  for (const { scope, value } of others) {
    if (modeRank(value) > modeRank(usual))
      notify(
        name,
        scope,
        `It is ignored, because it can only ask for a stricter mode than your own, which is ${usual}.`,
      );
  }
  const asked = ofChat ? undefined : others.find(({ value }) => modeRank(value) < modeRank(usual));
  const wished = ofChat ?? asked?.value ?? usual;
  const maxMode = cap?.value ?? 'auto';
  const capped = modeRank(wished) > modeRank(maxMode);
  if (cap && own && modeRank(own.value) > modeRank(maxMode))
    notify(name, own.scope, `${cap.scope.label} caps it at ${maxMode}.`);
  const wishedBy = ofChat ? THIS_CHAT : (asked ?? own)?.scope.label;
  credit(name, [capped ? cap?.scope.label : wishedBy]);
  return capped ? { mode: maxMode, maxMode } : { mode: wished, maxMode, ...(asked && { askedBy: asked.scope.label }) };
}

/** Patterns match at any depth, so a leading variable can go. Any other stands for whatever it might expand to. */
function withoutVariables(pattern: string): string {
  const variable = String.raw`(\$\{[^}]*\}|\$[A-Z_]{2,}|%[A-Z_]{2,}%)`;
  return pattern.replace(new RegExp(String.raw`^(!?)${variable}[\\/]`), '$1').replace(new RegExp(variable, 'g'), '*');
}

/** The built-in list always applies. A `!` entry lifts its own scope's entries and, from the user, built-in ones. */
export function resolveDenyPaths({ stated, apply, notify }: Combined): PathRules[] {
  const name = 'permissions.denyPaths';
  apply(name, joined('deny'));
  const split = (list: string[]): PathRules => {
    const entries = list
      .map((entry) => withoutVariables(entry.trim()))
      .filter((entry) => entry !== '' && entry !== '!');
    return {
      patterns: entries.filter((entry) => !entry.startsWith('!')),
      except: entries.filter((entry) => entry.startsWith('!')).map((entry) => entry.slice(1)),
    };
  };
  const builtIn = split(settings[name].default);
  const lists = stated(name).map(({ scope, value }) => {
    const rules = split(value);
    for (const entry of value) {
      const [hidden] = /(?! )[\p{Zs}\p{Cc}\p{Cf}]/u.exec(entry.trim()) ?? [];
      if (hidden)
        notify(
          name,
          scope,
          `"${entry}" holds ${nameCharacter(hidden)}, so it denies only a name that does too.`,
          entry,
        );
    }
    if (scope.kind === 'user') builtIn.except.push(...rules.except);
    if (value.length === 0 || (scope.kind !== 'user' && rules.patterns.length === 0)) {
      notify(name, scope, 'The built-in entries still apply. To lift one, add "!" and its name in your user settings.');
    }
    return rules;
  });
  return [builtIn, ...lists.filter((rules) => rules.patterns.length > 0)];
}

export function resolveAllowCommands({ stated, notify, values }: Combined): string[] {
  const name = 'permissions.allowCommands';
  const isPrefix = (rule: string) => ruleWords(rule).length > 0 && !/[*;&|<>]/.test(ruleWords(rule).join(''));
  for (const { scope, value } of stated(name)) {
    for (const rule of value.filter((entry) => entry.trim() !== '' && !isPrefix(entry))) {
      notify(name, scope, `"${rule}" is ignored. Write the first whole words of one command.`, rule);
    }
  }
  return values[name].filter(isPrefix);
}

export function resolveDenyCommands({ stated, notify, values }: Combined): string[] {
  const name = 'permissions.denyCommands';
  const firstCommand = (rule: string) => rule.replace(/\s*[;&|<>].*/s, '');
  for (const { scope, value } of stated(name)) {
    for (const rule of value.filter((entry) => firstCommand(entry) !== entry)) {
      notify(name, scope, `A rule names one command, so "${rule}" denies every "${firstCommand(rule) || '*'}".`, rule);
    }
  }
  return values[name].map((rule) => firstCommand(rule) || '*');
}
