import { HostLink, type LinkLook } from './host-link';
import { webUrl } from './web-url';

export function Link({ url, ...look }: LinkLook & { url: string | undefined }) {
  const href = webUrl(url)?.href;
  if (!href) return <span class={look.class}>{look.children}</span>;
  return <HostLink message={{ type: 'openLink', url: href }} href={href} title={href} {...look} />;
}
