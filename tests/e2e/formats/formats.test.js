// HEIC, AVIF, TIFF, JPEG XL and BMP, through the real server and its sandbox.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { needsRelease, startWithMember } from '../../support/appliance.js';
import { assertQuartersOf, BLUE, RED } from '../../support/colours.js';
import { convert, pipe, withTags } from '../../support/fixtures.js';

const DATE = ['-DateTimeOriginal=2023:12:30 23:04:21', '-OffsetTimeOriginal=+02:00'];
const TAKEN = '2023-12-30T23:04:21+02:00';
const HALF_CLEAR = '-alpha set -channel A -evaluate set 50% +channel';

let app;
let ann;
let folder;

/** 96 x 64, blue, with a red top left quarter. */
const card = (args) => convert(`-size 96x64 xc:blue ( -size 48x32 xc:red ) -composite ${args}`);

/** For programs that want files. In the command, `in.EXT` and `out.EXT` name them. */
function run(command, input) {
  const [name, ...args] = command.split(' ');
  const [from, to] = ['in.', 'out.'].map((prefix) => args.find((arg) => arg.startsWith(prefix)));
  fs.writeFileSync(path.join(folder, from), input);
  execFileSync(name, args, { cwd: folder, stdio: 'pipe' });
  return fs.readFileSync(path.join(folder, to));
}

const heic = (png, options = '') => run(`heif-enc ${options}in.png -o out.heic`, png);
const avif = (png, options = '') => run(`heif-enc -A -p speed=9 ${options}in.png -o out.avif`, png);
const jxl = (png, options = '') => run(`cjxl -e 3 ${options}in.png out.jxl`, png);
const tiff = (args) => card(`-depth 8 -type TrueColor ${args} tiff:-`);
const tiffcp = (options, input = tiff('')) => run(`tiffcp ${options} in.tif out.tif`, input);
const datedJpeg = () => withTags(card('-type TrueColor jpg:-'), ...DATE, '-Orientation#=6');

/** The thumbnail's quarters, row by row, must have these colours. */
async function assertQuarters(photo, expected) {
  assertQuartersOf((await ann.get(photo.thumbs.s)).bytes, expected);
}

async function assertFails(bytes, reason, cause) {
  const photo = await ann.add(bytes, 'picture');
  assert.deepEqual([photo.status, photo.reason], ['failed', reason]);
  if (!cause) return;
  const letter = (await app.admin('dlq', 'list')).find((l) => l.photoId === photo.id);
  assert.match(letter.error, cause);
}

function box(type, ...contents) {
  const whole = Buffer.concat([Buffer.from(`size${type}`), ...contents]);
  whole.writeUInt32BE(whole.length);
  return whole;
}

function* boxesIn(bytes) {
  for (let at = 0; at < bytes.length; at += bytes.readUInt32BE(at)) {
    const whole = bytes.subarray(at, at + bytes.readUInt32BE(at));
    yield { type: whole.toString('latin1', 4, 8), contents: whole.subarray(8), whole };
  }
}

/** Replaces each child of a box whose contents start with a version. */
function mapChildren({ type, contents }, change) {
  return box(type, contents.subarray(0, 4), ...[...boxesIn(contents.subarray(4))].map(change));
}

/** Changes one box inside `meta`. The new `meta` goes last, so that no offset changes. */
function withEdited(file, wanted, change) {
  const meta = [...boxesIn(file)].find(({ type }) => type === 'meta');
  const edited = mapChildren(meta, (child) =>
    child.type === wanted ? change(child) : child.whole,
  );
  const result = Buffer.concat([file, edited]);
  result.write('free', file.indexOf('meta'));
  return result;
}

/** As in iOS 18, every reference also targets an item that libheif does not know. */
function withSecondTargets(file) {
  const widen = ({ type, contents }) =>
    box(type, contents.subarray(0, 2), Buffer.of(0, 2, 0, 99), contents.subarray(4));
  return withEdited(file, 'iref', (iref) => mapChildren(iref, widen));
}

/** Gives a file's only image more properties, listed before or after the others. */
function withProperties(file, added, isListedFirst) {
  return withEdited(file, 'iprp', ({ contents }) => {
    const [ipco, ipma] = boxesIn(contents);
    const [head, others] = [ipma.contents.subarray(0, 10), ipma.contents.subarray(11)];
    const first = 0x80 + [...boxesIn(ipco.contents)].length + 1;
    const numbers = Buffer.from(added.map((_, i) => first + i));
    const list = isListedFirst ? [numbers, others] : [others, numbers];
    const count = Buffer.of(others.length + added.length);
    return box('iprp', box('ipco', ipco.contents, ...added), box('ipma', head, count, ...list));
  });
}

