import * as vscode from 'vscode';
import { count } from '../../base/text';
import type { Chat } from '../../chat/chat';
import { mentionsOfEdit, type Vocabulary } from '../../chat/composer/submit';
import { NOT_COVERED } from '../../transcript/change-cards';
import { undoChanges } from './changes';

/** Replaces an earlier message and runs again from there. If the user backs out, the new text goes to the composer. */
export async function rerun(chat: Chat, entry: number, text: string, { commands, find }: Vocabulary): Promise<void> {
  try {
    await commands.submit(chat, text, async (expansion) => {
      const restore = () => chat.composer.restore({ text, attachments: [] });
      const goesOn = await offerUndo(chat, entry).catch((error: unknown) => {
        restore();
        throw error;
      });
      // The files are read after the undo, which may have changed them.
      if (!goesOn || !chat.rerun(entry, text, expansion, await mentionsOfEdit(chat, entry, text, find))) restore();
    });
  } finally {
    chat.composer.keepTyped(`e${entry}`);
  }
}

async function offerUndo(chat: Chat, from: number): Promise<boolean> {
  const files = chat.log.changes.between(from);
  if (files.length === 0) return true;
  const [undo, keep] = ['Undo Edits', 'Keep Edits'];
  const question = `Outrider has changed ${count(files.length, 'file')} since that message. Undo those edits first?`;
  const answer = await vscode.window.showInformationMessage(question, { modal: true, detail: NOT_COVERED }, undo, keep);
  return answer === undo ? undoChanges(chat, { from }) : answer === keep;
}
