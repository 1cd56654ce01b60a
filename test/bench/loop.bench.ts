import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { PROJECT } from '../rig/project';
import type { Benchmark } from './measure';

/** Compiled as the product is. tsx names every closure at run time, which would slow our side alone. */
const benchmark: Benchmark = async () => {
  const outfile = path.join(PROJECT, 'out', 'loop-figures.js');
  const entryPoints = [path.join(import.meta.dirname, 'loop-figures.ts')];
  await build({ entryPoints, outfile, bundle: true, packages: 'external', platform: 'node', format: 'esm' });
  return (await import(pathToFileURL(outfile).href)).loopFigures(path.join(import.meta.dirname, 'api-process.ts'));
};
export default benchmark;