/** A tiny TIFF picture, with these tags changed or added to its first directory. */
function tiffWith(tags, file = card('-define tiff:endian=lsb -depth 8 tiff:-')) {
  const first = file.readUInt32LE(4);
  const entries = new Map();
  for (let i = 0; i < file.readUInt16LE(first); i++) {
    const entry = file.subarray(first + 2 + 12 * i).subarray(0, 12);
    entries.set(entry.readUInt16LE(0), entry);
  }
  for (const [tag, value] of Object.entries(tags)) {
    const isText = typeof value === 'string';
    const entry = Buffer.from([tag & 255, tag >> 8, isText ? 2 : 4, 0, 1, 0, 0, 0, 0, 0, 0, 0]);
    if (isText) entry.writeUInt32LE(value.length + 1, 4);
    entry.writeUInt32LE(isText ? file.length : value, 8);
    entries.set(Number(tag), entry);
  }
  const make = Buffer.from((tags[271] ?? '').padEnd(32, '\0'));
  const sorted = [...entries].sort(([a], [b]) => a - b).map(([, entry]) => entry);
  const result = Buffer.concat([
    file,
    make,
    Buffer.of(entries.size, 0),
    ...sorted,
    Buffer.alloc(4),
  ]);
  result.writeUInt32LE(file.length + make.length, 4);
  return result;
}

/** 16 x 16 like the card, from every kind of code: runs, literals, a jump and an early end. */
function bmpWithRle4() {
  const head = Buffer.alloc(62);
  head.write('BM');
  const fields = { 10: 62, 14: 40, 18: 16, 22: 16, 26: 0x40001, 30: 2, 54: 0xff, 58: 0xff0000 };
  for (const [at, value] of Object.entries(fields)) head.writeUInt32LE(value, Number(at));
  const row = [3, 0x11, 0, 5, 0x11, 0x11, 0x10, 0, 0, 0];
  return Buffer.concat([head, Buffer.from([0, 2, 0, 8, ...Array(8).fill(row).flat(), 0, 1])]);
}

