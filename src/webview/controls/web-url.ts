/** The URL if it is a web address. No other kind is ever a link. */
export function webUrl(text: string | undefined): URL | undefined {
  const url = URL.parse(text ?? '');
  return url && ['http:', 'https:'].includes(url.protocol) ? url : undefined;
}

export function hostOf(text: string | undefined): string | undefined {
  return webUrl(text)?.host.replace(/^www\./, '');
}
