import { head } from '../base/text';
import { MEDIA_LIMITS } from '../workspace/media/media';

/** The limits on what the workspace's tools return or show. Lengths are in UTF-16 units. */
export const CAPS = {
  readChars: 60_000,
  readLines: 2000,
  /** A larger file is scanned for the wanted lines and never held whole. */
  wholeFileBytes: 10_000_000,
  ...MEDIA_LIMITS,
  notebookOutputChars: 30_000,
  notebookImages: 8,

  listedFiles: 500,
  listedFolders: 40,
  countedFiles: 200_000,
  matches: 200,
  matchChars: 300,
  searchChars: 30_000,
  /** Problems, symbols or references in one answer. */
  places: 100,
  problemChars: 500,
  /** A script gets whole data, up to these. */
  scriptFileBytes: 5_000_000,
  scriptFiles: 100_000,
  scriptMatches: 20_000,
  scriptMatchChars: 2000,

  /** The lines that an edit's error names or quotes. */
  errorLines: 20,
  quoteChars: 4000,
  changedLinesChars: 2000,
  cardDiffChars: 200_000,

  commandHeadChars: 8000,
  commandTailChars: 22_000,
  /** Held for paging, half from the beginning and half from the end. */
  commandKeptChars: 4_000_000,
  /** Live output goes out once in this time, and at most this much of it. */
  liveMs: 100,
  liveCardChars: 4000,
  liveTerminalChars: 64_000,
} as const;

export function capped(text: string, length: number, howToGetMore: string): string {
  return text.length <= length ? text : `${head(text, length)}\n[Cut short. ${howToGetMore}]`;
}
