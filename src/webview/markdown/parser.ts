import MarkdownIt from 'markdown-it';
import { webUrl } from '../controls/web-url';
import { placeInLink } from './file-places';

function createParser() {
  // A reference definition would let a later block change an earlier one, and each block is parsed on its own.
  const created = new MarkdownIt({ html: false, linkify: true }).disable('reference');
  // Otherwise a file name such as main.py would be taken for a host.
  created.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
  created.validateLink = (url) => (webUrl(url) ?? placeInLink(url)) !== undefined;
  return created;
}

export const parser = createParser();

/** Finds where blocks begin, without the cost of reading what is in them. */
export const outliner = createParser().disable(['inline', 'linkify']);
