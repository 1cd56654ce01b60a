import { Icon } from './icon';

interface Props {
  icon: string;
  label: string;
  /** Its tooltip, if that says more than the label. */
  title?: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, ...rest }: Props) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
