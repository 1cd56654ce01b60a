import * as vscode from 'vscode';
import { oneLine } from '../../base/text';
import type { Status } from '../../mcp/server';
import type { ListedServer, ServerList } from '../../mcp/server-list';
import { withProgress, inertMessage } from '../dialogs';
import type { Reports } from '../reports';

const TITLE = 'MCP Servers';
const STATES: Record<Status['state'], { icon: string; words: string }> = {
  unapproved: { icon: 'question', words: 'Waits for you to accept it' },
  starting: { icon: 'ellipsis', words: 'Starting' },
  'signed-out': { icon: 'account', words: 'Needs a sign-in' },
  ready: { icon: 'plug', words: 'Running' },
  failed: { icon: 'error', words: 'Failed' },
  off: { icon: 'circle-slash', words: 'Off' },
};

interface Action extends vscode.QuickPickItem {
  run?: () => unknown;
}

export interface ShowParts {
  list: ServerList;
  reports: Reports;
  onDidChange: vscode.Event<void>;
  restart(name: string): Promise<void>;
  redact(text: string): string;
}

export function signIn(list: ServerList, name: string): Promise<void> {
  return withProgress(inertMessage(`Sign in to the MCP server ${name} in your browser.`), (_, signal) =>
    list.named(name).signIn(signal),
  );
}

/** Lists the servers, and then what can be done with the chosen one. */
export async function showServers(parts: ShowParts): Promise<void> {
  const add: Action = {
    label: '$(add) Add a Server…',
    description: 'in your user settings',
    run: () =>
      vscode.commands.executeCommand('workbench.action.openSettingsJson', {
        revealSetting: { key: 'outrider.mcp.servers', edit: true },
      }),
  };
  const rows = () => [...parts.list.all().map((listed) => serverRow(listed, parts)), add];
  const picker = vscode.window.createQuickPick<Action>();
  Object.assign(picker, { title: TITLE, placeholder: 'Choose a server', matchOnDescription: true, items: rows() });
  const following = parts.onDidChange(() => {
    const active = picker.activeItems[0]?.label;
    picker.items = rows();
    picker.activeItems = picker.items.filter(({ label }) => label === active);
  });
  const chosen = await new Promise<Action | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  following.dispose();
  picker.dispose();
  await chosen?.run?.();
}

function serverRow(listed: ListedServer, parts: ShowParts): Action {
  const { name, status, lastError } = listed.server;
  const { icon, words } = STATES[status.state];
  const repeats = status.detail !== '' && lastError?.startsWith(status.detail);
  const earlier = lastError !== undefined && !repeats ? `Last error: ${lastError}` : undefined;
  return {
    label: name,
    iconPath: new vscode.ThemeIcon(icon),
    description: `${words} · ${listed.entry.source.label}`,
    detail: oneLine([status.detail, earlier].filter(Boolean).join(' · '), 400),
    async run() {
      const items = [...(await actionsFor(listed, parts)), ...toolRows(listed)];
      const placeHolder = oneLine(`${words}. ${status.detail}`, 200);
      const action = await vscode.window.showQuickPick(items, { title: `${TITLE}: ${name}`, placeHolder });
      await action?.run?.();
    },
  };
}

async function actionsFor({ server, entry }: ListedServer, parts: ShowParts): Promise<Action[]> {
  const { list, reports } = parts;
  const { name, status } = server;
  const [signedIn, disabled] = [await server.account?.isSignedIn(), list.isDisabled(entry)];
  const canSignIn = server.account !== undefined && status.state !== 'off' && status.state !== 'unapproved';
  const start = status.state === 'unapproved' ? 'Review and Start' : 'Restart';
  const { source } = entry;
  const actions: (Action | false | undefined)[] = [
    canSignIn && { label: signedIn ? '$(sign-in) Sign In Again' : '$(sign-in) Sign In', run: () => signIn(list, name) },
    signedIn && { label: '$(sign-out) Sign Out', run: () => server.signOut() },
    { label: disabled ? '$(play) Enable' : `$(debug-restart) ${start}`, run: () => parts.restart(name) },
    'definition' in entry &&
      !disabled && {
        label: '$(circle-slash) Disable',
        description: 'in this workspace',
        run: () => list.disable(name),
      },
    {
      label: '$(output) Show Log',
      description: server.version && `protocol ${server.version}`,
      run: () =>
        reports.show(`MCP server ${name.replace(/[\\/]/g, '-')}.log`, {
          text: () => parts.redact(server.log.text) || 'It has printed nothing.',
        }),
    },
    'file' in source && {
      label: '$(go-to-file) Open Configuration',
      description: source.label,
      run: () => vscode.window.showTextDocument(vscode.Uri.file(source.file)),
    },
  ];
  return actions.filter((action) => action !== false && action !== undefined);
}

/** Choosing a tool copies the name that `permissions.allowTools` takes. */
function toolRows({ server: { offer } }: ListedServer): Action[] {
  const rows = offer.tools.map(({ name, description }) => ({
    label: name,
    description: oneLine(description, 200),
    async run() {
      await vscode.env.clipboard.writeText(name);
      vscode.window.setStatusBarMessage(`Copied ${name}`, 3000);
    },
  }));
  const label = 'Choose a tool to copy its name';
  return rows.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...rows] : [];
}
