import { useState } from 'preact/hooks';
import type { FileDiff } from '../../protocol';
import { Revealed } from '../controls/revealed';

const TAGS: Partial<Record<string, 'ins' | 'del'>> = { '+': 'ins', '-': 'del' };

const PAGE = 200;

export function Diff({ files }: { files: FileDiff[] }) {
  return (
    <>
      {files.map((file) => (
        <File key={file.path} file={file} />
      ))}
    </>
  );
}

function File({ file }: { file: FileDiff }) {
  const [limit, setLimit] = useState(PAGE);
  const lines = file.patch ? file.patch.replace(/\r?\n$|\r$/, '').split(/\r?\n/) : [];
  return (
    <div class="diff">
      <div class="diff-head">
        <span class="diff-path">
          <Revealed text={file.path} />
        </span>
        <span>
          +{file.added} −{file.removed}
        </span>
      </div>
      {lines.length > 0 && (
        <div class="diff-lines" tabIndex={0}>
          {lines.slice(0, limit).map((line) => (
            <Line line={line} />
          ))}
        </div>
      )}
      {lines.length > limit && (
        <button type="button" class="text-button" onClick={() => setLimit(limit * 5)}>
          Show more ({lines.length - limit} lines left)
        </button>
      )}
    </div>
  );
}

function Line({ line }: { line: string }) {
  const hunkStart = /^@@ -\S+ \+(\d+)/.exec(line)?.[1];
  if (hunkStart) return <div class="diff-hunk">Line {Math.max(1, Number(hunkStart))}</div>;
  const sign = line.charAt(0);
  const Tag = TAGS[sign] ?? 'div';
  return (
    <Tag class="diff-line">
      <span class="diff-sign">{sign}</span>
      <span>
        <Revealed text={line.slice(1)} />
      </span>
    </Tag>
  );
}
