import { GrowingText } from '../controls/growing-text';

interface Props {
  label?: string;
  text: string | undefined;
  /** `log` keeps its end in view as it grows; `prose` is a page's text. */
  look?: 'log' | 'prose';
}

export function Output({ label, text, look }: Props) {
  if (!text) return null;
  return (
    <>
      {label && <p class="caption">{label}</p>}
      <div class="box output" data-look={look} tabIndex={0}>
        <pre class="wrapped">
          <GrowingText text={text} />
        </pre>
      </div>
    </>
  );
}

export function ExitCode({ code }: { code: number | undefined }) {
  return code === undefined ? null : <p class="caption">Exit code {code}</p>;
}
