import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { FileDiff } from '../../protocol';
import { Memo } from '../controls/memo';
import { hasUnseen, Revealed } from '../controls/revealed';
import { Highlighted } from '../markdown/highlighted';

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
  const language = file.path.split(/[./\\]/).at(-1) ?? '';
  const unchanged = useRef<HTMLSpanElement>(null);
  // Lines do not wrap, so a change that is far to the right is scrolled into view.
  useLayoutEffect(() => {
    const [left = 0, view] = [unchanged.current?.offsetWidth, unchanged.current?.parentElement];
    if (view && left > view.clientWidth * 0.7) view.scrollLeft = left - view.clientWidth / 3;
  }, [file.patch]);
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
          <span class="diff-ruler" ref={unchanged} data-text={beforeFirstChange(lines)} aria-hidden="true" />
          <div class="diff-sheet">
            {lines.slice(0, limit).map((line) => (
              <Memo inputs={[line]} draw={() => <Line line={line} language={language} />} />
            ))}
          </div>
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

/** What the first removed line and the first added one begin with alike. */
function beforeFirstChange(lines: string[]): string {
  const [removed = '', added = ''] = ['-', '+'].map((sign) => lines.find((line) => line.startsWith(sign))?.slice(1));
  let same = 0;
  while (same < added.length && added[same] === removed[same]) same++;
  return added.slice(0, same);
}

function Line({ line, language }: { line: string; language: string }) {
  const hunkStart = /^@@ -\S+ \+(\d+)/.exec(line)?.[1];
  if (hunkStart)
    return (
      <div class="diff-hunk">
        <span>Line {Math.max(1, Number(hunkStart))}</span>
      </div>
    );
  if (line.startsWith('\\ ')) return <div class="diff-hunk">{line.slice(2)}</div>;
  const sign = line.charAt(0);
  const code = line.slice(1);
  const Tag = TAGS[sign] ?? 'div';
  return (
    <Tag class="diff-line">
      <span class="diff-sign">{sign}</span>
      <span>{hasUnseen(code) ? <Revealed text={code} /> : <Highlighted code={code} language={language} />}</span>
    </Tag>
  );
}
