import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { describeInstructions } from '../../chat/instructions-report';
import { loadTurnCode } from '../../chat/turn/load';
import { givenInstructions } from '../../log/history/given';
import { unavailable } from '../../policy/features';
import { isDeniedPath } from '../../policy/permissions/decide';
import { BUILT_IN } from '../panel/slash-sources';
import type { Reports } from '../reports';

export async function showInstructions(
  { services: { workspace }, policy, log }: Chat,
  reports: Reports,
): Promise<void> {
  const files = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Looking for instructions and skills' },
    async () => {
      const { Catalog, survey } = await loadTurnCode();
      const catalog = await Catalog.read(workspace, (path) => isDeniedPath(path, policy));
      return survey(workspace, catalog, new AbortController().signal);
    },
  );
  const text = describeInstructions(files, {
    given: givenInstructions(log),
    builtIn: BUILT_IN.map(({ name }) => name),
    off: unavailable('instructionFiles', policy),
  });
  await reports.show('Outrider Instructions and Skills.md', { text: () => text });
}
