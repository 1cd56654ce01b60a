import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { onTestFinished } from 'vitest';
import { toRoots } from '../../../src/workspace/paths';
import type { Position, RangeEdit, Workspace } from '../../../src/workspace/workspace';

export const GRAMMARS = path.dirname(createRequire(import.meta.url).resolve('@vscode/tree-sitter-wasm'));

export function applyRanges(text: string, edits: RangeEdit[]) {
  const lines = text.split('\n');
  const offset = ({ line, character }: Position) =>
    lines.slice(0, line).reduce((sum, each) => sum + each.length + 1, character);
  return edits.reduceRight(
    (all, edit) => all.slice(0, offset(edit.start)) + edit.text + all.slice(offset(edit.end)),
    text,
  );
}

/**
 * A Workspace of UTF-8 files in a temporary folder, removed when the test ends; call it inside a test.
 * `folders` are its roots, relative to that folder.
 */
export function diskWorkspace(files: Record<string, string | Uint8Array> = {}, folders = ['.']) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'outrider-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  const at = (name: string) => path.resolve(folder, name);
  const write = (name: string, content: string | Uint8Array, flag = 'w') => {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content, { flag });
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  for (const name of folders) fs.mkdirSync(at(name), { recursive: true });
  const roots = toRoots(folders.map((name) => ({ name: path.basename(at(name)), path: at(name) })));
  const buffers = new Map<string, string>();
  const excludes: string[] = [];

  const workspace: Workspace = {
    language: {
      analyse: async () => ({ analysed: false, problems: [] }),
      knownProblems: () => [],
      symbols: async () => [],
      references: async () => [],
    },
    ripgrep: rgPath,
    grammars: GRAMMARS,
    roots: () => roots,
    shell: () => (process.platform === 'win32' ? 'powershell.exe' : '/bin/bash'),
    commandSettings: () => ({ variables: {}, encoding: 'utf8' }),
    searchSettings: () => ({ excludes, encoding: 'utf8' }),
    unsavedFiles: () => [...buffers].map(([real, text]) => ({ real, text: () => text })),
    async decode(bytes) {
      if (bytes.subarray(0, 512).includes(0)) throw new Error('The content is binary.');
      return new TextDecoder().decode(bytes);
    },
    encode: async (text) => Buffer.from(text),
    create: async ({ real }, text) => write(real, text, 'wx'),
    async edit({ real }, before, edits) {
      const text = applyRanges(before, edits);
      write(real, fs.readFileSync(real, 'utf8').includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
      buffers.delete(real);
      return text;
    },
    async move(from, to) {
      fs.mkdirSync(path.dirname(to.real), { recursive: true });
      fs.renameSync(from.real, to.real);
    },
    delete: async ({ real }) => fs.rmSync(real),
    async saveUnsaved({ real }) {
      if (buffers.has(real)) write(real, buffers.get(real));
      buffers.delete(real);
    },
    reload: async ({ real }, unsaved) => void (unsaved !== undefined && buffers.set(real, unsaved)),
    showCommand: () => ({ write() {}, end() {} }),
  };
  return Object.assign(workspace, {
    folder,
    excludes,
    at,
    write,
    read: (name: string) => fs.readFileSync(at(name), 'utf8'),
    /** Gives a file unsaved changes. */
    type: (name: string, text: string) => buffers.set(at(name), text),
  });
}
