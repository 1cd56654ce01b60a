import { losesEntry } from './settings/rules';
import type { Stated } from './settings/stated';

/** One scope's `mcp.allowedServers`. A server must be on the list of every scope that has one. */
export interface AllowedServers {
  scope: string;
  entries: string[];
}

export const allowedServers = (stated: Stated<string[]>[]): AllowedServers[] =>
  stated.map(({ scope, value }) => ({
    scope: scope.label,
    entries: value.map((entry) => entry.trim()).filter(Boolean),
  }));

export const allowsFewerServers = (next: AllowedServers[], previous: AllowedServers[]): boolean =>
  next.some(({ entries }) => previous.every((old) => losesEntry(entries, old.entries)));
