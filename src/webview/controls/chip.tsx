import type { Chip } from '../../protocol';
import { Icon } from './icon';
import { IconButton } from './icon-button';

export const CHIP_ICONS: Record<Chip['kind'], string> = {
  upload: 'cloud-upload',
  file: 'file',
  folder: 'folder',
  selection: 'selection',
  problems: 'warning',
  terminal: 'terminal',
  image: 'file-media',
  pdf: 'file-pdf',
  resource: 'plug',
};

const NOTES: Record<NonNullable<Chip['note']>, string> = {
  shortened: 'It is too long to send whole. The model gets its beginning and its end.',
  protected: 'It is not sent: outrider.permissions.denyPaths protects it.',
};

export function AttachmentChip({ chip: { kind, label, note }, onRemove }: { chip: Chip; onRemove?: () => void }) {
  return (
    <li class="attachment" title={note ? `${label}\n${NOTES[note]}` : label}>
      <Icon name={CHIP_ICONS[kind]} />
      <span>{label}</span>
      {note && <em class="attachment-note">{note}</em>}
      {onRemove && <IconButton icon="close" label={`Remove ${label}`} onClick={onRemove} />}
    </li>
  );
}
