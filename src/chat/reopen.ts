import { endTurn } from '../agent/run';
import { DamagedEntry, Log } from '../log/log';
import type { ChatFolder } from '../store/chat-folder';
import { Transcript } from '../transcript/transcript';

/** The stored log, as far as it can be read, and the transcript that has listened to it from its start. */
export function loadLog(folder: ChatFolder, secrets: ReadonlySet<string>): { log: Log; transcript: Transcript } {
  const log = new Log(folder, secrets);
  const transcript = new Transcript(log);
  try {
    log.load(folder.entries);
    return { log, transcript };
  } catch (error) {
    if (!(error instanceof DamagedEntry)) throw error;
    folder.markDamaged(error.index);
    return loadLog(folder, secrets);
  }
}

/** Closes a turn that was running when the chat was last written. The disk follows with the chat's next entry. */
export function reopen(log: Log, folder: ChatFolder): void {
  const { draft, queued } = folder.meta;
  folder.hold(() => {
    if (queued.length > 0) folder.updateMeta({ draft: [...queued, draft].filter(Boolean).join('\n\n'), queued: [] });
    const last = log.entries.findLast(({ type }) => type === 'user' || type === 'response' || type === 'end');
    if (last && last.type !== 'end') {
      const notice = { level: 'info', text: 'This turn was interrupted before it ended.' } as const;
      endTurn(log, { notice, resume: 'continue' }, { crashed: true });
    }
    if (folder.damagedLine !== undefined) {
      const text = `This chat's file is damaged at line ${folder.damagedLine}. The part above could be read, and the file is left as it is.`;
      log.append({ type: 'notice', level: 'warning', text });
    }
  });
}
