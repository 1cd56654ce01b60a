import type { Host } from '../../../src/mcp/server-list';
import { resolvePolicy } from '../../../src/policy/policy';

/** What a server list needs from the editor, with the default policy and a user who agrees to everything. */
export function agreeingHost(): Host {
  const secrets = new Map<string, string>();
  const policy = resolvePolicy({ scopes: [], trusted: true });
  return {
    environment: {},
    knownSecrets: new Set(),
    state: { get: () => undefined, update: async () => undefined },
    secrets: {
      get: async (key) => secrets.get(key),
      store: async (key, value) => void secrets.set(key, value),
      delete: async (key) => void secrets.delete(key),
    },
    folders: () => [],
    policy: () => policy,
    redact: (text) => text,
    log: console.error,
    record: () => () => undefined,
    changed: () => undefined,
    confirm: async () => true,
    ask: async () => undefined,
    externalUrl: async (local) => local,
    // The sign-in pages that it meets agree at once, and redirect.
    openBrowser: async (page) => void (await (await fetch(page)).text()),
  };
}
