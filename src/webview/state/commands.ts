import { computed, signal } from '@preact/signals';
import type { CommandOption } from '../../protocol';
import { post } from '../host';

export const knownCommands = signal<readonly CommandOption[]>([]);
/** What follows the `/` while a command's name is being typed. */
export const typedCommand = signal<string>();
export const activeCommand = signal(0);

/** The name itself, then names that begin with it, names that hold it, and descriptions that do. */
export const commandOptions = computed(() => {
  const typed = typedCommand.value?.toLowerCase();
  if (typed === undefined) return [];
  const fits = [
    ({ name }: CommandOption) => name.toLowerCase() === typed,
    ({ name }: CommandOption) => name.toLowerCase().startsWith(typed),
    ({ name }: CommandOption) => name.toLowerCase().includes(typed),
    ({ description }: CommandOption) => description.toLowerCase().includes(typed),
  ];
  return [...new Set(fits.flatMap((fit) => knownCommands.value.filter(fit)))];
});

export function completeCommand(draft: string): void {
  const typed = /^\/([^\s/]*)$/.exec(draft)?.[1];
  if (typed !== undefined && typedCommand.value === undefined) post({ type: 'listCommands' });
  typedCommand.value = typed;
  activeCommand.value = 0;
}

export function closeCommands(): void {
  typedCommand.value = undefined;
}