describe('formats', () => {
  before(async () => {
    ({ app, ann } = await startWithMember());
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'formats-'));
  });
  after(() => {
    fs.rmSync(folder, { recursive: true });
    return app?.close();
  });

  const opaque = {
    HEIC: ['heic', () => heic(card('PNG24:-'), '-t 32 ')],
    '10-bit HEIC': ['heic', () => heic(card('PNG48:-'), '-b 10 ')],
    'HEIC with a video after it': [
      'heic',
      () => Buffer.concat([heic(card('PNG24:-')), box('mpvd', Buffer.alloc(999)).subarray(0, 99)]),
    ],
    AVIF: ['avif', () => avif(card('PNG24:-'))],
    'lossy JPEG XL': ['jxl', () => jxl(card('PNG24:-'))],
    'lossless 16-bit JPEG XL': ['jxl', () => jxl(card('PNG48:-'), '-d 0 ')],
    '16-bit big-endian TIFF': ['tiff', () => tiff('-depth 16 -define tiff:endian=msb')],
    '12-bit TIFF': ['tiff', () => tiff('-depth 12')],
    'palette TIFF': ['tiff', () => tiff('-type Palette')],
    'CMYK TIFF': ['tiff', () => tiff('-colorspace CMYK -type ColorSeparation')],
    'YCbCr TIFF': ['tiff', () => tiff('-colorspace YCbCr -define tiff:rows-per-strip=24')],
    'tiled BigTIFF': ['tiff', () => tiffcp('-8 -c lzw -t -w 80 -l 48')],
    'planar TIFF': ['tiff', () => tiffcp('-c zip -p separate -r 24')],
    'JPEG in TIFF': ['tiff', () => tiffcp('-c jpeg -r 16')],
    'TIFF of two pages': ['tiff', () => tiff('( -size 9x9 xc:white )')],
    'RLE8 BMP': ['bmp', () => card('-type Palette -compress RLE BMP3:-')],
    'RLE4 BMP': ['bmp', bmpWithRle4],
    'OS/2 palette BMP': ['bmp', () => card('-type Palette BMP2:-')],
    '16-bit BMP': ['bmp', () => card('-type TrueColor -define bmp:subtype=RGB565 bmp:-')],
  };
  for (const [kind, [type, make]] of Object.entries(opaque)) {
    test(`${kind} keeps its colours`, async () => {
      const photo = await ann.addReady(make());
      assert.deepEqual([photo.contentType, photo.frames], [`image/${type}`, 1]);
      await assertQuarters(photo, [RED, BLUE, BLUE, BLUE]);
    });
  }

  test('grey and bilevel TIFFs keep their shades', async () => {
    const shades = [0, 255, 255, 255].map((level) => [level, level, level, 255]);
    for (const args of ['-depth 4 -type Grayscale', '-compress Group4']) {
      const file = card(`-colorspace Gray -auto-level -negate -threshold 50% ${args} tiff:-`);
      await assertQuarters(await ann.addReady(file), shades);
    }
  });

  test('transparency is kept', async () => {
    const png = card(`${HALF_CLEAR} PNG32:-`);
    // ImageMagick 7 cannot be trusted to write associated alpha, so that is made by hand.
    const asTiff = '-depth 8 -type TrueColorAlpha -define tiff:endian=lsb';
    const plain = (args) => convert(`png:- ${args} -define tiff:alpha=unassociated tiff:-`, png);
    const premultiplied = plain(`-channel RGB -evaluate multiply 0.5 +channel ${asTiff}`);
    const tiffs = [plain(asTiff), tiffWith({ 338: 1 }, premultiplied)];
    const faint = [RED, BLUE, BLUE, BLUE].map((colour) => [...colour.slice(0, 3), 128]);
    for (const file of [heic(png), avif(png), jxl(png), ...tiffs]) {
      await assertQuarters(await ann.addReady(file), faint);
    }
  });

  test('TIFF and JPEG XL are turned once, and dated', async () => {
    const late = tiffWith({}, withTags(tiff('-sample 960x640'), ...DATE, '-Orientation#=6'));
    for (const file of [late, run('cjxl in.jpg out.jxl', datedJpeg())]) {
      const photo = await ann.addReady(file);
      assert.deepEqual([photo.height / photo.width, photo.takenAt], [1.5, TAKEN]);
      await assertQuarters(photo, [BLUE, RED, BLUE, BLUE]);
    }
  });

  test('a 10-bit HEIF is turned, mirrored and cropped in the order that it lists', async () => {
    const file = heic(card('PNG48:-'), '-b 10 ');
    const turn = (quartersAnticlockwise) => box('irot', Buffer.of(quartersAnticlockwise));
    const [flip, flop] = [0, 1].map((axis) => box('imir', Buffer.of(axis)));
    const crop = box('clap', Buffer.from([32, 1, 48, 1, 0, 1, 0, 1].flatMap((n) => [0, 0, 0, n])));
    const cases = [
      [[turn(3)], true, [64, 96], [BLUE, RED, BLUE, BLUE]],
      [[turn(1), flop], false, [64, 96], [BLUE, BLUE, BLUE, RED]],
      [[flop, turn(1)], false, [64, 96], [RED, BLUE, BLUE, BLUE]],
      [[turn(2), flip], false, [96, 64], [BLUE, RED, BLUE, BLUE]],
      [[crop, turn(1)], false, [48, 32], [BLUE, BLUE, RED, BLUE]],
      [[turn(1), crop], true, [32, 48], [BLUE, BLUE, RED, BLUE]],
    ];
    for (const [properties, isListedFirst, size, quarters] of cases) {
      const photo = await ann.addReady(withProperties(file, properties, isListedFirst));
      assert.deepEqual([photo.width, photo.height], size);
      await assertQuarters(photo, quarters);
    }
  });

  test('a HEIF without colour, or with all of it, keeps its shades', async () => {
    const grey = card('-colorspace Gray -threshold 15% -define png:bit-depth=8 png:-');
    const [white, black] = [255, 0].map((level) => [level, level, level, 255]);
    for (const encode of [heic, avif]) {
      await assertQuarters(await ann.addReady(encode(grey)), [white, black, black, black]);
      const full = encode(card('PNG24:-'), '-p chroma=444 ');
      await assertQuarters(await ann.addReady(full), [RED, BLUE, BLUE, BLUE]);
    }
  });

  test('EXIF dates a HEIC, but does not turn it', async () => {
    const photo = await ann.addReady(withTags(heic(card('PNG24:-')), ...DATE, '-Orientation#=6'));
    assert.deepEqual([photo.width, photo.takenAt], [96, TAKEN]);
  });

  test('a HEIC whose references have several targets keeps its alpha and EXIF', async () => {
    const file = withSecondTargets(
      withTags(heic(card(`${HALF_CLEAR} PNG32:-`), '-t 32 '), ...DATE),
    );
    if (/^1\.1[0-7]\./.test(pipe('pkg-config', ['--modversion', 'libheif']))) {
      assert.throws(() => run('heif-convert in.heic out.png', file), /Too many|not correctly/);
    }

    const photo = await ann.addReady(file);
    assert.deepEqual([photo.width, photo.takenAt], [96, TAKEN]);
    await assertQuarters(photo, [[255, 0, 0, 128]]);
  });

  test('an animation gives its first frame, and counts them all', async () => {
    const gif = convert('-delay 10 -size 64x64 xc:red xc:blue xc:white gif:-');
    for (const file of [gif, run('cjxl -e 3 in.gif out.jxl', gif)]) {
      const photo = await ann.addReady(file);
      assert.equal(photo.frames, 3);
      await assertQuarters(photo, [RED]);
    }
  });

  test('a cut file is truncated', async () => {
    const png = convert('-seed 1 -size 96x64 plasma: PNG24:-');
    const tiffs = [convert('png:- tiff:-', png), withTags(convert('png:- tiff:-', png), ...DATE)];
    const runs = convert('png:- -colors 99 -compress RLE BMP3:-', png);
    for (const file of [heic(png), avif(png), jxl(png), ...tiffs, runs]) {
      for (const size of [40, Math.floor(file.length * 0.8)]) {
        await assertFails(file.subarray(0, size), 'truncated');
      }
    }
  });

  test('a small file that claims a huge size is too large', async () => {
    const heif = heic(card('PNG24:-'));
    for (const at of [8, 12]) heif.writeUInt32BE(60000, heif.indexOf('ispe') + at);
    // A height of 30 bits, a square shape, and defaults for the rest.
    const codestream = Buffer.from('ff0afeffff7f13', 'hex');
    const padded = Buffer.concat([codestream, Buffer.alloc(99)]);
    const tiles = tiffWith({ 256: 2 ** 31 - 1, 257: 2 ** 31 - 1, 322: 16, 323: 16 });
    const canvas = Buffer.from('RIFF\x16\0\0\0WEBPVP8X\n\0\0\0\0\0\0\0~~~~~~', 'latin1');
    for (const file of [heif, tiffWith({ 256: 60000, 257: 60000 }), tiles, canvas, padded]) {
      await assertFails(file, 'too_large', /pixels, and max_/);
    }
  });

  test('a JPEG XL that is larger than one read is decoded', async () => {
    const noise = convert('-seed 1 -size 4200x600 xc: +noise Random -blur 0x1 -depth 8 ppm:-');
    const file = run('cjxl -e 3 -d 2 in.ppm out.jxl', noise);
    assert.ok(file.length > 256 * 1024);
    assert.equal((await ann.addReady(file)).width, 4200);
  });

  test('a GIF that fades in is shown by a later frame', async () => {
    const frames = '( -size 96x64 xc:black xc:gray(1) ) -reverse ( -size 96x64 xc:white )';
    await assertQuarters(await ann.addReady(card(`${frames} gif:-`)), [RED, BLUE, BLUE, BLUE]);
  });

  test('a RAW file is not mistaken for a plain TIFF', async () => {
    const [NEW_SUBFILE_TYPE, PHOTOMETRIC, MAKE, SUB_IFDS, DNG_VERSION] = [
      254, 262, 271, 330, 50706,
    ];
    const preview = { [NEW_SUBFILE_TYPE]: 1, [SUB_IFDS]: 8 };
    const led = (magic) => Buffer.from(magic.padEnd(99, '\0'), 'latin1');
    const raws = {
      DNG: tiffWith({ [DNG_VERSION]: 0x401 }),
      NEF: tiffWith({ ...preview, [MAKE]: 'NIKON CORPORATION' }),
      ARW: tiffWith({ ...preview, [MAKE]: 'SONY' }),
      PEF: tiffWith({ [PHOTOMETRIC]: 32803, [MAKE]: 'PENTAX' }),
      CR2: led('II*\0\x10\0\0\0CR\x02'),
      CR3: led('\0\0\0\x18ftypcrx '),
      ORF: led('IIRO'),
      RW2: led('IIU\0'),
      RAF: led('FUJIFILMCCD-RAW'),
    };
    for (const [name, file] of Object.entries(raws)) {
      const photo = await ann.add(file, 'picture');
      assert.deepEqual(
        [photo.reason, photo.contentType.slice(-3)],
        ['unsupported_format', name.toLowerCase()],
      );
    }
    await ann.addReady(tiffWith({ [MAKE]: 'NIKON CORPORATION' }));
  });

  test('pictures that are held whole wait their turn', needsRelease, async (t) => {
    const small = await startWithMember(t, { render_memory: '128M' });
    const ppm = convert('-size 2400x1600 xc:red -depth 8 ppm:-');
    const lossyJxl = (modular) => run(`cjxl -e 1 -d 1 -m ${modular} in.ppm out.jxl`, ppm);
    const png = convert('-size 1600x800 xc:red -quality 10 PNG24:-');
    const files = [heic(png, '-p preset=ultrafast '), lossyJxl(0)];
    const photos = await Promise.all(
      [...files, ...files].map((file, i) => small.ann.add(Buffer.concat([file, Buffer.alloc(i)]))),
    );
    for (const photo of photos) assert.equal(photo.status, 'ready', photo.message);

    // Both headers say the same. This mode outgrows its guess, and fits though its worst would not.
    await small.ann.addReady(lossyJxl(1));
  });
});
