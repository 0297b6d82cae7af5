// Downloads through a link that hides places, against exiftool and real decoders.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { isTestBuild, startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { corpus, needsCorpus, pipe, sha256, uniqueJpeg, withTags } from '../../support/fixtures.js';

const TOWN = 'Atlantis';
const DATE = '2023:12:30 23:04:21';
const LATITUDE = [51, 1, 28, 1, 37, 1]; // degrees, minutes and seconds, as EXIF's fractions
const TAGS = [
  ...['-GPSLatitude=51 28 37', '-GPSLatitudeRef=N', '-GPSLongitude=7 3 11', '-GPSLongitudeRef=E'],
  ...['-XMP:GPSLatitude=51.4769', `-XMP:City=${TOWN}`, `-IPTC:City=${TOWN}`, `-Comment=${TOWN}`],
  ...[`-EXIF:ImageDescription=${TOWN}`, `-UserComment=${TOWN}`, `-GPSAreaInformation=${TOWN}`],
  ...['-EXIF:Orientation#=6', `-EXIF:DateTimeOriginal=${DATE}`, '-EXIF:Model=Heron'],
];
const CLIP = '-f lavfi -i testsrc=s=64x48:r=10:d=2 -f lavfi -i sine=d=2';
const PLACE = `-metadata location=+51.4769+007.0531/ -metadata comment=${TOWN}`;
const SUBTITLED = `${CLIP} -i places.srt -c:s mov_text ${PLACE}`;
const TELLING = /gps|location|city|^XMP|^IPTC|^MakerNotes|^MPF/i;
const STAYING = /:(Orientation|Rotation|DateTimeOriginal|Model|ProfileDescription|ColorSpace)$/;

const words = (text) => text.split(' ');

function latitudeIn(order) {
  const bytes = Buffer.alloc(4 * LATITUDE.length);
  for (const [i, number] of LATITUDE.entries()) bytes[`writeUInt32${order}`](number, 4 * i);
  return bytes;
}
const SECRETS = [TOWN, '51.4769', '51,28', latitudeIn('BE'), latitudeIn('LE')];
const tellsPlace = (bytes) => SECRETS.some((secret) => bytes.includes(secret));

/** All frames or pages, and the sound. */
function decoded(file) {
  if (/\.(mp4|mov)$/.test(file)) {
    return pipe('ffmpeg', [
      '-v',
      'error',
      '-i',
      file,
      ...words('-sn -dn -f framecrc -'),
    ]).toString();
  }
  if (file.endsWith('.jxl')) {
    pipe('djxl', [file, `${file}.ppm`, '--quiet']);
    return sha256(fs.readFileSync(`${file}.ppm`));
  }
  const strictly = file.endsWith('.png') ? ['-regard-warnings'] : [];
  return pipe('convert', [...strictly, file, '-format', '%#', 'info:']).toString();
}

