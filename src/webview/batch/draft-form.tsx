import { useState } from 'preact/hooks';
import type { DraftView, Form, ToolChoice } from '../../batch-protocol';
import { PromptBox } from './prompt-box';
import { toDraft } from './state';

const edit = (change: Partial<Form>) => toDraft({ type: 'edit', change });
const namesIn = (list: string) => list.split(/[,;]/).flatMap((name) => name.trim() || []);

/** The text fields are filled once. From then on they lead, and the host follows. */
export function DraftForm({ view }: { view: DraftView }) {
  const { form, noun, placeholders, models, tools, plan, sending } = view;
  const [initial] = useState(form);
  const isOn = (tool: ToolChoice) => tools.some((each) => each.tool === tool && each.on);
  const toggle = (tool: ToolChoice, on: boolean) =>
    edit({ tools: tools.filter((each) => (each.tool === tool ? on : each.on)).map((each) => each.tool) });
  return (
    <section class="form" aria-label="Choices">
      <div class="setting">
        <label for="prompt">Prompt</label>
        <p class="hint" id="prompt-hint">
          Asked for each {noun}. {noun === 'row' ? 'Type {{ for a column.' : '{{file}} stands for its path.'}
        </p>
        <PromptBox initial={initial.prompt} names={placeholders} onChange={(prompt) => edit({ prompt })} />
      </div>
      <div class="setting">
        <label for="outputs">Output columns</label>
        <input
          id="outputs"
          class="field"
          defaultValue={initial.columns.join(', ')}
          placeholder="Optional, such as: licence, website"
          onInput={({ currentTarget }) => edit({ columns: namesIn(currentTarget.value) })}
        />
      </div>
      <div class="setting">
        <label for="model">Model</label>
        <select
          id="model"
          class="field"
          title="Batch prices, for a million tokens"
          value={form.model}
          onChange={({ currentTarget }) => edit({ model: currentTarget.value })}
        >
          {models.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </div>
      <fieldset class="setting">
        <legend>Tools</legend>
        <div class="choices">
          {tools.map(({ tool, label, on, off }) => (
            <label class="choice" title={off}>
              <input
                type="checkbox"
                checked={on}
                disabled={off !== undefined && !on}
                onChange={({ currentTarget }) => toggle(tool, currentTarget.checked)}
              />
              {label}
            </label>
          ))}
        </div>
        {tools.map(({ off }) => off && <p class="hint">{off}</p>)}
      </fieldset>
      <div class="pair">
        <div class="setting">
          <label for="searches">Searches per {noun}</label>
          <input
            id="searches"
            class="field"
            inputMode="numeric"
            disabled={!isOn('search')}
            defaultValue={initial.searches}
            onInput={({ currentTarget }) => edit({ searches: currentTarget.value })}
          />
        </div>
        <div class="setting">
          <label for="budget">Budget in dollars</label>
          <input
            id="budget"
            class="field"
            inputMode="decimal"
            defaultValue={initial.budget}
            placeholder={plan?.budget ?? 'Twice the estimate'}
            onInput={({ currentTarget }) => edit({ budget: currentTarget.value })}
          />
        </div>
      </div>
      <div class="setting">
        <h2>What is sent</h2>
        {plan && (
          <p class="first-prompt" title="The first prompt">
            {plan.firstPrompt}
          </p>
        )}
        <p class="hint lines">{sending.join('\n')}</p>
      </div>
    </section>
  );
}
