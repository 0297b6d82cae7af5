// A shared library, and a link to a selection that is changed later.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { becomes } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { addDays } from '../library.js';
import { carryOn, openTab, startSignedIn } from '../start.js';

test('a partner sees a library, takes it into the timeline, and loses it again', async (t) => {
  const { app, ann, visit } = await startSignedIn(t, { settings: {}, at: '/app/account' });
  await app.addUser('bob', { password: true });
  await ann.addReady(uniqueJpeg(), 'heron.jpg');
  const bob = await openTab(t, app, PHONE);
  await bob.signIn('bob', '/app/account');

  await visit.button('Share library').click();
  await visit.answer('Share library');
  await bob.page.getByLabel(`Show ${ann.name}’s photos among mine`).check();
  await bob.sees('Does not see your library. Shares theirs with you.');
  await bob.assertFitsScreen();
  await bob.assertAccessible();
  await bob.page.getByRole('link', { name: 'Their library' }).click();
  await bob.openViewer('heron.jpg');
  await bob.button('Add to favourites').click();
  await bob.button('Remove from favourites').waitFor();
  await becomes(() => bob.button('Move to trash').count(), 0);
  await bob.goto('/');
  await ann.addReady(uniqueJpeg(), 'egret.jpg');
  await bob.thumbnail('egret.jpg');

  await visit.button('Stop sharing').click();
  await visit.answer('Stop sharing');
  await bob.sees('No photos yet');
});

test('a selection is shared by a link, whose terms change under the same address', async (t) => {
  const { app, ann, visit, page } = await carryOn(t, { prepare: (owner) => addDays(owner, 3) });
  for (const name of ['1.jpg', '2.jpg'])
    await page.getByRole('checkbox', { name: `Select ${name}` }).click();
  await visit.button('Share').click();
  await visit.answer('Create link');
  await page.getByAltText('QR code of the link').waitFor();
  await page.keyboard.press('Escape');
  const [link] = expect(200, await ann.get('/shares'));
  const visitor = await openTab(t, app, PHONE);
  await visitor.page.goto(visitor.origin + new URL(link.url).pathname);
  await visitor.sees('2 photos');

  await visit.follow('Links');
  await visit.button('Change').click();
  await page.getByLabel('Allow downloads').uncheck();
  await visit.assertAccessible();
  await visit.answer('Save', { Title: 'Herons' });
  await visit.sees('No downloads');
  await visitor.sees('Herons');
  await becomes(() => visitor.button('Download all').count(), 0);
  assert.deepEqual(visit.requestsBy('PATCH').at(-1).postDataJSON(), {
    title: 'Herons',
    allowDownload: false,
  });
});
