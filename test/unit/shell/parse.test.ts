import { describe, expect, test } from 'vitest';
import { parseCommand } from '../../../src/shell/parse';
import { GRAMMARS } from '../workspace/disk-workspace';

const both: [string, string[][]][] = [
  ['git show "a b" \'$c\' 2>&1', [['git', 'show', 'a b', '$c']]],
  [
    'git show; rm x',
    [
      ['git', 'show'],
      ['rm', 'x'],
    ],
  ],
  ['a && b || c; d\ne # note', [['a'], ['b'], ['c'], ['d'], ['e']]],
  ['git showx HEAD~1', [['git', 'showx', 'HEAD~1']]],
];
const opaqueInBoth = [
  'git show > f',
  'git show >> f',
  'git show $(x)',
  'git show "$(x)"',
  'git show $X',
  'git show *',
  'git show ~/a',
  '(git show)',
  'git show "',
  'git show &',
  'git\u00a0show',
  '# nothing',
];

describe('bash', () => {
  const parse = (command: string) => parseCommand(command, '/bin/bash', GRAMMARS);

  test.each([
    ...both,
    ['g"i"t s\\how >/dev/null 2>&1', [['git', 'show']]],
    ['grep -n "a.*b" \\\n  --include="*.ts" .', [['grep', '-n', 'a.*b', '--include=*.ts', '.']]],
  ])('reads %j', async (command, commands) => {
    expect(await parse(command)).toEqual({ commands });
  });

  test.each([
    ...opaqueInBoth,
    ...[
      'X=1 git show',
      'export X=1',
      'git show `x`',
      'git show <(x)',
      'git show < f',
      'git show >&f',
      'git show {a,b}',
    ],
    ...["git show $'\\x41'", 'git show 2>&1 --output=f', 'git show >/dev/null --output=f', 'git show >/dev/nullx'],
    ...['git show\\\nx', 'git show\n\\rm x', 'cat <<E\n$(x)\nE', 'for a in b; do git show; done', 'git show\rrm x'],
  ])('finds %j opaque', async (command) => {
    expect((await parse(command)).opaque).toBeTypeOf('string');
  });

  test('lists nested commands, so that a deny list sees them', async () => {
    expect((await parse('if a; then echo "$(rm x)"; fi')).commands).toContainEqual(['rm', 'x']);
  });

  test('reads a long chain', async () => {
    expect((await parse(Array(5000).fill('ls').join(' && '))).commands).toHaveLength(5000);
  });
});

describe('PowerShell', () => {
  const parse = (command: string) => parseCommand(command, 'C:\\Program Files\\PowerShell\\7\\pwsh.exe', GRAMMARS);

  test.each([...both, ['npm test > $null', [['npm', 'test']]]])('reads %j', async (command, commands) => {
    expect(await parse(command)).toEqual({ commands });
  });

  test.each([
    ...opaqueInBoth,
    '$x = 1; git show',
    'git show (x)',
    'git show @x',
    '& $x',
    "git show; [IO.File]::Delete('f')",
    "git show 'a\u2019; x; \u2018b'",
  ])('finds %j opaque', async (command) => {
    expect((await parse(command)).opaque).toBeTypeOf('string');
  });
});

test.each(['/bin/bash', 'pwsh'])('%s: the commands that read a pipe are known', async (shell) => {
  const commands = [['a'], ['b'], ['c'], ['d'], ['e']];
  expect(await parseCommand('a && b 2>&1 | c | d || e', shell, GRAMMARS)).toEqual({ commands, piped: [2, 3] });
});

test.each(['/usr/bin/fish', 'C:\\Windows\\System32\\cmd.exe'])('only plain words are trusted for %s', async (shell) => {
  expect(await parseCommand('git show', shell, GRAMMARS)).toEqual({ commands: [['git', 'show']] });
  expect((await parseCommand("git show 'a & x'", shell, GRAMMARS)).opaque).toBeTypeOf('string');
});
