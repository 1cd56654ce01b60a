import { post } from '../host';

/** Stands in for the composer in a chat of another workspace. */
export function Elsewhere({ folder }: { folder: string }) {
  return (
    <div class="elsewhere">
      <p>
        This chat belongs to {folder}. You can read it here. To go on with it or undo its changes, open that folder.
      </p>
      <button type="button" class="button" onClick={() => post({ type: 'openOwnWorkspace' })}>
        Open Folder
      </button>
    </div>
  );
}
