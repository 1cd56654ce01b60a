import { useState } from 'preact/hooks';
import type { ChangedFile, ChangesItem } from '../../protocol';
import { Icon } from '../controls/icon';
import { IconButton } from '../controls/icon-button';
import { PathLabel } from '../controls/path-label';
import { post } from '../host';
import { canGoBack } from '../state/panel';

const ICONS: Record<ChangedFile['status'], string> = {
  created: 'diff-added',
  edited: 'diff-modified',
  deleted: 'diff-removed',
};

/** A formatter can change thousands. */
const ROWS_AT_A_TIME = 50;

function figures({ status, added, removed, move, undone }: ChangedFile): string {
  if (undone) return 'Undone';
  if (move === undefined || status === 'edited') return `+${added} −${removed}`;
  return status === 'deleted' ? 'Moved away' : 'Moved here';
}

export function Changes({ changes: { files, range, ranCommands } }: { changes: ChangesItem }) {
  const [rows, setRows] = useState(ROWS_AT_A_TIME);
  const title = `${files.length} ${files.length === 1 ? 'file' : 'files'} changed`;
  return (
    <div class="changes" role="group" aria-label={title}>
      <div class="changes-row changes-head">
        <span class="changes-name">{title}</span>
        {files.some((file) => !file.undone) && (
          <>
            <button type="button" class="text-button" onClick={() => post({ type: 'review', range })}>
              Review
            </button>
            <button
              type="button"
              class="text-button"
              disabled={!canGoBack.value}
              onClick={() => post({ type: 'undo', range })}
            >
              Undo all
            </button>
          </>
        )}
      </div>
      {files.slice(0, rows).map(({ path, status, undone, ...rest }) => (
        <div class="changes-row" key={path}>
          <Icon name={ICONS[status]} label={status} />
          <button
            type="button"
            class="changes-name"
            title={path}
            aria-label={path}
            disabled={undone}
            onClick={() => post({ type: 'review', range: { ...range, path } })}
          >
            <PathLabel path={path} />
          </button>
          <span class="caption">{figures({ path, status, undone, ...rest })}</span>
          {!undone && (
            <IconButton
              icon="discard"
              label={`Undo ${path}`}
              disabled={!canGoBack.value}
              onClick={() => post({ type: 'undo', range: { ...range, path } })}
            />
          )}
        </div>
      ))}
      {files.length > rows && (
        <button type="button" class="text-button" onClick={() => setRows(rows * 10)}>
          Show more
        </button>
      )}
      {ranCommands && <p class="caption">What commands did to ignored or denied files is left out.</p>}
    </div>
  );
}
