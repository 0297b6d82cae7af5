// The formats of editors and scanners: PSD, JPEG 2000 and TIFF with wide samples.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { assertQuartersOf, BLUE, RED } from '../../support/colours.js';
import { convert, pipe, withTags } from '../../support/fixtures.js';

const CARD = [RED, BLUE, BLUE, BLUE];
const GREYS = [54, 18, 18, 18].map((level) => [level, level, level, 255]);
const FLOAT = '-type TrueColor -define quantum:format=floating-point';

let app;
let ann;
before(async () => ({ app, ann } = await startWithMember()));
after(() => app.close());

/** Blue, with a red top left quarter. */
const card = (args, size = '120x80') =>
  convert(`-size 2x2 xc:blue ( -size 1x1 xc:red ) -composite -sample ${size}! ${args}`);

function uncompressed(tiff) {
  const [from, to] = ['in.tif', 'out.tif'].map((name) => path.join(app.folder, name));
  fs.writeFileSync(from, tiff);
  pipe('tiffcp', ['-c', 'none', from, to]);
  return fs.readFileSync(to);
}

async function assertShows(name, file, quarters, size = [120, 80]) {
  const photo = await ann.add(file, name);
  assert.deepEqual([name, photo.message, photo.width, photo.height], [name, null, ...size]);
  assertQuartersOf((await ann.get(photo.thumbs.s)).bytes, quarters);
}

test('each kind shows its picture', async () => {
  const kinds = {
    'PSD, packed': ['-type TrueColor -depth 8 -compress RLE psd:-', CARD],
    'PSD, 16 bits': ['-type TrueColor -depth 16 -compress None psd:-', CARD],
    'PSD, 16 bits, packed': ['-type TrueColor -depth 16 -compress RLE psd:-', CARD],
    'PSD, indexed': ['-type Palette -depth 8 psd:-', CARD],
    'PSD, CMYK': ['-colorspace CMYK -depth 8 psd:-', CARD],
    'PSD, grey': ['-colorspace Gray -depth 8 psd:-', GREYS],
    PSB: ['-type TrueColor -depth 8 -compress RLE psb:-', CARD],
    JP2: ['-type TrueColor -depth 8 jp2:-', CARD],
    'JP2, 16 bits, grey': ['-colorspace Gray -depth 16 jp2:-', GREYS],
    'JPEG 2000 codestream': ['-type TrueColor -depth 8 j2k:-', CARD],
    'TIFF, half': [`${FLOAT} -depth 16 -compress Zip tiff:-`, CARD],
    'TIFF, float': [`${FLOAT} -depth 32 -compress Zip tiff:-`, CARD],
    'TIFF, double': [`${FLOAT} -depth 64 -compress Zip tiff:-`, CARD],
    'TIFF, 32 bits': ['-type TrueColor -depth 32 tiff:-', CARD],
  };
  for (const [name, [args, quarters]] of Object.entries(kinds)) {
    await assertShows(name, card(args), quarters);
  }
});

test('a floating-point TIFF that counts far past 1 is not all white', async () => {
  const file = uncompressed(card(`${FLOAT} -depth 32 -compress Zip tiff:-`));
  const one = Buffer.from(Float32Array.of(1).buffer);
  for (let at = file.indexOf(one), i = 0; i < 120 * 80; at = file.indexOf(one, at + 4), i++) {
    file.writeFloatLE((at - 8) % 12 === 0 ? 4000 : 2000, at);
  }
  const dim = [0, 0, 128, 255];
  await assertShows('counts', file, [RED, dim, dim, dim]);
});

test('transparency is kept', async () => {
  for (const format of ['psd', 'jp2']) {
    const photo = await ann.addReady(card(`-transparent blue -type TrueColorAlpha ${format}:-`));
    const webp = (await ann.get(photo.thumbs.s)).bytes;
    const alphas = [...convert('webp:- -sample 2x2! -alpha extract -depth 8 gray:-', webp)];
    assert.deepEqual(alphas, [255, 0, 0, 0], format);
  }
});

test('a large JPEG 2000 is decoded at a lower resolution', async () => {
  await assertShows('large', card('-type TrueColor -depth 8 jp2:-', '2402x402'), CARD, [2402, 402]);
});

test('the date is read, and a file that is cut short says so', async () => {
  for (const format of ['psd', 'jp2']) {
    const file = card(`-type TrueColor -depth 8 ${format}:-`);
    const dated = await ann.addReady(withTags(file, '-EXIF:DateTimeOriginal=2011:07:19 10:00:00'));
    assert.equal(dated.takenAt, '2011-07-19T10:00:00', format);
    assert.equal((await ann.add(file.subarray(0, -30), 'cut')).reason, 'truncated', format);
  }
});
