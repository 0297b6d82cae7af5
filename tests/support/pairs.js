// The halves of Live Photos and of RAW pairs, with the evidence that real ones carry.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pipe, uniqueJpeg, withTags } from './fixtures.js';

const films = new Map();

/** `utc` goes into the header. `keys` are Apple's, such as creationdate and content.identifier. */
export function uniqueMovie(seconds = 1, { utc, keys = {} } = {}) {
  const tags = Object.entries(keys).map(([key, value]) => `com.apple.quicktime.${key}=${value}`);
  if (utc) tags.push(`creation_time=${utc}`);
  const options = [
    ...`-v error -f lavfi -i color=blue:s=64x64:r=1:d=${seconds}`.split(' '),
    ...['-movflags', 'use_metadata_tags', ...tags.flatMap((tag) => ['-metadata', tag])],
  ];
  if (!films.has(`${options}`)) {
    const file = path.join(os.tmpdir(), `${randomUUID()}.mov`);
    pipe('ffmpeg', [...options, file]);
    films.set(`${options}`, fs.readFileSync(file));
    fs.rmSync(file);
  }
  return Buffer.concat([films.get(`${options}`), Buffer.from(`\0\0\0\x2cfree${randomUUID()}`)]);
}

const number = (size, value) => Buffer.from(value.toString(16).padStart(2 * size, '0'), 'hex');
const entry = (tag, type, count, value) =>
  Buffer.concat([number(2, tag), number(2, type), number(4, count), number(4, value)]);

/** A big-endian TIFF structure whose one directory has these tags, each an ASCII or byte string. */
function tiffOf(tags, magic = 'MM\0*') {
  let offset = 8 + 2 + 12 * tags.length + 4;
  const entries = tags.map(([tag, value]) => {
    offset += value.length;
    return entry(tag, tag === 0x927c ? 7 : 2, value.length, offset - value.length);
  });
  const head = [Buffer.from(magic, 'latin1'), number(4, 8), number(2, tags.length)];
  return Buffer.concat([...head, ...entries, number(4, 0), ...tags.map(([, value]) => value)]);
}

const text = (value) => Buffer.from(`${value}\0`);
const takenTag = (taken) => [0x9003, text(taken)];

function appleNote(id) {
  const head = Buffer.from('Apple iOS\0\0\x01MM');
  const directory = [number(2, 1), entry(0x11, 2, id.length + 1, 32), number(4, 0)];
  return [0x927c, Buffer.concat([head, ...directory, text(id)])];
}

function withExif(jpeg, tags) {
  const exif = Buffer.concat([Buffer.from('Exif\0\0'), tiffOf(tags)]);
  const marker = Buffer.concat([number(2, 0xffe1), number(2, exif.length + 2)]);
  return Buffer.concat([jpeg.subarray(0, 2), marker, exif, jpeg.subarray(2)]);
}

/** `taken` is written as EXIF has it: 2024:04:04 10:00:00. */
export function pictureTaken(taken, { offset, id } = {}) {
  if (id) return withExif(uniqueJpeg(), [takenTag(taken), appleNote(id)]);
  const zone = offset ? [`-OffsetTimeOriginal=${offset}`] : [];
  return withTags(uniqueJpeg(), `-DateTimeOriginal=${taken}`, ...zone);
}

const box = (type, ...parts) => {
  const content = Buffer.concat(parts);
  return Buffer.concat([number(4, content.length + 8), Buffer.from(type), content]);
};

/** Files that have only the structure around the capture time of each family of RAW formats. */
export const rawTaken = {
  dng: (taken) => tiffOf([takenTag(taken), [0xc612, text(randomUUID())]]),
  orf: (taken) => tiffOf([takenTag(taken), [0x010e, text(randomUUID())]], 'MMOR'),
  cr3: (taken) =>
    Buffer.concat([
      box('ftyp', Buffer.from('crx \0\0\0\x01')),
      box('moov', box('uuid', Buffer.alloc(16), box('CMT2', tiffOf([takenTag(taken)])))),
      box('mdat', text(randomUUID())),
    ]),
  raf: (taken) =>
    Buffer.concat([
      Buffer.from('FUJIFILMCCD-RAW '.padEnd(84)),
      number(4, 88),
      withExif(uniqueJpeg(), [takenTag(taken)]),
    ]),
};
