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

export function AttachmentChip({ chip: { kind, label }, onRemove }: { chip: Chip; onRemove?: () => void }) {
  return (
    <li class="attachment" title={label}>
      <Icon name={CHIP_ICONS[kind]} />
      <span>{label}</span>
      {onRemove && <IconButton icon="close" label={`Remove ${label}`} onClick={onRemove} />}
    </li>
  );
}
