import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { runVSCodeCommand } from '@vscode/test-electron';
import { execa } from 'execa';
import { NO_METADATA } from './api-environment';
import type { EditorProgram } from './programs';
import { EXTENSION_ID } from './project';

export type Settings = Record<string, unknown>;
export type Environment = Record<string, string>;

/** No welcome page, no built-in chat and no network use. */
const QUIET: Settings = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off', // As on desktop; the web's default differs.
  'git.enabled': false,
  'js/ts.tsserver.automaticTypeAcquisition.enabled': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'update.mode': 'none',
  'window.dialogStyle': 'custom', // Playwright cannot reach the system's dialogs.
  'workbench.enableExperiments': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.settings.enableNaturalLanguageSearch': false,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

/** What a program needs from its parent to find other programs and to open a window. */
const INHERITED =
  /^(PATH|PATHEXT|LANG|DISPLAY|WAYLAND_DISPLAY|XDG_RUNTIME_DIR|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PROGRAMFILES)$/i;

// A signal would otherwise skip the exit handlers that end editors and remove profiles.
for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));

export function temporaryFolder(): string {
  // macOS reaches its temporary folder through a link, and the editor reports real paths.
  return fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'outrider-')));
}

export function remove(folder: string) {
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

export function writeFile(file: string, content: string | Uint8Array) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

export const writeJson = (file: string, value: unknown) => writeFile(file, JSON.stringify(value, null, 2));

/** A throwaway home and user data folder for an editor. Several profiles may share a folder of extensions. */
export class Profile {
  readonly root: string;
  readonly extensions: string;

  constructor({ root = temporaryFolder(), extensions = path.join(root, 'extensions') } = {}) {
    this.root = root;
    this.extensions = extensions;
    for (const folder of [this.home, this.temp, extensions]) fs.mkdirSync(folder, { recursive: true });
    this.reset();
  }

  get home() {
    return path.join(this.root, 'home');
  }

  get temp() {
    return path.join(this.root, 'tmp');
  }

  get data() {
    return path.join(this.root, 'data');
  }

  get globalStorage() {
    return path.join(this.data, 'User', 'globalStorage', EXTENSION_ID);
  }

  get userSettingsFile() {
    return path.join(this.data, 'User', 'settings.json');
  }

  get args() {
    return [`--user-data-dir=${this.data}`, `--extensions-dir=${this.extensions}`];
  }

  /** Keeps desktop VS Code away from the developer's login shell and keychain. */
  get desktopArgs() {
    const isolation = ['--force-disable-user-env', '--password-store=basic', '--use-mock-keychain'];
    return [...this.args, ...isolation, '--skip-welcome', '--skip-release-notes', '--disable-updates', '--no-sandbox'];
  }

  /** The editor's whole environment. It holds nothing of the developer's but what `extra` adds. */
  environment(extra: Environment = {}): Environment {
    const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name));
    return {
      ...(Object.fromEntries(inherited) as Environment),
      XAUTHORITY: process.env.XAUTHORITY ?? path.join(os.homedir(), '.Xauthority'),
      HOME: this.home,
      USERPROFILE: this.home,
      TMPDIR: this.temp,
      TEMP: this.temp,
      ...NO_METADATA,
      ...extra,
    };
  }

  /** Forgets what earlier windows stored, and sets the settings. */
  reset(user: Settings = {}, remote: Settings = {}) {
    remove(path.join(this.data, 'User'));
    writeJson(this.userSettingsFile, { ...QUIET, ...user });
    writeJson(path.join(this.data, 'Machine', 'settings.json'), remote);
  }

  async install(editor: EditorProgram, vsix: string) {
    const args = [...this.args, '--install-extension', vsix];
    if (editor.kind === 'desktop') {
      await runVSCodeCommand(args, { version: process.env.VSCODE_VERSION, spawn: { env: this.environment() } });
    } else {
      await execa(editor.executable, args, { extendEnv: false, env: this.serverEnvironment(editor) });
    }
  }

  serverEnvironment(editor: EditorProgram, extra?: Environment): Environment {
    const env = this.environment({ EXTENSIONS_GALLERY: '{}', ...extra });
    // conda-forge's launcher runs the first `node` on PATH, and needs the one beside it.
    return { ...env, PATH: [path.dirname(editor.executable), env.PATH].join(path.delimiter) };
  }

  remove() {
    remove(this.root);
  }
}
