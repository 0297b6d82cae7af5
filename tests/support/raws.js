// Camera RAW files, written from scratch. Their sensor data shows a green card with a red top left
// quarter, and their embedded JPEGs a blue one, so a test can tell which was used.
import { convert } from './fixtures.js';

export const TAKEN = '2022-10-24T09:08:07';
export const PLACE = { latitude: -12.5, longitude: -45.25 };

const [BYTE, ASCII, SHORT, LONG, RATIONAL, SIGNED_RATIONAL] = [1, 2, 3, 4, 5, 10];
const bytesOf = (TypedArray, values) => Buffer.from(TypedArray.from(values).buffer);
const bytes = (...values) => [BYTE, values.length, Buffer.from(values)];
const text = (value) => [ASCII, value.length + 1, Buffer.from(`${value}\0`)];
const shorts = (...values) => [SHORT, values.length, bytesOf(Uint16Array, values)];
const longs = (...values) => [LONG, values.length, bytesOf(Uint32Array, values)];
function fractions(type, ...values) {
  const pairs = values.flatMap((value) => [Math.round(value * 10000), 10000]);
  return [type, values.length, bytesOf(Int32Array, pairs)];
}
const bigEndian = (...values) => bytesOf(Uint32Array, values).swap32();

/** A little-endian TIFF structure. Each part is added before the directory that points to it. */
class Tiff {
  constructor(head = 'II*\0\0\0\0\0') {
    this.parts = [Buffer.from(head, 'latin1')];
    this.size = head.length;
  }

  add(part) {
    const padding = Buffer.alloc(part.length % 2);
    this.parts.push(part, padding);
    this.size += part.length + padding.length;
    return this.size - part.length - padding.length;
  }

  directory(tags) {
    const entries = Object.entries(tags).map(([tag, [type, count, value]]) => {
      const field = value.length > 4 ? bytesOf(Uint32Array, [this.add(value)]) : value;
      const head = [bytesOf(Uint16Array, [tag, type]), bytesOf(Uint32Array, [count])];
      return Buffer.concat([...head, field], 12);
    });
    const count = bytesOf(Uint16Array, [entries.length]);
    return this.add(Buffer.concat([count, ...entries, Buffer.alloc(4)]));
  }

  finish(tags) {
    this.parts[0].writeUInt32LE(this.directory(tags), 4);
    return Buffer.concat(this.parts);
  }
}

const cameraTags = (orientation) => ({
  271: text('Sleet'),
  272: text('R1'),
  274: shorts(orientation),
});
const EXIF_TAGS = { 36867: text('2022:10:24 09:08:07') };
const GPS_TAGS = {
  1: text('S'),
  2: fractions(RATIONAL, 12, 30, 0),
  3: text('W'),
  4: fractions(RATIONAL, 45, 15, 0),
};
const mainTags = (tiff, orientation) => ({
  ...cameraTags(orientation),
  34665: longs(tiff.directory(EXIF_TAGS)),
  34853: longs(tiff.directory(GPS_TAGS)),
});

export const embeddedJpeg = (width, height) =>
  convert(
    `-size 2x2 xc:blue ( -size 1x1 xc:red ) -composite -type TrueColor -sample ${width}x${height}! jpg:-`,
  );

/** Rows of red and green filters alternate with rows of green and blue ones. */
function mosaic(width, height) {
  const samples = new Uint16Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const lit = x < width / 2 && y < height / 2 ? 0 : 1;
      if ((x % 2) + (y % 2) === lit) samples[y * width + x] = 4095;
    }
  }
  return Buffer.from(samples.buffer);
}

// From XYZ to the camera's colours, which are those of sRGB.
const MATRIX = [3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.204, 1.057];

