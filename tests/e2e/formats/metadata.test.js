// What files say about themselves, from each container to the API.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { rgbaToThumbHash, thumbHashToRGBA } from 'thumbhash';
import { startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { baseJpeg, convert, pipe, withTags } from '../../support/fixtures.js';

const CAPTION = 'Zoë <b>&</b> 鷺';
const DESCRIPTION = {
  takenAt: '2023-12-30T23:04:21+02:00',
  camera: 'NIKON D70',
  lens: 'Nikkor 35mm f/1.8',
  exposure: { seconds: 0.004, fNumber: 2.8, iso: 400, focalLengthMm: 35 },
  place: { latitude: -33.8568, longitude: -70.25, name: null, region: null, country: 'Chile' },
  caption: CAPTION,
};
const COMMON_TAGS = [
  'Make=NIKON CORPORATION',
  'Model=NIKON D70',
  'LensModel=Nikkor 35mm f/1.8',
  'ExposureTime=1/250',
  'FNumber=2.8',
  'ISO=400',
  'FocalLength=35',
  'GPSLatitude=33.8568 S',
  'GPSLongitude=70.25 W',
];
const TAGS = {
  EXIF: [
    ...COMMON_TAGS,
    'GPSLatitudeRef=S',
    'GPSLongitudeRef=W',
    'DateTimeOriginal=2023:12:30 23:04:21',
    'OffsetTimeOriginal=+02:00',
    `ImageDescription=${CAPTION}`,
  ],
  XMP: [...COMMON_TAGS, 'DateTimeOriginal=2023:12:30 23:04:21+02:00', `Description=${CAPTION}`],
};

const LATIN_1 = ['-charset', 'exif=latin', '-EXIF:ImageDescription=Zoë'];

let app;
let ann;

const tagsOf = (group) => TAGS[group].map((tag) => `-${group}:${tag}`);
const pick = (photo, like) => Object.fromEntries(Object.keys(like).map((key) => [key, photo[key]]));

/** Writes a small picture in each container, and gives their paths. */
function writeContainers(folder) {
  fs.mkdirSync(folder);
  const file = (extension) => path.join(folder, `a.${extension}`);
  const drawn = ['jpg', 'png', 'webp', 'tiff'].map(file);
  pipe('convert', [
    '-size',
    '64x64',
    'xc:teal',
    '-depth',
    '8',
    ...drawn.flatMap((f) => ['-write', f]),
    'null:',
  ]);
  pipe('heif-enc', ['-o', file('heic'), file('png')]);
  pipe('heif-enc', ['--avif', '-o', file('avif'), file('jpg')]);
  pipe('cjxl', ['--quiet', '--container=1', file('png'), file('jxl')]);
  return [...drawn, ...['heic', 'avif', 'jxl'].map(file)];
}

describe('metadata', () => {
  before(async () => {
    ({ app, ann } = await startWithMember());
  });
  after(() => app?.close());

  for (const group of ['EXIF', 'XMP']) {
    test(`${group} is read from every container`, async () => {
      const files = writeContainers(path.join(app.folder, group));
      pipe('exiftool', ['-q', '-m', '-overwrite_original', ...tagsOf(group), ...files]);
      const found = {};
      for (const file of files) {
        found[path.extname(file)] = pick(await ann.add(fs.readFileSync(file), 'a'), DESCRIPTION);
      }
      const wrong = Object.entries(found).filter(([, one]) => !isDeepStrictEqual(one, DESCRIPTION));
      assert.deepEqual(Object.fromEntries(wrong), {});
    });
  }

  test('titles, keywords and ratings are read from every block that holds them', async () => {
    const expected = { title: 'Pier', caption: 'Zoë', tags: ['Möwe', 'sea'] };
    const blocks = {
      XMP: ['Title=Pier', 'Description=Zoë', 'Subject=Möwe', 'Subject=sea'],
      IPTC: ['ObjectName=Pier', 'Caption-Abstract=Zoë', 'Keywords=Möwe', 'Keywords=sea'],
      EXIF: ['XPTitle=Pier', 'XPComment=Zoë', 'XPKeywords=Möwe; sea'],
    };
    const formats = { XMP: 'gif psd jp2', IPTC: 'jpg tiff png psd', EXIF: 'jpg tiff' };
    for (const [group, tags] of Object.entries(blocks)) {
      for (const format of formats[group].split(' ')) {
        const plain = convert(`-size 64x64 xc:teal -depth 8 ${format}:-`);
        const bytes = withTags(plain, '-m', ...tags.map((tag) => `-${group}:${tag}`));
        assert.deepEqual(pick(await ann.add(bytes), expected), expected, `${group} in ${format}`);
      }
    }
    const rated = withTags(baseJpeg(), '-EXIF:Rating=4');
    assert.equal((await ann.add(rated)).rating, 4);
  });

  test("a PNG's raw profiles and plain texts are read", async () => {
    const tagged = withTags(baseJpeg(), '-XMP:Description=Kites', '-IPTC:Keywords=sea');
    const converted = withTags(convert('- png:-', tagged), '-PNG:Title=Pier');
    assert.ok(converted.includes('Raw profile type xmp'));
    const expected = { title: 'Pier', caption: 'Kites', tags: ['sea'] };
    assert.deepEqual(pick(await ann.add(converted), expected), expected);
  });

  test('a user comment that names no encoding is a caption only if it is text', async () => {
    const marked = withTags(baseJpeg(), '-UserComment=123456789012');
    const at = marked.indexOf('ASCII');
    for (const [comment, caption] of [
      ['\0\0\0\0\0\0\0\0Kites', 'Kites'],
      ['Kites on the dune', 'Kites on the dune'],
      ['\0\0\0\0\0\0\0\0AF\x01\x02 mode', null],
      ['JKJK\0\0\x07data', null],
      ['JIS\0\0\0\0\0', null],
    ]) {
      const bytes = Buffer.from(marked);
      bytes.write(comment.padEnd(20, '\0'), at, 'latin1');
      assert.equal((await ann.add(bytes)).caption, caption, comment);
    }
  });

  test('it shows on versions and in lists, and stays out of events, logs and thumbnails', async () => {
    const photo = await ann.addReady(withTags(baseJpeg(), ...tagsOf('EXIF'), ...tagsOf('XMP')));
    const [version] = expect(200, await ann.get(`/photos/${photo.id}/versions`));
    const [listed] = expect(200, await ann.get(`/photos?ids=${photo.id}`));
    for (const view of [version, listed]) assert.deepEqual(pick(view, DESCRIPTION), DESCRIPTION);
    assert.equal(app.count('photos WHERE caption NOT NULL'), 0, "the owner's caption is apart");

    const routes = ['/events', `/photos/${photo.id}/history`, ...Object.values(photo.thumbs)];
    const answers = await Promise.all(routes.map((route) => ann.get(route)));
    for (const text of [JSON.stringify(app.log), ...answers.map(({ bytes }) => bytes.toString())]) {
      assert.doesNotMatch(text, /NIKON|Nikkor|Zoë|-33\.85/);
    }
  });

  test('what a camera writes when it knows nothing is null', async () => {
    const tags = [
      'ImageDescription=OLYMPUS DIGITAL CAMERA         ',
      'DateTimeOriginal#=    :  :     :  :  ',
      'LensModel=----',
      'FNumber#=0',
      'GPSLatitude=0',
      'GPSLongitude=0',
    ];
    const fileCreated = '-XMP:CreateDate=2018:04:14 13:42:30';
    const bytes = withTags(baseJpeg(), fileCreated, ...tags.map((tag) => `-EXIF:${tag}`));
    const photo = await ann.addReady(bytes);
    for (const field of Object.keys(DESCRIPTION)) assert.equal(photo[field], null, field);
  });

  test('a caption may be in UTF-16 or Latin-1', async () => {
    for (const tags of [['-XPComment=Zoë'], ['-UserComment=Zoë'], LATIN_1]) {
      assert.equal((await ann.addReady(withTags(baseJpeg(), ...tags))).caption, 'Zoë', tags[0]);
    }
  });

  test('each picture has a kind', async () => {
    const files = [
      ['photo', 1, convert('-size 210x90 xc:teal jpg:-')],
      ['panorama', 1, convert('-size 400x100 xc:teal jpg:-')],
      ['panorama', 1, withTags(baseJpeg(), '-XMP-GPano:ProjectionType=equirectangular')],
      ['graphic', 1, convert('-size 200x100 xc:white xc:navy +append png:-')],
      ['animation', 3, convert('-delay 10 -size 40x40 xc:red xc:blue xc:white gif:-')],
    ];
    for (const [kind, frames, bytes] of files) {
      const expected = { kind, frames, durationMs: null };
      assert.deepEqual(pick(await ann.addReady(bytes), expected), expected);
    }
  });

  test("a ThumbHash paints what the reference encoder's does", async () => {
    const pictures = [
      [96, 64, 'gradient:red-blue ( -size 40x30 xc:yellow ) -composite jpg:-'],
      [40, 100, 'gradient:white-green ( -size 20x30 xc:black ) -composite png:-'],
      [80, 80, 'xc:none ( -size 50x40 gradient:orange-purple ) -composite PNG32:-'],
      [100, 10, 'gradient:teal-pink ( -size 37x6 xc:black ) -composite png:-'],
    ];
    for (const [width, height, drawing] of pictures) {
      const bytes = convert(`-size ${width}x${height} ${drawing}`);
      const reference = rgbaToThumbHash(width, height, convert('- -depth 8 rgba:-', bytes));
      const hash = Buffer.from((await ann.addReady(bytes)).thumbHash, 'base64');
      const [ours, theirs] = [thumbHashToRGBA(hash), thumbHashToRGBA(reference)];
      assert.deepEqual([hash.length, ours.w, ours.h], [reference.length, theirs.w, theirs.h]);
      const error = ours.rgba.reduce((sum, value, i) => sum + Math.abs(value - theirs.rgba[i]), 0);
      assert.ok(error / ours.rgba.length < 6, `${drawing}: off by ${error / ours.rgba.length}`);
    }
  });
});
