// The fake API in a process of its own, so that its work does not dilute the ratios. The first message names the job.
import { codeResult, serverCall, startFakeApi, text, toolUse } from '../fake-api';

const api = await startFakeApi({ keepRequests: false, validate: false });
const script = serverCall('code_execution', { code: 'work()' });
api.respondWith(({ messages }) => {
  const [, job, size] = /(steps|rounds|input) (\d+)/.exec(JSON.stringify(messages[0]));
  const done = (messages.length - 1) / 2;
  if (job === 'input')
    return { content: done ? [text('Done.')] : [toolUse('look', { name: 'x'.repeat(Number(size)) })], chunk: 20 };
  if (job === 'steps')
    return {
      content:
        done < Number(size)
          ? [text('Looking at the next file.'), toolUse('look', { name: `f${done}` })]
          : [text('Done.')],
    };
  if (done >= Number(size)) return { content: [codeResult(script), text('Done.')] };
  return { content: [...(done ? [] : [script]), toolUse('look', { name: `f${done}` }, { script })], whole: true };
});
process.send(api.url);
process.on('disconnect', () => process.exit());
