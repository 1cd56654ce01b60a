import type { FrameLocator } from '@playwright/test';
import type { Editor } from './editor';
import { EXTENSION_ID } from './project';

const IN_SIDEBAR = '[src*="purpose=webviewView"]';

const webview = ({ page }: Editor, which: string) =>
  page
    .frameLocator(`iframe.webview.ready[src*="extensionId=${EXTENSION_ID}"]${which}:visible`)
    .frameLocator('#active-frame');

/** Opens the page. With two webviews on screen, `editor.panel` goes on meaning that of the sidebar. */
export async function showDataSent(editor: Editor): Promise<FrameLocator> {
  Object.defineProperty(editor, 'panel', { get: () => webview(editor, IN_SIDEBAR), configurable: true });
  await editor.runCommand('Outrider: Show Data Sent');
  return webview(editor, `:not(${IN_SIDEBAR})`);
}
