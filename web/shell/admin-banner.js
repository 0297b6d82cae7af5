// One line above an admin's photos that says what is wrong with the server.
import { call } from '../api/client.js';
import { DAY_MS } from '../lib/format.js';
import { html } from '../lib/html.js';
import { Icon } from '../ui/icon.js';
import { IconButton } from '../ui/icon-button.js';
import { useEffect, useState } from '../vendor/hooks.js';

/** @import { Warning } from '../api/types.js' */

const STORAGE_KEY = 'dismissed-warnings';
const REFRESH_MS = 60_000;

/** A fault puts photos at risk, so it comes back sooner. */
const HIDDEN_MS = { fault: DAY_MS, other: 90 * DAY_MS };

/** @returns {Record<string, number>} Until when each warning is hidden, by its code. */
function loadDismissals() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}');
  } catch {
    return {};
  }
}

/**
 * The session knows no faults that need the database, such as a failed backup. The status does.
 * @param {Warning[]} ofSession
 */
function useWarnings(ofSession) {
  const [warnings, setWarnings] = useState(ofSession);
  useEffect(() => {
    function refresh() {
      if (document.hidden) return;
      call('GET', '/admin/status').then(
        ({ data }) => setWarnings(data.warnings),
        () => {}, // the last known warnings stay
      );
    }
    refresh();
    const timer = setInterval(refresh, REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  return warnings;
}

/** @param {{ warnings: Warning[] }} props The session's, the gravest first. */
export function AdminBanner({ warnings }) {
  const [dismissals, setDismissals] = useState(loadDismissals);
  const shown = useWarnings(warnings).filter(({ code }) => !(dismissals[code] > Date.now()));
  if (shown.length === 0) return null;

  function dismiss() {
    const all = { ...dismissals };
    for (const { code, fault } of shown)
      all[code] = Date.now() + HIDDEN_MS[fault ? 'fault' : 'other'];
    setDismissals(all);
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(all));
    } catch {
      // Then it lasts until the page is left.
    }
  }

  const [{ title, fault }, ...others] = shown;
  return html`
    <div class=${fault ? 'banner short fault' : 'banner short'} role=${fault ? 'alert' : 'note'}>
      <${Icon} name="warning" />
      <span>
        ${`${title[0].toUpperCase()}${title.slice(1)}. `}
        <a href="/admin">${others.length > 0 ? `See all ${shown.length}` : 'Details'}</a>
      </span>
      <${IconButton} icon="close" label="Dismiss warning" onClick=${dismiss} />
    </div>
  `;
}
