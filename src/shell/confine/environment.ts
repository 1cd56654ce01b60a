import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import {
  encodeSandboxedCommand,
  generateProxyEnvVars,
} from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js';
import { realOrSame } from '../../workspace/paths';

type Variables = Record<string, string>;

/** A cache that confined commands could write would poison what later runs unconfined, so they get their own. */
const CACHES = {
  npm_config_cache: 'npm',
  YARN_CACHE_FOLDER: 'yarn',
  YARN_GLOBAL_FOLDER: 'yarn-berry',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  GOCACHE: 'go-build',
};

/** Of npm's settings, those that say where packages come from and how they are installed. Never a token or a proxy. */
const NPM_SETTING = /^\s*((@[\w.-]+:)?registry|cafile|ignore-scripts|legacy-peer-deps|save-\w+|min-release-age)\s*=/;

/** `temporary` is writable for commands, and `readable` is not. */
export function chatVariables(temporary: string, readable: string): Variables {
  const own = process.env.npm_config_userconfig ?? path.join(os.homedir(), '.npmrc');
  const lines = fs.existsSync(own) ? fs.readFileSync(own, 'utf8').split(/\r?\n/) : [];
  const npmrc = path.join(readable, 'npmrc');
  const kept = lines.filter((line) => NPM_SETTING.test(line)).map((line) => line.replace(/\/\/[^/]*@/, '//'));
  fs.writeFileSync(npmrc, kept.join('\n'));
  return {
    ...Object.fromEntries(
      Object.entries(CACHES).map(([name, folder]) => [name, path.join(temporary, 'cache', folder)]),
    ),
    TMPDIR: temporary,
    TMPPREFIX: path.join(temporary, 'zsh'),
    npm_config_userconfig: npmrc,
    // Otherwise `npm test` would ask for the registry, only to look for a newer npm.
    npm_config_update_notifier: 'false',
  };
}

export function proxyVariables(port: number, token: string, callerId: string): Variables {
  const pairs = generateProxyEnvVars(port, undefined, undefined, token, true, encodeSandboxedCommand(callerId));
  const variables = Object.fromEntries(
    pairs.map((pair) => [pair.replace(/=.*/s, ''), pair.replace(/^.*?=/, '').replace('@localhost:', '@127.0.0.1:')]),
  );
  // The library also exempts private addresses, which can be reached only through the proxy.
  const direct = 'localhost,127.0.0.1,::1,0.0.0.0';
  return { ...variables, NO_PROXY: direct, no_proxy: direct };
}

/** Adds to the settings that the environment already gives git. */
export function gitVariables(settings: Variables, inherited: NodeJS.ProcessEnv): Variables {
  let count = Number(inherited.GIT_CONFIG_COUNT) || 0;
  const variables: Variables = {};
  for (const [key, value] of Object.entries(settings)) {
    variables[`GIT_CONFIG_KEY_${count}`] = key;
    variables[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...variables, GIT_CONFIG_COUNT: String(count) };
}

/** `/run` is hidden, and NixOS and fnm keep links to their programs there. */
export const outOfRun = (place: string): string => (place.startsWith('/run/') ? realOrSame(place) : place);

/** Without what would lead a package manager past the proxy. */
export function inheritedVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const replaced = /^(npm_config_(cache|userconfig|.*proxy)|(yarn|pip|cargo)_.*proxy)$/i;
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !replaced.test(name)));
  return { ...kept, PATH: env.PATH?.split(':').map(outOfRun).join(':') };
}
