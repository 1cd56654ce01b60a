import { AxeBuilder } from '@axe-core/playwright';
import { ACTIVITY, ANSWER, ATTACHED, BUSY, CALLS, CHART, MENTIONS, TROUBLE, WORK } from '../rig/panel-gallery';
import { expect, IDLE, RUNNING, test, THEMES, USAGE } from '../rig/panel-page';

for (const theme of THEMES) {
  test(`every card and state fits 300 and 600 px, and passes axe, in ${theme}`, async ({ panel, page }) => {
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await panel.open(theme);
    const check = async (name: string, height = 1000) => {
      for (const width of [600, 300]) {
        await page.setViewportSize({ width, height });
        await page.screenshot({ path: `test-results/screens/panel/${theme}-${width}-${name}.png` });
        const overflow = await page.evaluate(() =>
          Array.from(document.querySelectorAll('[role=log], .dock'), (part) => part.scrollWidth - part.clientWidth),
        );
        expect.soft(overflow, `${name} at ${width} px`).toEqual([0, 0]);
      }
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .options({ resultTypes: ['violations'] })
        .analyze();
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      expect.soft(found, name).toEqual([]);
    };
    const openAll = () =>
      panel.log.evaluate((log) =>
        log.querySelectorAll<HTMLElement>('[aria-expanded=false]').forEach((each) => each.click()),
      );

    await check('empty', 500);
    await panel.settings({ hasKey: false });
    await check('no-key', 500);

    await panel.settings({
      zeroDataRetention: true,
      effort: 'medium',
      domains: { label: '3 domains', tooltip: '', filtered: true },
    });
    await panel.show(ANSWER, { ...IDLE, usage: USAGE });
    await page.getByRole('link', { name: 'Source 1' }).focus();
    await check('answer');

    await panel.show(CALLS, { ...RUNNING, compacting: true, usage: { ...USAGE, contextTokens: 170_000 } }, 'opened');
    await openAll();
    await panel.button('85% of context').click();
    await check('opened', 1400);

    const queued = [{ id: '1', text: 'And update the lock file when you are done' }];
    await panel.show(BUSY, { ...RUNNING, queued, usage: USAGE }, 'busy');
    await panel.composer.fill('Two\nlines');
    await check('busy');

    await panel.settings();
    await panel.show(WORK, { ...IDLE, planReady: true, latestChange: 5, usage: USAGE }, 'work');
    await panel.send({ type: 'image', id: 'chart.svg', dataUrl: CHART });
    await openAll();
    await panel.button('This chat: $0.08').click();
    await check('work', 1100);

    await panel.show(TROUBLE, { ...IDLE, resume: 'retry', attached: ATTACHED }, 'trouble');
    await panel.send(
      { type: 'activity', activity: ACTIVITY },
      { type: 'editorContext', chip: { kind: 'file', label: 'vite.config.ts' } },
    );
    await panel.button('Edit message').click();
    await check('trouble');

    await panel.send({ type: 'activity', activity: { commands: [], servers: [] } });
    await panel.show([], IDLE, 'mentions');
    await panel.composer.fill('Explain @r');
    await panel.send({ type: 'mentions', query: 'r', options: MENTIONS });
    await check('mentions', 500);
  });
}
