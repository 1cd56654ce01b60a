import { useEffect, useRef, useState } from 'preact/hooks';
import type { Citation } from '../../protocol';
import { EMPTY_OUTLINE, outline, unfinishedChars, type Outline } from './blocks';

/** An unfinished block of up to this size is drawn with every delta. */
const SMALL_BLOCK = 2000;
/** A larger one rests between drawings: for 0.1 s at 10 KB, and 1 s at 100 KB. */
const CHARS_PER_MS = 100;

/**
 * The blocks of a text that may be streaming. Not every block can be cut into finished parts: one long paragraph, a
 * sub-list or a quote is parsed and laid out whole. The larger it is, the less often, so the work per second is level.
 */
export function useOutline(text: string, citations: readonly Citation[]): Outline {
  const shown = useRef({ outline: EMPTY_OUTLINE, restUntil: 0 });
  const [, drawAgain] = useState({});
  const before = shown.current.outline;
  const isStale = text !== before.text || citations !== before.citations;
  const restMs = isStale ? shown.current.restUntil - performance.now() : 0;
  if (isStale && restMs <= 0) {
    const next = outline(before, text, citations);
    const chars = unfinishedChars(next);
    shown.current = { outline: next, restUntil: chars > SMALL_BLOCK ? performance.now() + chars / CHARS_PER_MS : 0 };
  }
  useEffect(() => {
    if (restMs <= 0) return;
    const timer = setTimeout(() => drawAgain({}), restMs);
    return () => clearTimeout(timer);
  });
  return shown.current.outline;
}
