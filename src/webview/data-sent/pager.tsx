import { IconButton } from '../controls/icon-button';

interface Props {
  of: string;
  from: number;
  shown: number;
  total: number;
  /** Gets the place of a row on the page that is wanted. */
  go: (place: number) => void;
}

export function Pager({ of, from, shown, total, go }: Props) {
  if (shown === total) return null;
  const [first, last, all] = [from + 1, from + shown, total].map((each) => each.toLocaleString('en-US'));
  const [atStart, atEnd] = [from === 0, from + shown === total];
  return (
    <nav class="pager" aria-label={`Pages of ${of}`}>
      <IconButton icon="debug-reverse-continue" label={`First ${of}`} disabled={atStart} onClick={() => go(0)} />
      <IconButton icon="chevron-left" label={`Previous ${of}`} disabled={atStart} onClick={() => go(from - 1)} />
      <span>
        {first}–{last} of {all}
      </span>
      <IconButton icon="chevron-right" label={`Next ${of}`} disabled={atEnd} onClick={() => go(from + shown)} />
      <IconButton icon="debug-continue" label={`Last ${of}`} disabled={atEnd} onClick={() => go(total - 1)} />
    </nav>
  );
}
