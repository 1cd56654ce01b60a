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
      provideTextDocumentContent: (uri) => this.#reports.get(uri.toString())?.text() ?? '',
    }),
    vscode.languages.registerCodeLensProvider(
      { scheme: SCHEME },
      {
        // By itself, the editor renews lenses only while their tab has the focus.
        onDidChangeCodeLenses: (listener) => this.#changed.event(() => void listener()),
        provideCodeLenses: (document) =>
          this.#reports
            .get(document.uri.toString())
            ?.lenses?.(document.getText().split('\n'))
            .map(({ line, command }) => new vscode.CodeLens(new vscode.Range(line, 0, line, 0), command)),
      },
    ),
  );

  /** `name` ends in the tab's title, and its extension picks the highlighting. `version` tells namesakes apart. */
  uri(name: string, report: Report, version?: string): vscode.Uri {
    const uri = uriOf(name).with({ query: version });
    this.#reports.set(uri.toString(), report);
    this.#changed.fire(uri);
    return uri;
  }

  async show(name: string, report: Report): Promise<vscode.TextEditor> {
    return vscode.window.showTextDocument(this.uri(name, report));
  }

  refresh(name: string): void {
    this.#changed.fire(uriOf(name));
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }
}

const uriOf = (name: string) => vscode.Uri.from({ scheme: SCHEME, path: `/${name}` });
