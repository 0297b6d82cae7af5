// The admin page, which shows the section that its address names.
import { useChanges, useWindowEvent } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { TopBar } from '../shell/top-bar.js';
import { Feed } from '../state/feed.js';
import { Banner } from '../ui/banner.js';
import { Icon } from '../ui/icon.js';
import { tag } from '../ui/parts.js';
import { Failure, Loading } from '../ui/rows.js';
import { Toasts } from '../ui/toasts.js';
import { useEffect, useState } from '../vendor/hooks.js';
import { Accounts } from './accounts.js';
import { Audit } from './audit.js';
import { DeadLetters } from './dead-letters.js';
import { History } from './history.js';
import { Issues } from './issues.js';
import { total } from './parts.js';
import { Pipeline } from './pipeline.js';
import { LiveStatus } from './status.js';
import { Webhooks } from './webhooks.js';

/** @import { Session } from '../state/session.js' */

const SECTIONS = [
  { name: 'pipeline', title: 'Pipeline', View: Pipeline },
  { name: 'dead-letters', title: 'Dead letters', View: DeadLetters },
  { name: 'history', title: 'History', View: History },
  { name: 'issues', title: 'Issues', View: Issues },
  { name: 'accounts', title: 'Accounts', View: Accounts },
  { name: 'webhooks', title: 'Webhooks', View: Webhooks },
  { name: 'audit', title: 'Audit', View: Audit },
];

/** The address ends in #SECTION or #SECTION/SUBJECT. A subject is safe to put in a path. */
function useSection() {
  const [hash, setHash] = useState(location.hash);
  useWindowEvent('hashchange', () => setHash(location.hash));
  const [, name, subject = ''] = hash.match(/^#([a-z-]+)(?:\/([\w-]+))?$/) ?? [];
  return { section: SECTIONS.find((it) => it.name === name) ?? SECTIONS[0], subject };
}

/** @param {{ session: Session }} props */
export function AdminPage({ session }) {
  const [feed] = useState(() => new Feed());
  const [live] = useState(() => new LiveStatus());
  const { section, subject } = useSection();
  useChanges(live);
  useEffect(() => feed.start(), [feed]);
  useEffect(() => live.start(), [live]);
  const letters = total(live.data?.deadLetters ?? {});
  const faults = live.data?.warnings.filter(({ fault }) => fault) ?? [];

  const links = SECTIONS.map(
    ({ name, title, View }) => html`
      <a href="#${name}" aria-current=${name === section.name ? 'page' : null}>
        ${title}${View === DeadLetters && letters > 0 && tag(letters.toLocaleString(), 'bad')}
      </a>`,
  );

  return html`
    <${TopBar} session=${session} feed=${feed}>
      <a class="button primary" href="/"><${Icon} name="picture" /><span>Photos</span></a>
    <//>
    <div class="admin">
      <nav aria-label="Administration">${links}</nav>
      <main tabindex="-1">
        <h1 class="unseen">Administration</h1>
        <${Failure} text=${live.error} />
        ${faults.map(({ code, message }) => html`<${Banner} key=${code} text=${message} isFault />`)}
        ${
          live.data
            ? html`<${section.View} status=${live.data} subject=${subject} refresh=${() => live.refresh()} />`
            : !live.error && html`<${Loading} />`
        }
        <${Toasts} />
      </main>
    </div>
  `;
}
