// Whoever announces large uploads and sends nothing takes no disk and no quota from anyone else.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { startAppliance, startWithMember } from '../../support/appliance.js';
import { Client, expect, expectProblem } from '../../support/client.js';
import { guestOf, share } from '../../support/links.js';
import {
  checkAndClose,
  countOf,
  reserve,
  TUS,
  TUS_BYTES,
  times,
  tusCreate,
  tusOffset,
  tusPatch,
} from '../../support/sources.js';

const KIB = 1024;

/** Sends only a request's head. Resolves with 100 if the server asks for the body, and else with
 * the status of its refusal. */
function announce(t, client, method, path, size, headers = {}) {
  const head = { 'content-length': size, expect: '100-continue', ...headers };
  const request = client.start(method, path, head);
  t.after(() => request.destroy());
  return new Promise((resolve, reject) => {
    request.on('continue', () => resolve(100)).on('error', reject);
    request.on('response', (response) => resolve(response.statusCode)).flushHeaders();
  });
}

test('an announced size holds no disk space, by any route', async (t) => {
  const { app, ann } = await startWithMember(t, { max_upload: '900000G', max_post: '900000G' });
  const { bavail, bsize } = fs.statfsSync(app.dataDir);
  const size = Math.floor(0.6 * bavail * bsize); // one fits the disk, and two do not
  const link = await share(ann, { allowUpload: true, maxBytes: 100 * size });
  const gus = await guestOf(app, link, 'Gus');

  for (const sender of [gus, ann]) {
    const creation = { ...TUS_BYTES, 'upload-length': size };
    const part = { ...TUS_BYTES, 'upload-offset': 0 };
    for (const [method, path, headers] of [
      ['POST', '/photos'],
      ['PUT', '/photos/upload/a.jpg'],
      ['POST', '/tus/', creation],
      ['PATCH', await tusCreate(sender, size), part],
    ]) {
      assert.equal(await announce(t, sender, method, path, size, headers), 100, path);
    }
  }
  const { uploadUrl } = await reserve(ann, { length: size });
  assert.equal(await announce(t, new Client(app), 'PUT', uploadUrl, size), 100);
  assert.equal(await announce(t, ann, 'PUT', '/dav/a.jpg', size), 100);

  expect(202, await ann.upload(randomBytes(KIB)));
  assert.equal(await announce(t, ann, 'PUT', '/photos/upload/b.jpg', 4 * size), 507);
});

describe("a guest's reservation", () => {
  let app;
  before(async () => {
    app = await startAppliance(null);
  });
  after(() => checkAndClose(app));

  async function ownerWithLink(name, quota, terms) {
    const owner = await app.addUser(name);
    await app.admin('user', 'quota', name, quota);
    const link = await share(owner, { allowUpload: true, ...terms });
    return { owner, link, gus: await guestOf(app, link, 'Gus') };
  }
  const usedBytes = async (owner) => expect(200, await owner.get('/account')).usedBytes;

  test("takes from the owner's quota only the bytes that have come", async () => {
    const { owner, gus } = await ownerWithLink('ann', '10K');
    const upload = await tusCreate(gus, 10 * KIB);
    assert.equal(await usedBytes(owner), 0);
    expect(204, await tusPatch(gus, upload, 0, randomBytes(KIB)));
    assert.equal(await usedBytes(owner), KIB);
    assert.equal((await app.admin('user', 'list'))[0].usedBytes, KIB);

    expectProblem(507, /1 KiB is used/, await owner.upload(randomBytes(9 * KIB + 1)));
    const { id } = expect(202, await owner.upload(randomBytes(9 * KIB)));
    expectProblem(507, /no room/, await tusPatch(gus, upload, KIB, randomBytes(1)));
    assert.equal(await tusOffset(gus, upload), KIB);

    expect(204, await owner.delete(`/photos/${id}?permanent=true`));
    expect(204, await tusPatch(gus, upload, KIB, randomBytes(9 * KIB)));
    assert.equal(await usedBytes(owner), 10 * KIB);
  });

  test("takes the link's budget from that guest, and from no other", async () => {
    const { link, gus } = await ownerWithLink('bob', 'none', { maxFiles: 1, maxBytes: 10 * KIB });
    const hal = await guestOf(app, link, 'Hal');
    const left = async (guest) => {
      const { filesLeft, bytesLeft } = expect(200, await guest.get('/info'));
      return [filesLeft, bytesLeft];
    };
    const upload = await tusCreate(gus, 9 * KIB);
    assert.deepEqual(await left(gus), [0, KIB]);
    assert.deepEqual(await left(hal), [1, 10 * KIB]);
    expect(507, await gus.post('/tus/', undefined, { ...TUS, 'upload-length': 1 }));
    expect(202, await hal.upload(randomBytes(KIB)));
    expectProblem(507, /more files/, await tusPatch(gus, upload, 0, randomBytes(1)));
  });

  test('passes neither the quota nor the budget in a race with others', async () => {
    for (const [name, quota, terms] of [
      ['cat', '3K', {}],
      ['dan', 'none', { maxBytes: 3 * KIB }],
      ['eve', 'none', { maxFiles: 3 }],
    ]) {
      const { owner, link } = await ownerWithLink(name, quota, terms);
      const guests = await times(8, (i) => guestOf(app, link, `Guest ${i}`));
      const uploads = await times(8, (i) => tusCreate(guests[i], KIB));
      const answers = await times(8, (i) => tusPatch(guests[i], uploads[i], 0, randomBytes(KIB)));
      assert.deepEqual([countOf(204, answers), countOf(507, answers)], [3, 5]);
      assert.equal(await usedBytes(owner), 3 * KIB);
    }
  });

  test('is not finished by anyone once its link is revoked', async () => {
    const { owner, link, gus } = await ownerWithLink('fay', '1K');
    const upload = (await tusCreate(gus, KIB)).replace(gus.prefix, '');
    expect(204, await owner.delete(`/shares/${link.id}`));
    expect(202, await owner.upload(randomBytes(KIB)));
    expect(410, await tusPatch(owner, upload, 0, randomBytes(KIB)));
  });
});
