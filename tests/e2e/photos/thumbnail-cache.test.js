// The loop gives a thumbnail again without asking a reader. No promise may be the weaker for it.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Target } from '../../chaos/target.js';
import { needsFailpoints, PASSWORD, startAppliance } from '../../support/appliance.js';
import { Client, expect } from '../../support/client.js';
import { pipe, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, share, Visitor, visit } from '../../support/links.js';
import { originalKey, thumbnailsOf } from '../../support/maintenance.js';
import { finish, times, transfer } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const SITE = 'https://blog.example.org';

describe('the cache of thumbnails', () => {
  let app;
  let ann;
  let bob;
  const small = ({ id }) => `/thumbs/${id}/s.webp`;
  const succeed = async (request) => assert.ok((await request).status < 300);

  /** Clients keep asking while `end` runs. Whatever they ask after its answer must be refused. */
  async function expectEndedBy(client, url, end) {
    expect(200, await client.get(url));
    let hasEnded = false;
    const asking = times(3, async () => {
      while (!hasEnded) await client.get(url);
      return (await client.get(url)).status;
    });
    await end().finally(() => {
      hasEnded = true;
    });
    for (const status of await asking) assert.ok([401, 404, 410].includes(status), `${status}`);
  }

  async function sharedWithBob() {
    const photo = await ann.add(uniqueJpeg());
    const url = `/albums/${(await albumOf(ann, 'Shared', [photo])).id}`;
    await succeed(ann.request('PUT', `${url}/members/bob`, { role: 'view' }));
    return { photo, url };
  }

  before(async () => {
    app = await startAppliance(null, { rate_limit: 0, reconcile_every: '1h', cors_origins: SITE });
    ann = await app.addUser('ann', { password: true });
    bob = await app.addUser('bob');
  });
  after(() => app.close());

  test('a repeat reads no file, and is for the same credentials only', async () => {
    const photo = await ann.add(uniqueJpeg());
    const visitor = await visit(ann, { photoId: photo.id, password: PASSWORD });
    await succeed(visitor.post('/unlock', { password: PASSWORD }));
    const thumbs = path.join(app.dataDir, 'thumbs');
    const { first, again } = await until('no commit comes between', async () => {
      const answer = await ann.get(photo.thumbs.s);
      fs.renameSync(thumbs, `${thumbs}.away`);
      const repeat = await ann.get(photo.thumbs.s);
      fs.renameSync(`${thumbs}.away`, thumbs);
      return repeat.status === 200 && { first: answer, again: repeat };
    });
    const lasting = ({ headers, bytes }) => ({ ...headers, date: 0, 'x-correlation-id': 0, bytes });
    assert.deepEqual(lasting(again), lasting(first));
    expect(304, await ann.get(photo.thumbs.s, { 'if-none-match': first.headers.etag }));
    assert.equal((await ann.get(small(photo))).headers['cache-control'], 'private, no-cache');

    expect(404, await bob.get(photo.thumbs.s));
    expect(401, await app.stranger.get(photo.thumbs.s));
    expect(401, await app.stranger.get(photo.thumbs.s, { cookie: ann.headers.authorization }));
    expect(200, await visitor.get(small(photo)));
    expect(401, await app.stranger.get(visitor.prefix + small(photo)));
  });

  test('a cookie counts no more there than elsewhere, when a listed site sends it', async () => {
    const photo = await ann.add(uniqueJpeg());
    const browser = await app.signIn('ann');
    for (let i = 0; i < 5; i++) {
      expect(200, await browser.get(small(photo)));
      expect(401, await browser.get(small(photo), { origin: SITE }));
    }
  });

  test('uploads leave it alone, and a replacement or a rerender does not', async () => {
    const photo = await ann.add(uniqueJpeg());
    const first = (await ann.get(small(photo))).bytes;
    const files = thumbnailsOf(app, photo);
    await until('nothing else is committed meanwhile', async () => {
      expect(200, await ann.get(small(photo)));
      await Promise.all([ann.add(uniqueJpeg()), bob.add(uniqueJpeg())]);
      await succeed(bob.request('PUT', `/dav/${randomUUID()}.jpg`, uniqueJpeg()));
      for (const file of files) fs.renameSync(file, `${file}.away`);
      const { status } = await ann.get(small(photo));
      for (const file of files) fs.renameSync(`${file}.away`, file);
      return status === 200;
    });

    const wide = pipe('convert', ['-size', '90x30', 'xc:red', 'jpg:-']);
    await finish(ann, await transfer(ann, wide, { replaces: photo.id }));
    const replaced = await ann.settled(photo.id);
    assert.notDeepEqual((await ann.get(small(photo))).bytes, first);

    assert.match((await ann.get(replaced.thumbs.s)).headers['cache-control'], /immutable/);
    await app.admin('rerender');
    await ann.settled(photo.id);
    assert.doesNotMatch((await ann.get(replaced.thumbs.s)).headers['cache-control'], /immutable/);
  });

  test('a revoked token, a sign-out, and a disabled or deleted account end it', async () => {
    const photo = await ann.add(uniqueJpeg());
    const { id, token } = await app.admin('token', 'create', 'ann', '--scope', 'read');
    const program = new Client(app, { authorization: `Bearer ${token}` });
    await expectEndedBy(program, small(photo), () => app.admin('token', 'revoke', id));
    const browser = await app.signIn('ann');
    await expectEndedBy(browser, small(photo), () => succeed(browser.delete('/session')));

    const root = await app.addUser('root', { admin: true });
    const cy = await app.addUser('cy');
    const hers = await cy.add(uniqueJpeg());
    const setDisabled = (disabled) =>
      succeed(root.request('PATCH', '/admin/users/cy', { disabled }));
    for (const client of [cy, await visit(cy, { photoId: hers.id })]) {
      await expectEndedBy(client, small(hers), () => setDisabled(true));
      await setDisabled(false);
    }
    await expectEndedBy(cy, small(hers), () =>
      app.admin('user', 'remove', 'cy', '--delete-photos'),
    );
  });

  test('so does every way of taking a photo back from a member or a link', async () => {
    for (const takeBack of [
      ({ url }) => ann.delete(`${url}/members/bob`),
      ({ url, photo }) => ann.post(`${url}/photos/remove`, { photoIds: [photo.id] }),
      ({ url }) => ann.delete(url),
      ({ photo }) => ann.delete(`/photos/${photo.id}`),
    ]) {
      const shared = await sharedWithBob();
      await expectEndedBy(bob, small(shared.photo), () => succeed(takeBack(shared)));
    }
    const photo = await ann.add(uniqueJpeg());
    const link = await share(ann, { photoId: photo.id });
    const revoke = () => succeed(ann.delete(`/shares/${link.id}`));
    await expectEndedBy(new Visitor(app, link), small(photo), revoke);
    await succeed(ann.delete(`/photos/${photo.id}`));
    await expectEndedBy(ann, small(photo), () => succeed(ann.delete('/trash')));
  });

  test('so does trashing a photo that has failed and still has thumbnails', async () => {
    const { photo } = await sharedWithBob();
    fs.rmSync(path.join(app.dataDir, originalKey(photo.sha256)));
    await app.admin('reconcile');
    assert.equal((await ann.settled(photo.id)).status, 'failed');
    const visitor = await visit(ann, { photoId: photo.id });
    await expectEndedBy(visitor, small(photo), () => succeed(ann.delete(`/photos/${photo.id}`)));
  });

  test('so does a block', async () => {
    const bytes = uniqueJpeg();
    const photo = await ann.add(bytes);
    const rule = `${createHash('md5').update(bytes).digest('hex')}:${bytes.length}:Test.Later\n`;
    fs.writeFileSync(path.join(app.signatureDir, 'later.hdb'), rule);
    await expectEndedBy(ann, small(photo), () => app.cli(['rescan', '--wait']));
  });
});

