// A heavy day: input and results that are too large, streams that stall, and a disk that fills.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import type { Chat } from '../../src/chat/chat';
import type { ContentReply, MessagesBody, Reply } from '../fake-api';
import { fillDisk } from '../rig/full-disk';
import type { Dice } from './dice';

/** The API of such a day finds a longer request too long, which is far sooner than Outrider expects. */
const MOST_CHARS = 150_000;
/** Two of the first do not fit together, the second fits nowhere, and the third is plainly over any context window. */
const SIZES = [80_000, 80_000, 160_000, 160_000, 3_600_000];
const PATIENT = { checkMs: 5, tellMs: Infinity, deadMs: Infinity, stuckMs: Infinity };
const never = new Promise(() => undefined);

/** Shared by the chats of one schedule. */
export class HeavyDay {
  readonly silence = { ...PATIENT };
  readonly seen = { refusals: 0, silences: 0, unsaved: 0 };
  #freeDisk?: () => void;

  get diskIsFull(): boolean {
    return this.#freeDisk !== undefined;
  }

  fillDisk(): void {
    this.#freeDisk ??= fillDisk();
  }

  freeDisk(): void {
    this.#freeDisk?.();
    this.#freeDisk = undefined;
  }

  /** To be called when no request is under way. */
  end(): void {
    this.freeDisk();
    Object.assign(this.silence, PATIENT);
  }

  bulk(dice: Dice): string {
    return 'x'.repeat(dice.pick(SIZES));
  }

  result(dice: Dice): string {
    return dice.chance(40) ? 'y'.repeat(dice.pick([80_000, 160_000])) : 'ok';
  }

  tooLong(body: MessagesBody): Reply | undefined {
    const { length } = JSON.stringify(body.messages);
    const message = `prompt is too long: ${length} tokens > ${MOST_CHARS} maximum`;
    return length > MOST_CHARS ? { status: 400, error: { type: 'invalid_request_error', message } } : undefined;
  }

  /** The stream goes dead, or sends nothing but pings, and never recovers. */
  stall(reply: ContentReply, dice: Dice): Reply {
    Object.assign(this.silence, { tellMs: 30, deadMs: 60, stuckMs: 80 });
    return { ...reply, holdAt: { event: dice.below(3), until: never }, pingMs: dice.pick([undefined, 5]) };
  }

  /** Counts what the user is told. One who is told of a silence may ask for a new try. */
  watch(chat: Chat, dice: Dice, later: (act: () => void) => void): void {
    let before = chat.status;
    chat.onEvent(() => {
      const [was, now] = [before, chat.status];
      before = now;
      if (now.refused && !was.refused) this.seen.refusals++;
      if (now.unsaved && !was.unsaved) this.seen.unsaved++;
      if (!now.silence || was.silence) return;
      this.seen.silences++;
      if (dice.chance(50)) later(() => chat.status.silence && chat.resume());
    });
  }

  /** Each message is on disk, or the chat says that it is not saved. */
  checkSaved({ folder, log, status }: Chat): void {
    const file = path.join(folder.path, 'log.jsonl');
    const stored = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
    const isSaved = log.entries.every((entry) => entry.type !== 'user' || stored.includes(entry.text));
    assert(isSaved || status.unsaved, 'a chat was unsaved without a word');
  }
}
