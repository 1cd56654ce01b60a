import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from '../controls/icon';
import { composing } from '../controls/keys';

const OFFERED = 50;

/** The start of the placeholder that the caret is in, and what has been typed of it. */
function openPlaceholder({ value, selectionStart }: HTMLTextAreaElement) {
  const match = /\{\{([^{}\n]*)$/.exec(value.slice(0, selectionStart));
  return match ? { start: match.index, typed: (match[1] ?? '').trim().toLowerCase() } : undefined;
}

interface Props {
  initial: string;
  names: string[];
  onChange: (prompt: string) => void;
}

/** A prompt of several lines, which offers the columns after `{{`. */
export function PromptBox({ initial, names, onChange }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const [typed, setTyped] = useState<string>();
  const [active, setActive] = useState(0);
  const options =
    typed === undefined ? [] : names.filter((name) => name.toLowerCase().includes(typed)).slice(0, OFFERED);
  const chosen = options[active];
  useLayoutEffect(() => document.getElementById(`column-${active}`)?.scrollIntoView({ block: 'nearest' }), [active]);

  function complete(name: string) {
    const element = box.current;
    const open = element && openPlaceholder(element);
    if (!element || !open) return;
    const rest = /^[^{}\n]*\}\}/.exec(element.value.slice(element.selectionStart))?.[0] ?? '';
    element.setRangeText(`{{${name}}}`, open.start, element.selectionStart + rest.length, 'end');
    setTyped(undefined);
    onChange(element.value);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (chosen === undefined || composing(event)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step !== undefined) setActive((active + step + options.length) % options.length);
    else if (event.key === 'Enter' || (event.key === 'Tab' && !event.shiftKey)) complete(chosen);
    else if (event.key === 'Escape') setTyped(undefined);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div class="prompt-box">
      <textarea
        ref={box}
        id="prompt"
        class="field"
        rows={5}
        defaultValue={initial}
        placeholder={`What would you like to know about {{${names[0] ?? 'column'}}}?`}
        aria-describedby="prompt-hint"
        aria-autocomplete="list"
        aria-controls={chosen === undefined ? undefined : 'columns'}
        aria-activedescendant={chosen === undefined ? undefined : `column-${active}`}
        onInput={({ currentTarget }) => {
          setTyped(openPlaceholder(currentTarget)?.typed);
          setActive(0);
          onChange(currentTarget.value);
        }}
        onKeyDown={onKeyDown}
        onBlur={() => setTyped(undefined)}
        onClick={() => setTyped(undefined)}
      />
      {chosen !== undefined && (
        <ul
          id="columns"
          class="suggestions"
          role="listbox"
          aria-label="Columns"
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map((name, at) => (
            <li id={`column-${at}`} role="option" aria-selected={at === active} onClick={() => complete(name)}>
              <Icon name="symbol-field" />
              {name}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
