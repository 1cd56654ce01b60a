import { useLayoutEffect, useRef } from 'preact/hooks';

/** Text that is extended in place. Replacing a text node's data, as Preact does, would drop a selection inside it. */
export function GrowingText({ text }: { text: string }) {
  const span = useRef<HTMLSpanElement>(null);
  const first = useRef(text);
  useLayoutEffect(() => {
    const node = span.current?.firstChild;
    if (!(node instanceof Text) || node.data === text) return;
    const { data } = node;
    let same = text.slice(0, data.length) === data ? data.length : 0;
    while (same < data.length && data[same] === text[same]) same++;
    node.replaceData(same, data.length - same, text.slice(same));
  }, [text]);
  return <span ref={span}>{first.current}</span>;
}
