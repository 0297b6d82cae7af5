// "On this day", above the timeline. Its cards are loaded only on days that have something to show.
import { useChanges } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { lazy } from '../shell/lazy.js';
import { Resource } from '../state/resource.js';
import { router } from '../state/router.js';
import { useLayoutEffect, useState } from '../vendor/hooks.js';

/** @import { Month } from '../api/types.js' */

const YearCards = lazy(() => import('./year-cards.js').then((it) => it.YearCards), ['explore']);

/** Whether the strip was there when the page was left. Back must find the same layout at once. */
let wasShown = false;

/** By the viewer's own clock and time zone. */
function today() {
  const now = new Date();
  const parts = [now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, '0'));
  return { day: parts.join('-'), year: now.getFullYear() };
}

/**
 * The timeline stays invisible until it is known whether the strip goes above it. The strip never
 * appears or goes later on, since that would move the photos under the pointer.
 */
export function OnThisDay() {
  const [{ day, year }] = useState(today);
  const [months] = useState(
    () =>
      /** @type {Resource<Month[]>} */ (
        new Resource(`/months?onThisDay=${day}&to=${year - 1}&status=ready`)
      ),
  );
  const [isShown, setShown] = useState(router.isReturning ? wasShown : null);
  useChanges(months);

  useLayoutEffect(() => {
    if (isShown === false) return;
    months.reload().then(() => setShown(Boolean(months.data?.length)));
  }, []);
  useLayoutEffect(() => {
    wasShown = Boolean(isShown);
    if (isShown) return months.follow();
  }, [isShown]);

  if (isShown === null) return html`<div class="on-this-day undecided" />`;
  if (!isShown) return null;
  return html`
    <section class="on-this-day" aria-label="On this day">
      <h2>On this day</h2>
      ${
        months.data?.length === 0
          ? html`<p class="rows-note">No photos of this day are left.</p>`
          : html`<${YearCards} day=${day} thisYear=${year} months=${months.data ?? []} />`
      }
    </section>
  `;
}
