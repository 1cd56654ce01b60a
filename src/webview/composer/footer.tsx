import type { PanelSettings } from '../../protocol';
import { Icon } from '../controls/icon';
import { post } from '../host';
import { settings, status } from '../state/panel';
import { ChatUsage } from '../usage/chat-usage';

/** The policy and the chat's size and cost at a glance, under the composer. */
export function Footer() {
  const { usage } = status.value;
  return (
    <div class="footer">
      {settings.value && <PolicyChips {...settings.value} />}
      {usage && <ChatUsage {...usage} />}
    </div>
  );
}

function PolicyChips({ domains, linksReason, zeroDataRetention, retentionUnknown }: PanelSettings) {
  const showPolicy = () => post({ type: 'remedy', remedy: 'showPolicy' });
  const unknown = retentionUnknown ? ', but it is not known whether this model qualifies' : '';
  return (
    <>
      <button type="button" class="chip domains" title={domains.tooltip} onClick={showPolicy}>
        <Icon name={domains.filtered ? 'filter' : 'globe'} />
        <span class="domains-text">{domains.label}</span>
      </button>
      {linksReason && (
        <button
          type="button"
          class="chip"
          aria-label="Links in files can be fetched"
          title={linksReason}
          onClick={showPolicy}
        >
          <Icon name="link" />
        </button>
      )}
      {zeroDataRetention && (
        <button type="button" class="chip" title={`Zero Data Retention is on${unknown}`} onClick={showPolicy}>
          <Icon name={retentionUnknown ? 'warning' : 'shield'} />
          {retentionUnknown ? 'ZDR?' : 'ZDR'}
        </button>
      )}
    </>
  );
}
