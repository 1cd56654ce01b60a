import type { ComponentChildren } from 'preact';
import type { Notice } from '../../protocol';
import { Icon } from '../controls/icon';
import { RemedyButton } from '../controls/remedy-button';

const LABELS = { info: 'Note', warning: 'Warning', error: 'Error' };

export function NoticeView({
  notice: { level, text, remedy },
  children,
}: {
  notice: Notice;
  children?: ComponentChildren;
}) {
  return (
    <div class="notice" data-level={level}>
      <Icon name={level} label={LABELS[level]} />
      <div>
        <p>{text}</p>
        {remedy && <RemedyButton remedy={remedy} />}
        {children}
      </div>
    </div>
  );
}
