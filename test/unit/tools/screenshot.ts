/** The header and the end of a PNG, around as many bytes as it is to weigh. */
export function screenshot(width: number, mark = 0, bytes = 4): Buffer {
  const start = `89504e470d0a1a0a0000000d49484452${width.toString(16).padStart(8, '0')}000003e8080600000000000000`;
  return Buffer.concat([Buffer.from(start, 'hex'), Buffer.alloc(bytes, mark), Buffer.from('49454e44ae426082', 'hex')]);
}
