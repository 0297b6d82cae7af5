// Files to upload. Everything but the optional corpus is made when the test runs.
import { execFileSync } from 'node:child_process';
import { createHash, randomBytes, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const corpusFolder = path.resolve(process.env.CORPUS ?? '../shared/corpus');

/** A folder of real pictures with a manifest.tsv, or null. Pass `needsCorpus` to such tests. */
export const corpus = fs.existsSync(path.join(corpusFolder, 'manifest.tsv')) ? corpusFolder : null;
export const needsCorpus = { skip: !corpus && 'CORPUS names no folder of real photos' };

/** Pipes `input` through a program. */
export function pipe(command, args, input) {
  return execFileSync(command, args, { input, maxBuffer: 1 << 30 });
}

/** Runs ImageMagick, with the arguments split at spaces. */
export function convert(args, input) {
  return pipe('convert', args.split(/ +/), input);
}

export function sha256(bytes) {
  return createHash('sha256').update(bytes).digest('hex');
}

let base;

/** 600 x 400, blue, with a red square in the top left corner. */
export function baseJpeg() {
  const drawing = ['-fill', 'red', '-draw', 'rectangle 0,0 99,99'];
  base ??= pipe('convert', ['-size', '600x400', 'xc:blue', ...drawing, 'jpg:-']);
  return base;
}

/** The same picture in bytes that no other call gives. `trailer` goes after the picture. */
export function uniqueJpeg(trailer = '') {
  const comment = Buffer.from(randomUUID());
  const marker = Buffer.from([0xff, 0xfe, 0, comment.length + 2]);
  const [start, rest] = [baseJpeg().subarray(0, 2), baseJpeg().subarray(2)];
  return Buffer.concat([start, marker, comment, rest, Buffer.from(trailer)]);
}

export function truncatedJpeg() {
  const whole = uniqueJpeg();
  return whole.subarray(0, whole.length >> 1);
}

/** Sets tags as exiftool does: withTags(bytes, '-Orientation#=6'). */
export function withTags(bytes, ...tags) {
  return pipe('exiftool', ['-q', '-m', ...tags, '-'], bytes);
}

/** The standard anti-virus test file, in pieces so that no scanner objects to this source. */
export function eicar() {
  const pieces = ['X5O!P%@AP[4\\PZX54(P^)7CC)7}$', 'EICAR-STANDARD-', 'ANTIVIRUS-TEST-FILE!$H+H*'];
  return Buffer.from(pieces.join(''));
}

/** A database of one signature. A .cud is ClamAV's container without the digital signature. */
export function writeDatedSignatures({ folder, signatureDir }, builtMs) {
  const head = `ClamAV-VDB:01 Jan 2020 00-00 +0000:1:1:1:X:X:test:${Math.floor(builtMs / 1000)}`;
  const rule = 'Test.dated:0:*:6e6f742d696e2d616e792d66696c65\n';
  const parts = { 'd.info': `${head}\nd.ndb:${rule.length}:${sha256(rule)}\n`, 'd.ndb': rule };
  for (const [name, part] of Object.entries(parts)) fs.writeFileSync(path.join(folder, name), part);
  const archive = pipe('tar', ['-C', folder, '-cz', ...Object.keys(parts)]);
  const container = Buffer.concat([Buffer.from(head.padEnd(512)), archive]);
  fs.writeFileSync(path.join(signatureDir, 'd.cud'), container);
}

/** A tenth of a second of noise, in bytes that no other call gives. */
export function uniqueWav() {
  const samples = randomBytes(800);
  const head = Buffer.from('RIFF____WAVEfmt ____________________data____');
  for (const [at, value] of [
    [4, 36 + samples.length],
    [16, 16],
    [20, 0x10001], // PCM, one channel
    [24, 8000],
    [28, 8000],
    [32, 0x80001], // one byte a sample, of eight bits
    [40, samples.length],
  ]) {
    head.writeUInt32LE(value, at);
  }
  return Buffer.concat([head, samples]);
}
