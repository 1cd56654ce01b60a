import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readSources } from '../../../src/mcp/definitions/config';
import { launchOf } from '../../../src/mcp/definitions/launch';
import { serverSlug } from '../../../src/mcp/names';
import { callResult, outputOf } from '../../../src/mcp/result';
import { fitSchema } from '../../../src/mcp/schema';

const file = (text, label = '.mcp.json') => ({ label, folder: '/w', file: `/w/${label}`, text });

describe('configuration', () => {
  const clean = '{"servers":{"s":{"type":"stdio","command":"run","args":["80"]}}}';

  it.each([
    `\uFEFF${clean}`,
    '// ours\r\n{"mcpServers":{"s":{/* local */"command":"run","args":["80",],},},}',
    `{"mcp":${clean}}`,
    '{"$schema":"x","inputs":[],"servers":{"s":{"type":"STDIO","command":" run ","args":[80],"dev":{}}}}',
  ])('reads %j like a clean file', (text) => {
    expect(readSources([file(text)])).toMatchObject([{ name: 's', definition: { command: 'run', args: ['80'] } }]);
  });

  it('takes an empty field of a sign-in for a missing one', () => {
    const s = { url: 'https://a.example', oauth: { clientId: 'a', clientSecret: null, callbackPort: '' } };
    expect(readSources([file(JSON.stringify({ servers: { s } }))])[0]).toHaveProperty('definition.oauth', {
      clientId: 'a',
    });
  });

  it.each(['', '// nothing yet', '{}', '{"servers":{}}'])('finds nothing in %j', (text) => {
    expect(readSources([file(text)])).toEqual([]);
  });

  it.each([
    ['{\n"servers": {\n"s": {"command": "a" "args": []}}}', 'line 3: the JSON is not valid'],
    ['{\n"s": {"command": "a"}}', 'line 2: servers belong under'],
    ['{"servers": []}', 'line 1: "servers" must be an object'],
    ['{"servers": {\r\n"s": {"command": "a", "args": "b"}}}', 'line 2: "args" is not valid'],
    ['{"servers": {"s": {}}}', 'line 1: it needs a "command" or a "url"'],
    ['{"servers": {"s": {"type": "ws", "url": "x"}}}', 'line 1: the type "ws" is not supported'],
    ['{\0}\0', 'line 1: the file is not UTF-8'],
  ])('names the place of the fault in %j', (text, detail) => {
    expect(readSources([file(text)])).toMatchObject([
      { state: 'failed', detail: expect.stringContaining(`.mcp.json, ${detail}`) },
    ]);
  });

  it('keeps an input whose description is null', () => {
    const text = '{"inputs":[{"id":"a","description":null,"default":1}],"servers":{"s":{"command":"run"}}}';
    expect(readSources([file(text)])).toMatchObject([{ inputs: [{ id: 'a', default: '1' }] }]);
  });

  it('finds the inputs of a block that was written for the settings of VS Code', () => {
    const text = '{"mcp":{"inputs":[{"id":"a"}],"servers":{"s":{"command":"run"}}}}';
    expect(readSources([file(text)])).toMatchObject([{ inputs: [{ id: 'a' }] }]);
  });

  it.each(['mcpServers', 'servers'])('says what is wrong with %s inside the setting', (key) => {
    expect(readSources([{ label: 'user', servers: { [key]: { s: { command: 'run' } } } }])).toMatchObject([
      { state: 'failed', detail: expect.stringContaining(`without "${key}" around them`) },
    ]);
  });

  const launch = (definition, environment = {}) =>
    launchOf(
      { name: 's', source: file(''), definition, inputs: [] },
      { environment, apiKeys: () => [], folders: () => [{ name: 'my api', path: '/my api' }] },
      new Map(),
      {},
    );

  it('takes PWD for the project, wherever the editor was started', () => {
    const args = ['${PWD}', '${env:PWD}/a', '${PWD:-.}', '${CLAUDE_PROJECT_DIR}'];
    const started = launch({ command: 'run', args, cwd: 'sub' }, { PWD: '/other', CLAUDE_PROJECT_DIR: '/other' });
    expect(started).toMatchObject({ args: ['/w', '/w/a', '/w', '/w'], env: { PWD: expect.stringMatching(/w.sub$/) } });
  });

  it.each([
    [
      { command: 'npx  -y @acme/notes', args: ['--all'] },
      { command: 'npx', args: ['-y', '@acme/notes', '--all'] },
    ],
    [{ command: `run --in="a b" 'c d' e\\ f ""` }, { command: 'run', args: ['--in=a b', 'c d', 'e f', ''] }],
    [{ command: '"C:\\My Tools\\run" C:\\data' }, { command: 'C:\\My Tools\\run', args: ['C:\\data'] }],
    [{ command: 'PORT=80 run ~/notes' }, { command: 'run', args: [`${os.homedir()}/notes`], env: { PORT: '80' } }],
    [{ command: 'run ${workspaceFolder:my api}/a.js' }, { command: 'run', args: ['/my api/a.js'] }],
    [{ command: '${workspaceFolder:my api}/run' }, { command: '/my api/run', args: [] }],
  ])('reads the command line of %j', (definition, started) => {
    expect(launch(definition)).toMatchObject(started);
  });

  it('leaves a program whole that has a space in its path', () => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'my tools '));
    onTestFinished(() => fs.rmSync(folder, { recursive: true }));
    const command = path.join(folder, 'run.cmd');
    fs.writeFileSync(command, '', { mode: 0o755 });
    expect(launch({ command })).toMatchObject({ command, args: [] });
  });

  it.each([
    ['cd api && run', '"&&", which needs a shell'],
    ['${workspaceFolder:web}/run', 'These are open: my api.'],
  ])('says what is wrong with the command %s', (command, reason) => {
    expect(() => launch({ command })).toThrow(reason);
  });

  it('takes ~ in an argument for the home folder', () => {
    expect(launch({ command: 'run', args: ['~/notes', '~1.2', 'a~/b'] })).toMatchObject({
      args: [`${os.homedir()}/notes`, '~1.2', 'a~/b'],
    });
  });

  it.each([
    [{ url: 'http://me:${T}@127.0.0.1' }, /^Its URL holds a user name or password\. [^:]*$/],
    [{ url: 'http://127.0.0.1', headers: { Authorization: 'Bearer <你的令牌>' } }, 'header "Authorization"'],
    [{ url: 'http://127.0.0.1', headers: { 'Api Key': '${T}' } }, 'header "Api Key"'],
  ])('names what HTTP cannot carry in %j', (definition, reason) => {
    expect(() => launch(definition, { T: 'token' })).toThrow(reason);
  });

  it("leaves the user's server its name, and runs a repeated one once", () => {
    const user = { label: 'user', servers: { s: { command: 'mine' } } };
    expect(readSources([user, file(clean), file(clean, '.vscode/mcp.json')])).toMatchObject([
      { name: 's', definition: { command: 'mine' } },
      { name: 's-2', definition: { command: 'run' } },
    ]);
  });

  it.each(['git__hub', 'git_', '日本', `${'a'.repeat(30)}_${'b'.repeat(30)}`])('gives %s a clear prefix', (name) => {
    expect(serverSlug(name)).toMatch(/^[a-z0-9-]+(_[a-z0-9-]+)*$/);
  });

  it.each([{ url: 'http://127.0.0.1/${K}' }, { url: 'http://127.0.0.1', headers: { A: 'Bearer ${env:K}' } }])(
    'puts no key in %j',
    (definition) => {
      const around = { environment: { K: 'dummy-key' }, apiKeys: () => ['dummy-key'] };
      const server = { name: 's', source: file(''), definition, inputs: [] };
      expect(() => launchOf(server, around, new Map(), {})).toThrow('no Anthropic key');
    },
  );
});

