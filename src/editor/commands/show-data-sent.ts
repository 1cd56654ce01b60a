import type { Chat } from '../../chat/chat';
import { describeDataSent } from '../../chat/data-sent';
import { dayOf, type Ledger, type LedgerRecord } from '../../store/ledger';
import type { Reports } from '../reports';

export async function showDataSent({ folder, log }: Chat, ledger: Ledger, reports: Reports): Promise<void> {
  await reports.show('Outrider Data Sent.md', {
    async text() {
      const began = log.entries.find((entry) => entry.type === 'user')?.at ?? Date.now();
      const records: LedgerRecord[] = [];
      for await (const record of ledger.read(dayOf(began), dayOf(Date.now()))) {
        const inherited = folder.meta.copiedFrom.some(
          ({ id, entries }) => id === record.chat && (record.entries ?? 0) < entries,
        );
        if (record.chat === folder.id || inherited) records.push(record);
      }
      return describeDataSent(log.entries, records);
    },
    lenses: () => [
      { line: 0, command: { title: 'Export the ledger of all chats…', command: 'outrider.exportLedger' } },
    ],
  });
}
