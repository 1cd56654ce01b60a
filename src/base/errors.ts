export function errorText(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A tool's failure, whose message is written for the model. Its card shows `reason` to the user instead. */
export class ToolError extends Error {
  constructor(
    message: string,
    readonly reason: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Both are told the fact, and the model alone what to do about it. */
export function advising(fact: string, advice: string, options?: ErrorOptions): ToolError {
  return new ToolError(`${fact} ${advice}`, fact, options);
}

/** What went wrong, for the user. */
export function reasonOf(error: unknown): string {
  return error instanceof ToolError ? error.reason : errorText(error);
}

export function errorCode(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}
