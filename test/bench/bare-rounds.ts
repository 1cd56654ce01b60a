// The least that answers a script's reads: the SDK and `readFile`, in a process of its own as the extension is.
import fs from 'node:fs/promises';
import path from 'node:path';
import Anthropic from '@anthropic-ai/sdk';

process.on('message', async ({ url, folder, first }) => {
  const client = new Anthropic({ apiKey: 'dummy-key', baseURL: url, maxRetries: 0, openTelemetry: false });
  const messages = [...first.messages];
  for (let container; ;) {
    const reply = await client.beta.messages.stream({ ...first, container, messages }).finalMessage();
    if (reply.stop_reason !== 'tool_use') return process.send('done');
    container = reply.container?.id ?? container;
    const { id, input } = reply.content.at(-1);
    const content = await fs.readFile(path.join(folder, input.path), 'utf8');
    messages.push(
      { role: 'assistant', content: reply.content },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] },
    );
  }
});
