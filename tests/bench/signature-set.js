// A stand-in for ClamAV's official signatures, of about their number. Their mix is a guess.
import { createCipheriv } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/** The same bytes in every run. */
const noise = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
const hex = (bytes) => noise.update(Buffer.alloc(bytes)).toString('hex');
const size = (i) => 10_000 + ((i * 7919) % 2_000_000);

/** Mostly hashes of files and of programs' sections, with some patterns. */
const KINDS = [
  ['files.hsb', 0.49, (i) => `${hex(16)}:${size(i)}:Bench.File.Agent-${i}-0:73`],
  ['sections.mdb', 0.49, (i) => `${size(i)}:${hex(16)}:Bench.Section.Agent-${i}-0`],
  ['patterns.ndb', 0.015, (i) => `Bench.Pattern-${i}:${i % 4 ? 1 : 0}:*:${hex(24)}??${hex(16)}`],
  ['logic.ldb', 0.005, (i) => `Bench.Logic-${i};Target:1;0&1&2;${hex(20)};${hex(20)};${hex(20)}`],
];

/** Writes that many signatures into the folder, and gives their size in bytes. */
export function generateSignatures(folder, count = 8e6) {
  let bytes = 0;
  for (const [name, share, line] of KINDS) {
    const file = fs.openSync(path.join(folder, name), 'w');
    for (let start = 0; start < count * share; start += 1000) {
      const lines = Array.from({ length: 1000 }, (_, i) => `${line(start + i)}\n`);
      bytes += fs.writeSync(file, lines.join(''));
    }
    fs.closeSync(file);
  }
  return bytes;
}
