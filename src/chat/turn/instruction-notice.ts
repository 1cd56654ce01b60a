import { oneLine } from '../../base/text';
import type { Log } from '../../log/log';
import type { Catalog } from '../../workspace/instructions/catalog';

const SHOWN = 3;

/** Says once in each chat which files, or parts of them, were refused. A command says that itself when it runs. */
export function addInstructionNotice(log: Log, { files }: Catalog): void {
  const lines = files.flatMap(({ label, use, ignored }) => {
    if (use.when === 'never') return use.refused ? `${label} was not loaded: ${use.why}.` : [];
    return use.when === 'named' ? [] : ignored.map((phrase) => `In ${label}, Outrider ignored ${phrase}.`);
  });
  if (lines.length === 0) return;
  const rest = lines.length > SHOWN ? [`And ${lines.length - SHOWN} more.`] : [];
  const text = log.redact([...lines.slice(0, SHOWN).map((line) => oneLine(line, 300)), ...rest].join('\n\n'));
  if (!log.entries.some((entry) => entry.type === 'notice' && entry.text === text))
    log.append({ type: 'notice', level: 'info', text, remedy: 'showInstructions' });
}
