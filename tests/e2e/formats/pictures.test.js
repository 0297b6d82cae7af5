// Pictures of every supported kind, odd and broken ones too, through the real server.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { baseJpeg, convert, pipe, withTags } from '../../support/fixtures.js';

const RED = [255, 0, 0, 255];
const BLUE = [0, 0, 255, 255];

let app;
let ann;

const fromBase = (args) => convert(`jpg:- ${args}`, baseJpeg());

/** `frames` pictures of 40 x 40; the first is red, the others are blue and white by turns. */
function animation(format, frames) {
  const colours = Array.from({ length: frames }, (_, i) => (i ? ['white', 'blue'][i % 2] : 'red'));
  return convert(`-delay 10 -size 40x40 ${colours.map((c) => `xc:${c}`).join(' ')} ${format}:-`);
}

function withChunk(png, name, data) {
  const chunk = Buffer.alloc(12 + data.length);
  chunk.writeUInt32BE(data.length);
  chunk.write(name, 4);
  data.copy(chunk, 8);
  const endOfHeader = 33;
  return Buffer.concat([png.subarray(0, endOfHeader), chunk, png.subarray(endOfHeader)]);
}

/** An APNG whose header announces that many frames after its default image. */
const announcingFrames = (png, frames) =>
  withChunk(png, 'acTL', Buffer.from([0, 0, 0, frames, 0, 0, 0, 0]));

/** Checks that the photo failed for that reason, and that its dead letter names the cause. */
async function assertFailed(photo, reason, cause, appliance = app) {
  assert.deepEqual([photo.status, photo.reason, photo.thumbs], ['failed', reason, null]);
  const letter = (await appliance.admin('dlq', 'list')).find((l) => l.photoId === photo.id);
  assert.equal(letter.failureClass, 'PERMANENT');
  assert.match(letter.error, cause);
}

/** A thumbnail, decoded. `at` takes fractions of the width and height. */
async function thumbnail(photo, variant = 'l') {
  const answer = await ann.get(photo.thumbs[variant]);
  expect(200, answer);
  const pam = pipe('dwebp', ['-quiet', '-pam', '-o', '-', '--', '-'], answer.bytes);
  const [, width, height] = pam.toString('latin1', 0, 40).match(/WIDTH (\d+)\nHEIGHT (\d+)/);
  const pixels = pam.subarray(pam.length - width * height * 4);
  const at = (x, y) => {
    const start = 4 * (Math.floor(y * height) * width + Math.floor(x * width));
    return [...pixels.subarray(start, start + 4)];
  };
  return { bytes: answer.bytes, size: `${width}x${height}`, at };
}

function assertColour(actual, expected) {
  const isNear = actual.every((value, i) => Math.abs(value - expected[i]) <= 12);
  assert.ok(isNear, `${actual} is not near ${expected}`);
}

