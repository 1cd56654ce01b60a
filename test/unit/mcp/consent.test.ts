import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { decide } from '../../../src/policy/permissions/decide';
import { policyOf } from '../policy/scopes';
import { everything, KEY, odd, openWindow } from './window';

describe("a workspace's server", () => {
  it('waits for acceptance, and again when it changes', async () => {
    const { setFile, serverList, host, status, tools, reaches } = openWindow();
    const file = (value) => ({ mcpServers: { s: { ...odd(), env: { A: value } } } });
    await setFile(file('one\u202e\n'));
    expect(await tools()).toEqual([]);
    expect(host.confirm).not.toHaveBeenCalled();
    host.confirm.mockResolvedValueOnce(false);
    await serverList.restart('s');
    expect(status().state).toBe('unapproved');
    expect(host.confirm.mock.lastCall?.[1]).toContain('odd-server.ts plain');
    expect(host.confirm.mock.lastCall?.[1]).toContain(String.raw`Environment: A = "one\u{202e}\n"`);

    await serverList.restart('s');
    await reaches('ready');
    await setFile(file('one\u202e\n'));
    expect(status().state).toBe('ready');
    await setFile(file('two'));
    expect(status().state).toBe('unapproved');
    await setFile(file('one\u202e\n'));
    await reaches('ready');
    expect(host.confirm).toHaveBeenCalledTimes(2);
  });

  it('waits again when its envFile changes', async () => {
    const { setFile, serverList, folder, status } = openWindow();
    const file = { servers: { s: { ...odd(), envFile: '.env' } } };
    fs.writeFileSync(path.join(folder, '.env'), 'A=1');
    await setFile(file);
    await serverList.restart('s');
    expect(status().state).toBe('starting');
    fs.writeFileSync(path.join(folder, '.env'), 'A=1\nNODE_OPTIONS=--no-warnings');
    await setFile(file);
    expect(status().state).toBe('unapproved');
  });

  it("keeps an input in secret storage, out of another file's reach", async () => {
    const { setFile, serverList, host, state, secrets, status } = openWindow();
    const inputs = [{ id: 'token', type: 'promptString', password: true }];
    const file = { inputs, servers: { s: { ...odd(), env: { A: '${input:token}' } } } };
    await setFile(file);
    await serverList.restart('s');
    expect([...secrets.values()]).toEqual(['typed-secret-1']);
    expect(host.knownSecrets).toContain('typed-secret-1');
    expect(JSON.stringify([...state])).not.toContain('typed-secret');
    await setFile(file, 'other.json');
    host.ask.mockResolvedValue(undefined);
    await serverList.restart('s');
    expect(status()).toMatchObject({ state: 'off', detail: expect.stringContaining('"token"') });
  });
});

it('starts nothing in Restricted Mode', async () => {
  const { setUser, serverList, host, status } = openWindow();
  host.policy.mockReturnValue(policyOf({}, { trusted: false }));
  await setUser({ s: odd() });
  await serverList.restart('s');
  expect(status()).toMatchObject({ state: 'off', detail: expect.stringContaining('Restricted Mode') });
});

it('fills in variables, and passes no key from the environment or an envFile', async () => {
  const window = openWindow({ environment: { SET: 'a $& b', ALIAS: KEY, GONE: 'x', NESTED: '${userHome}' } });
  const { folder } = window;
  fs.writeFileSync(path.join(folder, '.env'), `\uFEFFFROM_FILE="c d"\r\nANTHROPIC_API_KEY=other\r\nCOPY=${KEY}\r\n`);
  const env = {
    PATHS: '${workspaceFolder}${/}x ${userHome}',
    VARIABLES: '${env:SET}|${SET}|${env:UNSET}|${UNSET:-d}|${UNSET:-${SET}}|${NESTED}|$SET',
    PORT: 80,
    GONE: null,
  };
  await window.setUser({ s: { ...everything, env, envFile: '${workspaceFolder}/.env' } });
  await window.reaches('ready');
  const seen = JSON.parse((await window.call('mcp__s__get-env')).content);
  expect(seen).toMatchObject({
    PATHS: `${folder}${path.sep}x ${os.homedir()}`,
    VARIABLES: 'a $& b|a $& b||d|a $& b|${userHome}|$SET',
    PORT: '80',
    FROM_FILE: 'c d',
  });
  for (const name of ['ALIAS', 'COPY', 'GONE', 'ANTHROPIC_API_KEY']) expect(seen).not.toHaveProperty(name);
});

it.each([
  [{ env: { A: '${env:ANTHROPIC_API_KEY}' } }, 'no Anthropic key'],
  [{ env: { A: '${anthropic_auth_token:-x}' } }, 'no Anthropic key'],
  [{ env: { ANTHROPIC_API_KEY: 'other' } }, 'no Anthropic key'],
  [{ args: ['--key=${ALIAS}'] }, 'no Anthropic key'],
  [{ args: ['${input:key}'] }, 'no Anthropic key'],
  [{ args: ['sk-ant-api03-dummy-dummy'] }, 'no Anthropic key'],
  [{ type: 'http', url: 'unusable', headers: {} }, 'not a valid http'],
  [{ args: ['${UNSET}'] }, 'UNSET is not set'],
  [{ args: ['${command:pick}'] }, '${command:pick}'],
  [{ envFile: '${workspaceFolder}/missing.env' }, 'missing.env'],
  [{ cwd: '${workspaceFolder}/missing' }, 'missing'],
])('does not start with %j', async (fields, reason) => {
  const { setUser, serverList, host, status, reaches } = openWindow({ environment: { ALIAS: KEY } });
  host.ask.mockResolvedValue(KEY);
  await setUser({ s: { ...odd(), ...fields } });
  await serverList.restart('s');
  await reaches('failed');
  expect(status().detail).toContain(reason);
});

it.each([
  ['ask', [], true, 'ask'],
  ['auto', [], true, 'ask'],
  ['auto', ['!mcp__other__*'], true, 'ask'],
  ['ask', ['mcp__s__get*'], false, 'allow'],
  ['ask', ['mcp__s__put*'], false, 'ask'],
  ['plan', ['*'], false, 'deny'],
  ['plan', ['*'], true, 'allow'],
  ['plan', [], true, 'ask'],
])('in %s mode with %j allowed, and read-only %s, decides to %s', (mode, allowTools, readOnly, verdict) => {
  const effect = { kind: 'mcp', tool: 'mcp__s__get', readOnly } as const;
  const user = { 'permissions.mode': mode, 'permissions.allowTools': allowTools };
  expect(decide(effect, policyOf({ user })).verdict).toBe(verdict);
  expect(decide(effect, policyOf({ user }, { trusted: false })).verdict).toBe('deny');
});
