import { post } from '../host';
import { status } from '../state/panel';
import { composing } from './keys';

/** Escape denies the call that waits. A list or a form that Escape closes prevents the default, and so comes first. */
export function denyOnEscape(event: KeyboardEvent): void {
  if (event.key !== 'Escape' || event.defaultPrevented || event.repeat || composing(event)) return;
  if (status.value.asking !== undefined) post({ type: 'deny' });
}

/** A key handler for what Escape closes. */
export const onEscape = (close: () => void) => (event: KeyboardEvent) => {
  if (event.key !== 'Escape' || composing(event)) return;
  event.preventDefault();
  close();
};
