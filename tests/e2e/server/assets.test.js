// The page's files are served from inside the executable.
// Runs on: release.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect } from '../../support/client.js';

test('a browser may keep the files that the page names, and no others', async (t) => {
  const { stranger } = await startAppliance(t);
  const index = await stranger.get('/');
  assert.equal(index.headers['cache-control'], 'no-cache');
  const [current] = index.bytes.toString().match(/\/assets\/\w+\/main\.js/);
  const kept = await stranger.get(current);
  assert.match(kept.headers['cache-control'], /immutable/);
  const guests = (await stranger.get('/s/no-such-link')).bytes.toString();
  assert.ok(guests.includes(current.replace('main.js', 'guest/')));

  for (const other of ['/assets/main.js', `/assets/${'0'.repeat(16)}/main.js`]) {
    const { headers, bytes } = await stranger.get(other);
    assert.deepEqual([headers['cache-control'], bytes], ['no-cache', kept.bytes]);
  }
  for (const end of ['', '/', '/none.js']) {
    expect(404, await stranger.get(current.replace('/main.js', end)));
  }
});
