// What only a turn needs: the loop, the tools and the readers of instruction files.
export { compactOnRequest } from '../../agent/compact';
export { runTurn } from '../../agent/loop';
export { builtInTools } from '../../tools';
export { Catalog } from '../../workspace/instructions/catalog';
export { survey } from '../../workspace/instructions/survey';
export { firstTools } from './first-tools';
export { prepareRun } from './prepare-run';
