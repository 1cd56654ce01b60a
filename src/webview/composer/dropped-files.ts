import { signal } from '@preact/signals';
import { post } from '../host';

/** A larger file is not read. The host refuses it by its size alone. */
const MOST_BYTES = 25 * 1024 * 1024;

export const dragging = signal(false);
/** Why the last file could not be read. */
export const unreadable = signal<string>();

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(',')[1] ?? '');
    reader.onerror = () => reject(reader.error ?? new Error('The file could not be read.'));
    reader.readAsDataURL(file);
  });
}

async function attach(files: File[]): Promise<void> {
  unreadable.value = undefined;
  for (const file of files) {
    try {
      const base64 = file.size > MOST_BYTES ? '' : await base64Of(file);
      post({ type: 'attachData', name: file.name, bytes: file.size, base64 });
    } catch {
      unreadable.value = `${file.name} could not be read. If it is a folder, add it with @.`;
    }
  }
}

export function pasteFiles(event: ClipboardEvent): void {
  const data = event.clipboardData;
  if (!data?.files.length) return;
  // Spreadsheets and word processors put a picture of the copied text beside the text itself.
  if (data.types.includes('text/html') && data.getData('text/plain').trim()) return;
  event.preventDefault();
  void attach([...data.files]);
}

/** A drag from the explorer or a tab holds no file, only URIs. The standard list has just the first of them. */
const EDITOR_URIS = 'application/vnd.code.uri-list';

function fileUris(data: DataTransfer | null): string[] {
  const list = data?.getData(EDITOR_URIS) || data?.getData('text/uri-list') || '';
  return list.split(/\r?\n/).filter((line) => /^(file|vscode-remote):/i.test(line));
}

function claim(event: DragEvent): boolean {
  const data = event.dataTransfer;
  if (!data?.types.some((type) => type === 'Files' || type === EDITOR_URIS) && fileUris(data).length === 0)
    return false;
  event.preventDefault();
  // VS Code takes over a drag that reaches the window, to open the file in an editor.
  event.stopPropagation();
  return true;
}

export const dropTarget = {
  onDragEnter: claim,
  onDragOver: (event: DragEvent) => (dragging.value = claim(event)),
  onDragLeave: () => (dragging.value = false),
  onDrop: (event: DragEvent) => {
    dragging.value = false;
    if (!claim(event)) return;
    const [files, uris] = [[...(event.dataTransfer?.files ?? [])], fileUris(event.dataTransfer)];
    if (files.length === 0 && uris.length > 0) post({ type: 'attachUris', uris });
    else void attach(files);
  },
};
