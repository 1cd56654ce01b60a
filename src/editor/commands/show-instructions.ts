import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { describeInstructions } from '../../chat/instructions-report';
import { givenInstructions } from '../../log/history/given';
import { unavailable } from '../../policy/features';
import { isDeniedPath } from '../../policy/permissions/decide';
import { Catalog } from '../../workspace/instructions/catalog';
import { survey } from '../../workspace/instructions/survey';
import { BUILT_IN } from '../panel/slash-sources';
import type { Reports } from '../reports';

export async function showInstructions(
  { services: { workspace }, policy, log }: Chat,
  reports: Reports,
): Promise<void> {
  const files = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Looking for instructions and skills' },
    async () => {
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
