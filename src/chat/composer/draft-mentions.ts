import type { Chip } from '../../log/details';
import type { ChatFolder } from '../../store/chat-folder';
import { withoutCode } from '../../workspace/instructions/markdown';
import type { Attachment } from './attachment';

const MENTION = /(?<=^|[\s(*])@(?:"([^"\n]{1,500})"|((?:\\ |\S){1,500}))/g;
/** A pasted log can hold any number of words with an `@`, and each costs a look at the disk. */
const MOST_WORDS = 1000;

/** Something that a word after `@` names. */
export interface Mentioned {
  word: string;
  chip: Chip;
  read(): Promise<Attachment>;
}

/** Most words after `@` name nothing: they are people, packages or annotations. */
export type FindMention = (word: string) => Promise<Mentioned | undefined>;

/** For each `@` outside code, what it may mean: as written, without the sentence's marks, and without a line number. */
export function mentionsIn(text: string): string[][] {
  if (!text.includes('@')) return [];
  const words = new Set(
    Array.from(withoutCode(text).matchAll(MENTION), ([, quoted, plain = '']) => quoted ?? plain.replaceAll('\\ ', ' ')),
  );
  return [...words].slice(0, MOST_WORDS).map((word) => {
    const bare = word.replace(/(?:['’]s|[.,;:!?)*'"”’，。？]){1,8}$/, '');
    return [...new Set([word, bare, bare.replace(/[:#]L?\d[\dL:-]*$/, '')])].filter(Boolean);
  });
}

/** What a text mentions, each thing once. */
export async function findMentioned(text: string, find: FindMention, declined: string[]): Promise<Mentioned[]> {
  const found = await Promise.all(
    mentionsIn(text).map(async (spellings) => {
      if (spellings.some((word) => declined.includes(word))) return [];
      for (const word of spellings) {
        const mentioned = await find(word);
        if (mentioned) return [mentioned];
      }
      return [];
    }),
  );
  return [...new Map(found.flat().map((each) => [each.word, each])).values()];
}

/** The chips for what the draft mentions. They follow its text, whether that was picked, typed or pasted. */
export class DraftMentions {
  shown: Mentioned[] = [];
  /** The draft's words when they were last looked up. */
  #words?: string[];

  constructor(
    private readonly folder: ChatFolder,
    private readonly changed: () => void,
  ) {}

  /** The words whose chips the user has removed. */
  get declined(): string[] {
    return this.folder.meta.declinedMentions ?? [];
  }

  /** Like `find`, but what has a chip stays found, so that Send can say if it is gone. */
  remembering(find: FindMention): FindMention {
    const { shown } = this;
    return async (word) => shown.find((each) => each.word === word) ?? find(word);
  }

  async follow(text: string, find: FindMention): Promise<void> {
    const words = mentionsIn(text).flat();
    if (words.join('\n') === this.#words?.join('\n')) return;
    this.#words = words;
    this.#setDeclined(this.declined.filter((word) => words.includes(word)));
    const found = await findMentioned(text, this.remembering(find), this.declined);
    if (this.#words === words) this.#show(found);
  }

  decline(words: string[]): void {
    this.#setDeclined([...new Set([...this.declined, ...words])]);
    this.#show(this.shown);
  }

  clear(): void {
    this.#words = undefined;
    this.#setDeclined([]);
    this.#show([]);
  }

  #setDeclined(declinedMentions: string[]): void {
    if (declinedMentions.length !== this.declined.length) this.folder.updateMeta({ declinedMentions });
  }

  #show(found: Mentioned[]): void {
    if (found.length + this.shown.length === 0) return;
    this.shown = found.filter(({ word }) => !this.declined.includes(word));
    this.changed();
  }
}