describe('a link that hides places', () => {
  let app;
  let ann;
  const at = (name) => path.join(app.folder, name);

  before(async () => {
    ({ app, ann } = await startWithMember());
    fs.writeFileSync(at('places.srt'), `1\n00:00:00,000 --> 00:00:01,000\n${TOWN}\n`);
    pipe('convert', [...words('-size 64x48 -seed 1 plasma: -depth 8'), at('base.png')]);
  });
  after(() => app.close());

  /** Uploads the bytes, and returns the photo as a new link shows it. */
  async function share(bytes, name, options = {}) {
    const { id, status } = await ann.add(bytes, name);
    assert.equal(status, 'ready', name);
    const { url } = expect(201, await ann.post('/shares', { photoId: id, ...options }));
    return expect(200, await app.stranger.get(`${new URL(url).pathname}/photos/${id}`));
  }

  function made(name, command) {
    const [program, ...args] = words(command);
    const located = args.map((arg) => (/\.(png|srt)$/.test(arg) ? at(arg) : arg));
    pipe(program, [...located, at(name)]);
    return at(name);
  }
  const video = (name, options) => made(name, `ffmpeg -v error ${options}`);

  /** Downloads each file, compares what exiftool finds in the two, and returns the copies. */
  async function expectVeiled(files) {
    const copies = files.map((file) => at(`veiled-${path.basename(file)}`));
    for (const [i, file] of files.entries()) {
      const photo = await share(fs.readFileSync(file), path.basename(file));
      const answer = await app.stranger.get(photo.originalUrl);
      expect(200, answer);
      assert.ok(answer.headers['content-disposition'].includes(path.basename(file)), file);
      fs.writeFileSync(copies[i], answer.bytes);
    }
    const found = JSON.parse(pipe('exiftool', [...words('-q -m -j -ee -G'), ...files, ...copies]));
    for (const [i, file] of files.entries()) {
      const [old, veiled] = [found[i], found[files.length + i]];
      const telling = Object.keys(veiled).filter((tag) => TELLING.test(tag));
      assert.deepEqual(telling, [], file);
      for (const tag of Object.keys(old).filter((name) => STAYING.test(name))) {
        if (/^(EXIF|ICC_Profile):/.test(tag)) assert.equal(veiled[tag], old[tag], `${file} ${tag}`);
      }
    }
    return copies;
  }

  async function expectSameWithoutPlace(files) {
    for (const [i, copy] of (await expectVeiled(files)).entries()) {
      assert.ok(tellsPlace(fs.readFileSync(files[i])), `${files[i]} has a place`);
      assert.ok(!tellsPlace(fs.readFileSync(copy)), `${copy} has none`);
      assert.equal(decoded(copy), decoded(files[i]), copy);
    }
  }

  test('gives each kind of picture with its pixels, and without its place', async () => {
    const files = [
      made('progressive.jpg', 'convert base.png -interlace JPEG'),
      made('plain.png', 'convert base.png'),
      made('lossy.webp', 'convert base.png'),
      made('moving.webp', 'convert base.png ( +clone -flip )'),
      made('moving.gif', 'convert base.png ( +clone -flip )'),
      made('pages.tif', 'convert base.png ( +clone -flip ) -compress LZW'),
      made('still.heic', 'heif-enc base.png -o'),
      made('still.avif', 'heif-enc -A base.png -o'),
      made('boxed.jxl', 'cjxl --quiet --container=1 -e 1 base.png'),
    ];
    pipe('exiftool', ['-q', '-q', '-m', '-overwrite_original', ...TAGS, ...files]);
    const big = made('big.tif', `tiffcp -8 -B -t -w 16 -l 16 ${at('pages.tif')}`);
    await expectSameWithoutPlace([...files, big]);
  });

  test('drops whatever else a JPEG carries, inside it or after it', async () => {
    const inner = withTags(uniqueJpeg(), '-ExifByteOrder=II', ...TAGS);
    fs.writeFileSync(at('inner.jpg'), inner);
    const clip = fs.readFileSync(video('trailer.mp4', `${CLIP} ${PLACE}`));
    const files = Object.entries({
      'little.jpg': inner,
      'thumbnail.jpg': withTags(uniqueJpeg(), `-ThumbnailImage<=${at('inner.jpg')}`),
      'second.jpg': uniqueJpeg(inner),
      'motion.jpg': uniqueJpeg(clip),
    }).map(([name, bytes]) => {
      fs.writeFileSync(at(name), bytes);
      return at(name);
    });
    await expectSameWithoutPlace(files);
  });

  test('gives a video with only its picture and its sound', async () => {
    await expectSameWithoutPlace([
      video('subtitled.mp4', `${SUBTITLED} -movflags faststart`),
      video('keyed.mov', `${SUBTITLED} -c:a pcm_s16le -movflags use_metadata_tags`),
      video('packets.mov', `${CLIP} ${PLACE} -c:a adpcm_ima_qt`),
      video('fragments.mp4', `${CLIP} ${PLACE} -g 5 -movflags frag_keyframe+empty_moov`),
    ]);
  });

  test('serves ranges of the copy, under an ETag of its own', async () => {
    const bytes = withTags(uniqueJpeg(TOWN), ...TAGS, `-XMP:Title=${TOWN.repeat(12000)}`);
    const photo = await share(bytes, 'ranges.jpg');
    const get = (headers) => app.stranger.get(photo.originalUrl, headers);
    const whole = await get();
    assert.ok(whole.bytes.length > 96000 && !tellsPlace(whole.bytes));
    assert.equal(whole.bytes.length, bytes.length - TOWN.length);
    for (const start of [0, 37, 300, 70000]) {
      const part = await get({ range: `bytes=${start}-${start + 999}` });
      assert.deepEqual([part.status, part.bytes], [206, whole.bytes.subarray(start, start + 1000)]);
    }
    expect(416, await get({ range: `bytes=${whole.bytes.length}-` }));
    expect(304, await get({ 'if-none-match': whole.headers.etag }));

    const own = await ann.get(`/photos/${photo.id}/original`);
    assert.deepEqual(own.bytes, bytes);
    expect(200, await get({ 'if-none-match': own.headers.etag }));
  });

  test('gives the original if its owner allows the place', async () => {
    const bytes = withTags(uniqueJpeg(), ...TAGS);
    const photo = await share(bytes, 'open.jpg', { allowLocation: true });
    assert.deepEqual((await app.stranger.get(photo.originalUrl)).bytes, bytes);
  });

  async function expectThumbnail(photo, name) {
    const answer = await app.stranger.get(photo.originalUrl);
    assert.equal(answer.headers['content-type'], 'image/webp');
    assert.ok(answer.headers['content-disposition'].includes(`"${name}"`));
    assert.deepEqual(answer.bytes, (await app.stranger.get(photo.thumbs.l)).bytes);
  }

  test('gives the thumbnail of a picture that it cannot vouch for, and refuses such a video', async () => {
    const endless = Buffer.concat([uniqueJpeg().subarray(0, -2), Buffer.from(TOWN)]);
    await expectThumbnail(await share(endless, 'no.end.jpg'), 'no.end.webp');
    for (const file of [
      video('mixed.mp4', `${SUBTITLED} -movflags frag_keyframe+empty_moov`),
      video('motion-jpeg.mov', `${CLIP} -c:v mjpeg`),
    ]) {
      const { originalUrl, downloadable } = await share(fs.readFileSync(file), 'clip');
      assert.equal(downloadable, false);
      expectProblem(403, /link that allows locations/, await app.stranger.get(originalUrl));
    }
  });

  test('gives real files without their places', needsCorpus, async () => {
    const rows = fs.readFileSync(path.join(corpus, 'manifest.tsv'), 'utf8').trim().split('\n');
    const files = rows
      .map((row) => row.split('\t'))
      .filter((row) => row[8] === '1' || /motion-photo|gain-map|ultra-hdr|\.mpo$/.test(row[0]))
      .filter((row) => row[3] * row[4] <= (isTestBuild ? 1_000_000 : 5_000_000))
      .map((row) => path.join(corpus, row[0]));
    for (const copy of await expectVeiled(files)) {
      const original = await ann.upload(fs.readFileSync(files.shift()));
      const again = await ann.add(fs.readFileSync(copy));
      assert.deepEqual([again.place, again.thumbHash], [null, original.data.thumbHash], copy);
    }
  });
});

test('a photo from before veils has its thumbnail until it is rendered again', async (t) => {
  const { app, ann } = await startWithMember(t);
  const { id } = await ann.add(withTags(uniqueJpeg(), ...TAGS));
  const { url } = expect(201, await ann.post('/shares', { photoId: id }));
  const download = () => app.stranger.get(`${url}/photos/${id}/original`);
  await app.stop();
  app.sql('DELETE FROM veils;');
  await app.start();
  assert.equal((await download()).headers['content-type'], 'image/webp');
  await app.admin('rerender');
  await ann.settled(id);
  assert.equal((await download()).headers['content-type'], 'image/jpeg');
});
