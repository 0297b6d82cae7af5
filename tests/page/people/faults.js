// The admin page tells of a fault wherever the admin is, until it is cured.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { zeroTable } from '../../support/faults.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { fsck, originalOf, rot } from '../../support/maintenance.js';
import { PHONE } from '../chromium.js';
import { startSignedIn } from '../start.js';

test('faults on the admin page', async (t) => {
  const options = { settings: {}, admin: true, device: PHONE, at: '/admin' };
  const { app, ann, visit, page } = await startSignedIn(t, options);
  const row = (hasText) => page.locator('.rows > li').filter({ hasText });
  const fault = (hasText) => page.getByRole('alert').filter({ hasText });

  await t.test('a failed backup, beside the time of the last good one', async () => {
    const backup = path.join(app.folder, 'backup');
    await visit.sees('None yet', row('Backup'));
    await app.admin('backup', backup);
    await visit.sees('Last good backup:');
    assert.equal((await app.cli(['backup', path.join(app.folder, 'no', 'disk')])).status, 1);
    await visit.sees('Not backed up', row('Last good backup:'));
    await fault('The last backup failed').waitFor();
    await visit.assertAccessible();
    await visit.assertFitsScreen();

    await visit.follow('Accounts');
    await row(ann.name).waitFor();
    await fault('The last backup failed').waitFor();
    await app.admin('backup', backup);
    await fault('backup').waitFor({ state: 'detached' });
    await visit.follow('Pipeline');
  });

  await t.test('damage that fsck found', async () => {
    const bytes = uniqueJpeg();
    const original = originalOf(app, await ann.add(bytes));
    await visit.sees('No known fault');
    rot(original);
    await fsck(app);
    await fault('The last fsck failed').waitFor();
    await visit.sees('Has faults');
    fs.writeFileSync(original, bytes);
    await fsck(app);
    await visit.sees('No known fault');
  });

  for (const table of ['photos', 'status_counts']) {
    await t.test(`a zeroed page of ${table}`, async () => {
      visit.expectErrors(/status of 50[03]|net::ERR_/);
      await app.stop();
      const writeBack = zeroTable(app, table);
      await app.start();
      await page.reload();
      await fault('The database is damaged').waitFor();
      await app.stop();
      writeBack();
      await app.start();
      await fsck(app);
      await visit.sees('No known fault');
    });
  }
});
