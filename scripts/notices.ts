import fs from 'node:fs';
import path from 'node:path';
import { PROJECT } from '../test/rig/project';

const read = (...parts: string[]) => fs.readFileSync(path.join(PROJECT, ...parts), 'utf8');
const list = (folder: string) => fs.readdirSync(path.join(PROJECT, folder)).sort();

function bundledFiles(bundle: string): string[] {
  return Object.keys(JSON.parse(read('dist', `${bundle}.meta.json`)).inputs);
}

function packageNotice(folder: string): string {
  const { name, version, license } = JSON.parse(read(folder, 'package.json'));
  const texts = list(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => read(folder, file).trim());
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, but states no licence.`);
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** The licences of what is bundled ask that their text travels with it. */
export function writeNotices(): void {
  const folders = ['host', 'webview']
    .flatMap(bundledFiles)
    .flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const notices = [
    ...[...new Set([...folders, 'node_modules/@vscode/ripgrep'])].sort().map(packageNotice),
    `qs, inside @anthropic-ai/sdk\n\n${read('node_modules/@anthropic-ai/sdk/src/internal/qs/LICENSE.md').trim()}`,
    // The packages that bring ripgrep and the grammars carry only their packager's licence.
    ...list('scripts/licences').map((file) => read('scripts/licences', file).trim()),
  ];
  const text = `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
  fs.writeFileSync(path.join(PROJECT, 'dist', 'THIRD-PARTY-NOTICES.txt'), text);
}
