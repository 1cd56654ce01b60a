import * as vscode from 'vscode';
import { oneLine } from '../../base/text';
import type { Tab } from '../../protocol';
import type { ChatPanel } from './chat-panel';

const MARKS: Record<Tab['state'], string> = { idle: '', running: '● ', waiting: '? ', unseen: '✓ ' };

/** A chat in an editor tab. */
export class EditorTab {
  constructor(
    readonly editor: vscode.WebviewPanel,
    private readonly panel: ChatPanel,
  ) {
    editor.iconPath = new vscode.ThemeIcon('comment-discussion');
    editor.onDidChangeViewState(() => panel.setVisible(editor.visible));
    editor.onDidDispose(() => panel.dispose());
  }

  showTab({ title, state }: Tab): void {
    this.editor.title = MARKS[state] + oneLine(title, 30);
    // The editor hands this back after a reload.
    this.panel.showLatest({ type: 'remember', state: { format: 1, chat: this.panel.chat.folder.id } });
  }

  focus(): void {
    this.editor.reveal();
    this.panel.tell({ type: 'focus' });
  }
}
