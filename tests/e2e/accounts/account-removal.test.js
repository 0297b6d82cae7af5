// Removing an account: who cannot be removed, what the admin is told, and where the photos go.
// Runs on: release.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { test } from 'node:test';
import { multiply } from '../../page/library.js';
import { startAppliance, startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { DavClient, families, idle, tiles, uniqueXmp } from '../../support/dav.js';
import { eicar, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, guestOf, idsAt, share, visit } from '../../support/links.js';
import { until } from '../../support/wait.js';

const invite = async (owner, album, name) =>
  expect(200, await owner.request('PUT', `/albums/${album.id}/members/${name}`, { role: 'add' }));
const addTo = async (client, album, { id }) =>
  expect(200, await client.post(`/albums/${album.id}/photos`, { photoIds: [id] }));
const edit = async (client, { id }, fields) =>
  expect(200, await client.request('PATCH', `/photos/${id}`, fields));
const usedBytes = async (client) => expect(200, await client.get('/account')).usedBytes;

async function refused(app, line, cause) {
  const run = await app.cli(line.split(' '));
  assert.notEqual(run.status, 0, line);
  assert.match(run.stderr, cause);
}

async function assertConsistent(app) {
  await idle(app);
  const run = await app.cli(['fsck']);
  assert.equal(run.status, 0, run.stdout + run.stderr);
}

/** Runs a command on a terminal, and types each answer once its question is on the screen. */
async function onTerminal(t, app, line, answers) {
  const command = app.command(...line.split(' ')).map((word) => `'${word}'`);
  const terminal = spawn('script', ['-qec', command.join(' '), '/dev/null']);
  t.after(() => terminal.kill());
  const closed = once(terminal, 'close');
  let screen = '';
  terminal.stdout.on('data', (text) => {
    screen += text;
  });
  for (const [question, answer] of answers) {
    await until(`it asks ${question}`, () => screen.includes(question));
    terminal.stdin.write(`${answer}\n`);
  }
  const [status] = await closed;
  return { status, screen };
}

test('the last enabled admin cannot be removed, disabled or demoted', async (t) => {
  const app = await startAppliance(t);
  const ann = await app.addUser('ann', { admin: true });
  const bob = await app.addUser('bob', { admin: true });
  await app.admin('user', 'disable', 'bob');
  for (const line of ['remove ann --delete-photos', 'disable ann', 'admin ann off']) {
    await refused(app, `user ${line}`, /ann is the last admin/);
  }
  expect(409, await ann.delete('/admin/users/ann'));
  expect(409, await ann.request('PATCH', '/admin/users/ann', { admin: false }));
  await app.admin('user', 'quota', 'ann', '1G');

  await app.admin('user', 'enable', 'bob');
  const answers = await Promise.all([
    ann.delete('/admin/users/bob'),
    bob.request('PATCH', '/admin/users/ann', { disabled: true }),
  ]);
  assert.equal(answers.filter(({ status }) => status < 300).length, 1);
  assert.equal(app.count('users WHERE is_admin AND NOT is_disabled'), 1);
});

test('a terminal is told what goes and is asked, and the photos of others stay', async (t) => {
  const { app, ann } = await startWithMember(t);
  const bob = await app.addUser('bob');
  const bytes = uniqueJpeg();
  const album = await albumOf(ann, 'Wedding', [await ann.addReady(bytes)]);
  await invite(ann, album, 'bob');
  const bobs = await bob.addReady(bytes);
  await addTo(bob, album, bobs);
  await share(ann, { albumId: album.id });

  const line = 'user remove ann --delete-photos';
  const declined = await onTerminal(t, app, line, [['[y/N]', '']]);
  assert.equal(declined.status, 1);
  for (const fact of [/1 photo and 0 in the trash, [\d.]+ KiB/, /"Wedding", with bob/, /1 link/]) {
    assert.match(declined.screen, fact);
  }
  assert.equal((await onTerminal(t, app, 'user remove ann', [['which account', '']])).status, 1);
  assert.equal((await idsAt(ann, '/photos')).length, 1);

  assert.equal((await onTerminal(t, app, line, [['[y/N]', 'y']])).status, 0);
  expect(401, await ann.get('/photos'));
  assert.deepEqual(await idsAt(bob, '/albums'), []);
  await assertConsistent(app);
  assert.deepEqual((await bob.get(bobs.originalUrl)).bytes, bytes);
  expect(200, await bob.get(bobs.thumbs.s));

  const cyd = await app.addUser('cyd');
  const answers = [
    ['which account', 'cyd'],
    ['[y/N]', 'yes'],
  ];
  assert.equal((await onTerminal(t, app, 'user remove bob', answers)).status, 0);
  assert.deepEqual(await idsAt(cyd, '/photos'), [bobs.id]);
});

test('photos and albums are given to another account', async (t) => {
  const { app, ann } = await startWithMember(t);
  const boss = await app.addUser('boss', { admin: true });
  const [bob, cyd] = [await app.addUser('bob'), await app.addUser('cyd')];

  await new DavClient(ann).put('heron.jpg', uniqueJpeg());
  await new DavClient(ann).put('heron.jpg.xmp', uniqueXmp());
  const heron = (await tiles(ann))['heron.jpg'];
  const [held, trashed] = [
    await ann.addReady(uniqueJpeg(), 'held.jpg'),
    await ann.addReady(uniqueJpeg(), 'trashed.jpg'),
  ];
  expect(200, await boss.request('PUT', `/admin/photos/${held.id}/hold`, { reason: 'case 1' }));
  expect(204, await ann.delete(`/photos/${trashed.id}`));
  const { purgeAt } = await ann.settled(trashed.id);
  await ann.add(eicar(), 'rejected.jpg');
  const open = { 'tus-resumable': '1.0.0', 'upload-length': '1000' };
  expect(201, await ann.post('/tus', undefined, open));

  const album = await albumOf(ann, 'Birds', [heron]);
  await invite(ann, album, 'cyd');
  const cyds = await cyd.addReady(uniqueJpeg(), 'cyds.jpg');
  await addTo(cyd, album, cyds);
  const link = await share(ann, { albumId: album.id, allowUpload: true });
  const guest = await guestOf(app, link, 'Gil');
  expect(202, await guest.upload(uniqueJpeg(), 'guest.jpg'));
  const [seen, unseen] = [await albumOf(cyd, 'With bob'), await albumOf(cyd, 'Without bob')];
  await invite(cyd, seen, 'bob');
  for (const other of [seen, unseen]) {
    await invite(cyd, other, 'ann');
    await addTo(ann, other, heron);
  }
  await idle(app);
  const bytesToGive = (await usedBytes(ann)) - 1000;

  await t.test('a recipient who cannot take them is refused, and nothing changes', async () => {
    const before = expect(200, await boss.get('/admin/users/ann/removal'));
    assert.deepEqual(
      [before.photos, before.trashed, before.held, before.links, before.photosInOthersAlbums],
      [3, 1, 1, 1, 1],
    );
    assert.deepEqual(before.sharedAlbums, [{ title: 'Birds', members: ['cyd'] }]);
    await refused(app, 'user remove ann --give-to nobody', /no account of that name/);
    await refused(app, 'user remove ann --give-to ANN', /other than ann/);
    await refused(app, 'user remove ann --delete-photos', /legal hold/);
    const both = '/admin/users/ann?giveTo=bob&deletePhotos=true';
    expectProblem(400, /not both/, await boss.delete(both));
    await app.admin('user', 'quota', 'bob', '1K');
    await refused(app, 'user remove ann --give-to bob', /quota/);
    await app.admin('user', 'quota', 'bob', 'none');
    await app.admin('user', 'disable', 'bob');
    await refused(app, 'user remove ann --give-to bob', /bob is disabled/);
    await app.admin('user', 'enable', 'bob');
    assert.deepEqual(expect(200, await boss.get('/admin/users/ann/removal')), before);
    expect(200, await ann.get('/photos'));
  });

  await t.test('the recipient has every file, with companions, trash and holds', async () => {
    await app.admin('user', 'remove', 'ann', '--give-to', 'bob');
    const expected = { 'heron.jpg': ['heron.jpg.xmp'], 'held.jpg': [], 'guest.jpg': [] };
    assert.deepEqual(await families(bob), expected);
    assert.equal((await tiles(bob))['guest.jpg'].guest, 'Gil');
    assert.deepEqual(await idsAt(bob, '/photos?q=heron'), [heron.id]);
    assert.deepEqual(await idsAt(bob, '/photos?trash=true'), [trashed.id]);
    assert.ok((await bob.settled(trashed.id)).purgeAt > purgeAt, 'its time in the trash restarts');
    expect(409, await bob.delete(`/photos/${held.id}?permanent=true`));
    assert.equal(await usedBytes(bob), bytesToGive);
    assert.equal(expect(200, await bob.get('/account')).photoCount, 3);
    assert.deepEqual(await new DavClient(bob).list(''), ['']);
    assert.equal(expect(200, await bob.get('/notifications'))[0].kind, 'library_received');
    await assertConsistent(app);
  });

  await t.test('albums keep their members, links end, and nobody gains access', async () => {
    const { owner, role, members, photoCount } = expect(200, await bob.get(`/albums/${album.id}`));
    assert.deepEqual(
      { owner, role, members, photoCount },
      { owner: 'bob', role: 'owner', members: [{ name: 'cyd', role: 'add' }], photoCount: 3 },
    );
    assert.deepEqual(await idsAt(cyd, '/photos'), [cyds.id]);
    expect(404, await guest.get('/info'));
    assert.deepEqual(await idsAt(cyd, `/photos?album=${seen.id}`), [heron.id]);
    assert.deepEqual(await idsAt(cyd, `/photos?album=${unseen.id}`), []);
    expect(404, await bob.get(`/albums/${unseen.id}`));
  });
});

test('a file that both have is one photo, unless words would be lost or revealed', async (t) => {
  const { app, ann } = await startWithMember(t);
  const bob = await app.addUser('bob');
  const pairs = {};
  for (const name of ['plain', 'anns', 'bobs', 'trashed']) {
    const bytes = uniqueJpeg();
    pairs[name] = { bytes, old: await ann.addReady(bytes), own: await bob.addReady(bytes) };
  }
  const { plain, anns, bobs, trashed } = pairs;
  await edit(ann, plain.old, { favourite: true });
  await edit(ann, anns.old, { caption: 'Grandma' });
  await edit(bob, bobs.own, { caption: 'For my eyes only' });
  expect(204, await bob.delete(`/photos/${trashed.own.id}`));
  const album = await albumOf(ann, 'Family', [bobs.old, plain.old]);
  expect(200, await ann.request('PATCH', `/albums/${album.id}`, { coverPhotoId: plain.old.id }));

  await app.admin('user', 'remove', 'ann', '--give-to', 'bob');
  const ids = (...photos) => photos.map(({ id }) => id).sort();
  assert.deepEqual(
    (await idsAt(bob, '/photos')).sort(),
    ids(plain.own, anns.old, anns.own, bobs.old, bobs.own, trashed.old),
  );
  assert.deepEqual(await idsAt(bob, '/photos?favourite=true'), [plain.own.id]);
  assert.equal(expect(200, await bob.get(`/albums/${album.id}`)).coverPhotoId, plain.own.id);
  const visitor = await visit(bob, { albumId: album.id });
  assert.deepEqual((await idsAt(visitor, '/photos')).sort(), ids(plain.own, bobs.old));
  await assertConsistent(app);
  assert.deepEqual((await bob.get(plain.own.originalUrl)).bytes, plain.bytes);
});

test('favourites among the given photos stay, for the recipient and for others', async (t) => {
  const { app, ann } = await startWithMember(t);
  const [bob, cat] = [await app.addUser('bob'), await app.addUser('cat')];
  const bytes = uniqueJpeg();
  const [merged, own] = [await ann.addReady(bytes), await bob.addReady(bytes)];
  const given = await ann.addReady(uniqueJpeg());
  const album = await albumOf(ann, 'Family', [merged, given]);
  for (const [name, member] of Object.entries({ bob, cat })) {
    expect(200, await ann.request('PUT', `/albums/${album.id}/members/${name}`, { role: 'view' }));
    for (const photo of [merged, given]) await edit(member, photo, { favourite: true });
  }

  await app.admin('user', 'remove', 'ann', '--give-to', 'bob');
  for (const member of [bob, cat]) {
    const ids = await idsAt(member, '/photos?favourite=true');
    assert.deepEqual(ids.sort(), [own.id, given.id].sort());
  }
  await assertConsistent(app);
});

test('a large library goes in parts, between which others write and a kill loses nothing', async (t) => {
  const count = 3000;
  const { app, ann } = await startWithMember(t);
  await ann.addReady(uniqueJpeg());
  const [boss, bob] = [await app.addUser('boss', { admin: true }), await app.addUser('bob')];
  await app.stop();
  multiply(app, { count, newest: '2020-01-01', stepMs: 3_600_000 });
  app.sql("UPDATE photos SET caption = 'photo' || key;"); // so that no two are duplicates
  await app.start();
  const photosOf = async (name) =>
    expect(200, await boss.get(`/admin/users/${name}/removal`)).photos;

  /** Waits for the removal to begin, makes a write, and checks that it did not wait for the end. */
  async function writeDuringRemoval(name) {
    await until('the removal has begun', async () => (await photosOf(name)) <= count);
    await albumOf(boss, 'Meanwhile');
    assert.ok((await photosOf(name)) > 0);
  }

  const interrupted = boss.delete('/admin/users/ann?giveTo=bob').catch(() => {});
  await writeDuringRemoval('ann');
  await app.kill();
  await interrupted;
  await app.start();
  expect(401, await ann.get('/photos'));
  assert.equal((await photosOf('ann')) + (await photosOf('bob')), count + 1);
  await app.admin('user', 'remove', 'ann', '--give-to', 'bob');
  assert.equal(expect(200, await bob.get('/account')).photoCount, count + 1);
  assert.equal((await idsAt(bob, '/photos?q=photo2999')).length, 1);

  const deleting = boss.delete('/admin/users/bob?deletePhotos=true');
  await writeDuringRemoval('bob');
  expect(204, await deleting);
  assert.equal(app.count('photos'), 0);
  await assertConsistent(app);
});
