import assert from 'node:assert/strict';
import { ChatFolder } from '../../src/store/chat-folder';
import { Ledger } from '../../src/store/ledger';
import { fillDisk } from '../rig/full-disk';
import { remove, temporaryFolder } from '../rig/profile';
import { interleaved, ratio, type Benchmark } from './measure';

/** What a chat writes for turns that each read and edit a file. The disk fills after the first has begun. */
async function turnsOnFullDisk(turns: number, root: string): Promise<void> {
  const folder = new ChatFolder({ root, maySave: () => true, onProblem: () => undefined });
  const ledger = new Ledger(folder.path, () => undefined);
  folder.write({ type: 'note', text: 'Begun' });
  const free = fillDisk();
  try {
    for (let turn = 0; turn < turns; turn++) {
      folder.write({ type: 'user', at: 0, text: `Turn ${turn}`, context: [] });
      ledger.recordConnection({ via: 'command', host: 'example.com:443' });
      folder.write({ type: 'result', id: `${turn}`, outcome: 'done', content: 'A line of a file.\n'.repeat(1000) });
      folder.putBlob(Buffer.from(`Version ${turn}`));
      await folder.sync();
      folder.write({ type: 'end' });
    }
    assert.equal(folder.unsaved, 'the disk is full');
  } finally {
    free();
  }
}

const benchmark: Benchmark = async () => {
  const root = temporaryFolder();
  try {
    const ms = await interleaved({ few: () => turnsOnFullDisk(30, root), many: () => turnsOnFullDisk(300, root) }, 5);
    return [ratio('Writing 300 turns to a full disk, against 30', ms.many, ms.few, 13)];
  } finally {
    remove(root);
  }
};
export default benchmark;
