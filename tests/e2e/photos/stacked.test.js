// Guests' copies and companions: nothing goes, or comes back, with a photo that it is not part of.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { DavClient, families, tiles, uniqueRaw, uniqueXmp } from '../../support/dav.js';
import { truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { guestOf, idsAt, share } from '../../support/links.js';
import { checkAndClose, finish, transfer } from '../../support/sources.js';

describe('what is tucked under a photo', () => {
  let app;
  let members = 0;
  before(async () => {
    app = await startAppliance();
  });
  after(() => checkAndClose(app));

  const purge = async (owner, photo) =>
    expect(204, await owner.delete(`/photos/${photo.id}?permanent=true`));
  const trash = async (owner, photo) => expect(204, await owner.delete(`/photos/${photo.id}`));
  const restore = async (owner, photo) =>
    expect(200, await owner.post(`/photos/${photo.id}/restore`));

  async function ownerAndGuest() {
    const owner = await app.addUser(`member${members++}`);
    return [owner, await guestOf(app, await share(owner, { allowUpload: true }), 'Gus')];
  }

  test("a guest's upload does not go with a photo that was trashed or had failed before", async () => {
    const [owner, gus] = await ownerAndGuest();
    const [good, broken] = [uniqueJpeg(), truncatedJpeg()];
    const [trashed, failed] = [await owner.add(good), await owner.add(broken)];
    await trash(owner, trashed);
    const sent = [await gus.add(good), await gus.add(broken)];
    for (const photo of [trashed, failed]) await purge(owner, photo);
    assert.deepEqual(await idsAt(owner, '/photos'), [sent[1].id, sent[0].id]);
  });

  test('a copy that is trashed by itself is in the trash, and stays there', async () => {
    const [owner, gus] = await ownerAndGuest();
    const bytes = uniqueJpeg();
    const [original, copy] = [await owner.add(bytes), await gus.add(bytes)];
    for (const photo of [copy, original]) await trash(owner, photo);
    await restore(owner, original);
    assert.deepEqual(await idsAt(owner, '/photos?trash=true'), [copy.id]);
    assert.deepEqual(await idsAt(gus, '/uploads'), []);
  });

  test('a copy that is replaced is a photo of its own, and the guest learns nothing', async () => {
    const [owner, gus] = await ownerAndGuest();
    const [bytes, retouched] = [uniqueJpeg(), uniqueJpeg()];
    const [original, copy] = [await owner.add(bytes), await gus.add(bytes)];
    await finish(owner, await transfer(owner, retouched, { replaces: copy.id }));
    await purge(owner, original);
    assert.deepEqual(await idsAt(owner, '/photos'), [copy.id]);

    const { id } = await gus.add(retouched);
    assert.equal(expect(200, await gus.upload(retouched)).id, id);
  });

  test('a companion follows its picture into the trash and out, unless it went first', async () => {
    const owner = await app.addUser(`member${members++}`);
    const dav = new DavClient(owner);
    const files = { 'a.jpg': uniqueJpeg(), 'a.cr2': uniqueRaw(), 'a.xmp': uniqueXmp() };
    for (const [name, bytes] of Object.entries(files)) await dav.put(name, bytes);
    const picture = (await tiles(owner))['a.jpg'];
    const sidecar = picture.companions.find(({ filename }) => filename === 'a.xmp');
    await trash(owner, sidecar);
    const zip = expect(201, await owner.post('/zips', { photoIds: [picture.id] }));
    assert.equal(zip.size, files['a.jpg'].length + files['a.cr2'].length);
    const names = (await owner.get(zip.url)).bytes.toString('latin1').match(/a\.(jpg|cr2|xmp)/g);
    assert.deepEqual([...new Set(names)], ['a.jpg', 'a.cr2']);

    await trash(owner, picture);
    assert.equal(expect(200, await owner.upload(files['a.cr2'], 'a.cr2')).restored, true);
    assert.deepEqual(await idsAt(owner, '/photos?trash=true'), [sidecar.id]);
    assert.deepEqual(await families(owner), { 'a.jpg': ['a.cr2'] });
  });
});
