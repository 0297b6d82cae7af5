// Files from real cameras and programs, against what libvips and exiftool make of them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { isTestBuild, startWithMember } from '../support/appliance.js';
import { corpus, needsCorpus, pipe } from '../support/fixtures.js';

// Sanitizers are slow, and larger pictures take no other paths.
const MAX_PIXELS = isTestBuild ? 3_000_000 : Number.POSITIVE_INFINITY;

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

function distanceFromReference(entry, webp) {
  const file = path.join(corpus, 'reference', `${path.parse(entry.path).name}.png`);
  const [ours, theirs] = [digest('webp', webp), digest('png', fs.readFileSync(file))];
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
      if (entry.format === 'MOV') return; // the manifest has no time or reference for a video

      assert.equal(photo.takenAt, entry.taken || null);
      const distance = distanceFromReference(entry, (await ann.get(photo.thumbs.s)).bytes);
      assert.ok(distance <= Number(entry.tolerance), `${distance} from the reference`);
    });
  }
});
