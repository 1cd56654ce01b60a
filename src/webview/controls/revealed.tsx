const UNSEEN = /((?![ \t\n])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

export const hasUnseen = (text: string) => UNSEEN.test(text);

/** Text in which a character that is invisible, or reorders its neighbours, is replaced by its code point. */
export function Revealed({ text }: { text: string }) {
  return (
    <>
      {text.split(UNSEEN).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <mark class="revealed" title="An invisible character">
            U+{part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}
          </mark>
        ),
      )}
    </>
  );
}
