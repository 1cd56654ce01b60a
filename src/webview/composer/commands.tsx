import { useLayoutEffect, useRef } from 'preact/hooks';
import type { CommandOption } from '../../protocol';
import { activeCommand, closeCommands, commandOptions, knownCommands, typedCommand } from '../state/commands';
import { draft, setDraft } from '../state/panel';

const LIST = 'commands';

/** What ties the text box to the list for a screen reader. */
export function commandAttributes() {
  if (commandOptions.value.length === 0) return {};
  return { 'aria-controls': LIST, 'aria-activedescendant': `${LIST}-${activeCommand.value}` };
}

function choose({ name }: CommandOption): void {
  setDraft(`/${name} `);
  closeCommands();
}

/** Returns whether the list took the key. Enter on a name that is typed in full is left to send it. */
export function steerCommands({ key, shiftKey }: KeyboardEvent): boolean {
  const { length } = commandOptions.value;
  const active = commandOptions.value[activeCommand.value];
  if (!active || shiftKey) return false;
  if (key === 'ArrowDown') activeCommand.value = (activeCommand.value + 1) % length;
  else if (key === 'ArrowUp') activeCommand.value = (activeCommand.value + length - 1) % length;
  else if (key === 'Tab' || (key === 'Enter' && active.name !== typedCommand.value)) choose(active);
  else if (key === 'Escape') closeCommands();
  else return false;
  return true;
}

export function Commands() {
  const list = useRef<HTMLUListElement>(null);
  const options = commandOptions.value;
  const active = activeCommand.value;
  useLayoutEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: 'nearest' });
  }, [active, options]);
  if (options.length === 0) return <Hint />;
  return (
    <ul
      class="mentions commands"
      id={LIST}
      ref={list}
      role="listbox"
      tabIndex={-1}
      aria-label="Commands"
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map((option, index) => (
        <li
          id={`${LIST}-${index}`}
          role="option"
          aria-selected={index === active}
          title={option.description}
          onClick={() => choose(option)}
        >
          <span>
            /{option.name} <span class="command-hint">{option.hint}</span>
          </span>
          <span class="command-description">{option.description}</span>
        </li>
      ))}
    </ul>
  );
}

/** Keeps a command's arguments in view while they are typed. */
function Hint() {
  const command = knownCommands.value.find(({ name }) => draft.value.startsWith(`/${name} `));
  return command?.hint ? <p class="caption">{`/${command.name} ${command.hint}`}</p> : null;
}
