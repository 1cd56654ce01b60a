import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

type Page = 'main' | 'batch' | 'data-sent';

/** The page loads its own script, style and font, and can reach nothing else. */
export function panelHtml(webview: vscode.Webview, root: vscode.Uri, page: Page = 'main'): string {
  const nonce = randomUUID();
  const url = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(root, name)).toString();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    'img-src data:',
    `font-src ${webview.cspSource}`,
  ];
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Outrider</title>
<link rel="stylesheet" href="${url(`${page}.css`)}">
</head>
<body><div id="root"></div><script type="module" nonce="${nonce}" src="${url(`${page}.js`)}"></script></body>
</html>`;
}
