import type { ChangedFile, ChangesItem } from '../../protocol';
import { Icon } from '../controls/icon';
import { IconButton } from '../controls/icon-button';
import { PathLabel } from '../controls/path-label';
import { post } from '../host';
import { running } from '../state/panel';

const ICONS: Record<ChangedFile['status'], string> = {
  created: 'diff-added',
  edited: 'diff-modified',
  deleted: 'diff-removed',
};

export function Changes({ changes: { files, range } }: { changes: ChangesItem }) {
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
              title="Changes made by shell commands are not covered."
              disabled={running.value}
              onClick={() => post({ type: 'undo', range })}
            >
              Undo all
            </button>
          </>
        )}
      </div>
      {files.map(({ path, status, added, removed, undone }) => (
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
          <span class="caption">{undone ? 'Undone' : `+${added} −${removed}`}</span>
          {!undone && (
            <IconButton
              icon="discard"
              label={`Undo ${path}`}
              disabled={running.value}
              onClick={() => post({ type: 'undo', range: { ...range, path } })}
            />
          )}
        </div>
      ))}
    </div>
  );
}
