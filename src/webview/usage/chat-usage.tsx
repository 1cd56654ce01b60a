import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { ChatStatus } from '../../protocol';
import { onEscape } from '../controls/escape';
import { RemedyButton } from '../controls/remedy-button';
import { running } from '../state/panel';
import { CostTable } from './cost-table';
import { count, share, total } from './figures';

const NEARLY_FULL = 0.8;

export function ChatUsage({ cost, contextTokens, contextWindow }: NonNullable<ChatStatus['usage']>) {
  const filled = Math.min(1, contextTokens / contextWindow);
  const meter = (
    <>
      <svg class="meter" viewBox="0 0 12 12" aria-hidden="true" data-full={filled >= NEARLY_FULL}>
        <circle cx="6" cy="6" r="4.5" />
        <circle cx="6" cy="6" r="4.5" pathLength="1" stroke-dasharray={`${filled} 1`} />
      </svg>
      <span>
        {share(contextTokens, contextWindow)} <span class="when-wide">of context</span>
      </span>
    </>
  );
  return (
    <div class="chat-usage">
      <Popover face={meter} label={`${share(contextTokens, contextWindow)} of context`}>
        <div class="usage">
          <strong>Context</strong>
          <p>
            {count(contextTokens)} of {count(contextWindow)} tokens. Compacting replaces what the model has read so far
            with a summary, and happens by itself before the context is full.
          </p>
          <RemedyButton remedy="compactChat" disabled={running.value} />
        </div>
      </Popover>
      <Popover face={total(cost)} label={`This chat: ${total(cost)}`}>
        <CostTable cost={cost} label="Cost of this chat" />
      </Popover>
    </div>
  );
}

function Popover({ face, label, children }: { face: ComponentChildren; label: string; children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const close = () => {
    setOpen(false);
    button.current?.focus();
  };
  return (
    <div
      onKeyDown={open ? onEscape(close) : undefined}
      onFocusOut={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget as Node | null) || setOpen(false)
      }
    >
      <button
        type="button"
        class="chip"
        ref={button}
        aria-label={label}
        title={label}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {face}
      </button>
      {open && (
        <div class="popover" tabIndex={-1} onClick={({ target }) => target instanceof HTMLButtonElement && close()}>
          {children}
        </div>
      )}
    </div>
  );
}
