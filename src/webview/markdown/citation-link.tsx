import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Citation } from '../../protocol';
import { onEscape } from '../controls/escape';
import { HostLink } from '../controls/host-link';
import { Link } from '../controls/link';
import { hostOf } from '../controls/web-url';

const MARGIN = 8;

export function CitationLink({ citation, quotes }: { citation: Citation; quotes: string[] }) {
  const [shown, setShown] = useState(false);
  const anchor = useRef<HTMLSpanElement>(null);
  const hover = useRef<HTMLSpanElement>(null);
  const id = useId();
  const show = () => setShown(true);
  const hide = () => setShown(false);

  function place() {
    if (!anchor.current || !hover.current) return;
    const { left, top, bottom } = anchor.current.getBoundingClientRect();
    const { offsetWidth, offsetHeight, style } = hover.current;
    style.left = `${Math.max(MARGIN, Math.min(left - MARGIN, innerWidth - offsetWidth - MARGIN))}px`;
    style.top = `${top >= offsetHeight + MARGIN ? top - offsetHeight : bottom}px`;
  }

  useLayoutEffect(() => {
    if (!shown) return;
    // The top layer is not clipped by what holds the marker.
    hover.current?.showPopover();
    place();
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener('scroll', place, options);
    addEventListener('resize', place, options);
    addEventListener('keydown', onEscape(hide), options);
    return () => listening.abort();
  }, [shown]);

  const { number, title, url, quote, start, callId } = citation;
  const host = hostOf(url);
  const marker = {
    class: 'badge',
    'aria-label': `Source ${number}: ${title}`,
    'aria-describedby': shown ? id : undefined,
  };
  const withoutPage = host ? (
    <Link url={url} title="" {...marker}>
      {number}
    </Link>
  ) : (
    <span role="note" tabIndex={0} {...marker}>
      {number}
    </span>
  );
  return (
    <span class="citation" ref={anchor} onMouseEnter={show} onMouseLeave={hide} onFocusIn={show} onFocusOut={hide}>
      {callId ? (
        <HostLink message={{ type: 'openPage', callId, quote, start }} {...marker}>
          {number}
        </HostLink>
      ) : (
        withoutPage
      )}
      {shown && (
        <span class="hover" role="tooltip" popover="manual" id={id} ref={hover}>
          <strong>{title}</strong>
          {host && <span class="quiet">{host}</span>}
          {quotes.map((each) => each && <span class="quote">{each}</span>)}
        </span>
      )}
    </span>
  );
}
