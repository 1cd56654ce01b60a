import { Icon } from '../controls/icon';
import { IconButton } from '../controls/icon-button';
import { post } from '../host';
import { focusComposer, status } from '../state/panel';

function takeBack(id: string): void {
  post({ type: 'takeBack', id });
  focusComposer();
}

export function Queue() {
  const { queued } = status.value;
  if (queued.length === 0) return null;
  return (
    <ul class="queue" aria-label="Queued">
      {queued.map(({ id, text }) => (
        <li key={id} title={text}>
          <Icon name="clockface" />
          <span class="queued-text">{text}</span>
          <span class="caption">Queued</span>
          <IconButton icon="close" label="Take back" onClick={() => takeBack(id)} />
        </li>
      ))}
    </ul>
  );
}
