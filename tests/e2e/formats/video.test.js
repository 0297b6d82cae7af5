// Videos: the poster, what the container says, playing by range, and life without ffmpeg.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Appliance, startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { baseJpeg, withTags } from '../../support/fixtures.js';
import { avchd, box, film, HEVC, redCorner, scene, withMatrix } from '../../support/videos.js';

const NAMED_PLACE = {
  latitude: -12.5,
  longitude: -45.25,
  name: null,
  region: 'Bahia',
  country: 'Brazil',
};

const KITES = '-metadata title=Breakwater -metadata comment=Kites~on~the~dune';
const AT_0231_UTC = '-metadata creation_time=2024-02-01T02:31:00Z';
const WITH_KEYS = '-movflags use_metadata_tags -metadata';

/** Adds boxes to the `udta` of a movie from ffmpeg, which ends with that box. */
function withUserData(movie, ...boxes) {
  const more = Buffer.concat([movie, ...boxes]);
  for (const type of ['moov', 'udta']) {
    const start = movie.lastIndexOf(type) - 4;
    more.writeUInt32BE(more.length - start, start);
  }
  return more;
}

describe('videos', () => {
  let app;
  let ann;
  let mp4;
  before(async () => {
    ({ app, ann } = await startWithMember());
    mp4 = film('mp4');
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
    const mov = film('mov', options);
    const plain = await addReady(Buffer.from(mov).fill('skip', 4, 8)); // old cameras name no type
    assert.match(plain.takenAt, /^2024-05-06T07:08:09(Z|\+00:00)$/);
    assert.deepEqual([plain.contentType, plain.width], ['video/quicktime', 480]);

    const tags = [
      '-Keys:CreationDate=2021:04:10 11:43:59-03:30',
      '-Keys:GPSCoordinates=52.5, -0.75',
    ];
    const tagged = await addReady(withTags(mov, ...tags));
    assert.equal(tagged.takenAt, '2021-04-10T11:43:59-03:30');
    assert.deepEqual([tagged.place.latitude, tagged.place.longitude], [52.5, -0.75]);
  });

  test('a fragmented film in 10-bit HEVC, wider than any thumbnail, gets a poster', async () => {
    const options = `${HEVC} -pix_fmt yuv420p10 -frames:v 2 -s 1600x960 -movflags frag_keyframe+empty_moov`;
    const photo = await addReady(film('mp4', options));
    assert.deepEqual([photo.width, photo.height], [1600, 960]);
    assert.equal(redCorner((await ann.get(photo.thumbs.l)).bytes), 'top left');
  });

  test('a film that is cut anywhere is truncated', async () => {
    for (const whole of [mp4, film('mp4', '-movflags faststart')]) {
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
    await assertFails(film('mp4', '', 'sine=d=0.2'), 'unsupported_format', /sound/);

    const size = mp4.lastIndexOf('avc1') + 28;
    await assertFails(Buffer.from(mp4).fill(0xff, size, size + 4), 'too_large', /max_/);
  });

  const CONTAINERS = [
    ['avi', '-c:v mjpeg', 'video/x-msvideo'],
    ['mts', '-mpegts_m2ts_mode 1', 'video/mp2t'],
    ['ts', '', 'video/mp2t'],
    ['mpg', '-c:v mpeg2video', 'video/mpeg'],
    ['vob', '', 'video/mpeg'],
    ['dv', '-s 720x576 -aspect 4:3 -pix_fmt yuv420p', 'video/dv', 768],
    ['wmv', '', 'video/x-ms-asf'],
    ['flv', '', 'video/x-flv'],
    ['3gp', '-vf scale=352:288,setsar=1', 'video/3gpp', 352],
    ['mkv', '', 'video/x-matroska'],
    ['webm', '-c:v libvpx', 'video/webm'],
  ];
  for (const [extension, options, contentType, width = 320] of CONTAINERS) {
    test(`a video in ${extension} gets a poster and a duration, whatever its name`, async () => {
      const photo = await addReady(film(extension, options, scene(1, 25)));
      assert.deepEqual([photo.kind, photo.contentType, photo.width], ['video', contentType, width]);
      assert.ok(photo.durationMs > 400 && photo.durationMs < 1200, `${photo.durationMs} ms`);
      assert.equal(photo.takenAt, null);
      assert.equal(redCorner((await ann.get(photo.thumbs.s)).bytes), 'top left');
    });
  }

  test('the poster is taken after a black start, and a film that stays black has one', async () => {
    const lateBy = (seconds) => `${scene(10, 5)},fade=in:st=${seconds}:d=0.5`;
    for (const movie of [film('mp4', '', lateBy(0)), film('ts', '-g 10', lateBy(6))]) {
      assert.equal(redCorner((await ann.get((await addReady(movie)).thumbs.s)).bytes), 'top left');
    }
    await addReady(film('mp4', '-frames:v 1', 'color=black:s=64x64'));
  });

  test("the header's time is UTC from a phone, and local time from a camera", async () => {
    const takenAt = async (bytes) => (await addReady(bytes)).takenAt;
    const samsung = `${WITH_KEYS} com.samsung.android.utc_offset=-0800`;
    const android = `${WITH_KEYS} com.android.version=14 -metadata com.android.manufacturer=Acme`;
    const plain = film('mp4', AT_0231_UTC);
    assert.equal(
      await takenAt(film('mp4', `${AT_0231_UTC} ${samsung}`)),
      '2024-01-31T18:31:00-08:00',
    );
    assert.match(await takenAt(film('mp4', `${AT_0231_UTC} ${android}`)), /T.*[+-]\d\d:\d\d$/);
    assert.equal(
      await takenAt(film('mov', `${AT_0231_UTC} -metadata make=Acme`)),
      '2024-02-01T02:31:00',
    );
    assert.equal(await takenAt(withUserData(plain, box('FIRM', 'HD7.01'))), '2024-02-01T02:31:00');

    const written = box('date', '2020-11-21T00:30:00+0100');
    assert.equal(await takenAt(withUserData(plain, written)), '2020-11-21T00:30:00+01:00');
    for (const extension of ['mkv', 'wmv']) {
      const instant = Date.parse(await takenAt(film(extension, AT_0231_UTC)));
      assert.equal(instant, Date.parse('2024-02-01T02:31:00Z'), extension);
    }
    const tape = `-s 720x576 -pix_fmt yuv420p ${AT_0231_UTC}`;
    assert.equal(await takenAt(film('dv', tape, scene(0.04, 25))), '2024-02-01T02:31:00');
  });

  test("a camera's own data gives the date and the camera", async () => {
    const nikon = (id, text) => `\0\0\0${id}\0\x02\0${String.fromCharCode(text.length)}${text}`;
    const tags = [
      nikon('\x01', 'NIKON'),
      nikon('\x02', 'Z 6'),
      nikon('\x12', '2021:06:07 08:09:10'),
    ];
    const exif = ['-Make=Canon', '-Model=Canon EOS R', '-DateTimeOriginal=2021:06:07 08:09:10'];
    const xml = `<CreationDate value="2021-06-07T08:09:10"/><Device manufacturer="Sony" modelName="ZV-1"/>`;
    const movies = {
      'NIKON Z 6': withUserData(mp4, box('NCDT', box('NCTG', ...tags))),
      'Canon EOS R': withUserData(mp4, box('CNTH', box('CNDA', withTags(baseJpeg(), ...exif)))),
      'Sony ZV-1': Buffer.concat([mp4, box('meta', '\0\0\0\0', box('xml ', '\0\0\0\0', xml))]),
    };
    for (const [camera, movie] of Object.entries(movies)) {
      const photo = await addReady(movie);
      assert.deepEqual([photo.camera, photo.takenAt], [camera, '2021-06-07T08:09:10']);
    }
  });

  test('AVCHD has its date, camera and place in the video stream', async () => {
    const photo = await addReady(avchd());
    assert.deepEqual([photo.takenAt, photo.camera], ['2019-04-24T22:24:00-03:30', 'Canon']);
    assert.deepEqual(photo.place, NAMED_PLACE);
  });

  test('a place, a title and a caption are read in each of their forms', async () => {
    const located = `${KITES} -metadata location=-12.5-045.25/`;
    const movies = [
      ...['mp4', 'mov', 'mkv'].map((extension) => film(extension, located)),
      film('mp4', `${located} -movflags use_metadata_tags`),
      withTags(
        mp4,
        '-ItemList:GPSCoordinates=-12.5, -45.25',
        '-ItemList:Title=Breakwater',
        '-XMP:Description=Kites on the dune',
      ),
    ];
    for (const movie of movies) {
      const photo = await addReady(movie);
      assert.deepEqual(
        [photo.place, photo.title, photo.caption],
        [NAMED_PLACE, 'Breakwater', 'Kites on the dune'],
      );
    }
    const keys = [
      '-Keys:Keywords=kite, lighthouse',
      '-Keys:UserRating=4',
      '-Comment=DE=None, HQ=Normal',
    ];
    const rated = await addReady(withTags(mp4, ...keys));
    assert.deepEqual([rated.tags, rated.rating, rated.caption], [['kite', 'lighthouse'], 4, null]);

    const avi = film('avi', '-metadata comment=M_we');
    avi.write('Möwe', avi.indexOf('M_we'), 'latin1');
    assert.equal((await addReady(avi)).caption, 'Möwe');
  });

  test('in other containers too, a cut, rubbish and sound alone each say so', async () => {
    for (const extension of ['avi', 'mkv', 'wmv']) {
      await assertFails(film(extension).subarray(0, -200), 'truncated', /before the video does/);
    }
    const rubbish = Buffer.concat([Buffer.from('\0\0\x01\xba', 'latin1'), Buffer.alloc(4000, 7)]);
    await assertFails(rubbish, 'corrupt', /The video is damaged/);
    const sounds = { wma: 'x-ms-wma', mka: 'x-matroska', flac: 'flac', opus: 'ogg', mp4: 'mp4' };
    for (const [extension, subtype] of Object.entries(sounds)) {
      const photo = await ann.add(film(extension, '', 'sine=d=0.3'));
      assert.deepEqual(
        [photo.contentType, photo.reason],
        [`audio/${subtype}`, 'unsupported_format'],
      );
    }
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
