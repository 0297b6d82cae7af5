// The cards of "On this day": one for each earlier year that has photos of today's date.
import { call } from '../api/client.js';
import { countOf } from '../lib/format.js';
import { html } from '../lib/html.js';
import { useEffect, useState } from '../vendor/hooks.js';
import { Cover, searchAddress } from './parts.js';

/** @import { Month, Photo } from '../api/types.js' */

const YEARS_SHOWN = 12;

/** @param {{ date: string, yearsAgo: number, count: number }} props */
function YearCard({ date, yearsAgo, count }) {
  const [cover, setCover] = useState(/** @type {Photo | null} */ (null));
  const year = date.slice(0, 'YYYY'.length);
  const filters = { onThisDay: date.slice('YYYY-'.length), from: date, to: date };

  useEffect(() => {
    call('GET', `/photos?${new URLSearchParams({ ...filters, status: 'ready', limit: '1' })}`).then(
      ({ data }) => setCover(data[0] ?? null),
      () => setCover(null), // the card leads to the photos all the same
    );
  }, [date, count]);

  return html`
    <a href=${searchAddress(filters)} title="${countOf(count, 'photo')} from ${year}">
      <${Cover} photo=${cover} icon="calendar" />
      <span>${countOf(yearsAgo, 'year')} ago</span>
    </a>
  `;
}

/** @param {{ day: string, thisYear: number, months: Month[] }} props `day` is MM-DD. */
export function YearCards({ day, thisYear, months }) {
  const cards = months.slice(0, YEARS_SHOWN).map(({ month, count }) => {
    const year = month.slice(0, 'YYYY'.length);
    return html`<${YearCard} key=${year} date="${year}-${day}" yearsAgo=${thisYear - Number(year)} count=${count} />`;
  });
  return html`
    <div class="year-cards">
      ${cards}
      ${
        months.length > 1 &&
        html`<a href=${searchAddress({ onThisDay: day })}>
          <${Cover} icon="calendar" /><span>Every year</span>
        </a>`
      }
    </div>
  `;
}
