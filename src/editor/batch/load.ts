export { Jobs } from './jobs';
export { runBatch } from './run';
export { showBatches } from './show';
export { BatchTabs } from './tabs';
