// A library from before the gallery: the first four migrations, with photos in every place.
// Runs on: release.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { turnDatabaseBack } from '../../support/backups.js';
import { expect } from '../../support/client.js';
import { idle } from '../../support/dav.js';
import { truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, idsAt, visit } from '../../support/links.js';
import { finish, transfer, tusCreate, tusPatch } from '../../support/sources.js';

test('it opens whole, and all that is new works on its photos', async (t) => {
  const { app, ann } = await startWithMember(t);
  const [bytes, unfinished] = [uniqueJpeg(), uniqueJpeg()];
  const heron = await ann.add(bytes, 'Héron.jpg');
  const first = await ann.add(uniqueJpeg(), 'first.jpg');
  await finish(ann, await transfer(ann, uniqueJpeg(), { replaces: first.id, filename: 'new.jpg' }));
  await ann.add(truncatedJpeg());
  const trashed = await ann.add(uniqueJpeg(), 'heron too.jpg');
  expect(204, await ann.delete(trashed.statusUrl));
  const resumable = await tusCreate(ann, unfinished.length);
  await idle(app);

  const paths = ['/photos', '/photos?trash=true', '/photos?q=heron', '/photos?q=new', '/months'];
  paths.push('/months?kind=photo', `${first.statusUrl}/versions`, '/account', '/notifications');
  // The file that failed is tried again after an upgrade, which counts as an update.
  const withoutUpdates = (json) => JSON.parse(json, (key, it) => (key === 'updatedAt' ? '' : it));
  const look = () =>
    Promise.all(paths.map(async (it) => withoutUpdates((await ann.get(it)).bytes).data));
  const before = await look();
  await app.stop();
  turnDatabaseBack(path.join(app.dataDir, 'sleetgarden.db'), 4);
  assert.equal(app.count("sqlite_schema WHERE name = 'albums'"), 0);
  await app.start();
  assert.deepEqual(await look(), before);
  assert.deepEqual(await idsAt(ann, '/photos?q=heron'), [heron.id]);
  assert.deepEqual((await ann.get(heron.originalUrl)).bytes, bytes);
  expect(204, await tusPatch(ann, resumable, 0, unfinished));

  const visitor = await visit(ann, { albumId: (await albumOf(ann, 'Birds', [heron])).id });
  const typeThroughLink = async () =>
    (await visitor.get(`/photos/${heron.id}/original`)).headers['content-type'];
  assert.equal(await typeThroughLink(), 'image/webp', 'it has no veil yet');
  assert.equal(expect(200, await ann.delete('/trash')).count, 1);
  await idle(app);
  await app.admin('fsck');
});
