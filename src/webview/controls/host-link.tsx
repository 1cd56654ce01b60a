import type { ComponentChildren } from 'preact';
import type { WebviewMessage } from '../../protocol';
import { post } from '../host';

export interface LinkLook {
  children: ComponentChildren;
  title?: string;
  class?: string;
  'aria-label'?: string;
  'aria-describedby'?: string;
}

/** A link that the host follows. */
export function HostLink({ message, href = '#', ...rest }: LinkLook & { message: WebviewMessage; href?: string }) {
  const open = (event: Event) => {
    event.preventDefault();
    // VS Code opens every link whose click reaches the body, prevented or not.
    event.stopPropagation();
    post(message);
  };
  return <a href={href} onClick={open} {...rest} />;
}
