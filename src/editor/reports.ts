import * as vscode from 'vscode';

export interface Report {
  text(): string | Promise<string>;
  /** Actions shown above lines of the text. */
  lenses?(lines: string[]): { line: number; command: vscode.Command }[];
}

const SCHEME = 'outrider-report';

/** Read-only editor tabs. They are plain text, so nothing that a model or a repository wrote is ever rendered. */
export class Reports implements vscode.Disposable {
  readonly #reports = new Map<string, Report>();
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly #subscriptions = vscode.Disposable.from(
    this.#changed,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: this.#changed.event,
      provideTextDocumentContent: (uri) => this.#reports.get(uri.path)?.text() ?? '',
    }),
    vscode.languages.registerCodeLensProvider(
      { scheme: SCHEME },
      {
        provideCodeLenses: (document) =>
          this.#reports
            .get(document.uri.path)
            ?.lenses?.(document.getText().split('\n'))
            .map(({ line, command }) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command)),
      },
    ),
  );

  /** `name` ends in the tab's title, and its extension picks the highlighting. */
  uri(name: string, report: Report): vscode.Uri {
    this.#reports.set(`/${name}`, report);
    this.refresh(name);
    return uriOf(name);
  }

  async show(name: string, report: Report, options?: vscode.TextDocumentShowOptions): Promise<vscode.TextEditor> {
    return vscode.window.showTextDocument(this.uri(name, report), options);
  }

  refresh(name: string): void {
    this.#changed.fire(uriOf(name));
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }
}

const uriOf = (name: string) => vscode.Uri.from({ scheme: SCHEME, path: `/${name}` });
