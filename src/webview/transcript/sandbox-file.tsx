import { useEffect } from 'preact/hooks';
import type { FileItem } from '../../protocol';
import { Icon } from '../controls/icon';
import { post } from '../host';
import { images } from '../state/panel';

export function SandboxFile({ file: { id, name, size, image, problem } }: { file: FileItem }) {
  const source = images.value[id];
  const icon = image ? 'file-media' : 'file';
  useEffect(() => {
    if (image && !source) post({ type: 'sandboxFile', id, action: 'show' });
  }, [id, image, source]);
  return (
    <div class="changes" role="group" aria-label={`File ${name}`}>
      <div class="changes-row">
        <Icon name={problem ? 'warning' : icon} />
        <span class="changes-name" title={`${name}, made in the sandbox`}>
          {name}
        </span>
        <span class="caption">{size}</span>
        {problem && (
          <button type="button" class="text-button" onClick={() => post({ type: 'sandboxFile', id, action: 'retry' })}>
            Retry
          </button>
        )}
        <button type="button" class="text-button" onClick={() => post({ type: 'sandboxFile', id, action: 'open' })}>
          Open
        </button>
        <button type="button" class="text-button" onClick={() => post({ type: 'sandboxFile', id, action: 'save' })}>
          Save…
        </button>
      </div>
      {problem && <p class="caption">It was not fetched. {problem}</p>}
      {source && <img class="figure" src={source} alt={name} />}
    </div>
  );
}