describe('schemas', () => {
  it.each([undefined, null, 'x', [], { type: 'string' }])('turns %j into an object', (given) => {
    expect(fitSchema(given).schema).toEqual({ type: 'object', properties: {} });
  });

  it('offers the branches of a union side by side', () => {
    const branch = (kind, name) => ({ properties: { kind: { const: kind }, [name]: {} }, required: ['kind', name] });
    const { schema } = fitSchema({ oneOf: [branch('a', 'x'), { $ref: '#/$defs/b' }], $defs: { b: branch('b', 'y') } });
    expect(schema).not.toHaveProperty('oneOf');
    expect(schema.properties).toEqual({ kind: { anyOf: [{ const: 'a' }, { const: 'b' }] }, x: {}, y: {} });
    expect(schema.required).toEqual(['kind']);
  });

  it('drops what draft 2020-12 forbids', () => {
    const a = { type: 'any', required: true, exclusiveMinimum: true, minimum: 1, $ref: '#/nowhere' };
    const { schema } = fitSchema({ properties: { a, b: { items: [{ type: 'string' }] } }, required: ['a', 'a'] });
    expect(schema).toEqual({
      type: 'object',
      properties: { a: { minimum: 1 }, b: { prefixItems: [{ type: 'string' }] } },
      required: ['a'],
    });
  });

  it('tells a circle from a shared definition', () => {
    const ref = (name) => ({ $ref: `#/$defs/${name}` });
    const properties = { x: ref('a'), y: ref('a') };
    expect(fitSchema({ properties, $defs: { a: ref('b'), b: {} } }).recursive).toBe(false);
    expect(fitSchema({ properties, $defs: { a: ref('b'), b: { items: ref('a') } } }).recursive).toBe(true);
  });
});

describe('results', () => {
  const output = async (result) => outputOf(callResult.parse(result), 'model').content;
  const gif = (width, padding = 0, end = '\0;') => {
    const bytes = Buffer.concat([Buffer.from('GIF89a\0\0\x01\0'), Buffer.alloc(padding), Buffer.from(end)]);
    bytes.writeUInt16LE(width, 6);
    return { type: 'image', mimeType: 'image/png', data: bytes.toString('base64') };
  };

  it("takes an image's type from its bytes, and adds no blank text", async () => {
    expect(await output({ content: [{ type: 'text', text: ' ' }, gif(1)] })).toMatchObject([
      { source: { media_type: 'image/gif' } },
    ]);
  });

  it.each([
    ['pixels', gif(8001)],
    ['size', gif(1, 4_000_000)],
    ['the end of the image is missing', gif(1, 20, '')],
    ['not a PNG', { type: 'image', data: btoa('<svg></svg>') }],
    ['audio', { type: 'audio', data: 'AAAA' }],
  ])('leaves out what the API rejects: %s', async (reason, part) => {
    expect(await output({ content: [part] })).toEqual(expect.stringContaining(reason));
  });

  it('always gives well-formed text', async () => {
    expect(await output({})).toBe('[The tool gave no text.]');
    expect(await output({ structuredContent: { a: 1 } })).toBe('{"a":1}');
    expect(await output({ content: [{ type: 'text', text: '\ud800' }, gif(1)], isError: true })).toBe('\ufffd');
  });
});
