import { useEffect, useRef } from 'preact/hooks';
import type { Tab } from '../protocol';
import { Icon } from './controls/icon';
import { IconButton } from './controls/icon-button';
import { post } from './host';
import { openTabs } from './state/panel';

const STATES: Record<Tab['state'], { icon: string; text: string } | undefined> = {
  idle: undefined,
  running: { icon: 'loading', text: 'Running' },
  waiting: { icon: 'question', text: 'Waiting for you' },
  unseen: { icon: 'circle-filled', text: 'Finished' },
};

export function Tabs() {
  const { tabs, selected } = openTabs.value;
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tab = list.current?.querySelector<HTMLElement>('[aria-selected=true]');
    tab?.scrollIntoView({ inline: 'nearest', block: 'nearest' });
    if (list.current?.contains(document.activeElement)) tab?.focus();
  }, [selected, tabs.length]);
  if (tabs.length < 2) return null;

  const press = (event: KeyboardEvent) => {
    const at = tabs.findIndex(({ id }) => id === selected);
    const moves: Partial<Record<string, number>> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 };
    const to = moves[event.key];
    const next = to === undefined ? undefined : tabs.at(to % tabs.length);
    if (next) post({ type: 'selectTab', id: next.id });
    else if (event.key === 'Delete') post({ type: 'closeTab', id: selected });
    else return;
    event.preventDefault();
  };
  return (
    <div class="tabs">
      <div role="tablist" aria-label="Chats" ref={list} onKeyDown={press}>
        {tabs.map((tab) => (
          <TabButton key={tab.id} tab={tab} selected={tab.id === selected} />
        ))}
      </div>
      <IconButton icon="add" label="New Chat" onClick={() => post({ type: 'remedy', remedy: 'newChat' })} />
    </div>
  );
}

function TabButton({ tab: { id, title, state }, selected }: { tab: Tab; selected: boolean }) {
  const mark = STATES[state];
  const close = (event: MouseEvent) => {
    event.stopPropagation();
    post({ type: 'closeTab', id });
  };
  // A tab may hold no other control, so the cross is for the mouse, and Delete is for the keyboard.
  return (
    <button
      type="button"
      role="tab"
      aria-label={title}
      aria-description={mark?.text}
      aria-selected={selected}
      aria-keyshortcuts="Delete"
      tabIndex={selected ? 0 : -1}
      title={mark ? `${title}\n${mark.text}` : title}
      data-state={state}
      onClick={() => post({ type: 'selectTab', id })}
      onAuxClick={(event) => event.button === 1 && close(event)}
    >
      {mark && <Icon name={mark.icon} spin={state === 'running'} />}
      <span class="tab-title" dir="auto">
        {title}
      </span>
      <span class="tab-close" title="Close (Delete)" onClick={close}>
        <Icon name="close" />
      </span>
    </button>
  );
}
