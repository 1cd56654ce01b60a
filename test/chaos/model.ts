// A model that answers any valid request with any response that the API could give to it.
import * as fake from '../fake-api';
import type { Block, ContentReply, MessagesBody, Reply } from '../fake-api';
import { CHILD_TOOL, isChild } from './children';
import type { Dice } from './dice';

const { codeResult, serverCall, text, thinking, toolUse } = fake;
const PAGE = { url: 'https://a.com/x', title: 'X', text: 'Ex.' };
export const MCP_TOOL = 'mcp__server__act';

let made = 0;

function pendingIn(body: MessagesBody): fake.Call[] {
  const blocks = body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  const answered = new Set(blocks.map((block) => block.tool_use_id));
  return blocks.filter((block) => block.type === 'server_tool_use' && !answered.has(block.id)) as fake.Call[];
}

function resultOf(call: fake.Call, dice: Dice): Block {
  if (dice.chance(15)) return fake.toolError(call, 'unavailable');
  if (call.name === 'web_search') return fake.searchResult(call, [PAGE]);
  if (call.name === 'web_fetch') return fake.fetchResult(call, PAGE);
  return call.name === 'text_editor_code_execution' ? fake.editorResult(call) : codeResult(call, { stdout: 'ok' });
}

export function respond(body: MessagesBody, dice: Dice, calm: boolean, delegates = false): ContentReply {
  if (fake.asksForSummary(body) && (calm || body.tool_choice || dice.chance(80)))
    return { content: calm || dice.chance(85) ? [text('Summary.')] : [] };
  const tool = (name: string) => body.tools.find((declared) => declared.name === name);
  const web = ['web_search', 'web_fetch'].filter(tool);
  const filters = web.filter((name) => tool(name).allowed_callers.length > 1);
  const servers = [...web, ...(tool('code_execution') ? ['bash_code_execution', 'text_editor_code_execution'] : [])];
  const look = isChild(body) ? CHILD_TOOL : 'look';
  const scriptable = Boolean(tool(look).allowed_callers);
  const newCall = (name: string, script?: fake.Call) => serverCall(name, { query: 'q', url: PAGE.url }, { script });
  const steering = [
    () => toolUse('ask_user', { question: `q${++made}`, options: ['a', 'b'] }),
    () => toolUse('update_todos', { todos: [{ text: `t${++made}`, status: 'active' }] }),
  ];
  const clientCall = () =>
    dice.chance(20)
      ? dice.pick(steering)()
      : toolUse(dice.pick([look, 'act', 'act', MCP_TOOL, 'absent']), { name: `n${++made}`, fail: dice.chance(10) });
  const scriptRound = (script: fake.Call) =>
    Array.from({ length: 1 + dice.below(2) }, () =>
      toolUse(dice.pick([look, look, isChild(body) ? look : 'act']), { name: `n${++made}` }, { script }),
    );

  const pending = pendingIn(body);
  const running = pending.find(({ name }) => name === 'code_execution');
  if (running && pending.length === 1 && scriptable && !calm && dice.chance(40))
    return { content: scriptRound(running), whole: dice.chance(60) };
  const content = pending.toReversed().map((call) => resultOf(call, dice));
  if (calm) return { content: [...content, text('All is well.')] };

  const pair = (call: fake.Call) => [call, resultOf(call, dice)];
  const stretches: (false | (() => Block[]))[] = [
    () => [thinking(`t${++made}`), text('So.')],
    () => [{ type: 'redacted_thinking', data: 'opaque' }, text('So.')],
    () => [text(dice.pick(['', '\n\n']))],
    () => [{ type: 'hologram' }],
    Boolean(tool('code_execution')) &&
      (() => [
        { type: 'mcp_tool_use', id: `mcptoolu_${++made}`, name: 'x', server_name: 's', input: {} },
        { type: 'mcp_tool_result', tool_use_id: `mcptoolu_${made}`, is_error: false, content: 'ok' },
      ]),
    servers.length > 0 && (() => pair(newCall(dice.pick(servers)))),
    filters.includes('web_search') &&
      (() => {
        const script = newCall('code_execution');
        const search = newCall('web_search', script);
        return [
          script,
          search,
          fake.searchResult(search, [PAGE]),
          codeResult(script),
          text('Cited.', [fake.searchCitation({ ...PAGE, cited_text: 'Ex.' })]),
        ];
      }),
    Boolean(tool('tool_search_tool_bm25') && tool(MCP_TOOL)) &&
      (() => {
        const search = newCall('tool_search_tool_bm25');
        return [search, fake.toolSearchResult(search, [MCP_TOOL])];
      }),
  ];
  for (let left = dice.below(3); left > 0; left--)
    content.push(...dice.pick(stretches.filter((make) => make !== false))());

  const end = (blocks: Block[], stop_reason?: string, more?: Partial<ContentReply>) => ({
    content: [...content, ...blocks],
    stop_reason,
    ...more,
  });
  const endings: (false | (() => ContentReply))[] = [
    () =>
      end(
        [text('Done.')],
        dice.pick(['end_turn', 'stop_sequence']),
        dice.chance(10) ? { usage: { input_tokens: 900_000 } } : {},
      ),
    () => end([]),
    () => end([thinking('Hm.'), clientCall()]),
    () => end([clientCall(), clientCall()]),
    servers.length > 0 &&
      (() =>
        end(
          dice.chance(50)
            ? [thinking('Hm.'), newCall(dice.pick(servers)), clientCall()]
            : [clientCall(), newCall(dice.pick(servers))],
        )),
    servers.length > 0 && (() => end([thinking('Hm.'), newCall(dice.pick(servers))], 'pause_turn')),
    () => end([text(`Pausing ${++made}.`)], 'pause_turn'),
    () => end([{ type: 'compaction', content: 'Earlier.' }], 'compaction'),
    scriptable &&
      (() => {
        const script = newCall('code_execution');
        return end([script, ...scriptRound(script), ...(dice.chance(25) ? [clientCall()] : [])]);
      }),
    () =>
      dice.chance(50)
        ? end([text('Half')], 'max_tokens')
        : end([clientCall()], 'max_tokens', { truncatedInput: '{"name":"cut","x":"ha' }),
    () => {
      const odd = ['refusal', 'schema_enforcement_failed', 'model_context_window_exceeded', 'server_timeout', 'novel'];
      return end([dice.chance(50) ? text('Part') : clientCall()], dice.pick(odd));
    },
  ];
  if (delegates && tool('delegate') && dice.chance(50)) {
    const tasks = Array.from({ length: 1 + dice.below(5) }, () => toolUse('delegate', { task: `Task ${++made}` }));
    const pendingCall = servers.length > 0 && dice.chance(30) ? [newCall(dice.pick(servers))] : [];
    return end([...pendingCall, ...tasks, ...(dice.chance(30) ? [clientCall()] : [])]);
  }
  return dice.pick(endings.filter((make) => make !== false))();
}

/** Sometimes the network or the API fails instead. */
export function spoil(reply: ContentReply, dice: Dice): Reply {
  const event = dice.below(8);
  const error = { type: 'overloaded_error', message: 'Overloaded' };
  const faults: Reply[] = [
    { ...reply, dropAt: event },
    { ...reply, errorAt: { event, ...error } },
    { status: 529, error },
    { status: 429, error: { type: 'rate_limit_error', message: 'Slow down' }, headers: { 'retry-after': '0' } },
  ];
  return dice.chance(15) ? dice.pick(faults) : reply;
}
