// What a guest is told when a file does not fit, and how a link's page bears large text.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, share } from '../../support/links.js';
import { becomes } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { openTab, startServer } from '../start.js';

const KB = 1 << 10;
const jpegOf = (bytes) => uniqueJpeg(randomBytes(bytes));

test('guests', async (t) => {
  const app = await startServer(t);
  const ann = await app.addUser('ann');
  const guest = await openTab(t, app, PHONE);
  const send = (files) => guest.pick(files, 'Choose photos');
  const retries = () => guest.button('Try again').count();
  guest.expectErrors(/status of 50[37]/);

  const open = async (terms) => guest.goto(new URL((await share(ann, terms)).url).pathname);
  async function enter(terms) {
    await open({ title: 'Party', allowUpload: true, ...terms });
    await guest.page.getByLabel('Your name').fill('Gus');
    await guest.button('Continue').click();
  }

  await t.test("a link's own budget is stated, and no retry is offered past it", async () => {
    await enter({ maxFiles: 2, maxBytes: 100 * KB });
    await guest.sees('There is room for 2 more files, of 100 KB in all');
    await send({ 'large.jpg': jpegOf(200 * KB) });
    await guest.sees('There is room for only 100 KB more');
    assert.equal(await retries(), 0);

    await send({ '1.jpg': uniqueJpeg(), '2.jpg': uniqueJpeg(), '3.jpg': uniqueJpeg() });
    await guest.sees('This link is full');
    await guest.sees(/^2 added · 2 failed$/);
    assert.equal(await retries(), 0);
    await becomes(() => guest.page.getByText('Send the remaining').count(), 0);
  });

  await t.test("the owner's full library is named, and she is told once", async () => {
    await app.admin('user', 'quota', 'ann', '50K');
    await enter({ maxFiles: 18 });
    await guest.sees('There is room for 18 more files');
    await send({ '1.jpg': jpegOf(60 * KB), '2.jpg': jpegOf(9000 * KB) });
    await guest.sees(/^2 failed$/);
    await guest.sees('The library of ann has no room', guest.upload('2.jpg'));
    await becomes(() => guest.page.getByText('There is room').count(), 0);
    const notices = expect(200, await ann.get('/notifications'));
    const refusals = notices.filter(({ kind }) => kind === 'guest_refused');
    assert.equal(refusals.length, 1);
    assert.match(refusals[0].message, /“Party”.*library is full/);

    await app.admin('user', 'quota', 'ann', '1G');
    await guest.button('Send the remaining 2').click();
    await guest.sees(/^2 added$/);
  });

  await t.test('a guest is told of a pause too, and goes on after it', async () => {
    await app.admin('pause', 'uploads');
    await enter();
    await send({ 'late.jpg': uniqueJpeg() });
    await guest.sees('An admin has paused uploads');
    await app.admin('resume', 'uploads');
    await guest.sees(/^1 added$/);
  });

  await t.test('with large text, the download row stays whole', async () => {
    const album = await albumOf(ann, 'Trip', [await ann.add(uniqueJpeg())]);
    await open({ albumId: album.id });
    const download = guest.button('Download all');
    await download.waitFor();
    await guest.page.evaluate(() =>
      document.documentElement.style.setProperty('font-size', '150%'),
    );
    const [button, other] = await guest.page
      .locator('.guest-tools .actions > *')
      .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()).reverse());
    assert.ok(other.top < button.bottom && button.top < other.bottom, 'they share a line');
    await guest.assertFitsScreen();
  });
});
