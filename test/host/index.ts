// The extension host calls run(). The bundler puts the chosen test files beside this one.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import Mocha from 'mocha';

export async function run() {
  const mocha = new Mocha({ ui: 'bdd', timeout: 30_000, color: false, grep: process.env.OUTRIDER_SUITE_GREP });
  const files = fs.readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' });
  for (const file of files.filter((name) => name.endsWith('.test.js')).sort()) {
    // Mocha's own loader would require() the module, which deadlocks on the editor's hook for importing `vscode`.
    mocha.suite.emit('pre-require', globalThis, file, mocha);
    await import(pathToFileURL(path.join(import.meta.dirname, file)).href);
  }
  const { passes, failures } = await new Promise<Mocha.Stats>((resolve) => {
    const runner = mocha.run(() => resolve(runner.stats!));
  });
  if (failures > 0) throw new Error(`${failures} in-host test(s) failed.`);
  if (passes === 0) throw new Error('No in-host test ran.');
  // The workbench also reports success when the extension host dies halfway, so leave proof of getting here.
  fs.writeFileSync(process.env.OUTRIDER_SUITE_PROOF!, '');
}
