// Share links: what they open, and for how long.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { Client, expect, expectProblem } from '../../support/client.js';
import { pipe, uniqueJpeg, withTags } from '../../support/fixtures.js';
import { albumOf, share, Visitor, visit } from '../../support/links.js';
import { checkAndClose, times } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const PLACE = [
  '-GPSLatitude=48.5',
  '-GPSLatitudeRef=N',
  '-GPSLongitude=2.25',
  '-GPSLongitudeRef=E',
];

describe('links', () => {
  let app;
  let ann;
  let photo;
  let secret;
  let album;
  const pathsOf = ({ id }) => [`/photos/${id}`, `/photos/${id}/original`, `/thumbs/${id}/s.webp`];

  async function expectAll(status, client, paths) {
    for (const path of paths) assert.equal((await client.get(path)).status, status, path);
  }

  before(async () => {
    ({ app, ann } = await startWithMember());
    photo = await ann.add(withTags(uniqueJpeg(), ...PLACE));
    secret = await ann.add(uniqueJpeg());
    album = await albumOf(ann, '"><script>Ann & Bo</script>', [photo]);
  });
  after(() => checkAndClose(app));

  test('a link opens what was shared and nothing else, until it is revoked', async () => {
    for (const subject of [{ albumId: album.id }, { photoId: photo.id }]) {
      const link = await share(ann, subject);
      const visitor = new Visitor(app, link);
      const [seen, ...rest] = expect(200, await visitor.get('/photos'));
      assert.deepEqual([seen.id, seen.place, seen.sha256, rest], [photo.id, null, undefined, []]);
      assert.equal(expect(200, await visitor.get('/months'))[0].count, 1);
      await expectAll(200, app.stranger, [seen.originalUrl, ...Object.values(seen.thumbs)]);

      const signedIn = Object.assign(new Visitor(app, link), { headers: ann.headers });
      for (const client of [visitor, signedIn]) {
        await expectAll(404, client, [...pathsOf(secret), `${seen.originalUrl}?version=1`]);
        for (const query of [`ids=${secret.id}`, 'trash=true', 'q=photo', 'album=']) {
          expect(400, await client.get(`/photos?${query}`));
        }
        expect(403, await client.post('/guest', { name: 'Eve' }));
        expect(403, await client.upload(uniqueJpeg()));
      }

      expect(204, await ann.delete(`/shares/${link.id}`));
      await expectAll(404, visitor, ['', '/info', '/photos', ...pathsOf(photo)]);
    }
  });

  test('the trash, the album and the account each close it too', async () => {
    const mine = await ann.add(uniqueJpeg());
    const { id: albumId } = await albumOf(ann, 'Passing', [mine]);
    const visitors = [await visit(ann, { albumId }), await visit(ann, { photoId: mine.id })];
    const expectOpen = async (isOpen) => {
      for (const visitor of visitors) {
        await expectAll(isOpen ? 200 : 404, visitor, pathsOf(mine));
        assert.equal(String((await visitor.get('/photos')).bytes).includes(mine.id), isOpen);
        assert.equal(String((await visitor.get('')).bytes).includes(mine.id), isOpen);
        expect(isOpen ? 201 : 404, await visitor.post('/zips', {}));
      }
    };
    expect(204, await ann.delete(mine.statusUrl));
    await expectOpen(false);
    expect(200, await ann.post(`${mine.statusUrl}/restore`));
    await app.admin('user', 'disable', 'ann');
    await expectOpen(false);
    await app.admin('user', 'enable', 'ann');
    await expectOpen(true);
    visitors.pop();
    expect(200, await ann.post(`/albums/${albumId}/photos/remove`, { photoIds: [mine.id] }));
    await expectOpen(false);
  });

  test('downloads and places are the choice of the owner, for their own photos', async () => {
    const closed = await visit(ann, { albumId: album.id, allowDownload: false });
    const seen = await closed.settled(photo.id);
    assert.deepEqual([seen.originalUrl, seen.downloadable], [null, false]);
    expectProblem(403, /no downloads/, await closed.get(`/photos/${photo.id}/original`));

    const bob = await app.addUser('bob');
    const his = await bob.add(withTags(uniqueJpeg(), ...PLACE));
    const both = await albumOf(ann, 'Both', [photo]);
    expect(200, await ann.request('PUT', `/albums/${both.id}/members/bob`, { role: 'add' }));
    expect(200, await bob.post(`/albums/${both.id}/photos`, { photoIds: [his.id] }));
    const open = await visit(ann, { albumId: both.id, allowLocation: true });
    assert.ok(expect(200, await bob.get(`/albums/${both.id}`)).hasLink);
    for (const [{ id }, isTold] of [
      [photo, true],
      [his, false],
    ]) {
      const { place, originalUrl } = await open.settled(id);
      const download = await open.get(originalUrl);
      expect(200, download);
      assert.equal(place !== null, isTold);
      assert.equal(/Latitude/.test(pipe('exiftool', ['-gps:all', '-'], download.bytes)), isTold);
    }
  });

  test('a password guards everything, for that link alone, and a crowd is only told to wait', async () => {
    const fields = { albumId: album.id, password: 'sesame' };
    const [visitor, other] = [await visit(ann, fields), await visit(ann, fields)];
    assert.deepEqual(expect(200, await visitor.get('/info')), { locked: true });
    assert.doesNotMatch(String((await visitor.get('')).bytes), /Bo|og:/);
    await expectAll(401, visitor, ['/photos', '/months', ...pathsOf(photo)]);
    expectProblem(401, /wrong/, await visitor.post('/unlock', { password: 'Sesame' }));

    const answer = await visitor.post('/unlock', { password: 'sesame' });
    expect(204, answer);
    assert.match(answer.headers['set-cookie'][0], RegExp(`Path=${visitor.prefix};.*HttpOnly`));
    await expectAll(200, visitor, ['/photos', ...pathsOf(photo)]);
    expect(401, await new Client(app, visitor.headers).get(`${other.prefix}/photos`));

    const answers = await times(130, () => other.post('/unlock', { password: 'sesame' }));
    for (const { status } of answers) assert.ok([204, 503].includes(status), String(status));
    const admitted = answers.filter(({ status }) => status === 204).length;
    assert.ok(admitted >= 16, `the queue holds 16, but only ${admitted} were let in`);
    expect(204, await other.post('/unlock', { password: 'sesame' }));
  });

  test('a password matches however its accents are typed, and guesses are limited', async () => {
    const [composed, apart] = ['NFC', 'NFD'].map((form) => 'sésame'.normalize(form));
    const visitor = await visit(ann, { albumId: album.id, password: apart });
    const unlock = async (password) => (await visitor.post('/unlock', { password })).status;
    assert.deepEqual([await unlock(composed), await unlock(apart)], [204, 204]);

    // Of `apart` as it is, as older releases made it, and at the lowest cost.
    const oldHash =
      '$argon2id$v=19$m=8,t=1,p=1$BomKuJPUKrZJndJVTEJS+w$AN3dcu1IonV1ylZbmJvg8nszo22g/NFBxcKrAZLEIJY';
    await app.stop();
    app.sql(`UPDATE shares SET password_hash = '${oldHash}' WHERE password_hash NOT NULL;`);
    await app.start();
    assert.equal(await unlock(apart), 204);
    let count = 0;
    while (count < 130 && (await unlock('no')) === 401) count++;
    assert.ok(count >= 100 && count < 130, String(count));
    const answers = await times(3, () => visitor.post('/unlock', { password: 'no' }));
    assert.ok(answers.some(({ json }) => /Too many wrong passwords/.test(json.detail)));
  });

  test('it expires', async () => {
    const expiresAt = new Date(Date.now() + 3_600_000).toJSON().replace(/\.\d+/, '.000');
    const link = await share(ann, { photoId: photo.id, expiresAt });
    assert.deepEqual([link.expiresAt, link.expired], [expiresAt, false]);
    const visitor = new Visitor(app, link);
    await expectAll(200, visitor, pathsOf(photo));

    await app.stop();
    app.sql('UPDATE shares SET expires_steady = expires_steady - 3600000;');
    await app.start();
    await until('it has expired', async () => (await visitor.get('/info')).status === 410);
    await expectAll(410, visitor, ['', '/photos', ...pathsOf(photo)]);
    assert.ok(expect(200, await ann.get(`/shares/${link.id}`)).expired);
  });

  test('a chat gets a preview, with the title as text, and a camera gets the address', async () => {
    const link = await share(ann, { albumId: album.id });
    const page = await app.stranger.get(link.url);
    const html = String(page.bytes);
    assert.match(html, /og:title" content="&#34;&#62;&#60;script&#62;Ann &#38; Bo/);
    assert.doesNotMatch(html, /<script>Ann/);
    assert.match(page.headers['x-robots-tag'], /noindex/);
    const picture = await app.stranger.get(html.match(/og:image" content="(http[^"]+)"/)[1]);
    assert.equal(picture.headers['content-type'], 'image/webp');

    const svg = String((await ann.get(link.qrUrl)).bytes);
    const side = Number(svg.match(/viewBox="0 0 (\d+)/)[1]);
    const grey = Buffer.alloc(side * side, 255);
    for (const [, x, y] of svg.matchAll(/M(\d+) (\d+)h1v1/g)) grey[y * side + Number(x)] = 0;
    const enlarge = [
      '-size',
      `${side}x${side}`,
      '-depth',
      '8',
      'gray:-',
      '-scale',
      '400%',
      'png:-',
    ];
    const read = pipe('zbarimg', ['-q', '--raw', '--nodbus', '-'], pipe('convert', enlarge, grey));
    assert.equal(String(read).trim(), link.url);
    assert.ok(!app.server.stderr.includes(link.url.slice(-32)), 'the log has no token');
  });

  test('a link that makes no sense is refused, and the rest are listed', async () => {
    for (const [detail, fields] of [
      [/must show/, {}],
      [/not both/, { albumId: album.id, photoId: photo.id }],
      [/takes no uploads/, { photoId: photo.id, allowUpload: true }],
      [/in the past/, { photoId: photo.id, expiresAt: '2001-01-01T00:00:00Z' }],
      [/must be a time/, { photoId: photo.id, expiresAt: 'tomorrow' }],
      [/no field "pasword"/, { photoId: photo.id, pasword: 'x' }],
    ]) {
      expectProblem(400, detail, await ann.post('/shares', fields));
    }
    const links = [
      await share(ann, { photoId: secret.id }),
      await share(ann, { photoId: secret.id }),
    ];
    const first = await ann.get(`/shares?photoId=${secret.id}&limit=1`);
    const second = await ann.get(`/shares?photoId=${secret.id}&limit=1&cursor=${first.json.next}`);
    assert.deepEqual([...second.data, ...first.data, second.json.next], [...links, null]);
  });
});
