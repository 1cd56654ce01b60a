import { Revealed } from './revealed';

/** A path as VS Code's lists show it: the name, then its folder. */
export function PathLabel({ path }: { path: string }) {
  const cut = path.replace(/\/$/, '').lastIndexOf('/');
  return (
    <>
      <span class="file-name">
        <Revealed text={path.slice(cut + 1)} />
      </span>
      <span class="file-folder">
        <Revealed text={path.slice(0, Math.max(0, cut))} />
      </span>
    </>
  );
}
