// Follows the dead letters that were just replayed, and says how they went.
import { call, messageOf } from '../api/client.js';
import { inBatches } from '../api/photos.js';
import { html } from '../lib/html.js';
import { Failure } from '../ui/rows.js';
import { useEffect, useState } from '../vendor/hooks.js';
import { BATCH, named } from './parts.js';

/** @import { Replay } from './types.js' */

const PAUSE_MS = 1000;
const ERRORS_SHOWN = 5;

/** @type {Record<Replay['state'], string>} */
const STATES = {
  succeeded: 'succeeded',
  failed: 'failed again',
  retrying: 'failed again, and will be retried',
  parked: 'cannot run yet',
  running: 'not finished yet',
};

/** @param {Replay} replay */
const isOver = ({ state }) => state === 'succeeded' || state === 'failed';

/** @param {string[]} ids */
function useReplays(ids) {
  const [known, setKnown] = useState({ replays: /** @type {Replay[]} */ ([]), error: '' });
  useEffect(() => {
    let isWanted = true;
    let timer = 0;

    /** @type {(over: Replay[], open: string[]) => Promise<void>} */
    async function ask(over, open) {
      const replays = [...over];
      for (const batch of inBatches(open, BATCH)) {
        replays.push(...(await call('GET', `/admin/dlq/replays?ids=${batch}`)).data);
      }
      if (!isWanted) return;
      setKnown({ replays, error: '' });
      const left = replays.filter((it) => !isOver(it)).map(({ id }) => id);
      if (left.length > 0) timer = setTimeout(follow, PAUSE_MS, replays.filter(isOver), left);
    }

    /** @type {(over: Replay[], open: string[]) => Promise<void>} */
    const follow = (over, open) =>
      ask(over, open).catch((problem) => setKnown({ replays: over, error: messageOf(problem) }));

    follow([], ids);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [ids]);
  return known;
}

/** @param {{ ids: string[] }} props Give it a key, or it shows the last replay's outcome at first. */
export function ReplayOutcome({ ids }) {
  const { replays, error } = useReplays(ids);
  const sentences = Object.entries(STATES).map(([name, words]) => {
    const count = replays.filter(({ state }) => state === name).length;
    return count > 0 ? ` ${count.toLocaleString()} ${words}.` : '';
  });
  const troubled = replays.filter((replay) => replay.error);

  return html`
    <div class=${troubled.length > 0 ? 'note warn' : 'note'}>
      <p>${`Replayed ${ids.length.toLocaleString()}.${sentences.join('')}`}</p>
      ${troubled.slice(0, ERRORS_SHOWN).map((it) => html`<p>${named(it.about)}${it.about && ': '}${it.error}</p>`)}
    </div>
    <${Failure} text=${error} />
  `;
}
