import type { ComponentChildren } from 'preact';
import { Icon } from '../controls/icon';
import { Revealed } from '../controls/revealed';

interface Props {
  icon: ComponentChildren;
  title: string;
  meta?: string;
  /** Marks where the work is done. It stays in view when the title is cut short. */
  place?: ComponentChildren;
  action?: ComponentChildren;
  open: boolean;
  /** Without it, there is nothing to open. */
  onToggle?: (open: boolean) => void;
}

/** The one line that a card shows when it is closed. */
export function CardLine({ icon, title, meta, place, action, open, onToggle }: Props) {
  const label = (
    <span class="card-title">
      <Revealed text={title} />
    </span>
  );
  return (
    <div class="card-line">
      {icon}
      {onToggle ? (
        <button type="button" class="card-toggle" title={title} aria-expanded={open} onClick={() => onToggle(!open)}>
          {label}
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        </button>
      ) : (
        label
      )}
      {meta && <span class="card-meta">{meta}</span>}
      {place}
      {action}
    </div>
  );
}
