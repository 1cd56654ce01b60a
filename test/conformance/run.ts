// Usage: npm run test:conformance [-- --scenario NAME]
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { findCodeServer } from '../rig/programs';
import { PROJECT } from '../rig/project';

/** The suite needs Node 22, which comes with code-server where this Node is older. */
async function findNode(): Promise<string> {
  if (parseInt(process.versions.node) >= 22) return process.execPath;
  const editor = await findCodeServer();
  const node = editor && path.join(path.dirname(editor.executable), 'node');
  if (node && fs.existsSync(node)) return node;
  throw new Error('The MCP conformance suite needs Node 22, or micromamba to install it with code-server.');
}

/** Bundled as the product is, since the suite starts it once for each scenario. */
const client = 'out/conformance-client.js';
await build({
  entryPoints: [path.join(import.meta.dirname, 'client.ts')],
  outfile: path.join(PROJECT, client),
  bundle: true,
  minify: true,
  // Node prints the line of an error.
  lineLimit: 200,
  mainFields: ['module', 'main'],
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
  platform: 'node',
  format: 'esm',
});

const node = await findNode();
const chosen = process.argv.length > 2 ? process.argv.slice(2) : ['--suite', 'core'];
const { exitCode } = await execa(
  node,
  [
    ...['--import', './test/conformance/loopback-only.js'],
    ...['node_modules/@modelcontextprotocol/conformance/dist/index.js', 'client', '--command', `node ${client}`],
    ...['--expected-failures', 'test/conformance/expected-failures.yml', '--timeout', '240000', ...chosen],
  ],
  {
    cwd: PROJECT,
    stdio: 'inherit',
    reject: false,
    extendEnv: false,
    env: { PATH: [path.dirname(node), process.env.PATH].join(path.delimiter) },
  },
);
process.exitCode = exitCode ?? 1;
