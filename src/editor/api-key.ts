import * as vscode from 'vscode';

const PREFIX = 'apiKey ';

/** A key is stored for the host that it was entered for, so a changed base URL never receives it. */
const secretName = (baseUrl: string) => PREFIX + new URL(baseUrl).origin;

export async function readApiKey(secrets: vscode.SecretStorage, baseUrl: string): Promise<string | undefined> {
  const key = (await secrets.get(secretName(baseUrl))) ?? cleanKey(process.env.ANTHROPIC_API_KEY ?? '');
  return key === '' ? undefined : key;
}

export async function setApiKey(secrets: vscode.SecretStorage, baseUrl: string): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: 'Outrider: Set API Key',
    prompt: `The key is kept in the editor's secret storage and sent only to ${new URL(baseUrl).host}.`,
    placeHolder: 'sk-ant-…',
    password: true,
    ignoreFocusOut: true,
    validateInput: (value) =>
      /^[\x21-\x7e]+$/.test(cleanKey(value)) ? undefined : 'Paste the whole key. It has no spaces or accented letters.',
  });
  if (typed !== undefined) await secrets.store(secretName(baseUrl), cleanKey(typed));
}

export async function clearApiKey(secrets: vscode.SecretStorage): Promise<void> {
  for (const name of await secrets.keys()) if (name.startsWith(PREFIX)) await secrets.delete(name);
  const rest = process.env.ANTHROPIC_API_KEY ? ' The key in ANTHROPIC_API_KEY still applies.' : '';
  void vscode.window.showInformationMessage(`Outrider has no stored API key now.${rest}`);
}

/** Keys get pasted with the spaces and quotes that stood around them. */
function cleanKey(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/, '$2');
}
