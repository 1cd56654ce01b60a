/** `claude-opus-5-5` is "Opus 5.5". An id of any other shape, such as a gateway's, is shown as it is. */
export function modelName(id: string): string {
  const [, family, version] = /^claude-([a-z]+)-(\d{1,2}(?:-\d{1,2})?)(?:-\d{8})?$/.exec(id) ?? [];
  return family && version ? `${family.charAt(0).toUpperCase()}${family.slice(1)} ${version.replace('-', '.')}` : id;
}
