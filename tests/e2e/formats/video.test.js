// Videos: the poster, what the container says, playing by range, and life without ffmpeg.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Appliance, startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { pipe, withTags } from '../../support/fixtures.js';

const SCENE = 'color=blue:s=320x192:r=4:d=1.5,drawbox=0:0:80:48:red:fill';

/** A second and a half of blue, 320 x 192, with a red top left corner. */
function film(app, name, options = '', scene = SCENE) {
  const file = path.join(app.folder, name);
  const args = `-v error -y -f lavfi -i ${scene} ${options}`.trim().split(' ');
  execFileSync('ffmpeg', [...args, file]);
  return fs.readFileSync(file);
}

/** Sets the track's matrix, which takes (x, y) to (ax + cy, bx + dy). */
function withMatrix(movie, [a, b, c, d]) {
  const copy = Buffer.from(movie);
  const matrix = copy.lastIndexOf('tkhd') + 44;
  for (const [i, value] of [a, b, 0, c, d].entries()) {
    copy.writeInt32BE(value << 16, matrix + 4 * i);
  }
  return copy;
}

function redCorner(webp) {
  const pixels = pipe('convert', ['webp:-', '-scale', '4x4!', '-depth', '8', 'rgb:-'], webp);
  const corners = { 'top left': 0, 'top right': 3, 'bottom left': 12, 'bottom right': 15 };
  const isRed = (at) => pixels[3 * at] > 200 && pixels[3 * at + 2] < 60;
  return Object.keys(corners).find((corner) => isRed(corners[corner]));
}

describe('videos', () => {
  let app;
  let ann;
  let mp4;
  before(async () => {
    ({ app, ann } = await startWithMember());
    mp4 = film(app, 'a.mp4');
  });
  after(() => app.close());

  async function addReady(bytes) {
    const photo = await ann.add(bytes, 'film.mp4');
    assert.equal(photo.status, 'ready', photo.message);
    return photo;
  }

  async function assertFails(bytes, reason, message) {
    const photo = await ann.add(bytes, 'film.mp4');
    assert.deepEqual([photo.status, photo.reason], ['failed', reason], photo.message);
    assert.match(photo.message, message);
    assert.match((await ann.get(photo.originalUrl)).headers['content-disposition'], /^attachment/);
  }

  test('an MP4 gets a poster and a duration, and is served inline by range', async () => {
    const photo = await addReady(mp4);
    assert.deepEqual([photo.width, photo.height, photo.takenAt], [320, 192, null]);
    assert.deepEqual([photo.kind, photo.durationMs], ['video', 1500]);
    assert.equal(redCorner((await ann.get(photo.thumbs.s)).bytes), 'top left');

    const part = await ann.get(photo.originalUrl, { range: 'bytes=100-199' });
    expect(206, part);
    assert.deepEqual(part.bytes, mp4.subarray(100, 200));
    assert.equal(part.headers['content-type'], 'video/mp4');
    assert.match(part.headers['content-disposition'], /^inline/);
  });

  test('a turn or a mirror is applied once', async () => {
    const turns = [
      [[0, 1, -1, 0], 192, 'top right'],
      [[-1, 0, 0, -1], 320, 'bottom right'],
      [[0, -1, 1, 0], 192, 'bottom left'],
      [[-1, 0, 0, 1], 320, 'top right'],
    ];
    for (const [matrix, width, corner] of turns) {
      const photo = await addReady(withMatrix(mp4, matrix));
      assert.equal(photo.width, width);
      assert.equal(redCorner((await ann.get(photo.thumbs.s)).bytes), corner);
    }
  });

  test("Apple's date, with its offset, is believed over the header's, which is UTC", async () => {
    const options = '-metadata creation_time=2024-05-06T07:08:09Z -vf setsar=3/2';
    const mov = film(app, 'a.mov', options);
    const plain = await addReady(Buffer.from(mov).fill('skip', 4, 8)); // old cameras name no type
    assert.match(plain.takenAt, /^2024-05-06T07:08:09(Z|\+00:00)$/);
    assert.deepEqual([plain.contentType, plain.width], ['video/quicktime', 480]);

    const tags = [
      '-Keys:CreationDate=2021:04:10 11:43:59-03:30',
      '-Keys:GPSCoordinates=52.5, -0.75',
    ];
    const tagged = await addReady(withTags(mov, ...tags));
    assert.equal(tagged.takenAt, '2021-04-10T11:43:59-03:30');
    assert.deepEqual(tagged.place, { latitude: 52.5, longitude: -0.75 });
  });

  test('a fragmented film in 10-bit HEVC, wider than any thumbnail, gets a poster', async () => {
    const codec = '-c:v libx265 -preset ultrafast -x265-params log-level=none -pix_fmt yuv420p10';
    const options = `${codec} -frames:v 2 -s 1600x960 -movflags frag_keyframe+empty_moov`;
    const photo = await addReady(film(app, 'b.mp4', options));
    assert.deepEqual([photo.width, photo.height], [1600, 960]);
    assert.equal(redCorner((await ann.get(photo.thumbs.l)).bytes), 'top left');
  });

  test('a film that is cut anywhere is truncated', async () => {
    for (const whole of [mp4, film(app, 'c.mp4', '-movflags faststart')]) {
      const starts = ['moov', 'mdat'].map((type) => whole.indexOf(type) - 4);
      for (const size of [...starts, ...starts.map((start) => start + 50), whole.length - 1]) {
        await assertFails(whole.subarray(0, size), 'truncated', /ends after/);
      }
    }
  });

  test('ruined frames, an unknown codec, sound alone and a huge size each say so', async () => {
    const ruined = Buffer.from(mp4).fill(0xff, mp4.indexOf('mdat') + 4, mp4.indexOf('moov') - 4);
    await assertFails(ruined, 'corrupt', /ffmpeg says: Invalid NAL/);

    const unknown = Buffer.from(mp4);
    unknown.write('zzzz', mp4.lastIndexOf('avc1'));
    await assertFails(unknown, 'unsupported_format', /codec/);
    await assertFails(film(app, 'd.mp4', '', 'sine=d=0.2'), 'unsupported_format', /sound/);

    const size = mp4.lastIndexOf('avc1') + 28;
    await assertFails(Buffer.from(mp4).fill(0xff, size, size + 4), 'too_large', /max_/);
  });

  test('without ffmpeg the failure names the package, and a retry works once it is there', async (t) => {
    const bare = new Appliance(t);
    await bare.start({ env: { PATH: bare.folder } });
    const bob = await bare.addUser('bob');
    const photo = await bob.add(mp4, 'film.mp4');
    assert.deepEqual([photo.status, photo.reason], ['failed', 'unsupported_format']);
    assert.match(photo.message, /apt install ffmpeg/);

    const ffmpeg = execFileSync('sh', ['-c', 'command -v ffmpeg']).toString().trim();
    fs.symlinkSync(ffmpeg, path.join(bare.folder, 'ffmpeg'));
    expect(202, await bob.post(`/photos/${photo.id}/retry`));
    assert.equal((await bob.settled(photo.id)).status, 'ready');
  });
});
