import { UPLOAD_BYTES } from '../api/limits';

export const LIMITS = {
  rows: 250_000,
  tableBytes: 100_000_000,
  /** A workbook is compressed, and is parsed in one piece. */
  workbookBytes: 30_000_000,
  files: 10_000,
  /** Of a text file that goes into the prompt, and of one that goes to the sandbox. */
  textBytes: 2_000_000,
  uploadBytes: UPLOAD_BYTES,
} as const;

/** Far below the API's 100,000 requests and 256 MB: a batch is serialised in one piece, while the editor waits. */
export const BATCH_SIZE = { requests: 5000, bytes: 32_000_000 };
