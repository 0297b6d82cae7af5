// A shared name never hides or destroys a file. WebDAV stands for all sources that have paths.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { after, before, describe, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { addDavMember, families, idle, tiles, uniqueRaw, uniqueXmp } from '../../support/dav.js';
import { truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, idsAt, share } from '../../support/links.js';
import { pictureTaken, rawTaken, uniqueMovie } from '../../support/pairs.js';
import { checkAndClose } from '../../support/sources.js';

const TAKEN = '2024:04:04 10:00:00';
const LATER = '2024:04:04 10:07:00';
const clipAt = (utc, keys) => uniqueMovie(2, { utc, keys });
const livePair = () => [pictureTaken(TAKEN), clipAt('2024-04-04T08:00:01Z')];

describe('pairs', () => {
  let app;
  before(async () => {
    app = await startAppliance();
  });
  after(() => checkAndClose(app));

  const member = () => addDavMember(app);

  test('two files pair on evidence and never without it, in either order', async () => {
    const { api, dav } = await member();
    const [id, otherId] = [randomUUID().toUpperCase(), randomUUID().toUpperCase()];
    const marked = (value, utc) => () => clipAt(utc, { 'content.identifier': value });
    const dated = () => pictureTaken(TAKEN);
    const zoned = () => pictureTaken(TAKEN, { offset: '+02:00' });
    const apple = () => pictureTaken(TAKEN, { id });
    const at = (seconds) => ({ 'x-oc-mtime': `${1_600_000_000 + seconds}` });
    const cases = [
      ['one identifier', true, apple, 'mov', marked(id, '2019-01-01T00:03:00Z')],
      ['two identifiers', false, apple, 'mov', marked(otherId, '2024-04-04T10:00:00Z')],
      ['a header in UTC', true, dated, 'mov', () => clipAt('2024-04-04T08:00:01Z')],
      ['a header in local time', true, zoned, 'mov', () => clipAt('2024-04-04T10:00:01Z')],
      ['another hour', false, zoned, 'mov', () => clipAt('2024-04-04T05:00:00Z')],
      ['another year', false, dated, 'mov', () => clipAt('2019-04-04T10:00:00Z'), at(0), at(0)],
      ['file times that agree', true, uniqueJpeg, 'cr2', uniqueRaw, at(0), at(2)],
      ['file times that differ', false, uniqueJpeg, 'cr2', uniqueRaw, at(0), at(400)],
      ['one capture time, and file times', true, dated, 'cr2', uniqueRaw, at(0), at(1)],
      ['one capture time alone', false, dated, 'mov', () => uniqueMovie()],
      ['a picture that failed', false, truncatedJpeg, 'mov', () => uniqueMovie()],
      ['a picture under the name of a video', false, uniqueJpeg, 'mov', uniqueJpeg],
      ['a picture under the name of a sidecar', false, uniqueJpeg, 'aae', uniqueJpeg],
      ['text under the name of a RAW', false, uniqueJpeg, 'nef', uniqueXmp],
      ...Object.entries(rawTaken).flatMap(([ending, make]) => [
        [`the same ${ending} shot`, true, dated, ending, () => make(TAKEN), at(0), at(9000)],
        [`another ${ending} shot`, false, dated, ending, () => make(LATER), at(0), at(0)],
      ]),
    ];

    const expected = {};
    for (const [title, pairs, makePicture, ending, makeOther, ...times] of cases) {
      for (const order of ['a', 'b']) {
        const [picture, other] = [`${title} ${order}.jpg`, `${title} ${order}.${ending}`];
        const files = [
          [picture, makePicture(), times[0]],
          [other, makeOther(), times[1]],
        ];
        for (const file of order === 'a' ? files : files.reverse()) await dav.put(...file);
        expected[picture] = pairs ? [other] : [];
        if (!pairs) expected[other] = [];
      }
    }
    assert.deepEqual(await families(api), expected);
  });

  test('what the owner has edited, filed or shared is not hidden', async () => {
    const { api, dav } = await member();
    const uses = {
      caption: (clip) => api.request('PATCH', `/photos/${clip.id}`, { caption: 'First steps' }),
      date: (clip) => api.request('PATCH', `/photos/${clip.id}`, { takenAt: '2020-01-01' }),
      favourite: (clip) => api.post('/photos/batch', { action: 'favourite', photoIds: [clip.id] }),
      album: (clip) => albumOf(api, 'Steps', [clip]),
      link: (clip) => share(api, { photoId: clip.id }),
    };
    for (const [name, use] of Object.entries(uses)) {
      const [picture, clip] = livePair();
      await dav.put(`${name} first.mov`, clip);
      await use((await tiles(api))[`${name} first.mov`]);
      await dav.put(`${name} first.jpg`, picture);

      const later = livePair();
      await dav.put(`${name} later.jpg`, later[0]);
      await dav.put(`${name} later.mov`, later[1]);
      await use((await tiles(api))[`${name} later.jpg`].companions[0]);
    }
    const found = await families(api);
    assert.equal(Object.keys(found).length, 4 * Object.keys(uses).length);
    assert.deepEqual(Object.values(found).flat(), []);
  });

  test('no picture, RAW or video goes to the trash by arriving or by being renamed', async () => {
    const { api, dav } = await member();
    for (const stem of ['trashed', 'purged']) await dav.put(`${stem}.jpg`, pictureTaken(TAKEN));
    const photos = await tiles(api);
    expect(204, await api.delete(`/photos/${photos['trashed.jpg'].id}`));
    expect(204, await api.delete(`/photos/${photos['purged.jpg'].id}?permanent=true`));

    for (const stem of ['trashed', 'purged']) {
      await dav.put(`${stem}.mov`, livePair()[1]);
      await dav.put(`${stem}.dng`, rawTaken.dng(TAKEN));
      await dav.put('other.jpg', uniqueJpeg());
      await idle(app);
      expect(201, await dav.move('other.jpg', `${stem}.AAE`));
    }
    assert.deepEqual(await families(api, '&trash=true'), { 'trashed.jpg': [] });
    assert.equal(Object.keys(await families(api)).length, 6);

    const restored = expect(200, await api.post(`/photos/${photos['trashed.jpg'].id}/restore`));
    assert.equal(restored.companions.length, 2);
  });

  test('a detached companion is a photo of its own for good, with its sidecar', async () => {
    const { api, dav } = await member();
    const files = { 'a.jpg': pictureTaken(TAKEN), 'a.dng': rawTaken.dng(TAKEN) };
    files['a.dng.xmp'] = uniqueXmp();
    for (const [name, bytes] of Object.entries(files)) await dav.put(name, bytes);
    const picture = (await tiles(api))['a.jpg'];
    const raw = picture.companions.find(({ filename }) => filename === 'a.dng');
    expectProblem(409, /not a companion/, await api.post(`/photos/${picture.id}/detach`));
    expect(404, await (await member()).api.post(`/photos/${raw.id}/detach`));

    for (let i = 0; i < 2; i++) {
      assert.equal(expect(200, await api.post(`/photos/${raw.id}/detach`)).partOf, null);
    }
    for (const [name, bytes] of Object.entries(files)) await dav.put(`again/${name}`, bytes);
    assert.deepEqual(await families(api), { 'a.jpg': [], 'a.dng': ['a.dng.xmp'] });
    expect(204, await api.delete(`/photos/${picture.id}?permanent=true`));
    assert.deepEqual((await api.get(raw.originalUrl)).bytes, files['a.dng']);
  });

  test('a companion that is trashed alone is listed there, and joins again', async () => {
    const { api, dav } = await member();
    const [picture, clip] = livePair();
    await dav.put('a.jpg', picture);
    await dav.put('a.mov', clip);
    const [{ id }] = (await tiles(api))['a.jpg'].companions;
    expect(204, await api.delete(`/photos/${id}`));
    assert.deepEqual(await idsAt(api, '/photos?trash=true'), [id]);
    expect(200, await api.post(`/photos/${id}/restore`));
    assert.deepEqual(await families(api), { 'a.jpg': ['a.mov'] });
  });

  test('files pair even if their paths are gone before they are read', async () => {
    const { api, dav } = await member();
    const [picture, clip] = livePair();
    await app.admin('pause', 'scan');
    await dav.put('in/a.jpg', picture);
    await dav.put('in/a.mov', clip);
    expect(204, await dav.send('DELETE', 'in'));
    await app.admin('resume', 'scan');
    assert.deepEqual(await families(api), { 'a.jpg': ['a.mov'] });
    assert.equal(app.count('unpaired_paths'), 0);
  });

  test('a sidecar that is sent as A, B and A again is A', async () => {
    const { api, dav } = await member();
    const [first, second] = [uniqueXmp(), uniqueXmp()];
    await dav.put('a.jpg', uniqueJpeg());
    for (const bytes of [first, second, first]) await dav.put('a.xmp', bytes);
    const { companions } = (await tiles(api))['a.jpg'];
    assert.equal(companions.length, 1);
    assert.deepEqual((await api.get(companions[0].originalUrl)).bytes, first);
  });

  test('a sidecar goes to the RAW that it is for, and not to an older picture', async () => {
    const { api, dav } = await member();
    await dav.put('1.jpg', pictureTaken('2004:01:01 09:00:00'));
    await dav.put('1.xmp', uniqueXmp());
    await idle(app);
    await dav.put('1.dng', rawTaken.dng(TAKEN));
    assert.deepEqual(await families(api), { '1.jpg': [], '1.dng': ['1.xmp'] });
  });

  test('the sidecar of a deleted picture waits in the trash for a new one', async () => {
    const { api, dav } = await member();
    await dav.put('1.jpg', uniqueJpeg());
    expect(204, await api.delete(`/photos/${(await tiles(api))['1.jpg'].id}?permanent=true`));
    await dav.put('1.aae', uniqueXmp());
    assert.deepEqual(await families(api, '&trash=true'), { '1.aae': [] });
    await dav.put('1.jpg', uniqueJpeg());
    assert.deepEqual(await families(api), { '1.jpg': ['1.aae'] });
    assert.deepEqual(await families(api, '&trash=true'), {});
  });
});
