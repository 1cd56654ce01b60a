interface Props {
  name: string;
  /** Without one, the icon is decoration. */
  label?: string;
  spin?: boolean;
}

export function Icon({ name, label, spin }: Props) {
  const classes = `codicon codicon-${name}${spin ? ' spin' : ''}`;
  return label ? (
    <span class={classes} role="img" aria-label={label} title={label} />
  ) : (
    <span class={classes} aria-hidden="true" />
  );
}
