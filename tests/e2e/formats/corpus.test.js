// Files from real cameras and programs, against what libvips and exiftool make of them.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { isTestBuild, startWithMember } from '../../support/appliance.js';
import { corpus, needsCorpus, pipe } from '../../support/fixtures.js';

// Sanitizers are slow, and larger pictures take no other paths.
const MAX_PIXELS = isTestBuild ? 3_000_000 : Number.POSITIVE_INFINITY;
const POSTER_TOLERANCE = 2.5; // as for a photo

function readManifest() {
  const lines = fs.readFileSync(path.join(corpus, 'manifest.tsv'), 'utf8').split('\n');
  const [columns, ...rows] = lines.filter(Boolean).map((line) => line.split('\t'));
  return rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])));
}

/** The picture over mid grey, averaged down to 8 x 8. */
function digest(format, bytes) {
  const args = '-background rgb(128,128,128) -alpha remove -scale 8x8! -depth 8 rgb:-';
  return pipe('convert', [`${format}:-`, ...args.split(' ')], bytes);
}

/** The corpus has none for a video, so that is the first frame as ffmpeg alone turns it. */
function referenceOf(entry) {
  if (entry.format !== 'MOV') {
    return fs.readFileSync(path.join(corpus, 'reference', `${path.parse(entry.path).name}.png`));
  }
  const output = '-v error -frames:v 1 -vf scale=150:150 -c:v png -f image2pipe -'.split(' ');
  return pipe('ffmpeg', ['-i', path.join(corpus, entry.path), ...output]);
}

function distanceFromReference(entry, webp) {
  const [ours, theirs] = [digest('webp', webp), digest('png', referenceOf(entry))];
  return ours.reduce((sum, value, i) => sum + Math.abs(value - theirs[i]), 0) / ours.length;
}

describe('the corpus', () => {
  if (!corpus) {
    test('real pictures', needsCorpus);
    return;
  }

  let app;
  let ann;
  before(async () => {
    ({ app, ann } = await startWithMember());
  });
  after(() => app?.close());

  for (const entry of readManifest()) {
    const size = [Number(entry.upright_width), Number(entry.upright_height)];
    if (size[0] * size[1] > MAX_PIXELS) continue;

    test(entry.path, async () => {
      const bytes = fs.readFileSync(path.join(corpus, entry.path));
      const photo = await ann.add(bytes, path.basename(entry.path));
      assert.equal(photo.status, 'ready', photo.message);
      assert.deepEqual([photo.width, photo.height], size);
      if (entry.format !== 'MOV') assert.equal(photo.takenAt, entry.taken || null);
      const distance = distanceFromReference(entry, (await ann.get(photo.thumbs.s)).bytes);
      assert.ok(
        distance <= Number(entry.tolerance || POSTER_TOLERANCE),
        `${distance} from the reference`,
      );
    });
  }
});
