// The page says "backed up off-site" only of what the store has confirmed.
import { test } from 'node:test';
import { uniqueJpeg } from '../../support/fixtures.js';
import { FaultyProxy, faults, needsS3, S3Server } from '../../support/s3.js';
import { PHONE } from '../chromium.js';
import { startSignedIn } from '../start.js';

test('the off-site copy in Details and on the admin page', needsS3, async (t) => {
  const server = new S3Server();
  t.after(() => server.close());
  const proxy = await new FaultyProxy(t, await server.start()).start();
  proxy.always(/^PUT .*originals\//, faults.full);
  const { app, visit, page } = await startSignedIn(t, {
    settings: server.place().settings(proxy),
    admin: true,
    device: PHONE,
    prepare: (ann) => ann.addReady(uniqueJpeg(), 'pier.jpg'),
    at: '/admin',
  });
  const row = page.locator('.rows > li').filter({ hasText: 'Off-site copy' });
  await visit.sees('Failing', row);
  await visit.sees('1 file waits', row);
  await visit.assertFitsScreen();

  proxy.heal();
  await app.admin('replica', 'sync');
  await visit.sees('Up to date', row);
  await page.goto(new URL('/', page.url()).href);
  await visit.openViewer('pier.jpg');
  await visit.button('Details').click();
  await visit.sees('Original backed up off-site');
});
