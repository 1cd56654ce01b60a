import { reject } from './rejection';
import { blocksOf, isObject, isThinking, type Block, type CacheControl, type MessagesBody } from './wire';

const MAX_BREAKPOINTS = 4;
const ttlOf = (control: CacheControl): string => control.ttl ?? '5m';

const withInnerBlocks = (block: Block): Block[] =>
  block.type === 'tool_result' && Array.isArray(block.content)
    ? [...(block.content.filter(isObject) as Block[]), block]
    : [block];

export function checkCache(body: MessagesBody): void {
  const blocks = [...blocksOf(body.system), ...body.messages.flatMap((message) => blocksOf(message.content))];
  if (blocks.some((block) => isThinking(block) && block.cache_control))
    reject('cache_control cannot be set for thinking blocks');

  const ttls = [...(body.tools ?? []), ...blocks.flatMap(withInnerBlocks)].flatMap(({ cache_control }) =>
    cache_control ? [ttlOf(cache_control)] : [],
  );
  if (body.cache_control) {
    const last = blocks.findLast((block) => !isThinking(block))?.cache_control;
    if (!last) ttls.push(ttlOf(body.cache_control));
    else if (ttlOf(last) !== ttlOf(body.cache_control))
      reject('cache_control: The ttl conflicts with that of the last cacheable block');
  }
  if (ttls.length > MAX_BREAKPOINTS) {
    reject(`A maximum of ${MAX_BREAKPOINTS} blocks with cache_control may be provided. Found ${ttls.length}.`);
  }
  if (ttls.some((ttl, index) => ttl === '1h' && ttls[index - 1] === '5m')) {
    reject("A ttl='1h' cache_control block must not come after a ttl='5m' cache_control block.");
  }
}
