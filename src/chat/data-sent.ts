import { byteSize, count, oneLine } from '../base/text';
import { inputField, isCall } from '../log/blocks';
import type { Entry } from '../log/entry';
import { WITHDRAWN } from '../log/history/given';
import { taskOf } from '../log/subagents/answer';
import type { LedgerRecord } from '../store/ledger';

/** The ledger says what left and when; the chat's log says what was in it. This joins the two, as plain text. */
export function describeDataSent(entries: readonly Entry[], all: readonly LedgerRecord[]): string {
  const records = all.filter(({ via }) => via === undefined);
  const sections = requestSections(
    entries,
    records.filter(({ subagent }) => subagent === undefined),
  );
  for (const id of new Set(records.flatMap(({ subagent }) => subagent ?? [])))
    sections.push(...subagentSections(id, entries, records));
  const sent = records.filter((record) => record.refusal === undefined);
  const size = byteSize(sent.reduce((sum, record) => sum + record.bytes, 0));
  const summary = `${count(sent.length, 'request')} sent, ${size} in all; ${records.length - sent.length} refused.`;
  const repeats = 'Each request repeats the chat so far. "Newly included" is what it added.';
  return `${['# Data sent by this chat', `${summary}\n${repeats}`, ...connections(entries, all), ...sections].join('\n\n')}\n`;
}

function requestSections(entries: readonly Entry[], records: readonly LedgerRecord[]): string[] {
  const carriers = records.filter((record) => record.refusal === undefined && record.models.length > 0);
  const nextCarrier = new Map(carriers.map((record, index) => [record, carriers[index + 1]]));
  let included = 0;
  return records.map((record, index) => {
    const lines = requestLines(record, index);
    const upload = entries.slice(record.entries).find((entry) => entry.type === 'upload');
    const uploaded = record.method === 'POST' && record.endpoint.endsWith('/files') && record.status === 200;
    if (uploaded && upload) lines.push(`- Uploaded: ${oneLine(upload.path, 500)}`);
    if (nextCarrier.has(record)) {
      const upTo = record.entries ?? included;
      lines.push(...list('Newly included', newlyIncluded(entries.slice(0, upTo), included)));
      lines.push(
        ...list('Server tools used', entries.slice(upTo, nextCarrier.get(record)?.entries).flatMap(serverWork)),
      );
      included = upTo;
    }
    return lines.join('\n');
  });
}

function subagentSections(id: string, entries: readonly Entry[], records: readonly LedgerRecord[]): string[] {
  const own = (upTo?: number) =>
    entries.slice(0, upTo).flatMap((each) => (each.type === 'subagent' && each.id === id ? each.entry : []));
  const sent = records
    .filter(({ subagent }) => subagent === id)
    .map((record) => ({ ...record, entries: own(record.entries).length }));
  const sections = requestSections(own(), sent).map((text) => text.replace('- Your message ', '- Its task '));
  return [`# Subagent: ${oneLine(taskOf(own()), 80)}`, ...sections];
}

/** One line for each host, maker and outcome, since one install makes hundreds of connections. */
function connections(entries: readonly Entry[], records: readonly LedgerRecord[]): string[] {
  const commands = new Map<string | undefined, string>();
  for (const entry of entries) {
    if (entry.type === 'start' && entry.detail?.type === 'command') commands.set(entry.id, entry.detail.command);
  }
  const groups = new Map<string, { times: number; first: string; size: number }>();
  for (const { via, host, call, server = '', refusal, time, method, endpoint, bytes } of records) {
    if (via === undefined) continue;
    const command = commands.get(call);
    const byCommand = command === undefined ? 'a command' : `the command ${oneLine(command, 200)}`;
    const maker = via === 'mcp' ? `the MCP server ${oneLine(server, 100)}` : byCommand;
    const place = method === 'stdio' ? 'A program on this machine' : host;
    const purpose = endpoint && `: ${oneLine(endpoint, 200)}`;
    const line = `- ${place}, by ${maker}${purpose}\n  - ${refusal === undefined ? 'Allowed' : `Refused, and not made: ${refusal}`}`;
    const { times = 0, first = time, size = 0 } = groups.get(line) ?? {};
    groups.set(line, { times: times + 1, first, size: size + bytes });
  }
  const lines = [...groups].map(
    ([line, { times, first, size }]) =>
      `${line}\n  - ${count(times, 'time')}${size > 0 ? `, ${byteSize(size)} in all` : ''}, from ${first}`,
  );
  return lines.length > 0 ? [['## Connections to other hosts', ...lines].join('\n')] : [];
}

