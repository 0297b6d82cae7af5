// No way of downloading a whole original hands out damaged bytes as good, and each marks the damage.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { DavClient, tiles } from '../../support/dav.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { visit } from '../../support/links.js';
import { originalOf } from '../../support/maintenance.js';
import { until } from '../../support/wait.js';

const CUT_OFF = { code: 'ECONNRESET' };

function zero(file, position) {
  const fd = fs.openSync(file, 'r+');
  fs.writeSync(fd, Buffer.alloc(16), 0, 16, position);
  fs.closeSync(fd);
}

/** Each is given the stored file and its size. A redacted download leaves out the file's end. */
const harms = {
  'its start zeroed': (file) => zero(file, 8),
  'its end zeroed': (file, size) => zero(file, size - 16),
  'its end cut off': (file, size) => fs.truncateSync(file, size - 1),
  'no file': (file) => fs.rmSync(file),
};

describe('a damaged original', () => {
  let app;
  let ann;
  let dav;
  let files = 0;
  before(async () => {
    ({ app, ann } = await startWithMember());
    dav = new DavClient(ann);
  });
  after(() => app.close());

  const linkTo = (photo, allowLocation) =>
    visit(ann, { photoId: photo.id, allowDownload: true, allowLocation });
  const original = (client, photo, headers) => () =>
    client.get(`/photos/${photo.id}/original`, headers);
  async function zip(client, photo) {
    const { url } = expect(201, await client.post('/zips', { photoIds: [photo.id] }));
    return () => client.get(url);
  }

  /** Each returns a function that downloads the photo. */
  const ways = {
    '/original': (photo) => original(ann, photo),
    'a range of all of it': (photo) => original(ann, photo, { range: 'bytes=0-' }),
    'a link': async (photo) => original(await linkTo(photo, true), photo),
    'a link that redacts': async (photo) => original(await linkTo(photo, false), photo),
    WebDAV: (photo) => () => dav.send('GET', photo.filename),
    'a zip': (photo) => zip(ann, photo),
    'a zip that redacts': async (photo) => zip(await linkTo(photo, false), photo),
  };

  for (const [way, prepare] of Object.entries(ways)) {
    test(`is not served by ${way}, is marked, and is repaired by sending it again`, async () => {
      for (const [index, [harm, inflict]] of Object.entries(harms).entries()) {
        const bytes = uniqueJpeg(randomBytes(index === 0 ? 100 : 600_000));
        const name = `${files++}.jpg`;
        await dav.put(name, bytes);
        const photo = (await tiles(ann))[name];
        const download = await prepare(photo);
        const good = await download();
        assert.ok(good.status < 300, harm);

        inflict(originalOf(app, photo), bytes.length);
        if (index < 2 || way.includes('zip')) await assert.rejects(download(), CUT_OFF, harm);
        else expect(404, await download());
        const { status, reason } = expect(200, await ann.get(`/photos/${photo.id}`));
        assert.deepEqual([status, reason], ['failed', 'payload_missing'], harm);
        expect(404, await ann.get(photo.originalUrl, { range: 'bytes=100-' }));

        await dav.put(name, bytes);
        assert.equal((await ann.settled(photo.id)).status, 'ready');
        assert.ok(good.bytes.equals((await download()).bytes), harm);
      }
    });
  }

  test('is left out of the next zip, which names it', async () => {
    const photo = await ann.add(uniqueJpeg(), 'rotten.jpg');
    const download = await zip(ann, photo);
    zero(originalOf(app, photo), 8);
    await assert.rejects(download(), CUT_OFF);
    assert.match((await download()).bytes.toString('latin1'), /Left out\.txt.*rotten\.jpg: /s);
  });
});

test('the first missing original is looked up without a new descriptor', async (t) => {
  const { app, ann } = await startWithMember(t);
  const countLogs = () => app.countOpen(`${app.dataDir}/sleetgarden.db-wal`);
  const photo = await ann.add(uniqueJpeg(), 'gone.jpg');
  const held = countLogs();
  assert.ok(held > 0);

  fs.rmSync(originalOf(app, photo));
  expect(404, await ann.get(photo.originalUrl));
  await until('no more connections are open than before', () => countLogs() <= held);
});
