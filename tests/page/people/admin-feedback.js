// The admin and account pages do what was meant, once, and say what came of it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { eicar, truncatedJpeg } from '../../support/fixtures.js';
import { guestOf, share } from '../../support/links.js';
import { Receiver, report } from '../../support/receivers.js';
import { becomes } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { MARKUP } from '../library.js';
import { openTab, startSignedIn } from '../start.js';

/** Lets the next POST to that path reach the server, and drops its answer. */
async function loseNextAnswer({ app, page }, path) {
  let isLost = false;
  await page.route(`**${path}`, async (route) => {
    const request = route.request();
    if (isLost || request.method() !== 'POST') return route.continue();
    isLost = true;
    const headers = await request.allHeaders();
    await app.stranger.post(path, request.postDataJSON(), {
      cookie: headers.cookie,
      'idempotency-key': headers['idempotency-key'],
    });
    return route.abort();
  });
}

test('feedback for an admin', async (t) => {
  const options = { settings: {}, admin: true, device: PHONE, at: '/admin' };
  const { app, ann, visit, page } = await startSignedIn(t, options);
  const bob = await app.addUser('bob', { password: true });
  const open = (section) => visit.goto(`/admin#${section}`);
  const row = (hasText) => page.getByRole('listitem').filter({ hasText });

  await t.test('a double click on Pause pauses, and the page says that work waits', async () => {
    await visit.sees('working on them');
    await visit.button('Pause render').hover();
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await visit.sees('some work waits. Paused: render.');
    }
    const lines = await visit.button('Resume render').evaluate((button) => {
      const text = document.createRange();
      text.selectNodeContents(button);
      return text.getClientRects().length;
    });
    assert.equal(lines, 1);
    assert.equal(visit.requests.filter((it) => it.url().endsWith('/admin/resume')).length, 0);
    await visit.button('Resume render').click();
    await visit.sees('working on them');
  });

  await t.test('a quota is saved as it was meant, or the form says why not', async () => {
    await open('accounts');
    const quota = () => app.sql("SELECT quota_bytes AS n FROM users WHERE name = 'bob';")[0].n;
    for (const [typed, meant] of [
      ['1,5', 1.5 * 2 ** 30],
      ['500 MB', 500 * 2 ** 20],
      [' 0.125tib ', 2 ** 37],
      ['', null],
    ]) {
      await row('bob').getByRole('button', { name: 'Edit' }).click();
      await visit.answer('Save', { Quota: typed });
      await visit.dialogCloses();
      assert.equal(quota(), meant, typed);
    }
    await row('bob').getByRole('button', { name: 'Edit' }).click();
    for (const [typed, why] of [
      ['1,500', 'Type 1500 or 1.5.'],
      ['-5', 'is not a size'],
      ['99999999 TB', 'more than any disk'],
    ]) {
      await visit.answer('Save', { Quota: typed });
      await visit.sees(why);
    }
    assert.equal(quota(), null);
    await page.keyboard.press('Escape');
  });

  await t.test('a lost answer makes one token or webhook, whose secret is shown', async (t) => {
    visit.expectErrors(/ERR_FAILED/);
    await open('webhooks');
    await loseNextAnswer(visit, '/admin/webhooks');
    await visit.button('Add webhook').click();
    await visit.answer('Add webhook', { URL: (await Receiver.open(t)).url });
    await visit.sees('could not be reached');
    assert.equal(app.count('webhooks'), 1);
    await visit.answer('Add webhook');
    const secret = await page.getByText(/^whsec_/).innerText();
    assert.deepEqual(app.sql('SELECT secret FROM webhooks;'), [{ secret }]);
    await app.admin('webhook', 'remove', app.sql('SELECT id FROM webhooks;')[0].id);

    await visit.goto('/app/account');
    await loseNextAnswer(visit, '/tokens');
    await visit.button('New token').click();
    await visit.answer('Create token', { Name: 'Phone' });
    await visit.sees('could not be reached');
    assert.equal(app.count("tokens WHERE name = 'Phone'"), 1);
    await visit.answer('Create token');
    const token = await page.getByRole('dialog').locator('code').first().innerText();
    expect(200, await app.stranger.get('/photos?ids=', { authorization: `Bearer ${token}` }));
    assert.equal(app.count("tokens WHERE name = 'Phone'"), 1);
  });

  await t.test(
    'a guest’s bad file names its sender, and its replay says that it failed',
    async () => {
      const gus = await guestOf(app, await share(ann, { allowUpload: true }), 'Gus');
      expect(202, await gus.upload(truncatedJpeg(), 'half.jpg'));
      expect(202, await gus.upload(eicar(), 'eicar.com'));
      await visit.goto('/');
      await visit.sees('Sent by Gus', visit.problem('eicar.com'));
      await visit.sees('Sent by Gus', visit.problem('half.jpg'));

      await open('dead-letters');
      await visit.sees('half.jpg of ann', row('sent by Gus'));
      await visit.button('Replay').click();
      await visit.answer('Replay', { Reason: '   ' });
      await visit.sees('“Reason” needs more than spaces.');
      await visit.answer('Replay', { Reason: 'once more' });
      await visit.sees('Replayed 1. 1 failed again.');
      await visit.assertAccessible();

      await open('audit');
      await row('dlq.replay').getByRole('link', { name: 'half.jpg' }).click();
      await page.getByRole('heading', { name: 'half.jpg of ann' }).waitFor();
    },
  );

  await t.test('a photo’s history is found by its file name', async () => {
    await bob.add(truncatedJpeg(), 'half.jpg');
    await page.getByLabel('File name or id').fill('Half.jpg');
    await visit.button('Show history').click();
    await row('of bob').getByRole('link').click();
    await page.getByRole('heading', { name: 'half.jpg of bob' }).waitFor();
  });

  await t.test('the lists follow changes, and keep their pages and dialogs', async () => {
    for (let n = 0; n < 26; n++) await report(bob, `Old ${n}.`);
    await open('issues/open');
    await visit.button('Show more').click();
    await row('Old 0.').getByRole('button', { name: 'Reply' }).click();
    await page.getByLabel('Your reply').fill('Half a thought');
    const issues = expect(200, await bob.get('/issues'));
    expect(200, await bob.request('PATCH', `/issues/${issues.at(-1).id}`, { status: 'closed' }));
    await report(bob, 'Newer');
    await page.locator('li', { hasText: 'Newer' }).waitFor();
    await becomes(() => page.locator('li', { hasText: 'Old ' }).count(), 26);
    await becomes(() => page.getByLabel('Your reply').inputValue(), 'Half a thought');
    await page.keyboard.press('Escape');

    await open('dead-letters');
    await visit.button('Discard').first().click();
    await bob.add(truncatedJpeg(), 'later.jpg');
    await page.locator('li', { hasText: 'later.jpg of bob' }).waitFor();
    await visit.answer('Discard', { Reason: 'cut off' });
    await visit.sees('Discarded 1.');

    await open('accounts');
    await app.addUser('cyd');
    await row('cyd').getByRole('button', { name: 'Remove' }).click();
    await visit.answer('Remove account');
    await row('cyd').waitFor({ state: 'detached' });
  });

  await t.test('a reply and a closing reach the reporter', async (t) => {
    await report(bob, 'Too dark');
    await report(bob, 'Too slow');
    await open('issues/open');
    await row('Too dark').getByRole('button', { name: 'Reply' }).click();
    await visit.answer('Send reply', { 'Your reply': MARKUP });
    await visit.sees(MARKUP, row('Too dark'));
    await row('Too dark').getByRole('button', { name: 'Close issue' }).click();
    await row('Too dark').waitFor({ state: 'detached' });
    await row('Too slow').waitFor();

    const his = await openTab(t, app);
    await his.signIn('bob');
    await his.page.getByLabel(/^Notifications/).click();
    await his.page.getByRole('link', { name: 'An admin closed your report' }).click();
    await his.sees(MARKUP, his.page.getByRole('region', { name: 'Your reports' }));
  });
});
