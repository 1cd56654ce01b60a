import type { Source } from '../../protocol';
import { Link } from '../controls/link';
import { hostOf } from '../controls/web-url';

export function Sources({ sources }: { sources: Source[] }) {
  if (sources.length === 0) return null;
  return (
    <div class="sources" role="group" aria-label="Sources">
      <p class="caption">Sources</p>
      <ul>
        {sources.map(({ number, title, url }) => (
          <li key={number}>
            <span class="badge">{number}</span>
            <Link class="source-title" url={url} title={`${title}\n${url ?? ''}`}>
              {title || url}
            </Link>
            <span class="source-host">
              {hostOf(url)}
              {url?.match(/#.+/)}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
