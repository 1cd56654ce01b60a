import type { Mode } from '../../protocol';
import { Icon } from '../controls/icon';
import { post } from '../host';
import { settings } from '../state/panel';
import { modelName } from './model-name';

const MODES: Record<Mode, { label: string; hint: string }> = {
  plan: { label: 'Plan', hint: 'Only reads and researches' },
  ask: { label: 'Ask first', hint: 'Asks before edits and commands' },
  edit: { label: 'Edit freely', hint: 'Edits freely, and asks before commands' },
  confined: { label: 'Work confined', hint: 'Edits freely, and runs commands confined to the workspace' },
  auto: { label: 'Unrestricted', hint: 'Edits and runs commands freely' },
};

/** What this chat runs with: inside the composer, beside Send. */
export function Choices() {
  if (!settings.value) return <div class="choices" />;
  const { mode, modes, model, effort, modelReason = '' } = settings.value;
  return (
    <div class="choices">
      <span class="mode">
        <select
          class="chip"
          aria-label="Mode"
          title={MODES[mode].hint}
          value={mode}
          onChange={(event) => post({ type: 'setMode', mode: event.currentTarget.value as Mode })}
        >
          {modes.map((each) => (
            <option key={each} value={each}>
              {MODES[each].label}
            </option>
          ))}
        </select>
        <Icon name="chevron-down" />
      </span>
      <button
        type="button"
        class="chip model"
        aria-label={`Select model: ${modelName(model)}${effort ? ` ${effort} effort` : ''}`}
        title={`Select model (${model}${effort ? `, ${effort} effort` : ''})\n${modelReason}`.trim()}
        onClick={() => post({ type: 'remedy', remedy: 'selectModel' })}
      >
        <span class="model-text">
          {modelName(model)} {effort && <span class="quiet">{effort}</span>}
        </span>
        <Icon name="chevron-down" />
      </button>
    </div>
  );
}