function requestLines(record: LedgerRecord, index: number): string[] {
  const tools = record.serverTools.map((tool) => JSON.stringify(tool));
  const answer = `${record.status ?? 'none'}${record.requestId ? `, request id ${record.requestId}` : ''}`;
  return [
    `## ${index + 1}. ${record.method} ${record.host}${record.endpoint}`,
    `- Time: ${record.time}`,
    record.refusal === undefined ? `- Answer: ${answer}` : `- Refused, and not sent: ${record.refusal}`,
    ...record.models.map((model) => `- Model: ${model}`),
    `- Size: ${byteSize(record.bytes)}`,
    ...list('Server tools offered', tools),
  ];
}

function list(title: string, items: string[]): string[] {
  return items.length > 0 ? [`- ${title}:`, ...[...new Set(items)].map((item) => `  - ${item}`)] : [];
}

function newlyIncluded(entries: readonly Entry[], from: number): string[] {
  const lines: string[] = [];
  // A result that was rolled back before this request never left the machine.
  let cutFrom = Infinity;
  const withheld = new Set<number>();
  for (let index = entries.length - 1; index >= from; index--) {
    const entry = entries[index];
    if (entry?.type === 'rollback') cutFrom = Math.min(cutFrom, entry.from.entry);
    else if (entry?.type === 'rewind') cutFrom = Math.min(cutFrom, entry.to);
    else if (entry?.type === 'withhold') for (const each of entry.entries) withheld.add(each);
    else if (entry && index < cutFrom && !withheld.has(index))
      lines.push(...[...disclosed(entry), ...instructionsIn(entry)].reverse());
  }
  return lines.reverse();
}

function disclosed(entry: Entry): string[] {
  if (entry.type !== 'user' && entry.type !== 'result' && entry.type !== 'setup') return [];
  const files = (entry.files ?? []).map(({ path }) => `File ${oneLine(path, 500)}`);
  if (entry.type === 'setup')
    return entry.overview?.text ? [...files, 'The git status, and an outline of the files'] : files;
  if (entry.type === 'user') {
    const attached = (entry.chips ?? []).map(({ kind, label }) => `Attached ${kind}: ${oneLine(label, 200)}`);
    return [`Your message "${oneLine(entry.text, 60)}"`, ...attached, ...files];
  }
  if (entry.outcome === 'denied' || entry.outcome === 'skipped') return [];
  if (entry.detail?.type === 'command') return [`Output of the command ${oneLine(entry.detail.command, 500)}`];
  return files.length > 0 ? files : [`Result of ${oneLine(entry.title ?? 'a failed call', 500)}`];
}

function instructionsIn(entry: Entry): string[] {
  const given = 'instructions' in entry ? (entry.instructions ?? []) : [];
  return given
    .filter(({ hash }) => hash !== WITHDRAWN)
    .map(({ path, listed }) => `${listed ? 'Name and description of' : 'Instructions from'} ${oneLine(path, 500)}`);
}

function serverWork(entry: Entry): string[] {
  if (entry.type !== 'response') return [];
  return entry.content.filter(isCall).flatMap((call) => {
    if (call.type === 'tool_use') return [];
    const target = inputField(call, 'query') ?? inputField(call, 'url') ?? inputField(call, 'pattern');
    return target === undefined ? call.name : `${call.name} ${JSON.stringify(target)}`;
  });
}
