// A Live Photo's video, a RAW and sidecars stay with their picture. WebDAV stands for all doors.
// Runs on: release.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { addDavMember, families, idle, tiles, uniqueRaw, uniqueXmp } from '../../support/dav.js';
import { eicar, uniqueJpeg } from '../../support/fixtures.js';
import { uniqueMovie } from '../../support/pairs.js';
import { checkAndClose, finish, transfer } from '../../support/sources.js';

describe('companions', () => {
  let app;
  before(async () => {
    app = await startAppliance();
  });
  after(() => checkAndClose(app));

  const member = () => addDavMember(app);

  async function assertNoComplaint(api) {
    await idle(app);
    assert.deepEqual(expect(200, await api.get('/notifications')), []);
    assert.deepEqual(await app.admin('dlq', 'list'), []);
  }

  test('in any order and any case there is one tile, and nothing complains', async () => {
    const { api, dav } = await member();
    const expected = {};
    const sent = {};
    for (let turn = 0; turn < 5; turn++) {
      const files = [
        [`Été${turn}.JPG`, uniqueJpeg()],
        [`été${turn}.jpg.XMP`.normalize('NFD'), uniqueXmp()],
        [`ÉTÉ${turn}.cr2`, uniqueRaw()],
        [`Été${turn}.AAE`, uniqueXmp()],
        [`Été${turn}.MOV`, uniqueMovie()],
      ];
      const [picture, ...others] = files.map(([name]) => name);
      expected[picture] = others.sort();
      for (const [name, bytes] of [...files.slice(turn), ...files.slice(0, turn)]) {
        sent[name] = bytes;
        await dav.put(`Camera/${name}`, bytes);
        if (turn % 2) await idle(app);
      }
    }
    assert.deepEqual(await families(api), expected);
    await assertNoComplaint(api);
    assert.equal(app.count(`outbox WHERE type = 'DeadLetterAdded'`), 0);
    for (const companion of Object.values(await tiles(api)).flatMap((photo) => photo.companions)) {
      assert.deepEqual((await api.get(companion.originalUrl)).bytes, sent[companion.filename]);
    }
  });

  test('only the same folder and stem count, and a picture is never a companion', async () => {
    const { api, dav } = await member();
    for (const name of ['a/1.jpg', 'a/1.png']) await dav.put(name, uniqueJpeg());
    for (const name of ['b/1.mov', 'a/11.mov']) await dav.put(name, uniqueMovie());
    await dav.put('a/1.png.xmp', uniqueXmp());
    await dav.put('a/11.aae', uniqueXmp());
    assert.deepEqual(await families(api), {
      '1.jpg': [],
      '1.png': ['1.png.xmp'],
      '1.mov': [],
      '11.mov': ['11.aae'],
    });
  });

  test('a rename joins them, and takes back the dead letter and the notice', async () => {
    const { api, dav } = await member();
    await dav.put('upload.png', uniqueXmp());
    await dav.put('other.part', uniqueJpeg());
    assert.equal((await tiles(api))['upload.png'].reason, 'unsupported_format');
    assert.equal((await app.admin('dlq', 'list')).length, 1);
    assert.equal(expect(200, await api.get('/notifications')).length, 1);

    expect(201, await dav.move('upload.png', 'a.XMP'));
    expect(201, await dav.move('other.part', 'a.jpg'));
    assert.deepEqual(await families(api), { 'a.jpg': ['a.XMP'] });
    await assertNoComplaint(api);
  });

  test('a notice that is still on its way is dropped', async () => {
    const { api, dav } = await member();
    await app.admin('pause', 'notifications');
    await dav.put('a.xmp', uniqueXmp());
    await api.settled(expect(200, await api.get('/photos'))[0].id);
    await dav.put('a.jpg', uniqueJpeg());
    await app.admin('resume', 'notifications');
    await assertNoComplaint(api);
  });

  test('they join a picture that was stored earlier', async () => {
    const { api, dav } = await member();
    const picture = uniqueJpeg();
    await api.add(picture, 'from the browser.jpg');
    await dav.put('a.cr2', uniqueRaw());
    await dav.put('a.jpg', picture);
    assert.deepEqual(await families(api), { 'from the browser.jpg': ['a.cr2'] });
    await assertNoComplaint(api);
  });

  test('each picture keeps its own of two equal sidecars, and the latest edit shows', async () => {
    const { api, dav } = await member();
    const [rating, edited] = [uniqueXmp(), uniqueXmp()];
    for (const stem of ['a', 'b', 'copy/a']) await dav.put(`${stem}.xmp`, rating);
    for (const stem of ['a', 'b']) await dav.put(`${stem}.jpg`, uniqueJpeg());
    assert.deepEqual(await families(api), { 'a.jpg': ['a.xmp'], 'b.jpg': ['b.xmp'] });

    await dav.put('b.xmp', edited);
    const { companions } = (await tiles(api))['b.jpg'];
    assert.equal(companions.length, 1);
    assert.deepEqual((await api.get(companions[0].originalUrl)).bytes, edited);
  });

  test('a camera that counts from 1 again does not mix up its videos', async () => {
    const { api, dav } = await member();
    for (let round = 0; round < 2; round++) {
      await dav.put('1.mov', uniqueMovie());
      await dav.put('1.jpg', uniqueJpeg());
    }
    await idle(app);
    const photos = expect(200, await api.get('/photos'));
    assert.deepEqual(
      photos.map((photo) => photo.companions.length),
      [1, 1],
    );
  });

  test('they are trashed, restored and purged with it, and no sync brings them back', async () => {
    const { api, dav } = await member();
    const files = { 'a.xmp': uniqueXmp(), 'a.mov': uniqueMovie(), 'a.jpg': uniqueJpeg() };
    const send = async (folder) => {
      for (const [name, bytes] of Object.entries(files)) await dav.put(folder + name, bytes);
    };
    await send('');
    const { id, companions } = (await tiles(api))['a.jpg'];
    expect(204, await api.delete(`/photos/${id}`));
    await send('trashed/');
    const whole = { 'a.jpg': ['a.mov', 'a.xmp'] };
    assert.deepEqual(await families(api), {});
    assert.deepEqual(await families(api, '&trash=true'), whole);
    expect(200, await api.post(`/photos/${id}/restore`));
    assert.deepEqual(await families(api), whole);

    expect(204, await api.delete(`/photos/${id}?permanent=true`));
    await send('');
    await send('purged/');
    await send('renamed ');
    for (const { originalUrl } of companions) expect(404, await api.get(originalUrl));
    assert.deepEqual([await families(api), await families(api, '&trash=true')], [{}, {}]);

    await dav.put('a.aae', uniqueXmp());
    assert.deepEqual(await families(api), {});
    assert.deepEqual(await families(api, '&trash=true'), { 'a.aae': [] });

    await dav.put('b.jpg', uniqueJpeg());
    await dav.put('b.xmp', files['a.xmp']);
    assert.deepEqual(await families(api), { 'b.jpg': ['b.xmp'] });
  });

  test('a video that the owner had before does not follow a deleted picture', async () => {
    const { api, dav } = await member();
    const movie = uniqueMovie();
    await api.add(movie, 'wedding.mov');
    await dav.put('a.jpg', uniqueJpeg());
    expect(204, await api.delete(`/photos/${(await tiles(api))['a.jpg'].id}`));
    await dav.put('a.mov', movie);
    assert.deepEqual(await families(api), { 'wedding.mov': [] });
  });

  test('a long video keeps its tile, in any order and whatever became of the picture', async () => {
    const { api, dav } = await member();
    for (const stem of ['before', 'trashed', 'purged']) await dav.put(`${stem}.jpg`, uniqueJpeg());
    await dav.put('after.mov', uniqueMovie(60));
    const photos = await tiles(api);
    expect(204, await api.delete(`/photos/${photos['trashed.jpg'].id}`));
    expect(204, await api.delete(`/photos/${photos['purged.jpg'].id}?permanent=true`));

    await dav.put('after.jpg', uniqueJpeg());
    for (const stem of ['before', 'trashed', 'purged'])
      await dav.put(`${stem}.mov`, uniqueMovie(60));
    const names = 'after.jpg after.mov before.jpg before.mov purged.mov trashed.mov'.split(' ');
    assert.deepEqual(await families(api), Object.fromEntries(names.map((name) => [name, []])));
    assert.deepEqual(await families(api, '&trash=true'), { 'trashed.jpg': [] });
  });

  test('a later shot does not follow the deleted picture whose number it got', async () => {
    const { api, dav } = await member();
    const lastYear = { 'x-oc-mtime': '1700000000' };
    for (const name of ['1.jpg', '2.jpg']) await dav.put(name, uniqueJpeg(), lastYear);
    const photos = await tiles(api);
    expect(204, await api.delete(`/photos/${photos['1.jpg'].id}`));
    expect(204, await api.delete(`/photos/${photos['2.jpg'].id}?permanent=true`));

    for (const stem of ['1', '2']) {
      await dav.put(`${stem}.cr2`, uniqueRaw());
      await dav.put(`${stem}.jpg`, uniqueJpeg());
    }
    assert.deepEqual(await families(api), { '1.jpg': ['1.cr2'], '2.jpg': ['2.cr2'] });
  });

  test('nor does it stay with a living one, once its own picture has come', async () => {
    const { api, dav } = await member();
    const [then, now] = ['1700000000', '1750000000'].map((time) => ({ 'x-oc-mtime': time }));
    await dav.put('1.jpg', uniqueJpeg(), then);
    await dav.put('1.cr2', uniqueRaw(), now);
    await dav.put('1.jpg', uniqueJpeg(), now);
    await idle(app);
    const newestFirst = expect(200, await api.get('/photos'));
    assert.deepEqual(
      newestFirst.map((photo) => photo.companions.length),
      [1, 0],
    );
  });

  test('no sync brings back an older version of a photo in the trash', async () => {
    const { api, dav } = await member();
    const first = uniqueJpeg();
    const { id } = await api.add(first);
    await finish(api, await transfer(api, uniqueJpeg(), { replaces: id }));
    await idle(app);
    expect(204, await api.delete(`/photos/${id}`));
    await dav.put('a.jpg', first);
    assert.deepEqual(await families(api), {});
  });

  test('malware is found in a companion, and takes no clean file with it', async () => {
    const { api, dav } = await member();
    await app.admin('pause', 'scan');
    await dav.put('a.jpg', uniqueJpeg());
    await dav.put('a.xmp', eicar());
    await dav.put('b.mov', uniqueMovie());
    await dav.put('b.jpg', Buffer.concat([eicar(), Buffer.from('\n')]));
    await app.admin('resume', 'scan');
    const found = await families(api, '&status=ready');
    assert.deepEqual(found, { 'a.jpg': [], 'b.mov': [] });
    const kinds = expect(200, await api.get('/notifications')).map((notice) => notice.kind);
    assert.deepEqual(kinds, ['upload_blocked', 'upload_blocked']);
  });
});