test('a session and a link expire with no commit, and their cached thumbnails too', async (t) => {
  const app = await startAppliance(t, { rate_limit: 0, reconcile_every: '1h' });
  const ann = await app.addUser('ann', { password: true });
  const photo = await ann.add(uniqueJpeg());
  const browser = await app.signIn('ann');
  const expiresAt = new Date(Date.now() + 3_600_000).toJSON();
  const visitor = await visit(ann, { photoId: photo.id, expiresAt });

  // A machine too slow to ask before the end tries again with more time.
  for (let leftMs = 1500; ; leftMs *= 2) {
    await app.stop();
    const end = `${Date.now() + leftMs} + coalesce(
      (SELECT value FROM meta WHERE name = 'steady_offset_ms'), 0)`;
    app.sql(
      `UPDATE sessions SET expires_steady = ${end}; UPDATE shares SET expires_steady = ${end};`,
    );
    await app.start();
    const served = await times(2, async (i) => {
      const client = [browser, visitor][i];
      let count = 0;
      await until(
        'it has expired',
        async () => {
          const hasExpired = (await client.get('/photos')).status !== 200;
          const { status } = await client.get(`/thumbs/${photo.id}/s.webp`);
          if (hasExpired) assert.equal(status, [401, 410][i]);
          count += status === 200;
          return hasExpired;
        },
        10 * leftMs + 30_000,
      );
      return count;
    });
    if (served.every((count) => count > 1)) return;
    assert.ok(leftMs < 20_000, 'they were never served');
  }
});

test('a repeat needs no reader, but after a purge it waits for one', needsFailpoints, async (t) => {
  const app = new Target(t);
  const ann = await app.addUser('ann');
  const [kept, purged] = await times(2, () => ann.add(uniqueJpeg()));
  expect(200, await ann.get(purged.thumbs.s));
  expect(204, await ann.delete(`/photos/${purged.id}?permanent=true`));
  await app.watch('', () =>
    until('no late commit ends the entry', async () => {
      const countReads = () => app.hits.filter((hit) => hit.name === 'db.read').length;
      const before = countReads();
      expect(200, await ann.get(kept.thumbs.s));
      return countReads() === before;
    }),
  );

  fs.writeFileSync(app.gate, '');
  let lists;
  let outdated;
  await app
    .watch('db.read=hold,db.read=hold@2', async () => {
      lists = times(2, () => ann.get('/photos'));
      await until('both readers are held', () => app.hits.filter((hit) => hit.action).length === 2);
      outdated = ann.get(purged.thumbs.s);
      expect(200, await ann.get(kept.thumbs.s));
      expect(200, await ann.get('/healthz'));
      assert.equal(app.hits.filter((hit) => hit.name === 'db.read').length, 2);
    })
    .finally(() => fs.rmSync(app.gate));
  expect(404, await outdated);
  await lists;
});
