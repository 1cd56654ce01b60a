import nodePath from 'node:path';
import * as vscode from 'vscode';
import { Emitter } from '../../base/emitter';
import type { InEditor } from '../../chat/composer/editor-chip';
import { describePath, realOrSame } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { selectionOf } from './editor-context';

/** The view type of a chat's editor tab. */
export const EDITOR_TAB = 'outrider.chatEditor';

/** The text editor that the user is in. While a chat's own tab has the focus, it is the one that they came from. */
export class ActiveEditor implements vscode.Disposable {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  #last = vscode.window.activeTextEditor;
  /** Reading a large selection is slow, and every chat asks for it whenever its status changes. */
  #read?: { context: InEditor | undefined };
  readonly #subscriptions: vscode.Disposable;

  constructor(private readonly workspace: Workspace) {
    const refresh = () => {
      this.#last = vscode.window.activeTextEditor ?? this.#last;
      this.#read = undefined;
      this.#changed.fire();
    };
    this.#subscriptions = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(refresh),
      vscode.window.onDidChangeTextEditorSelection(refresh),
      vscode.window.tabGroups.onDidChangeTabs(refresh),
      vscode.window.tabGroups.onDidChangeTabGroups(refresh),
      vscode.workspace.onDidChangeWorkspaceFolders(refresh),
      vscode.workspace.onDidChangeTextDocument(({ document }) => document === this.#last?.document && refresh()),
    );
  }

  get editor(): vscode.TextEditor | undefined {
    const { activeTextEditor, visibleTextEditors, tabGroups } = vscode.window;
    const input = tabGroups.activeTabGroup.activeTab?.input;
    // The editor puts a prefix before the view's type.
    if (activeTextEditor || !(input instanceof vscode.TabInputWebview && input.viewType.endsWith(EDITOR_TAB)))
      return activeTextEditor;
    const shown = this.#last?.document.uri.toString();
    const isOpen = tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .some((tab) => tab.input instanceof vscode.TabInputText && tab.input.uri.toString() === shown);
    return isOpen ? this.#last : visibleTextEditors.find(({ viewColumn }) => viewColumn !== undefined);
  }

  /** Undefined unless it shows a file of the workspace. Nothing else is ever attached without the user asking. */
  get context(): InEditor | undefined {
    return (this.#read ??= { context: this.#context() }).context;
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  #context(): InEditor | undefined {
    const { editor } = this;
    if (editor?.document.uri.scheme !== 'file') return undefined;
    const { document, selection } = editor;
    const file = describePath(this.workspace.roots(), document.fileName, realOrSame(document.fileName));
    if (!file.inside) return undefined;
    const name = nodePath.basename(document.fileName);
    return { file, name, selection: selection.isEmpty ? undefined : selectionOf(document, selection, file) };
  }
}