describe('pictures', () => {
  before(async () => {
    ({ app, ann } = await startWithMember());
  });
  after(() => app?.close());

  const kinds = {
    'baseline JPEG': ['image/jpeg', '-sampling-factor 2x2 jpg:-'],
    '4:1:1 JPEG': ['image/jpeg', '-sampling-factor 4x1 jpg:-'],
    '4:4:0 JPEG': ['image/jpeg', '-sampling-factor 1x2 jpg:-'],
    'progressive JPEG': ['image/jpeg', '-interlace Plane jpg:-'],
    'CMYK JPEG': ['image/jpeg', '-colorspace CMYK jpg:-'],
    PNG: ['image/png', 'PNG24:-'],
    'palette PNG': ['image/png', '+dither -colors 4 PNG8:-'],
    'interlaced 16-bit PNG': ['image/png', '-interlace PNG PNG64:-'],
    'lossy WebP': ['image/webp', 'webp:-'],
    'lossless WebP': ['image/webp', '-define webp:lossless=true webp:-'],
    'interlaced GIF': ['image/gif', '-interlace GIF gif:-'],
    '24-bit BMP': ['image/bmp', 'BMP3:-'],
    '32-bit BMP': ['image/bmp', '-alpha set bmp:-'],
    'palette BMP': ['image/bmp', '+dither -colors 16 -compress None BMP3:-'],
  };
  for (const [kind, [contentType, args]] of Object.entries(kinds)) {
    test(`${kind} is typed by content and keeps its colours`, async () => {
      const photo = await ann.addReady(fromBase(args), 'IMG_1.HEIC');
      assert.deepEqual(
        [photo.contentType, photo.filename, photo.width, photo.height, photo.takenAt],
        [contentType, 'IMG_1.HEIC', 600, 400, null],
      );
      const small = await thumbnail(photo, 's');
      assert.equal(small.size, '150x100');
      assertColour(small.at(0.05, 0.05), RED);
      assertColour(small.at(0.9, 0.9), BLUE);
    });
  }

  test('grey stays grey', async () => {
    for (const format of ['jpg', 'png']) {
      const photo = await ann.addReady(
        convert(`-size 50x50 xc:gray(200) -type Grayscale ${format}:-`),
      );
      assertColour((await thumbnail(photo)).at(0.5, 0.5), [200, 200, 200, 255]);
    }
  });

  test('each size has its longest side, and nothing is enlarged', async () => {
    const large = await ann.addReady(fromBase('-sample 5001x3333! jpg:-'));
    const sizes = await Promise.all(['s', 'm', 'l'].map((v) => thumbnail(large, v)));
    assert.deepEqual(
      sizes.map(({ size }) => size),
      ['150x100', '600x400', '1200x800'],
    );
    for (const { at } of sizes) {
      assertColour(at(0.14, 0.22), RED);
      assertColour(at(0.2, 0.3), BLUE);
    }
    assert.equal((await thumbnail(await ann.addReady(convert('xc:red png:-')))).size, '1x1');
  });

  test('a very tall or wide picture never gets a side of 0', async () => {
    // ImageMagick's default policy refuses such sides, so the pixels come from a BMP made here.
    for (const [width, height, expected] of [
      [790, 36861, '26x1200'],
      [30000, 20, '1200x1'],
    ]) {
      const bmp = convert('-size 1x1 xc:black -type Bilevel BMP3:-');
      bmp.writeUInt32LE(width, 18);
      bmp.writeUInt32LE(height, 22);
      const rows = Buffer.alloc(Math.ceil(width / 32) * 4 * height);
      const photo = await ann.addReady(Buffer.concat([bmp, rows]));
      assert.equal((await thumbnail(photo)).size, expected);
    }
    const strip = await ann.addReady(convert('-size 15001x3 xc:red jpg:-'));
    assertColour((await thumbnail(strip, 's')).at(0.999, 0), RED);
  });

  test('every EXIF orientation is shown upright', async () => {
    const [topLeft, topRight] = [0.05, 0.95].map((x) => [x, 0.05]);
    const [bottomLeft, bottomRight] = [0.05, 0.95].map((x) => [x, 0.95]);
    const corners = [topLeft, topLeft, topRight, bottomRight, bottomLeft];
    for (let value = 0; value <= 8; value++) {
      const photo = await ann.addReady(withTags(baseJpeg(), `-Orientation#=${value}`));
      const shown = await thumbnail(photo);
      assert.equal(shown.size, value >= 5 ? '400x600' : '600x400');
      assert.equal(`${photo.width}x${photo.height}`, shown.size);
      assertColour(shown.at(...corners[value >= 5 ? value - 4 : value]), RED);
    }
  });

  for (const format of ['jpg', 'png', 'webp']) {
    test(`EXIF is read from ${format}, and none reaches a thumbnail`, async () => {
      const tagged = withTags(
        fromBase(`${format}:-`),
        '-EXIF:Orientation#=6',
        '-EXIF:DateTimeOriginal=2023:12:30 23:04:21',
        '-EXIF:OffsetTimeOriginal=+02:00',
        '-EXIF:OffsetTime=+01:00',
        '-EXIF:GPSLatitude=52.5',
        '-XMP:Creator=Ann',
      );
      const photo = await ann.addReady(tagged);
      assert.deepEqual([photo.takenAt, photo.width], ['2023-12-30T23:04:21+02:00', 400]);
      for (const variant of ['s', 'm', 'l']) {
        const { bytes } = await thumbnail(photo, variant);
        assert.match(bytes.toString('latin1', 12, 16), /VP8[ L]/);
        const size = bytes.readUInt32LE(16);
        assert.equal(20 + size + (size % 2), bytes.length, 'the picture is the only chunk');
      }
    });
  }

  test('a time with no zone stays as written, and a zeroed one is unknown', async () => {
    const taken = async (time) =>
      (await ann.addReady(withTags(baseJpeg(), `-DateTimeOriginal#=${time}`))).takenAt;
    assert.equal(await taken('2023:12:30 23:04:21'), '2023-12-30T23:04:21');
    assert.equal(await taken('0000:00:00 00:00:00'), null);
  });

  test('line art keeps its transparency', async () => {
    const art = ['-size', '200x200', 'xc:none', '-draw', 'rectangle 0,96 199,104'];
    for (const format of ['PNG32', 'PNG8', 'webp', 'gif', 'bmp']) {
      const { at } = await thumbnail(
        await ann.addReady(pipe('convert', [...art, `${format}:-`])),
        's',
      );
      assertColour(at(0.5, 0.5), [0, 0, 0, 255]);
      assert.equal(at(0.5, 0.1)[3], 0, format);
    }
  });

  test('thin coloured lines stay exact in a graphic, and a photograph stays small', async () => {
    const lines = ['-draw', 'line 0,50 99,50', '-draw', 'line 50,0 50,99'];
    const chart = ['-size', '100x100', 'xc:blue', '+antialias', '-fill', 'red', ...lines];
    for (const output of [['png:-'], ['-define', 'webp:lossless=true', 'webp:-']]) {
      const { at } = await thumbnail(await ann.addReady(pipe('convert', [...chart, ...output])));
      assert.deepEqual([at(0.505, 0.1), at(0.515, 0.1)], [RED, BLUE]);
    }
    for (const frame of ['', '-extent 400x700 ']) {
      const photo = await ann.addReady(convert(`-seed 1 -size 400x300 plasma: ${frame}PNG24:-`));
      assert.equal((await thumbnail(photo)).bytes.toString('latin1', 12, 16), 'VP8 ');
    }
  });

  test('a wide-gamut picture is converted to sRGB', async () => {
    const displayP3 = Buffer.from([12, 13, 0, 1]);
    const png = withChunk(convert('-size 40x40 xc:rgb(200,80,60) PNG24:-'), 'cICP', displayP3);
    assertColour((await thumbnail(await ann.addReady(png))).at(0.5, 0.5), [216, 69, 50, 255]);
  });

  test('of two pictures in one JPEG, as in MPO and Ultra HDR, the first is shown', async () => {
    const photo = await ann.addReady(
      Buffer.concat([baseJpeg(), convert('-size 9x9 xc:gray jpg:-')]),
    );
    assert.equal(photo.width, 600);
    assertColour((await thumbnail(photo)).at(0.05, 0.05), RED);
  });

  test('an animation gives its first frame', async () => {
    for (const format of ['gif', 'webp']) {
      assertColour((await thumbnail(await ann.addReady(animation(format, 3)))).at(0.5, 0.5), RED);
    }
  });

  test('a first frame smaller than its canvas lies in its place, on nothing', async () => {
    const gif = convert('-size 20x20 xc:red -repage 80x80+40+20 gif:-');
    gif[11] = 1; // the background's colour, which browsers ignore
    const [frame, webp] = ['frame.webp', 'animation.webp'].map((f) => path.join(app.folder, f));
    fs.writeFileSync(frame, convert('-size 20x20 xc:red webp:-'));
    const frames = ['+10+40+20', '+10+60+60'].flatMap((place) => ['-frame', frame, place]);
    pipe('sh', ['-c', 'webpmux "$@" 2>&1', 'sh', ...frames, '-o', webp]);

    for (const bytes of [gif, fs.readFileSync(webp)]) {
      const { at, size } = await thumbnail(await ann.addReady(bytes));
      assert.equal(size, '80x80');
      assertColour(at(0.625, 0.375), RED);
      assert.equal(at(0.1, 0.1)[3], 0);
    }
  });

  for (const interlace of ['None', 'Plane']) {
    const whole = () => convert(`-seed 1 -size 300x200 plasma: -interlace ${interlace} jpg:-`);
    const name = interlace === 'None' ? 'baseline' : 'progressive';

    test(`a ${name} JPEG is the same without its end marker, or with a video after it`, async () => {
      const bytes = whole();
      const expected = await thumbnail(await ann.addReady(bytes));
      const motion = Buffer.concat([
        bytes,
        Buffer.from('\0\0\0\x18ftypmp42'),
        Buffer.alloc(1e6, 7),
      ]);
      for (const variation of [bytes.subarray(0, -2), motion]) {
        const photo = await ann.addReady(variation);
        assert.deepEqual((await thumbnail(photo)).bytes, expected.bytes);
        assert.ok((await ann.get(photo.originalUrl)).bytes.equals(variation));
      }
    });

    test(`half a ${name} JPEG is truncated`, async () => {
      const bytes = whole();
      await assertFailed(await ann.add(bytes.subarray(0, bytes.length >> 1)), 'truncated', /ends/);
    });
  }

  test('a damaged picture is corrupt', async () => {
    const png = fromBase('-flop PNG24:-');
    png.fill(0xff, png.length >> 1, (png.length >> 1) + 40);
    await assertFailed(await ann.add(png), 'corrupt', /damaged/);
  });

  test('any other file is kept, and the failure says what it is', async () => {
    const others = [
      [/PostScript/, 'application/postscript', '%!PS-Adobe-3.0\n%%EOF\n'],
      [/SVG/, 'image/svg+xml', '<?xml version="1.0"?>\n<svg width="1" height="1"/>'],
      [/HTML/, 'text/html', '<!DOCTYPE html><title>A page</title>'],
      [/text/, 'text/plain', 'BMW and other cars that I have photographed\n'],
    ];
    for (const [name, contentType, content] of others) {
      const photo = await ann.add(Buffer.from(content), 'photo.jpg');
      await assertFailed(photo, 'unsupported_format', name);
      assert.equal(photo.contentType, contentType);
      assert.deepEqual((await ann.get(photo.originalUrl)).bytes, Buffer.from(content));
    }
  });

  test('a picture past a limit is too large, and the failure names the setting', async (t) => {
    const limits = { max_side: 3000, max_pixels: 6_000_000, max_frames: 3, render_memory: '48M' };
    const strict = await startWithMember(t, limits);
    const excesses = [
      [/max_side/, convert('-size 3001x1 xc:red png:-')],
      [/max_pixels/, convert('-size 3000x2001 xc:red jpg:-')],
      [/max_frames/, animation('gif', 4)],
      [/max_frames/, animation('webp', 4)],
      [/max_frames/, announcingFrames(convert('xc:red png:-'), 4)],
      [
        /render_memory/,
        convert('-size 3000x2000 xc:red -sampling-factor 1x1 -interlace Line jpg:-'),
      ],
    ];
    for (const [setting, bytes] of excesses) {
      await assertFailed(await strict.ann.add(bytes), 'too_large', setting, strict.app);
    }
    for (const bytes of [convert('-size 3000x2000 xc:red jpg:-'), animation('gif', 3)]) {
      assert.equal((await strict.ann.add(bytes)).status, 'ready');
    }
  });
});
