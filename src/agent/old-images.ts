import { count } from '../base/text';
import type { History } from '../log/history/history';
import { imagesIn, type PlacedImage } from '../log/history/images';
import type { Log } from '../log/log';
import { longestSide } from '../workspace/media/media';

/** The API takes more images than this only if none is longer than `SMALL_PIXELS` on a side, and then up to 100. */
const MOST_IMAGES = 20;
const MOST_SMALL_IMAGES = 100;
const SMALL_PIXELS = 2000;
/** Half of what a request may hold. */
const MOST_BYTES = 16_000_000;

/** Leaving images out costs the prompt cache and the model's thinking, so many go at once, and seldom. */
const USUAL_IMAGES = 10;
const KEPT_IMAGES = 2;
const FEWEST_WORTH_IT = 5;

const dataOf = ({ image }: PlacedImage) => (image.source.type === 'base64' ? image.source.data : '');

/**
 * Every request repeats the chat, so its images have to be bounded. Those since the user's last message stay for as
 * long as the API allows. To be called before each request, also while a server call is pending.
 */
export function shedOldImages(log: Log): void {
  const images = log.history.slots.flatMap(imagesIn);
  const bytes = images.reduce((sum, image) => sum + dataOf(image).length, 0);
  const atLimit = images.length > MOST_IMAGES || bytes > MOST_BYTES;
  if (!atLimit && images.length <= USUAL_IMAGES) return;

  const firstUnseen = lastAnswer(log.history) + 1;
  const lastMessage = log.entries.findLastIndex(({ type }) => type === 'user');
  const keptFrom = atLimit ? firstUnseen : Math.min(firstUnseen, lastMessage);
  const old = images.slice(0, -KEPT_IMAGES).filter(({ entry }) => entry < keptFrom);
  if (!atLimit && old.length < FEWEST_WORTH_IT) return;

  const kept = images.slice(old.length);
  const isLarge = (image: PlacedImage) => longestSide(Buffer.from(dataOf(image), 'base64')) > SMALL_PIXELS;
  const most = kept.length > MOST_IMAGES && kept.some(isLarge) ? MOST_IMAGES : MOST_SMALL_IMAGES;
  const excess = kept.slice(most);
  if (old.length + excess.length === 0) return;
  log.append({ type: 'digest', of: 'images', ids: [...old, ...excess].map(({ id }) => id) });
  if (excess.length > 0) {
    const text = `One request can carry ${most} images of this size, so ${count(excess.length, 'image')} did not go with it. Claude was told, and can ask for the rest.`;
    log.append({ type: 'notice', level: 'info', text });
  }
}

/** The entry of the model's last response. A summary answers nothing: the messages that it kept come after it. */
function lastAnswer({ slots }: History): number {
  const at = slots.findLastIndex(({ role }) => role === 'assistant');
  return Math.min(slots[at]?.position.entry ?? -1, (slots[at + 1]?.position.entry ?? Infinity) - 1);
}
