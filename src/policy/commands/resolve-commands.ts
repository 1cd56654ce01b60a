import { labelsOf, type Combined } from '../settings/combine';
import { modeRank, type Mode } from '../settings/descriptors';
import { addressText, parseAddress } from './hosts';

/** What the policy says of confined commands, beyond their own three settings. */
export interface CommandFacts {
  /** False when an administrator's list decides alone. */
  asksForHosts: boolean;
  /** Whether Plan mode runs commands, with no writes and no network. */
  inPlanMode: boolean;
}

type Grant = 'commands.allowedHosts' | 'commands.writablePaths';

/** An administrator's list replaces the user's. `clean` gives undefined for an entry that it cannot read. */
function granted(scopes: Combined, name: Grant, expects: string, clean: (entry: string) => string | undefined) {
  const stated = scopes.stated(name);
  const pinned = stated.filter(({ scope }) => scope.kind === 'admin').slice(0, 1);
  const counted = pinned.length > 0 ? pinned : stated.filter(({ value }) => value.length > 0);
  for (const { scope, value } of stated) {
    if (pinned[0] && scope !== pinned[0].scope && value.length > 0)
      scopes.notify(name, scope, `It is ignored, because ${pinned[0].scope.label} gives the list.`);
  }
  scopes.credit(name, labelsOf(counted));
  const entries = counted.flatMap(({ scope, value }) =>
    value.flatMap((typed) => {
      if (typed.trim() === '') return [];
      const entry = clean(typed.trim());
      if (entry === undefined) scopes.notify(name, scope, `"${typed}" is left out. Write ${expects}.`, typed);
      return entry ?? [];
    }),
  );
  return { entries: [...new Set(entries)], pinned: pinned.length > 0 };
}

function cleanHost(typed: string): string | undefined {
  const address = parseAddress(typed);
  return address && addressText(address);
}

function cleanPath(typed: string): string | undefined {
  const folder = typed
    .replace(/^(["'])(.*)\1$/, '$2')
    .replace(/^(\$HOME|\$\{(HOME|env:HOME|userHome)\})(?=\/|$)/, '~')
    .replace(/(?<=.)\/[/*]*$/, '');
  return /^(~$|~?\/)[^*?$\0]*$/.test(folder) ? folder : undefined;
}

/** `remembered` are the hosts from "Always in this workspace". */
export function resolveCommands(scopes: Combined, maxMode: Mode, remembered: string[]) {
  const hosts = granted(scopes, 'commands.allowedHosts', 'one host, such as example.com or localhost:5432', cleanHost);
  const paths = granted(scopes, 'commands.writablePaths', 'one path that starts with / or ~/', cleanPath);
  const added = hosts.pinned ? [] : remembered;
  if (added.length > 0) scopes.credit('commands.allowedHosts', ['Remembered for this workspace']);
  const own = scopes.stated('permissions.mode').find(({ scope }) => scope.kind === 'user')?.value ?? 'ask';
  const facts: CommandFacts = {
    asksForHosts: !hosts.pinned,
    inPlanMode: Math.min(modeRank(own), modeRank(maxMode)) >= modeRank('confined'),
  };
  return { allowedHosts: [...new Set([...hosts.entries, ...added])], writablePaths: paths.entries, facts };
}
