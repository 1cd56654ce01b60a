import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { Socket } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

/**
 * One real pipe for stdout and stderr, which keeps their order. Node's own are sockets, and Linux cannot open a socket
 * by name, so a script's `> /dev/stderr` fails on them. macOS can, and does not reliably report a named pipe's end.
 * Undefined where Node's own must do.
 */
export async function outputPipe(): Promise<{ reader: Socket; writer: fs.WriteStream } | undefined> {
  if (process.platform !== 'linux') return undefined;
  let folder: string | undefined;
  try {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'outrider-'));
    const name = path.join(folder, 'output');
    await promisify(execFile)('mkfifo', [name], { env: { PATH: process.env.PATH } });
    // Opening either end would otherwise wait for the other.
    const reading = fs.openSync(name, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const writer = fs.createWriteStream(name, { fd: fs.openSync(name, fs.constants.O_WRONLY) });
    return { reader: new Socket({ fd: reading, writable: false }), writer };
  } catch {
    return undefined;
  } finally {
    if (folder) fs.rmSync(folder, { recursive: true, force: true });
  }
}
