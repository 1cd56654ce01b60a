import fs from 'node:fs';

/** Until the result is called, each file that this process writes is created and gets no more bytes. */
export function fillDisk(): () => void {
  const { writeSync, writeFileSync } = fs;
  const full = () => {
    throw Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' });
  };
  fs.writeSync = ((fd, ...rest) => (fd <= 2 ? writeSync(fd, ...rest) : full())) as typeof writeSync;
  fs.writeFileSync = (file, _, options) => {
    fs.closeSync(fs.openSync(file as string, (typeof options === 'object' && options?.flag) || 'w'));
    full();
  };
  return () => void Object.assign(fs, { writeSync, writeFileSync });
}
