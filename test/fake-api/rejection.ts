/** Thrown by a rule; the server turns it into the API's error response. */
export class Rejection extends Error {
  constructor(
    message: string,
    readonly status = 400,
    readonly type = 'invalid_request_error',
    readonly errorCode?: string,
  ) {
    super(message);
  }
}

export function reject(message: string, errorCode?: string): never {
  throw new Rejection(message, 400, 'invalid_request_error', errorCode);
}

/** A list as the API prints one in its messages. */
export const quotedList = (items: string[]): string => `[${items.map((item) => `'${item}'`).join(', ')}]`;
