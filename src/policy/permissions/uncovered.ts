import type { Policy } from '../policy';
import { proposeRule, ruleCovers } from './always-allow';
import { isAllowedBy } from './command-rules';
import type { Effect, PathUse } from './effect';
import { readsOnlyItsPipe } from './filters';

const MOST_RULES = 6;

/**
 * The commands of a line that no rule allows, and the rules that would. A `cd` to an ordinary folder and a filter on a
 * pipe need none.
 */
export function uncoveredCommands(
  { parsed, entered }: Extract<Effect, { kind: 'command' }>,
  { permissions }: Policy,
  isOrdinary: (folder: PathUse) => boolean,
): { uncovered: string[][]; rules?: string[] } {
  const commands = parsed.commands
    .map((words, index) => ({ words, index, piped: parsed.piped?.includes(index) === true }))
    .filter(({ index }) => !entered?.get(index)?.every(isOrdinary))
    .filter(({ words, piped }) => !(piped && readsOnlyItsPipe(words)))
    .filter(({ words }) => !permissions.allowCommands.some((prefix) => isAllowedBy(prefix, words)))
    .filter(({ words }) => !permissions.alwaysAllowed.some((rule) => ruleCovers(rule, words)));
  const uncovered = commands.map(({ words }) => words);
  const rules = new Set<string>();
  for (const command of commands) {
    const rule = proposeRule(command.words, command);
    if (rule === undefined || rules.add(rule).size > MOST_RULES) return { uncovered };
  }
  return { uncovered, rules: [...rules] };
}
