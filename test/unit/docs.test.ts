import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { resolvePolicy } from '../../src/policy/policy';
import { settings } from '../../src/policy/settings/descriptors';
import { adminScope, settingsProblem } from '../../src/policy/settings/settings-file';
import { PROJECT } from '../rig/project';

const read = (file: string) => fs.readFileSync(path.join(PROJECT, file), 'utf8');
const inFolder = (folder: string, name: RegExp) =>
  fs
    .readdirSync(path.join(PROJECT, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => name.test(file))
    .map((file) => path.join(folder, file));
const pages = ['README.md', 'CHANGELOG.md', ...inFolder('docs', /\.md$/)];
const tokensOf = (page: string) => new MarkdownIt().parse(read(page), {});

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  tokensOf(page)
    .filter((_, at, tokens) => tokens[at - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

test('every link and picture in the manual leads to a file, and to a heading if it names one', () => {
  const links = pages.flatMap((page) =>
    tokensOf(page)
      .flatMap(({ children }) => children ?? [])
      .map((token) => token.attrGet('href') ?? token.attrGet('src'))
      .filter((target) => target && !target.startsWith('https:'))
      .map((target) => ({ page, target })),
  );
  const broken = links.filter(({ page, target }) => {
    const [name, anchor] = target.split('#');
    const file = name ? path.join(path.dirname(page), name) : page;
    return !fs.existsSync(path.join(PROJECT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(50);
  expect(broken).toEqual([]);
});

describe('a settings example is accepted without a notice', () => {
  // Its first line says where it goes.
  const examples = pages.flatMap((page) =>
    tokensOf(page)
      .filter(({ type, content }) => type === 'fence' && /"outrider\.|"version": 1/.test(content))
      .map(({ content, map }) => ({ at: `${page}:${map[0] + 1}`, content })),
  );

  function scopeOf(text: string) {
    if (text.startsWith("// The administrator's file")) return adminScope('policy.json', text);
    const kind = { '// User settings': 'user', '// .vscode/settings.json': 'workspace' }[text.split('\n')[0]];
    expect(kind, 'where the example goes').toBeDefined();
    expect(settingsProblem(text)).toBeUndefined();
    const values = Object.fromEntries(Object.entries(parse(text)).map(([name, value]) => [name.slice(9), value]));
    const usable = Object.keys(settings).filter((name) => kind === 'user' || settings[name].role !== 'grants');
    expect(usable).toEqual(expect.arrayContaining(Object.keys(values)));
    return { kind, label: kind, values };
  }

  test.each(examples)('$at', ({ content }) => {
    const { notices, blocked } = resolvePolicy({ scopes: [scopeOf(content)], trusted: true });
    expect({ notices, blocked }).toEqual({ notices: [], blocked: undefined });
  });
});

test('each message that Troubleshooting lists is one that the product gives', () => {
  const source = inFolder('src', /\.tsx?$/)
    .map(read)
    .join('\n');
  const messages = [...read('docs/troubleshooting.md').matchAll(/^\| "(.+?)" +\|/gm)].map(([, message]) => message);
  const parts = messages.flatMap((message) => message.split('…')).map((part) => part.trim());
  expect(messages.length).toBeGreaterThan(10);
  expect(parts.filter((part) => !source.includes(part))).toEqual([]);
});
