import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { properAncestors } from '@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-utils.js';
import { commandEnvironment } from '../../../process/environment';

/** How git is kept from tripping over hidden files. */
export interface GitView {
  settings: Record<string, string>;
  /** What a command finds in place of each hidden file that git tracks. */
  standIns: { realPath: string; fakePath: string }[];
}

interface Repository {
  top: string;
  /** Changes whenever the set of tracked files may have. */
  indexChanged: number | undefined;
  hidden: string[];
}

const NOTHING: GitView = { settings: {}, standIns: [] };

/**
 * `git add -A` fails on a file that it cannot read. So git is told to ignore the hidden files that it does not track. A
 * tracked one reads as empty, and a filter hands git the content that it already has, so that it sees no change.
 */
export class GitViews {
  #last?: { key: string; view: GitView };

  /** Commands can read `folder`, and not write it. */
  constructor(
    private readonly git: string | undefined,
    private readonly folder: string,
  ) {}

  async around(hidden: string[]): Promise<GitView> {
    const repositories = repositoriesOf(hidden);
    if (repositories.length === 0) return NOTHING;
    const key = JSON.stringify(repositories);
    if (this.#last?.key !== key) this.#last = { key, view: await this.#build(repositories) };
    return this.#last.view;
  }

  async #build(repositories: Repository[]): Promise<GitView> {
    const [empty, emptyProgram] = [this.#write('empty', ''), this.#write('empty-program', '', 0o755)];
    const byMode: Partial<Record<string, string>> = { 100644: empty, 100755: emptyProgram };
    const standIns: GitView['standIns'] = [];
    const filtered: string[] = [];
    for (const { top, hidden } of repositories) {
      const list = async (magic: string) => {
        const output = await this.#run(top, 'ls-files', '-sz', '--', ...hidden.map((name) => `:(${magic})${name}`));
        return new Map(
          [...output.matchAll(/(\d+) [^\t]+\t([^\0]+)\0/g)].map(([, mode = '', name = '']) => [name, mode]),
        );
      };
      const [tracked, unfiltered] = await Promise.all([list('literal'), list('literal,attr:!filter')]);
      for (const name of tracked.keys()) {
        // The repository's own filter, such as git-crypt's, would win and store an empty file. Git had better fail.
        const standIn = byMode[unfiltered.get(name) ?? ''];
        const realPath = path.join(top, name);
        if (fs.existsSync(realPath)) standIns.push({ realPath, fakePath: standIn ?? '/dev/null' });
        if (standIn && fs.existsSync(realPath)) filtered.push(`${pattern(name)} filter=outrider`);
      }
    }
    const ignored = repositories.flatMap(({ hidden }) => hidden.map(pattern));
    const settings = {
      'core.excludesFile': await this.#extend('core.excludesFile', 'ignore', ignored),
      'core.attributesFile': await this.#extend('core.attributesFile', 'attributes', filtered),
      'filter.outrider.clean': 'git cat-file blob :%f',
      'filter.outrider.smudge': 'cat',
      'filter.outrider.required': 'true',
    };
    return { settings, standIns };
  }

  /** A copy of one of the user's own git files, with lines added. */
  async #extend(setting: string, name: string, lines: string[]): Promise<string> {
    const usual = path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'git', name);
    const own = (await this.#run('/', 'config', '--path', setting)).trim() || usual;
    const text = await fs.promises.readFile(own, 'utf8').catch(() => '');
    return this.#write(name, [text, ...lines, ''].join('\n'));
  }

  #write(name: string, text: string, mode = 0o644): string {
    const file = path.join(this.folder, name);
    fs.writeFileSync(file, text, { mode });
    return file;
  }

  /** Gives nothing where git fails, as it does for a setting that is not set. */
  async #run(cwd: string, ...args: string[]): Promise<string> {
    if (this.git === undefined) return '';
    const options = { cwd, env: commandEnvironment(process.env, process.platform), timeout: 10_000 };
    const running = promisify(execFile)(this.git, ['-c', 'core.fsmonitor=false', ...args], options);
    return (await running.catch(() => undefined))?.stdout ?? '';
  }
}

const pattern = (name: string) => `/${name.replace(/[\\*?[]/g, '\\$&').replace(/\s/g, '[[:space:]]')}`;

function repositoriesOf(hidden: string[]): Repository[] {
  const found = new Map<string, Repository>();
  for (const file of hidden) {
    for (const top of properAncestors(file)) {
      const data = gitFolder(top);
      if (data === undefined) continue;
      const indexChanged = fs.statSync(path.join(data, 'index'), { throwIfNoEntry: false })?.ctimeMs;
      const repository = found.get(top) ?? { top, indexChanged, hidden: [] };
      repository.hidden.push(path.relative(top, file));
      found.set(top, repository);
      break;
    }
  }
  return [...found.values()];
}

/** In a linked work tree or a submodule, `.git` is a file that names the folder. */
function gitFolder(top: string): string | undefined {
  const dotGit = path.join(top, '.git');
  if (fs.existsSync(path.join(dotGit, 'HEAD'))) return dotGit;
  if (!fs.statSync(dotGit, { throwIfNoEntry: false })?.isFile()) return undefined;
  return path.resolve(top, fs.readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim());
}
