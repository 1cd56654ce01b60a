import path from 'node:path';
import { oneLine } from '../../base/text';
import { inert } from '../../transcript/export';
import type { Job } from '../job/job';
import { progressOf } from '../job/progress';
import { relativeTo, resultOf } from './row-result';

const plain = (text: string) => oneLine(text, 4000).replace(/[\\`*_[\]<>&|#]/g, '\\$&');
const link = (label: string, target: string) =>
  `[${plain(label)}](<${target.replace(/[<>\\\s]/g, encodeURIComponent)}>)`;

/** Quoted, so that an open code fence or a heading cannot swallow the next file's section. */
function quoted(markdown: string): string {
  return inert(markdown)
    .split(/\r\n?|\n/)
    .map((line) => `> ${line}`.trimEnd())
    .join('\n');
}

/** The Markdown report of a set of files, a section at a time. */
export function* reportText(job: Job, folder: string): Generator<string> {
  const { title, prompt, paths, columns, output, model } = job.spec;
  yield `# Results for ${plain(title)}\n\n${quoted(prompt)}\n\n${plain(model)} · ${progressOf(job)}\n`;
  for (const [index, file] of paths.entries()) {
    const { values, sources, files, status, error } = resultOf(job, index);
    const list = (heading: string, items: string[]) =>
      items.length > 0 && `${heading}:\n\n${items.map((item) => `- ${item}`).join('\n')}`;
    const answer =
      columns.length > 0
        ? columns.map((column, at) => `- **${plain(column)}:** ${plain(values[at] ?? '')}`).join('\n')
        : quoted(values.join(''));
    const parts = [
      `## ${plain(relativeTo(path.dirname(output), file))}`,
      (status !== 'done' || error) && `**Status: ${status}.** ${plain(error)}`.trim(),
      values.some(Boolean) && answer,
      list(
        'Sources',
        sources.map(({ title, url = '' }) => (/^https?:\/\//.test(url) ? link(title, url) : plain(title))),
      ),
      list(
        'Files',
        files.map((saved) =>
          link(path.basename(saved), relativeTo(folder, saved).split('/').map(encodeURIComponent).join('/')),
        ),
      ),
    ];
    yield `\n${parts.filter(Boolean).join('\n\n')}\n`;
  }
}
