// What only a turn needs: the loop, the tools and the readers of instruction files.
export { compactOnRequest } from '../../agent/compact';
export { declareTools } from '../../agent/declare';
export { runTurn } from '../../agent/loop';
export { builtInTools } from '../../tools';
export { Catalog } from '../../workspace/instructions/catalog';
export { survey } from '../../workspace/instructions/survey';
export { prepareRun } from './prepare-run';
