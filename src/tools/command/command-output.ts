import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { oneLine } from '../../base/text';
import { CAPS } from '../caps';
import { defineTool, type Tool } from '../tool';

const EXIT_SECONDS = 600;

export function commandOutput(): Tool {
  return defineTool({
    name: 'command_output',
    description:
      'Reads the new output of a background command, such as a dev server, waits for it to end, or stops (kills) it.',
    readOnly: false,
    deferred: true,
    input: z.object({
      id: z.string().min(1).max(100).describe('From run_command'),
      stop: z.boolean().optional(),
      wait_seconds: z.number().min(0).max(3600).optional().describe('Wait up to this long for new output or the end'),
      until_exit: z.boolean().optional().describe(`Wait for the end alone; by default up to ${EXIT_SECONDS} seconds`),
    }),
    prepare(
      { id, stop, until_exit: untilExit, wait_seconds: seconds = untilExit ? EXIT_SECONDS : 0 },
      { signal, background },
    ) {
      const job = background.get(id);
      if (!job)
        throw new Error(`There is no background command ${id}. They end when the chat closes or the window reloads.`);
      const name = oneLine(job.command, 100);
      return Promise.resolve({
        // It touches nothing but a process that the user has already allowed.
        effect: { kind: 'read', paths: [] },
        summary: stop ? `Stop ${name}` : `${untilExit ? 'Wait for' : 'Read the output of'} ${name}`,
        async run() {
          if (stop) await background.stop(id, 'Stopped');
          const deadline = Date.now() + seconds * 1000;
          const waits = () =>
            (untilExit === true || !job.hasOutput()) && background.list().some((running) => running.id === id);
          while (waits() && Date.now() < deadline) await delay(CAPS.liveMs, undefined, { signal });
          const status = background.get(id)?.status;
          return {
            content: `${job.takeOutput() || '[No new output]'}\n[${status ?? 'Still running'}]`,
            files: [],
            meta: status ? 'ended' : 'running',
            ...(stop && { title: `Stopped ${name}` }),
          };
        },
      });
    },
  });
}
