import type { Mode, PanelSettings } from '../../protocol';
import { Icon } from '../controls/icon';
import { post } from '../host';
import { settings } from '../state/panel';
import { modelName } from './model-name';

const MODES: Record<Mode, { label: string; hint: string }> = {
  plan: { label: 'Plan', hint: 'Only reads and researches' },
  ask: { label: 'Ask', hint: 'Asks before edits and commands' },
  edit: { label: 'Edit', hint: 'Edits freely, and asks before commands' },
  auto: { label: 'Auto', hint: 'Edits and runs commands freely' },
};

/** What this chat runs with: inside the composer, beside Send. */
export function Choices() {
  const current = settings.value;
  if (!current) return <div class="choices" />;
  return (
    <div class="choices">
      <select
        class="chip"
        aria-label="Mode"
        title={MODES[current.mode].hint}
        value={current.mode}
        onChange={(event) => post({ type: 'setMode', mode: event.currentTarget.value as Mode })}
      >
        {current.modes.map((mode) => (
          <option key={mode} value={mode}>
            {MODES[mode].label}
          </option>
        ))}
      </select>
      <span class="chip model" title={current.model}>
        {modelName(current.model)}
      </span>
    </div>
  );
}

/** The policy at a glance, under the composer. */
export function Footer() {
  const current = settings.value;
  return <div class="footer">{current && <PolicyChips {...current} />}</div>;
}

function PolicyChips({ domains, zeroDataRetention, retentionUnknown }: PanelSettings) {
  const showPolicy = () => post({ type: 'remedy', remedy: 'showPolicy' });
  const unknown = retentionUnknown ? ', but it is not known whether this model qualifies' : '';
  return (
    <>
      <button type="button" class="chip" title={domains.tooltip} onClick={showPolicy}>
        <Icon name={domains.filtered ? 'filter' : 'globe'} />
        {domains.label}
      </button>
      {zeroDataRetention && (
        <button type="button" class="chip" title={`Zero Data Retention is on${unknown}`} onClick={showPolicy}>
          <Icon name={retentionUnknown ? 'warning' : 'shield'} />
          {retentionUnknown ? 'ZDR?' : 'ZDR'}
        </button>
      )}
    </>
  );
}
