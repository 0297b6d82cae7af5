// Tiny videos, made when the test runs, and ways to look into the ones that the server gives back.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect } from './client.js';
import { pipe } from './fixtures.js';
import { until } from './wait.js';

/** Blue, 320 x 192, with a red top left corner. */
export const scene = (seconds = 1.5, rate = 4) =>
  `color=blue:s=320x192:r=${rate}:d=${seconds},drawbox=0:0:80:48:red:fill`;

export const WITH_SOUND = '-f lavfi -i sine=d=1';
export const HEVC = '-c:v libx265 -preset ultrafast -x265-params log-level=none';

function withFile(extension, use) {
  const file = path.join(os.tmpdir(), `${randomUUID()}.${extension}`);
  try {
    return use(file);
  } finally {
    fs.rmSync(file, { force: true });
  }
}

/** `options` are ffmpeg's, split at spaces. In a word, "~" stands for a space. */
export function film(extension, options = '', source = scene()) {
  const words = `-v error -f lavfi -i ${source} ${options}`.trim().split(/ +/);
  return withFile(extension, (file) => {
    pipe('ffmpeg', [...words.map((word) => word.replaceAll('~', ' ')), file]);
    return fs.readFileSync(file);
  });
}

export function box(type, ...parts) {
  const content = Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')));
  const head = Buffer.from(`\0\0\0\0${type}`, 'latin1');
  head.writeUInt32BE(content.length + 8);
  return Buffer.concat([head, content]);
}

/** The same movie in bytes that no other call gives. */
export const uniqueCopy = (movie) => Buffer.concat([movie, box('free', randomUUID())]);

/** Sets the track's matrix, which takes (x, y) to (ax + cy, bx + dy). */
export function withMatrix(movie, [a, b, c, d]) {
  const copy = Buffer.from(movie);
  const matrix = copy.indexOf('tkhd') + 44;
  for (const [i, value] of [a, b, 0, c, d].entries()) {
    copy.writeInt32BE(value << 16, matrix + 4 * i);
  }
  return copy;
}

/** An MTS file whose H.264 stream has a camcorder's message: a Canon's, with a date and a place. */
export function avchd() {
  const uuid = '17ee8c60f84d11d98cd60800200c9a66';
  const tags =
    '1827201904 1924222400 b153000000 b2000c0001 b3001e0001 b557000000 b6002d0001 b7000f0001 e010110000';
  const message = `${uuid}${Buffer.from('MDPM').toString('hex')}09${tags.replaceAll(' ', '')}`;
  const unit = Buffer.from(`0605${(message.length / 2).toString(16)}${message}80`, 'hex');
  const escaped = unit.toString('latin1').replaceAll('\0\0\0', '\0\0\x03\0');
  const stream = film('h264', '-bf 0 -bsf:v filter_units=remove_types=6');
  const frame = stream.indexOf('\0\0\x01\x65', 0, 'latin1');
  const whole = [
    stream.subarray(0, frame),
    Buffer.from(`\0\0\x01${escaped}`, 'latin1'),
    stream.subarray(frame),
  ];
  const options =
    '-v error -f h264 -i - -c copy -bsf:v setts=ts=N*22500 -mpegts_m2ts_mode 1 -f mpegts -';
  return pipe('ffmpeg', options.split(' '), Buffer.concat(whole));
}

function reading(bytes, program, argumentsFor) {
  return withFile('video', (file) => {
    fs.writeFileSync(file, bytes);
    return pipe(program, ['-v', 'error', ...argumentsFor(file).split(' ')]);
  });
}

/** What ffprobe says: {format, streams}. */
export const probe = (bytes) =>
  JSON.parse(reading(bytes, 'ffprobe', (file) => `-of json -show_format -show_streams ${file}`));

/** The first frame, as a player shows it. */
export const firstFrame = (bytes) =>
  reading(bytes, 'ffmpeg', (file) => `-i ${file} -frames:v 1 -c:v png -f image2pipe -`);

/** The red, green and blue of each of the picture's side x side parts. */
export const partsOf = (picture, side = 4) =>
  pipe('convert', ['-', '-scale', `${side}x${side}!`, '-depth', '8', 'rgb:-'], picture);

export function redCorner(picture) {
  const pixels = partsOf(picture);
  const corners = { 'top left': 0, 'top right': 3, 'bottom left': 12, 'bottom right': 15 };
  const isRed = (at) => pixels[3 * at] > 200 && pixels[3 * at + 2] < 60;
  return Object.keys(corners).find((corner) => isRed(corners[corner]));
}

/** The photo, once its playback copy is no longer being made. That has the lowest priority. */
export function prepared(client, { id }) {
  const look = async () => {
    const photo = expect(200, await client.get(`/photos/${id}`));
    return photo.playbackStatus !== 'preparing' && photo;
  };
  return until('the copy is made', look, 120_000);
}

/** The bytes that a browser is given to play. */
export async function played(client, photo) {
  const { playbackUrl, motionUrl } = await prepared(client, photo);
  const answer = await client.get(playbackUrl ?? motionUrl);
  expect(200, answer);
  return answer.bytes;
}
