import { reject } from './rejection';
import { blocksOf, history, type Block, type MessagesBody } from './wire';

/** On-demand compaction. Its blocks are signed, unlike those of threshold compaction. */
export function checkCompaction(body: MessagesBody, pending: Block[], betas: string[]): void {
  if (body.compaction && body.context_management) reject('compaction: Cannot be combined with context_management');
  if (body.compaction && pending.length > 0)
    reject('compaction: The last turn has open tool calls', 'compaction_incomplete_turn');

  const blocks = [...history(body)].filter(({ block }) => block.type === 'compaction');
  const signed = blocks.find(({ block }) => block.signature);
  if (!signed) return;
  if (!betas.includes('compact-2026-09-04'))
    reject(`${signed.path}: A signed \`compaction\` block requires its anthropic-beta header`);
  if (blocks.length > 1) reject('messages: Only one `compaction` block is allowed', 'compaction_block_ambiguous');
  if (blocksOf(body.messages[0]?.content)[0] !== signed.block) {
    reject(`${signed.path}: The \`compaction\` block must come first`, 'compaction_block_misplaced');
  }
}