/** The sensor data comes last, as in a camera's file. `compression` only labels it. */
export function dng({ size: [width, height], jpeg, orientation = 1, compression = 1 }) {
  const data = mosaic(width, height);
  const write = (dataOffset) => {
    const tiff = new Tiff();
    const picture = (kind, offset, length) => ({
      254: longs(kind),
      256: longs(width),
      257: longs(height),
      273: longs(offset),
      278: longs(height),
      279: longs(length),
    });
    const sensor = {
      ...picture(0, dataOffset, data.length),
      ...{ 258: shorts(16), 259: shorts(compression), 262: shorts(32803), 277: shorts(1) },
      ...{ 33421: shorts(2, 2), 33422: bytes(0, 1, 1, 2), 50717: longs(4095) },
    };
    const preview = jpeg && {
      ...picture(1, tiff.add(jpeg), jpeg.length),
      ...{ 258: shorts(8, 8, 8), 259: shorts(7), 262: shorts(6), 277: shorts(3) },
      330: longs(tiff.directory(sensor)),
    };
    return tiff.finish({
      ...(preview ?? sensor),
      ...mainTags(tiff, orientation),
      50706: bytes(1, 4, 0, 0),
      50721: fractions(SIGNED_RATIONAL, ...MATRIX),
      50728: fractions(RATIONAL, 1, 1, 1),
      50778: shorts(21),
    });
  };
  return Buffer.concat([write(write(0).length), data]);
}

function box(type, ...parts) {
  const content = Buffer.concat(parts);
  return Buffer.concat([bigEndian(content.length + 8), Buffer.from(type), content]);
}

function tiffAround(jpeg, orientation, head, tags = {}) {
  const tiff = new Tiff(head);
  tiff.add(jpeg);
  return tiff.finish({ ...mainTags(tiff, orientation), ...tags });
}

function withExif(jpeg, orientation) {
  const exif = Buffer.concat([Buffer.from('Exif\0\0'), tiffAround(Buffer.alloc(0), orientation)]);
  return Buffer.concat([
    bigEndian(0xffd8ffe1),
    bigEndian(exif.length + 2).subarray(2),
    exif,
    jpeg.subarray(2),
  ]);
}

/** By content type: files with each maker's structure and a JPEG, but no data that LibRaw reads. */
export const rawsAround = {
  'image/x-canon-cr2': (jpeg, turn) => tiffAround(jpeg, turn, 'II*\0\0\0\0\0CR\x02\0\0\0\0\0'),
  'image/x-olympus-orf': (jpeg, turn) => tiffAround(jpeg, turn, 'IIRO\0\0\0\0'),
  'image/x-panasonic-rw2': (jpeg, turn) => tiffAround(jpeg, turn, 'IIU\0\0\0\0\0'),
  'image/x-dcraw': (jpeg, turn) => tiffAround(jpeg, turn, undefined, { 262: shorts(32803) }),
  'image/x-canon-cr3': (jpeg, turn) => {
    const directories = { CMT1: cameraTags(turn), CMT2: EXIF_TAGS, CMT4: GPS_TAGS };
    const boxes = Object.entries(directories).map(([name, tags]) =>
      box(name, new Tiff().finish(tags)),
    );
    return Buffer.concat([
      box('ftyp', Buffer.from('crx \0\0\0\x01')),
      box('moov', box('uuid', Buffer.alloc(16), ...boxes)),
      box('mdat', jpeg),
    ]);
  },
  'image/x-fuji-raf': (jpeg, turn) => {
    const dated = withExif(jpeg, turn);
    const places = bigEndian(108, dated.length, 0, 0, 108 + dated.length, 16);
    return Buffer.concat([
      Buffer.from('FUJIFILMCCD-RAW '.padEnd(84)),
      places,
      dated,
      Buffer.alloc(16),
    ]);
  },
  'image/x-sigma-x3f': (jpeg, turn) => {
    const body = Buffer.concat([Buffer.from('FOVb'.padEnd(40, '\0')), withExif(jpeg, turn)]);
    return Buffer.concat([
      body,
      Buffer.from('SECd'.padEnd(12, '\0')),
      bytesOf(Uint32Array, [body.length]),
    ]);
  },
};
