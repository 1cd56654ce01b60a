import fs from 'node:fs';
import { pipeline } from 'node:stream/promises';
import * as vscode from 'vscode';
import type { Ledger } from '../../store/ledger';
import { askWhereToSave } from '../dialogs';

export async function exportLedger(ledger: Ledger): Promise<void> {
  const days = (await ledger.days()).reverse();
  if (days.length === 0) {
    void vscode.window.showInformationMessage('Outrider has not sent any request yet.');
    return;
  }
  const pick = (choices: string[], which: string) =>
    choices.length === 1
      ? choices[0]
      : vscode.window.showQuickPick(choices, { title: `Export Ledger: ${which} day (UTC)` });
  const first = await pick(days, 'first');
  const last =
    first &&
    (await pick(
      days.filter((day) => day >= first),
      'last',
    ));
  if (!first || !last) return;

  const target = await askWhereToSave(`outrider-ledger-${first}${last === first ? '' : `-to-${last}`}.jsonl`);
  if (!target) return;
  await pipeline(async function* () {
    for await (const record of ledger.read(first, last)) yield `${JSON.stringify(record)}\n`;
  }, fs.createWriteStream(target.fsPath));
  await vscode.window.showTextDocument(target);
}
