import { citationScenarios } from './citation-scenarios';
import { historyScenarios } from './history-scenarios';
import { subagentScenarios } from './subagent-scenarios';
import { toolScenarios } from './tool-scenarios';

export const scenarios = [...historyScenarios, ...toolScenarios, ...citationScenarios, ...subagentScenarios];
