import type { ComponentChildren } from 'preact';
import type { RowStatus } from '../../batch-protocol';
import { Icon } from '../controls/icon';

const STEPS = ['Draft', 'Trial', 'Running', 'Results'] as const;

const STATUS_ICONS: Record<RowStatus, string> = {
  done: 'check',
  running: 'sync',
  unconfirmed: 'question',
  waiting: 'circle-large-outline',
  errored: 'error',
  expired: 'watch',
  refused: 'circle-slash',
  'cut off': 'warning',
  cancelled: 'close',
};

export function Header(props: { title: string; about: string; step: (typeof STEPS)[number] }) {
  return (
    <header class="head">
      <h1>{props.title}</h1>
      <p class="quiet about">{props.about}</p>
      <ol class="steps" aria-label="Steps">
        {STEPS.map((step, index) => (
          <li aria-current={step === props.step ? 'step' : undefined}>
            {index > 0 && <Icon name="chevron-right" />}
            {step}
          </li>
        ))}
      </ol>
    </header>
  );
}

export function StatusIcon({ status }: { status: RowStatus }) {
  return (
    <span class="status-icon" data-status={status}>
      <Icon name={STATUS_ICONS[status]} />
    </span>
  );
}

interface ButtonProps {
  children: ComponentChildren;
  primary?: boolean;
  disabled?: boolean;
  title?: string;
  id?: string;
  onClick: () => void;
}

export function Button({ primary, ...rest }: ButtonProps) {
  return <button type="button" class={primary ? 'button primary' : 'button'} {...rest} />;
}

export function Notice({ level, children }: { level: 'info' | 'warning' | 'error'; children: ComponentChildren }) {
  return (
    <div class="banner" data-level={level}>
      <Icon name={level} />
      <div>{children}</div>
    </div>
  );
}

/** Tabs as in VS Code's panel. The arrow keys move between them. */
export function Tabs<Name extends string>(props: { names: Name[]; shown: Name; onShow: (name: Name) => void }) {
  const { names, shown, onShow } = props;
  function move(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step === undefined) return;
    const next = (names.indexOf(shown) + step + names.length) % names.length;
    onShow(names[next] ?? shown);
    event.currentTarget.querySelectorAll('button')[next]?.focus();
  }
  return (
    <div class="views" role="tablist" aria-label="Views" onKeyDown={move}>
      {names.map((name) => (
        <button
          type="button"
          role="tab"
          aria-selected={name === shown}
          tabIndex={name === shown ? 0 : -1}
          onClick={() => onShow(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
