// Usage: node esbuild.js [--production] [--watch] [--target=darwin-arm64] [--host-test=FILE]...
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';

const { values } = parseArgs({
  options: {
    production: { type: 'boolean', default: false },
    watch: { type: 'boolean', default: false },
    target: { type: 'string', default: `${process.platform}-${process.arch}` },
    'host-test': { type: 'string', multiple: true },
  },
});
const { production, watch, target, 'host-test': hostTests } = values;

// Bundled CommonJS dependencies expect these three, which an ES module lacks.
const commonJsGlobals = `import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;

const shared = {
  bundle: true,
  minify: production,
  sourcemap: !production,
  metafile: true,
  logLevel: watch ? 'info' : 'warning',
};

const bundles = {
  host: {
    entryPoints: ['src/extension.ts'],
    platform: 'node',
    target: 'node22',
    format: 'esm',
    splitting: true,
    external: ['vscode'],
    // jsonc-parser's main entry is UMD, whose requires a bundler cannot follow.
    mainFields: ['module', 'main'],
    banner: { js: commonJsGlobals },
    // The extension host can have a global AMD `define`, to which tree-sitter's UMD wrapper would give its exports.
    define: { define: 'undefined' },
  },
  webview: {
    entryPoints: ['src/webview/main.tsx'],
    platform: 'browser',
    target: 'es2023',
    format: 'iife',
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
  },
};

if (hostTests) {
  bundles.tests = { ...bundles.host, entryPoints: hostTests, outbase: 'test/host', external: ['vscode', 'mocha'] };
}

function copyRipgrep() {
  const require = createRequire(import.meta.url);
  // ripgrep's Linux builds also serve Alpine, and its packages use Node's names for architectures.
  const name = `@vscode/ripgrep-${target.replace('alpine', 'linux').replace('armhf', 'arm')}`;
  const binary = target.startsWith('win32') ? 'rg.exe' : 'rg';
  let source;
  try {
    source = require.resolve(`${name}/bin/${binary}`);
  } catch {
    const version = require('./package.json').dependencies['@vscode/ripgrep'];
    console.error(`ripgrep for ${target} is not installed. Run: npm install --no-save --force ${name}@${version}`);
    process.exit(1);
  }
  fs.mkdirSync('dist/bin', { recursive: true });
  fs.copyFileSync(source, `dist/bin/${binary}`);
  fs.chmodSync(`dist/bin/${binary}`, 0o755);
}

function copyGrammars() {
  fs.mkdirSync('dist/grammars', { recursive: true });
  for (const file of ['tree-sitter.wasm', 'tree-sitter-bash.wasm', 'tree-sitter-powershell.wasm'])
    fs.copyFileSync(`node_modules/@vscode/tree-sitter-wasm/wasm/${file}`, `dist/grammars/${file}`);
}

async function bundle([name, own]) {
  const options = { ...shared, ...own, outdir: `dist/${name}` };
  if (watch) return (await esbuild.context(options)).watch();
  const { metafile } = await esbuild.build(options);
  fs.writeFileSync(`dist/${name}.meta.json`, JSON.stringify(metafile));
}

fs.rmSync('dist', { recursive: true, force: true });
copyRipgrep();
copyGrammars();
try {
  await Promise.all(Object.entries(bundles).map(bundle));
} catch (error) {
  if (!error.errors) throw error;
  process.exitCode = 1; // esbuild has printed them.
}
