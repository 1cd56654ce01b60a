import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Mention } from '../../protocol';
import { CHIP_ICONS } from '../controls/chip';
import { Icon } from '../controls/icon';
import { PathLabel } from '../controls/path-label';
import { activeMention, closeMentions, mentionOptions, steeredTo, typedMention } from '../state/mentions';
import { setDraft } from '../state/panel';

const LIST = 'mentions';

/** What ties the text box to the list for a screen reader. */
export function mentionAttributes() {
  if (mentionOptions.value.length === 0) return {};
  const active = activeMention.value;
  return { 'aria-controls': LIST, 'aria-activedescendant': active < 0 ? undefined : `${LIST}-${active}` };
}

export function chooseMention(input: HTMLTextAreaElement, mention: Mention): void {
  const typed = typedMention.value;
  if (!typed) return;
  const end = typed.start + typed.query.length + 1;
  const word = mention.path.includes(' ') ? `"${mention.path}"` : mention.path;
  input.setRangeText(`@${word} `, typed.start, input.value[end] === ' ' ? end + 1 : end, 'end');
  setDraft(input.value);
  closeMentions();
}

/** Returns whether the list took the key. */
export function steerMentions(input: HTMLTextAreaElement, { key, shiftKey }: KeyboardEvent): boolean {
  const [options, active] = [mentionOptions.value, activeMention.value];
  const [first] = options;
  if (!first || shiftKey) return false;
  if (key === 'ArrowDown') steeredTo.value = options[(active + 1) % options.length]?.path;
  else if (key === 'ArrowUp') steeredTo.value = options.at(Math.max(active, 0) - 1)?.path;
  else if (key === 'Tab' || (key === 'Enter' && active >= 0)) chooseMention(input, options[active] ?? first);
  else if (key === 'Escape') closeMentions();
  else return false;
  return true;
}

export function Mentions({ onChoose }: { onChoose: (mention: Mention) => void }) {
  const list = useRef<HTMLUListElement>(null);
  const options = mentionOptions.value;
  const active = activeMention.value;
  useLayoutEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: 'nearest' });
  }, [active, options]);
  if (options.length === 0) return null;
  return (
    <ul
      class="mentions"
      id={LIST}
      ref={list}
      role="listbox"
      tabIndex={-1}
      aria-label="Mentions"
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map((mention, index) => (
        <li
          id={`${LIST}-${index}`}
          role="option"
          aria-label={mention.name ? `${mention.name}, ${mention.path}` : mention.path}
          aria-selected={index === active}
          title={mention.path}
          onClick={() => onChoose(mention)}
        >
          <Icon name={CHIP_ICONS[mention.kind]} />
          <PathLabel path={mention.path} name={mention.name} />
          {index === 0 && active < 0 && <kbd>Tab</kbd>}
        </li>
      ))}
    </ul>
  );
}
