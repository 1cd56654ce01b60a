import { Icon } from '../controls/icon';
import { status } from '../state/panel';

export function Queue() {
  const { queued } = status.value;
  if (queued.length === 0) return null;
  return (
    <ul class="queue" aria-label="Queued" tabIndex={0}>
      {queued.map(({ id, text }) => (
        <li key={id} title={text}>
          <Icon name="clockface" />
          <span class="queued-text">{text}</span>
          <span class="caption">Queued</span>
        </li>
      ))}
    </ul>
  );
}
