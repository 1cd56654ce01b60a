/** The key code of a key that an input method has taken. */
const IME_KEY = 229;

export function composing(event: KeyboardEvent): boolean {
  // Safari ends the composition before the Enter that confirms it, and only the key code tells.
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  return event.isComposing || event.keyCode === IME_KEY;
}

export function submits(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !composing(event);
}

/** For a box of several lines. If Enter does not send, it starts a new line, and sends with Ctrl or Cmd. */
export function sendsMessage(event: KeyboardEvent, enterSends: boolean): boolean {
  return submits(event) && (enterSends || event.ctrlKey || event.metaKey);
}
