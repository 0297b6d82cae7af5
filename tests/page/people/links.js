// Links, as their owner makes them and as a stranger opens them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expect } from '../../support/client.js';
import { eicar, uniqueJpeg } from '../../support/fixtures.js';
import { becomes, until } from '../../support/wait.js';
import { PHONE } from '../chromium.js';
import { carryOn, openTab } from '../start.js';

const TITLE = '</title><b>Our</b> wedding';
const FIRST_VIEW_BYTES = 150_000;

async function addAlbum(ann, names) {
  const photos = await Promise.all(names.map((name) => ann.add(uniqueJpeg(), name)));
  const photoIds = photos.map(({ id }) => id);
  return expect(201, await ann.post('/albums', { title: TITLE, photoIds }));
}

async function startSharing(visit) {
  await visit.page.getByRole('link', { name: 'Albums' }).click();
  await visit.page.getByRole('link', { name: TITLE }).click();
  await visit.button('Share link').click();
}

/** Presses "Copy", and opens what was copied on a stranger's phone. */
async function handOver(t, visit) {
  await visit.copy(visit.button('Copy'));
  const guest = await openTab(t, visit.app, PHONE);
  await guest.page.goto(await visit.clipboard());
  return guest;
}

async function introduce({ page }, name) {
  await page.getByLabel('Your name').fill(name);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Choose photos' }).waitFor();
}

test('an album is shared behind a password, viewed, downloaded and revoked', async (t) => {
  const { ann, visit, page } = await carryOn(t);
  await addAlbum(ann, ['a.jpg', 'b.jpg']);
  await startSharing(visit);
  await page.getByLabel('Expires').selectOption('After a date…');
  await page.getByLabel('Show where').check();
  await visit.assertAccessible();
  await visit.answer('Create link', { Password: 'open sesame', 'Last day': '2099-06-30' });
  await page.getByAltText('QR code').evaluate((img) => img.decode());
  await visit.sees('Until 30 Jun 2099, 23:59');
  const [link] = expect(200, await ann.get('/shares'));
  assert.deepEqual([link.allowDownload, link.allowLocation, link.allowUpload], [true, true, false]);

  const guest = await handOver(t, visit);
  guest.expectErrors(/status of 40[14]/);
  const unlock = (password) =>
    guest.page
      .getByLabel('Password')
      .fill(password)
      .then(() => guest.button('Open').click());
  await unlock('open barley');
  await guest.sees(/password/, guest.page.getByRole('alert'));
  assert.doesNotMatch(await guest.page.content(), /wedding/);
  await guest.assertAccessible();
  await unlock('open sesame');
  await guest.page.getByRole('heading', { name: TITLE }).waitFor();
  await guest.sees('Open until 30 Jun 2099, 23:59');
  await guest.thumbnail('a.jpg');
  assert.deepEqual(await guest.downloadNames(guest.button('Download all')), ['a.jpg', 'b.jpg']);
  const viewer = await guest.openViewer('a.jpg');
  await guest.page.goBack();
  await viewer.waitFor({ state: 'detached' });

  await page.keyboard.press('Escape');
  await visit.sees('Shared by link');
  await visit.button('Share link').click();
  await visit.button('Revoke').click();
  await page
    .getByRole('dialog', { name: 'Revoke this link?' })
    .getByRole('button', { name: 'Revoke' })
    .click();
  await page.getByText('Shared by link').waitFor({ state: 'detached' });
  await guest.sees('This link does not work');
});

test('a photo is shared without downloads, on a light page, until it expires', async (t) => {
  const { ann, visit, page } = await carryOn(t);
  const { id } = await ann.add(uniqueJpeg(), 'heron.jpg');
  await visit.openViewer('heron.jpg');
  await visit.button('Share').click();
  await page.getByLabel('Allow downloads').uncheck();
  await visit.button('Create link').click();

  const guest = await handOver(t, visit);
  await guest.picture(guest.page.getByRole('figure'));
  // Fetched anew, since the tab may have them in its cache.
  const paths = guest.requests.map((request) => new URL(request.url()).pathname);
  let bytes = 0;
  for (const asset of paths.filter((it) => /\.(js|css)$/.test(it))) {
    bytes += (await ann.get(asset, { 'accept-encoding': 'gzip' })).bytes.length;
  }
  t.diagnostic(`${bytes} bytes of script and style`);
  assert.ok(bytes > 10_000 && bytes < FIRST_VIEW_BYTES, `${bytes} bytes`);
  await guest.assertAccessible();
  await guest.openViewer('heron.jpg');
  await becomes(() => guest.page.getByRole('link', { name: 'Download' }).count(), 0);

  const brief = await until('a link is made before it would expire', async () => {
    const expiresAt = new Date(Date.now() + 300).toISOString();
    return (await ann.post('/shares', { photoId: id, expiresAt })).data;
  });
  const { pathname } = new URL(brief.url);
  await until('it expires', async () => (await ann.get(`${pathname}/info`)).status === 410);
  guest.expectErrors(/status of (404|410)/);
  await guest.goto(pathname);
  await guest.sees('This link has expired');
});

