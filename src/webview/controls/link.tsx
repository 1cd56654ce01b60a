import type { ComponentChildren } from 'preact';
import { post } from '../host';
import { webUrl } from './web-url';

interface Props {
  url: string | undefined;
  children: ComponentChildren;
  title?: string;
  class?: string;
  'aria-label'?: string;
  'aria-describedby'?: string;
}

export function Link({ url, children, ...rest }: Props) {
  const href = webUrl(url)?.href;
  if (!href) return <span class={rest.class}>{children}</span>;
  const open = (event: Event) => {
    event.preventDefault();
    // VS Code opens every link whose click reaches the body, prevented or not.
    event.stopPropagation();
    post({ type: 'openLink', url: href });
  };
  return (
    <a href={href} title={href} onClick={open} {...rest}>
      {children}
    </a>
  );
}
