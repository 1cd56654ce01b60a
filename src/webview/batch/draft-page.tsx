import { useEffect, useRef, useState } from 'preact/hooks';
import { count } from '../../base/text';
import type { DraftView, LayoutChoice } from '../../batch-protocol';
import { Icon } from '../controls/icon';
import { DraftForm } from './draft-form';
import { Grid } from './grid';
import { Button, Header, Notice, Tabs } from './parts';
import { RowAnswer } from './row-answer';
import { toDraft } from './state';

const LAYOUT_LABELS: Record<LayoutChoice['of'], string> = {
  sheet: 'Sheet',
  separator: 'Separator',
  header: 'Header row',
};
const ALL_ROWS = { text: '' };

export function DraftPage({ view }: { view: DraftView }) {
  const { title, size, trial, complete, plan } = view;
  const [wanted, setWanted] = useState<'Input' | 'Trial'>('Trial');
  const shown = trial ? wanted : 'Input';
  const isComplete = useRef(complete && plan !== undefined);
  useEffect(() => {
    const focus = () => {
      if (document.activeElement === document.body)
        document.getElementById(isComplete.current ? 'submit' : 'prompt')?.focus();
    };
    // A tab that is restored in the background must not take the focus.
    if (document.hasFocus()) focus();
    else addEventListener('focus', focus, { once: true });
  }, []);
  return (
    <main class="page">
      <Header title={title} about={size} step={trial ? 'Trial' : 'Draft'} />
      <div class="draft">
        <DraftForm view={view} />
        <section class="preview" aria-label={shown}>
          {trial && <Tabs names={['Input', 'Trial']} shown={shown} onShow={setWanted} />}
          {trial && shown === 'Trial' ? <Trial trial={trial} busy={view.busy === 'trying'} /> : <Preview view={view} />}
        </section>
      </div>
      <Footer view={view} onTry={() => setWanted('Trial')} />
    </main>
  );
}

function Preview({ view: { layout, oddRows, skipped, columns, noun } }: { view: DraftView }) {
  const arrange = (of: LayoutChoice['of'], value: string) =>
    toDraft({ type: 'arrange', change: of === 'header' ? { header: Number(value) } : { [of]: value } });
  return (
    <>
      {layout.length > 0 && (
        <div class="toolbar">
          {layout.map(({ of, value, options }) => (
            <div key={of} class="inline" data-of={of}>
              <label for={of}>{LAYOUT_LABELS[of]}</label>
              <select
                id={of}
                class="field"
                value={value}
                onChange={({ currentTarget }) => arrange(of, currentTarget.value)}
              >
                {options.map((option) => (
                  <option key={option.value} value={option.value}>
                    {option.label}
                  </option>
                ))}
              </select>
            </div>
          ))}
        </div>
      )}
      {oddRows.length > 0 && (
        <Notice level="warning">
          <fieldset>
            <legend>
              {noun === 'row' ? 'These rows may not be data.' : 'Check these files.'} Only what is ticked is sent.
            </legend>
            {oddRows.map(({ text, sent }, group) => (
              <label class="choice">
                <input
                  type="checkbox"
                  checked={sent}
                  onChange={({ currentTarget }) =>
                    toDraft({ type: 'includeOddRows', group, sent: currentTarget.checked })
                  }
                />
                {text}
              </label>
            ))}
          </fieldset>
        </Notice>
      )}
      {skipped && (
        <Notice level="info">
          <details>
            <summary>{skipped.text}</summary>
            <p class="lines skipped" tabIndex={0}>
              {skipped.files.join('\n')}
            </p>
          </details>
        </Notice>
      )}
      <Grid
        key={layout.map(({ value }) => value).join()}
        label="Preview"
        columns={columns}
        query={ALL_ROWS}
        ticks
        onChoose={({ index, sent }) => sent !== undefined && toDraft({ type: 'includeRow', index, sent: !sent })}
      />
    </>
  );
}

function Trial({ trial, busy }: { trial: NonNullable<DraftView['trial']>; busy: boolean }) {
  return (
    <div class="answers" role="tabpanel" aria-label="Trial" tabIndex={0}>
      {trial.outdated && (
        <Notice level="info">The draft has changed since this trial. Try again to see its answers.</Notice>
      )}
      {trial.rows.map((row) => (
        <RowAnswer key={row.index} row={row} pending={busy && row.status === 'waiting'} />
      ))}
      {!busy && <p class="hint">{trial.note}</p>}
    </div>
  );
}

function Footer({ view, onTry }: { view: DraftView; onTry: () => void }) {
  const { plan, problem, offline, busy, trial, noun } = view;
  const tryLabel = trial ? 'Try Again' : `Try ${count(plan?.trialRows ?? 3, noun === 'row' ? 'Row' : 'File')}`;
  const error = problem?.level === 'error' ? problem.text : offline;
  return (
    <footer class="foot">
      <p class="verdict" role="status">
        {error !== undefined && <Icon name="error" />}
        {error === undefined && plan?.warning && <Icon name="warning" />}
        <span>
          {error ?? problem?.text}
          {error === undefined && plan && (
            <>
              <strong>{plan.summary}</strong> · {plan.cost}. {plan.warning}
            </>
          )}
        </span>
      </p>
      <div class="actions">
        {offline && <Button onClick={() => toDraft({ type: 'setApiKey' })}>Set API Key</Button>}
        <Button onClick={() => toDraft({ type: 'discard' })}>Discard</Button>
        <Button
          disabled={busy !== 'trying' && (!plan || busy !== undefined)}
          title="Runs the first few at once, at the full price"
          onClick={() => {
            onTry();
            toDraft({ type: busy === 'trying' ? 'stopTrial' : 'try' });
          }}
        >
          {busy === 'trying' ? 'Stop Trial' : tryLabel}
        </Button>
        <Button id="submit" primary disabled={!plan || busy !== undefined} onClick={() => toDraft({ type: 'submit' })}>
          Submit
        </Button>
      </div>
    </footer>
  );
}
