import * as vscode from 'vscode';
import type { TerminalRun } from '../../workspace/workspace';

const CTRL_C = '\x03';

/** A terminal drops what is written before it opens; this much is held back for it. */
const BACKLOG_CHARS = 200_000;

/** Mirrors commands. It is made on first use and never takes the focus. */
export class CommandTerminal implements vscode.Disposable {
  private readonly written = new vscode.EventEmitter<string>();
  private readonly running = new Set<() => void>();
  private terminal: vscode.Terminal | undefined;
  private backlog: string | undefined = '';

  show(command: string, interrupt: () => void): TerminalRun {
    this.terminal ??= this.create();
    this.running.add(interrupt);
    this.write(`\x1b[1m$ ${command}\x1b[0m\n`);
    let atLineStart = true;
    return {
      write: (text) => {
        atLineStart = text.endsWith('\n');
        this.write(text);
      },
      end: (summary) => {
        this.running.delete(interrupt);
        this.write(`${atLineStart ? '' : '\n'}\x1b[2m${summary}\x1b[0m\n\n`);
      },
    };
  }

  dispose(): void {
    this.interrupt();
    this.terminal?.dispose();
    this.written.dispose();
  }

  private create(): vscode.Terminal {
    const pty: vscode.Pseudoterminal = {
      onDidWrite: this.written.event,
      open: () => {
        this.written.fire(this.backlog ?? '');
        this.backlog = undefined;
      },
      close: () => {
        [this.terminal, this.backlog] = [undefined, ''];
        this.interrupt();
      },
      handleInput: (keys) => {
        // The newest only, so that stopping a test run leaves the dev server up.
        if (keys.includes(CTRL_C)) [...this.running].at(-1)?.();
      },
    };
    return vscode.window.createTerminal({ name: 'Outrider', pty, isTransient: true });
  }

  private write(text: string): void {
    const lines = text.replace(/\r?\n/g, '\r\n');
    if (this.backlog === undefined) this.written.fire(lines);
    else this.backlog = (this.backlog + lines).slice(-BACKLOG_CHARS);
  }

  private interrupt(): void {
    for (const interrupt of this.running) interrupt();
  }
}
