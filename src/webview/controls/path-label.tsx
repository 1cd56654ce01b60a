import { Revealed } from './revealed';

/** A path as VS Code's lists show it: the name, then its folder. A `name` of its own is followed by the whole path. */
export function PathLabel({ path, name }: { path: string; name?: string }) {
  const cut = path.replace(/\/$/, '').lastIndexOf('/');
  return (
    <>
      <span class="file-name">
        <Revealed text={name ?? path.slice(cut + 1)} />
      </span>
      <span class="file-folder">
        <Revealed text={name === undefined ? path.slice(0, Math.max(0, cut)) : path} />
      </span>
    </>
  );
}
