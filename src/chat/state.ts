import type { Turn } from './turn/turn';

/** One thing at a time writes a chat's history. */
export type ChatState =
  | { kind: 'idle' }
  | { kind: 'running'; turn: Turn }
  /** Work that no turn may overlap. Compaction makes a request, so it can be stopped as a turn can. */
  | { kind: 'exclusive'; work: 'compaction'; turn: Turn }
  | { kind: 'exclusive'; work: 'undo' }
  | { kind: 'closed' };

export const turnOf = (state: ChatState): Turn | undefined => ('turn' in state ? state.turn : undefined);
