import { Icon } from '../controls/icon';
import { settings } from '../state/panel';
import { modelName } from './model-name';

export function Footer() {
  const current = settings.value;
  return (
    <div class="footer">
      {current && (
        <span class="model" title={current.model}>
          {modelName(current.model)}
        </span>
      )}
      {current?.zeroDataRetention && (
        <span class="caption" title="Zero Data Retention is on">
          <Icon name="shield" />
          ZDR
        </span>
      )}
    </div>
  );
}
