const LABELS: Record<string, string> = {
  utf16le: 'utf-16le',
  utf16be: 'utf-16be',
  shiftjis: 'shift_jis',
  eucjp: 'euc-jp',
  euckr: 'euc-kr',
  gbk: 'gbk',
  gb2312: 'gb2312',
  gb18030: 'gb18030',
  cp950: 'big5',
  big5hkscs: 'big5-hkscs',
  cp866: 'cp866',
  koi8r: 'koi8-r',
  koi8u: 'koi8-u',
  macroman: 'macintosh',
};

/** The web's name for a value of `files.encoding`. Undefined for UTF-8, and for the DOS code pages that the web lacks. */
export function encodingLabel(encoding: string): string | undefined {
  const numbered = /^(windows|iso8859)(\d+)$/.exec(encoding);
  return numbered ? numbered.slice(1).join('-').replace('iso', 'iso-') : LABELS[encoding];
}
