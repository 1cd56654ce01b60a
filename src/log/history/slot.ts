import type { Block } from '../blocks';
import type { Position } from '../entry';

/** One block of the next request, with the place in the log that it came from. */
export interface Slot {
  role: 'user' | 'assistant';
  block: Block;
  position: Position;
}
