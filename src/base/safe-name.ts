/** A name that the sandbox or a web page chose may hold a path, a device name or marks that disguise its type. */
export function safeName(name: string): string {
  const base = (name.split(/[\\/]/).at(-1) ?? '').replace(/[\p{C}<>:"|?*]/gu, '_').slice(-120);
  const plain = base.replace(/^[.\s-]+|[.\s]+$/g, '').toWellFormed() || 'file';
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(plain) ? `_${plain}` : plain;
}
