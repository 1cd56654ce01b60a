import * as vscode from 'vscode';
import { inertMessage } from '../dialogs';

/** Says that an approval waits, with a badge and a notification, when the user cannot see its card. */
export class Attention {
  #announced?: string;

  update(view: vscode.WebviewView, asking: string | undefined): void {
    const unseen = view.visible ? undefined : asking;
    if (unseen === this.#announced) return;
    this.#announced = unseen;
    view.badge = {
      value: unseen === undefined ? 0 : 1,
      tooltip: unseen === undefined ? '' : 'Waiting for your approval',
    };
    if (unseen === undefined) return;
    void vscode.window
      .showInformationMessage(inertMessage(`Outrider is waiting for your approval: ${unseen}`), 'Show')
      .then((chosen) => {
        if (chosen) view.show();
      });
  }
}
