/** The largest file that the Files API takes. */
export const UPLOAD_BYTES = 500_000_000;
