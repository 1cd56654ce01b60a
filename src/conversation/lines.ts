/** The lines of a JSON Lines stream, each with its line feed. Only the last can lack one. */
export async function* byteLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let parts: Uint8Array[] = [];
  for await (const chunk of chunks) {
    let from = 0;
    for (let end; (end = chunk.indexOf(10, from) + 1) > 0; from = end) {
      yield Buffer.concat([...parts, chunk.subarray(from, end)]);
      parts = [];
    }
    if (from < chunk.length) parts.push(chunk.subarray(from));
  }
  if (parts.length > 0) yield Buffer.concat(parts);
}
