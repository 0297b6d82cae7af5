import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { pipe, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { Receiver } from '../../support/receivers.js';
import { becomes } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { MARKUP } from '../library.js';
import { startSignedIn } from '../start.js';

test('a member is turned away politely, and loads none of the admin page', async (t) => {
  const { visit } = await startSignedIn(t, { device: PHONE, at: '/admin' });
  await visit.sees('This page is for admins');
  assert.ok(!visit.requests.some((request) => /\/admin[/.]/.test(request.url())));
});

test('administration on a phone', async (t) => {
  const options = { settings: {}, admin: true, device: PHONE, at: '/admin' };
  const { app, ann, visit, page } = await startSignedIn(t, options);
  const open = (section) => visit.goto(`/admin#${section}`);
  const row = (hasText) => page.getByRole('listitem').filter({ hasText });
  const follow = (name) => page.getByRole('link', { name }).first().click();
  const assertTidy = () => visit.assertFitsScreen().then(() => visit.assertAccessible());

  await t.test(
    'the pipeline shows work piling up behind a paused lane, draining, and a rescan',
    async () => {
      const stage = (hasText) => page.locator('.stages > div').filter({ hasText });
      await visit.button('Pause render').press('Enter');
      await visit.button('Resume render').waitFor();
      expect(202, await ann.upload(uniqueJpeg()));
      await visit.sees(/^oldest \d+ /, stage('Rendering'));
      await visit.button('Resume render').click();
      await visit.sees(/^1$/, stage('Ready'));

      const rescan = page.getByRole('region', { name: 'Rescan' });
      await app.admin('pause', 'scan');
      await app.admin('rescan');
      await visit.sees('It waits, since', rescan);
      await rescan.getByRole('progressbar').waitFor();
      await assertTidy();
      await app.admin('resume', 'scan');
      await visit.sees('Ended', rescan);
      await becomes(() => rescan.locator('dd').allInnerTexts(), ['1', '0', '0']);

      await visit.button('Pause uploads').click();
      await visit.sees('Uploads are paused');
      assert.equal((await ann.upload(uniqueJpeg())).status, 503);
      await app.admin('resume', 'uploads');
    },
  );

  await t.test(
    'dead letters are replayed and discarded with reasons that the audit trail keeps',
    async () => {
      await open('dead-letters');
      await Promise.all([1, 2].map(() => ann.add(truncatedJpeg())));
      await follow('Permanent 2');
      await row('attempt').getByRole('link').first().click();
      await row('Accepted').waitFor();
      await visit.sees('sleetgarden dlq replay');
      await assertTidy();
      await page.goBack();

      await visit.button('Discard').first().click();
      await visit.answer('Discard');
      await becomes(() => page.locator('dialog input:invalid').count(), 1);
      await visit.answer('Discard', { Reason: MARKUP });
      await visit.sees('Discarded 1.');
      assert.equal(app.count("dead_letters WHERE state = 'open'"), 1);
      await assertTidy();
      await visit.button('Replay all').click();
      await visit.answer('Replay all', { Reason: 'one more try' });
      await visit.sees('Replayed 1.');

      await follow('Audit');
      await visit.sees(MARKUP, row('dlq.discard'));
      await visit.sees('one more try', row('dlq.replay'));
    },
  );

  await t.test('the audit trail comes a page at a time', async () => {
    await open('issues');
    const admin = await app.signIn(ann.name);
    for (let n = 0; n < 26; n++) {
      expect(200, await admin.post('/admin/resume', { name: 'all', reason: `step ${n}.` }));
    }
    await follow('Audit');
    await row('step 25.').waitFor();
    await becomes(() => row('step 0.').count(), 0);
    await visit.button('Show more').click();
    await visit.sees(ann.name, row('step 0.'));
  });

  await t.test('the bell leads to an issue, and the issue to its photo’s history', async () => {
    await open('history');
    await page.getByLabel('File name or id').fill('unknown');
    await visit.button('Show history').click();
    await visit.sees('No photo has that file name or id');

    expect(204, await ann.post('/notifications/read', {}));
    const bob = await app.addUser('bob');
    const photoId = (await bob.add(uniqueJpeg())).id;
    expect(201, await bob.post('/issues', { title: MARKUP, description: 'Too dark', photoId }));
    await page.getByLabel('Notifications, 1 unread').click();
    await follow(`bob reported a problem: ${MARKUP}`);
    await visit.button('Close issue').click();
    await visit.sees('Closed', row('Too dark'));
    await follow('All issues');
    await visit.sees('What people have reported');
    await follow('Photo history');
    await visit.sees('.jpg of bob');
  });

  await t.test('a file that the scanner holds back is released, with a reason', async () => {
    await open('history');
    const [plain] = visit.save({ 'plain.jpg': uniqueJpeg() });
    const photo = await ann.add(pipe('zip', ['-qj', '-P', 'secret', '-', plain]));
    assert.equal(photo.downloadable, false);
    await page.getByLabel('File name or id').fill(photo.id);
    await visit.button('Show history').click();
    await visit.button('Release').click();
    await visit.answer('Release', { Reason: 'I made it' });
    await visit.dialogCloses();
    assert.equal((await ann.settled(photo.id)).downloadable, true);
  });

  await t.test(
    'an account is added, given a password and a quota, promoted and disabled',
    async () => {
      await open('accounts');
      await visit.button('Add account').click();
      await visit.answer('Add account', { Username: 'cat@home', Password: 'first password' });
      const cat = row('cat@home');
      await cat.getByRole('button', { name: 'Set password' }).click();
      await visit.answer('Set password', { 'New password': 'second password' });
      await visit.sees('cat@home has a new password');
      await app.signIn('cat@home', 'second password');

      await cat.getByRole('button', { name: 'Edit' }).click();
      await cat.getByLabel('Admin').check();
      await cat.getByLabel('Disabled').check();
      await visit.answer('Save', { Quota: '1.5' });
      await visit.sees('of 1.5 GB', cat);
      await becomes(() => cat.locator('.tag').allInnerTexts(), ['Admin', 'Disabled']);
      await assertTidy();
    },
  );

  await t.test(
    'a webhook shows its secret once, and is tested and removed; an alert test says why it failed',
    async () => {
      const receiver = await Receiver.open(t);
      await open('webhooks');
      await visit.button('Add webhook').click();
      await visit.answer('Add webhook', { URL: receiver.url, 'Event types': 'PhotoReady' });
      await visit.sees(/^whsec_/);
      const webhook = row('PhotoReady');
      await webhook.getByRole('button', { name: 'Send a test' }).click();
      await visit.sees('The test was delivered', webhook);
      assert.equal(receiver.requests[0].json.eventType, 'WebhookTest');

      visit.expectErrors(/status of 409/);
      await page.getByRole('region', { name: 'Alerts' }).getByRole('button').click();
      await visit.sees('No alert_url is set');
      await assertTidy();

      await page.reload();
      await webhook.getByRole('button', { name: 'Remove' }).click();
      await becomes(() => page.getByText(/^whsec_/).count(), 0);
      await visit.answer('Remove');
      await visit.sees('No webhooks');
    },
  );
});
