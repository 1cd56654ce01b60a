// Finds the programs that the editor tests need, and installs those that it can.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { confinementSupport } from '../../src/shell/confine/programs';

const CODE_SERVER_VERSION = process.env.CODE_SERVER_VERSION ?? '4.114.0';

export interface EditorProgram {
  kind: 'code-server' | 'desktop';
  executable: string;
}

const onPath = (name: string) => which.sync(name, { nothrow: true }) ?? undefined;

function fromVariable(variable: string) {
  const value = process.env[variable];
  if (!value) return undefined;
  const found = onPath(value);
  if (!found) throw new Error(`${variable} is set to "${value}", which is not an executable file.`);
  return path.resolve(found);
}

async function succeeds(program: string, args: string[]) {
  console.log(`> ${program} ${args.join(' ')}`);
  return !(await execa(program, args, { stdio: 'inherit', reject: false })).failed;
}

async function installFromApt(...packages: string[]) {
  const apt = (...args: string[]) =>
    process.getuid?.() === 0 ? succeeds('apt-get', args) : succeeds('sudo', ['-n', 'apt-get', ...args]);
  if (!onPath('apt-get') || !(await apt('update', '-qq'))) return false;
  // Chromium's recommended packages add much of a desktop, printer set-up included.
  return apt('install', '-qq', '-y', '--no-install-recommends', ...packages);
}

/** Installs what confining a command needs. Where that fails, it prints what to do, and returns false. */
export async function prepareConfinement(): Promise<boolean> {
  if (process.platform === 'linux' && !['bwrap', 'socat', 'nsenter'].every(onPath))
    await installFromApt('bubblewrap', 'socat', 'util-linux');
  const { problem } = await confinementSupport();
  if (problem !== undefined) console.error(problem);
  return problem === undefined;
}

export const hasDisplay = () =>
  process.platform === 'linux'
    ? Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
    : !process.env.SSH_CONNECTION;

/** code-server, if it is installed or micromamba can install it. */
export async function findCodeServer(): Promise<EditorProgram | undefined> {
  if (process.platform === 'win32') return undefined;
  const installed =
    fromVariable('CODE_SERVER') ?? (process.env.CODE_SERVER_VERSION ? undefined : onPath('code-server'));
  if (installed) return { kind: 'code-server', executable: installed };

  const prefix = path.join(os.homedir(), '.cache', 'outrider', `code-server-${CODE_SERVER_VERSION}`);
  const executable = path.join(prefix, 'bin', 'code-server');
  if (!fs.existsSync(executable) && onPath('micromamba')) {
    const spec = `code-server=${CODE_SERVER_VERSION}`;
    await succeeds('micromamba', ['create', '-q', '-y', '-p', prefix, '-c', 'conda-forge', spec]);
  }
  return fs.existsSync(executable) ? { kind: 'code-server', executable } : undefined;
}

export async function downloadDesktop(): Promise<EditorProgram> {
  const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
  try {
    return { kind: 'desktop', executable: await downloadAndUnzipVSCode(process.env.VSCODE_VERSION ?? 'stable') };
  } catch (cause) {
    throw new Error(
      'Desktop VS Code could not be downloaded. Allow update.code.visualstudio.com, or use code-server: ' +
        'put it on PATH, name it in CODE_SERVER, or install micromamba, which fetches it from conda-forge.',
      { cause },
    );
  }
}

// The shell is Chromium without its own interface, and starts faster.
const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

export async function findChromium(): Promise<string> {
  const { chromium } = await import('@playwright/test');
  const find = () => fromVariable('CHROMIUM') ?? [...BROWSERS, chromium.executablePath()].map(onPath).find(Boolean);
  if (!find() && !(await installFromApt('chromium-headless-shell'))) await installFromApt('chromium');
  if (!find()) await succeeds('npx', ['playwright', 'install', 'chromium', '--no-shell']);
  const found = find();
  if (!found) {
    throw new Error(
      'The editor tests need Chromium. Run "sudo apt-get install chromium" or "npx playwright install chromium", ' +
        'or name a Chromium or Chrome executable in CHROMIUM.',
    );
  }
  return found;
}

/** Runs this script again under Xvfb, and exits with its result. */
async function restartUnderXvfb(): Promise<never> {
  if (!onPath('xvfb-run') && !(await installFromApt('xvfb', 'xauth'))) {
    throw new Error('Desktop VS Code needs a display. Run "sudo apt-get install xvfb", or set DISPLAY.');
  }
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const screen = ['--auto-servernum', '--server-args=-screen 0 1440x900x24'];
  const { exitCode } = await execa('xvfb-run', [...screen, ...command], { stdio: 'inherit', reject: false });
  process.exit(exitCode ?? 1);
}

/** The editor for a test run, with the browser or the display that it needs. Throws where there is none. */
export async function editorForTests(): Promise<EditorProgram> {
  await prepareConfinement();
  const codeServer = await findCodeServer();
  if (codeServer) {
    process.env.CHROMIUM = await findChromium();
    return codeServer;
  }
  const desktop = await downloadDesktop();
  return process.platform === 'linux' && !hasDisplay() ? restartUnderXvfb() : desktop;
}
