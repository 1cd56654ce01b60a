// Usage: node esbuild.js [--production] [--watch] [--target=darwin-arm64] [--host-test=FILE]...
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';
import { execaSync } from 'execa';

const { values } = parseArgs({
  options: {
    production: { type: 'boolean', default: false },
    watch: { type: 'boolean', default: false },
    target: { type: 'string', default: `${process.platform}-${process.arch}` },
    'host-test': { type: 'string', multiple: true },
  },
});
const { production, watch, target, 'host-test': hostTests } = values;

const TARGETS = ['linux', 'alpine', 'darwin', 'win32']
  .flatMap((os) => [`${os}-x64`, `${os}-arm64`])
  .concat('linux-armhf');
if (!TARGETS.includes(target)) {
  console.error(`${target} is not a target platform. Use one of ${TARGETS.join(', ')}.`);
  process.exit(1);
}

// Bundled CommonJS dependencies expect these three, which an ES module lacks.
const commonJsGlobals = `import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;

/** Library modules that Outrider never reaches, each with the exports that its importers still name. */
const UNREACHED = {
  // Confinement's proxy never opens an encrypted connection, so it needs no certificates. It reads these two on loading.
  '/node-forge/lib/index.js': 'export default { asn1: {}, pki: {} };',
  // The MCP client compiles a schema only to check a tool's output, which Outrider passes on as it comes.
  '/client/dist/shimsNode.mjs': 'export class DefaultJsonSchemaValidator {} export const CORS_IS_POSSIBLE = false;',
  // The Anthropic SDK loads this for its own agent runner, which Outrider does not use.
  '/agent-toolset/node.mjs': 'throw new Error("The agent toolset of the SDK is not bundled.");',
};

const leaveOutUnreached = {
  name: 'leave-out-unreached',
  setup(build) {
    for (const [end, contents] of Object.entries(UNREACHED)) {
      const filter = new RegExp(`node_modules.*${end.replaceAll('/', '[/\\\\]')}$`);
      build.onLoad({ filter }, () => ({ contents }));
    }
  },
};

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
    plugins: [leaveOutUnreached],
  },
  webview: {
    entryPoints: {
      main: 'src/webview/main.tsx',
      batch: 'src/webview/batch/main.tsx',
      'data-sent': 'src/webview/data-sent/main.tsx',
    },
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

/** Another platform's packages, as the lockfile pins them. They get a folder of their own to leave the checkout's alone. */
function installFor(os, cpu) {
  const cwd = `node_modules/.cache/${os}-${cpu}`;
  fs.mkdirSync(cwd, { recursive: true });
  for (const file of ['package.json', 'package-lock.json']) fs.copyFileSync(file, `${cwd}/${file}`);
  const flags = [`--os=${os}`, `--cpu=${cpu}`, '--omit=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  execaSync('npm', ['ci', '--prefix=.', ...flags], { cwd, stdio: 'inherit' });
  return `${cwd}/node_modules`;
}

function copyRipgrep() {
  // ripgrep's Linux builds also serve Alpine, and its packages use Node's names for architectures.
  const [os, cpu] = target.replace('alpine', 'linux').replace('armhf', 'arm').split('-');
  const binary = os === 'win32' ? 'rg.exe' : 'rg';
  const file = `@vscode/ripgrep-${os}-${cpu}/bin/${binary}`;
  const modules = fs.existsSync(`node_modules/${file}`) ? 'node_modules' : installFor(os, cpu);
  fs.mkdirSync('dist/bin', { recursive: true });
  fs.copyFileSync(`${modules}/${file}`, `dist/bin/${binary}`);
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