test('guests fill a drop box, see only their own, and meet its budget', async (t) => {
  const known = uniqueJpeg();
  const { ann, visit, page } = await carryOn(t, {
    prepare: (client) => client.add(known, 'secret.jpg'),
  });
  await page.getByRole('link', { name: 'Links' }).click();
  await visit.sees('No links yet');
  await visit.button('New drop box').click();
  visit.expectErrors(/status of 400/);
  await visit.answer('Create link', { Title: ' ' });
  await visit.sees('needs more than spaces');
  await visit.answer('Create link', { Title: 'é'.repeat(150) });
  await visit.sees('The title is too long.');
  await visit.answer('Create link', { Title: TITLE, 'Most space': 'plenty' });
  await visit.sees('“plenty” is not a size.');
  await visit.answer('Create link', { 'Most files': '4', 'Most space': '500 MB' });
  const printed = page.evaluate(
    () =>
      new Promise((resolve) => {
        window.print = () => resolve(document.querySelector('.link-sign').textContent);
      }),
  );
  await visit.button('Print a sign').click();
  assert.ok((await printed).startsWith(`${TITLE}Scan to add your photos`));

  const guest = await handOver(t, visit);
  await introduce(guest, '<i>Zoë</i>');
  await guest.hasFocus(guest.button('Choose photos'));
  const large = uniqueJpeg(Buffer.alloc(8 << 20));
  await guest.pick({ 'same.jpg': known, 'large.jpg': large, 'bad.jpg': eicar() }, 'Choose photos');
  await guest.sees(/^2 added · 1 blocked$/);
  await guest.button('Done').click();
  await guest.thumbnail('same.jpg');
  await guest.sees('room for 1 more file');
  await guest.assertAccessible();
  assert.doesNotMatch(await guest.page.content(), /secret/);
  const sent = expect(200, await ann.get('/photos?status=ready')).find(
    (it) => it.filename === 'large.jpg',
  );
  assert.equal(sent.guest, '<i>Zoë</i>');

  await guest.page.reload();
  await guest.sees('Adding as <i>Zoë</i>');
  await guest.button('Show each file').click();
  await guest.sees('Upload blocked', guest.upload('bad.jpg'));

  const address = guest.page.url();
  await guest.page.goto('about:blank'); // or a refresh without the cookie would be refused
  await guest.page.context().clearCookies();
  await guest.page.goto(address);
  await introduce(guest, 'Another');
  guest.expectErrors(/status of 507/);
  await guest.pick({ 'one.jpg': uniqueJpeg(), 'two.jpg': uniqueJpeg() }, 'Choose photos');
  await guest.sees(/^1 added · 1 failed$/);
  await guest.sees('This link is full');
  await guest.picture(guest.tiles);
  await becomes(() => guest.tiles.count(), 1);

  await page.keyboard.press('Escape');
  await visit.sees(/4 of 4 files · .* of 500 MB/);
  await visit.assertAccessible();
  const albums = expect(200, await ann.get('/albums'));
  assert.deepEqual(
    albums.map(({ title, photoCount }) => [title, photoCount]),
    [[TITLE, 3]],
  );
});

test('a guest adds to a shared album, and sees the photos of others come', async (t) => {
  const { ann, visit, page } = await carryOn(t);
  const album = await addAlbum(ann, ['hers.jpg']);
  await startSharing(visit);
  await page.getByLabel('Let guests add').check();
  await visit.button('Create link').click();

  const guest = await handOver(t, visit);
  await guest.thumbnail('hers.jpg');
  await introduce(guest, 'A guest');
  await guest.pick({ 'theirs.jpg': uniqueJpeg() }, 'Choose photos');
  await guest.sees('2 photos');
  await visit.thumbnail('theirs.jpg');

  const photoIds = [(await ann.add(uniqueJpeg(), 'later.jpg')).id];
  expect(200, await ann.post(`/albums/${album.id}/photos`, { photoIds }));
  await guest.sees('3 photos');
  await guest.assertFitsScreen();
});
