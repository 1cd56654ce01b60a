import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Metafile } from 'esbuild';
import { buildVsix } from '../../scripts/vsix';
import { PROJECT } from '../rig/project';
import type { Row } from './measure';

/** What has to wait until it is first needed. */
const LAZY = {
  'the Anthropic SDK': /node_modules\/@anthropic-ai\/sdk\//,
  "the clouds' libraries": /node_modules\/(@aws-sdk|@smithy|@azure|google-auth-library)\//,
  "a turn's code": /node_modules\/js-yaml\/|^src\/(agent\/loop|tools\/index)\./,
  'the Markdown parser': /node_modules\/markdown-it\//,
  MCP: /node_modules\/@modelcontextprotocol\/|^src\/mcp\//,
  'the shell parser': /node_modules\/@vscode\/tree-sitter-wasm\/|^src\/shell\/(parse|bash|powershell|syntax-tree)\./,
  batches: /node_modules\/(csv-|hucre|numfmt)|^src\/batch\/|^src\/(api|store)\/batch|^src\/editor\/batch\/(?!index\.)/,
};

type Output = Metafile['outputs'][string];

const outputsOf = (bundle: string): Metafile['outputs'] =>
  JSON.parse(fs.readFileSync(path.join(PROJECT, 'dist', `${bundle}.meta.json`), 'utf8')).outputs;
const scripts = (outputs: Metafile['outputs']) =>
  Object.entries(outputs).flatMap(([file, output]) => (file.endsWith('.js') ? [output] : []));
const bytes = (outputs: Output[]) => outputs.reduce((sum, output) => sum + output.bytes, 0);
const modules = (outputs: Output[], pattern: RegExp) =>
  outputs.flatMap(({ inputs }) => Object.keys(inputs)).filter((file) => pattern.test(file));

function loadedAtActivation(outputs: Metafile['outputs']): Output[] {
  const loaded = new Set([outputs['dist/host/extension.js']!]);
  for (const { imports } of loaded)
    for (const each of imports) if (each.kind === 'import-statement' && !each.external) loaded.add(outputs[each.path]!);
  return [...loaded];
}

export default async function sizes(): Promise<Row[]> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'outrider-size-'));
  const vsix = fs.statSync(await buildVsix(folder)).size;
  fs.rmSync(folder, { recursive: true });
  const host = outputsOf('host');
  const atActivation = loadedAtActivation(host);
  return [
    { measure: 'JavaScript loaded at activation (KB)', value: bytes(atActivation) / 1e3, target: 500 },
    ...Object.entries(LAZY).map(([part, pattern]) => {
      const bundled = modules(scripts(host), pattern).length;
      if (bundled === 0) throw new Error(`The build holds nothing of ${part}. Update its pattern.`);
      const measure = `Modules of ${part} loaded at activation (of ${bundled})`;
      return { measure, value: modules(atActivation, pattern).length, target: 0 };
    }),
    { measure: 'All host JavaScript (MB)', value: bytes(scripts(host)) / 1e6, target: 3.5 },
    {
      measure: "The larger webview's JavaScript (KB)",
      value: Math.max(...scripts(outputsOf('webview')).map((page) => page.bytes)) / 1e3,
      target: 400,
    },
    { measure: 'The VSIX (MB)', value: vsix / 1e6, target: 5 },
  ];
}
