import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { settings } from '../../src/policy/settings/descriptors';
import { PROJECT } from '../rig/project';

const read = (file: string) => fs.readFileSync(path.join(PROJECT, file), 'utf8');
const { contributes } = JSON.parse(read('package.json'));
const { properties } = contributes.configuration;

function table(heading: string): string[][] {
  const section = read('docs/reference.md')
    .split('\n## ')
    .find((text) => text.startsWith(heading));
  const rows = section.split('\n').filter((line) => line.startsWith('|'));
  return rows.slice(2).map((row) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll('`', '')),
  );
}

test('the manual lists every command, with its title and keys', () => {
  const keys = (id: string) =>
    contributes.keybindings
      .filter(({ command }) => command === id)
      .map(({ key, mac, win }) => [key, mac, win].filter(Boolean).join(', '))
      .join();
  expect(
    table('Commands')
      .map((row) => row.slice(0, 3))
      .sort(),
  ).toEqual(contributes.commands.map(({ command, title }) => [title, command, keys(command)]).sort());
});

test('no key on Windows is ctrl+alt, which is AltGr on many layouts and would swallow a typed character', () => {
  const keys = contributes.keybindings.map(({ key, win = key }) => win);
  expect(keys.filter((key) => key.includes('ctrl') && key.includes('alt'))).toEqual([]);
});

test('the manual lists every setting, with its default', () => {
  const shown = (value: unknown) => {
    if (value === undefined || value === '') return 'none';
    return Array.isArray(value) && value.length > 0 ? 'see below' : JSON.stringify(value);
  };
  expect(
    table('Settings')
      .map(([name, fallback]) => [`outrider.${name}`, fallback])
      .sort(),
  ).toEqual(
    Object.entries(properties)
      .map(([name, property]) => [name, shown(property.default)])
      .sort(),
  );
  expect(read('docs/reference.md')).toContain(properties['outrider.permissions.denyPaths'].default.join(' '));
});

test("the manifest has the policy's settings and defaults, and a workspace cannot set one that grants", () => {
  expect(Object.keys(properties).sort()).toEqual(
    Object.keys(settings)
      .map((name) => `outrider.${name}`)
      .sort(),
  );
  for (const [name, { role, default: fallback }] of Object.entries(settings)) {
    const property = properties[`outrider.${name}`];
    expect(property.scope, name).toBe({ grants: 'application', tightens: 'resource', preference: 'window' }[role]);
    if (property.default !== '') expect(property.default, name).toEqual(fallback);
  }
});
