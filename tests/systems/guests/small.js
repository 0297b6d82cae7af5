// A machine of 2 GiB: the server runs in a cgroup of that size, without swap. The full set of
// signatures arrives while it runs, and then it is sent a camera's worth of photos at once.
// Usage: make test-small PHOTOS=folder, as root.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { cameraPhotos, mustBeReady } from '../../bench/photos.js';
import { generateSignatures } from '../../bench/signature-set.js';
import { Appliance } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { eicar, pipe } from '../../support/fixtures.js';
import { film, HEVC, played } from '../../support/videos.js';
import { until } from '../../support/wait.js';
import { Cgroup } from './cgroup.js';

const MIB = 2 ** 20;
const PHOTO_COUNT = 500;
const SENDERS = 4;
const PATIENCE_MS = 60 * 60_000;

/** As freshclam does it: the files get their place only when they are whole. */
function deliverSignatures(app) {
  const draft = fs.mkdtempSync(path.join(app.folder, 'download-'));
  generateSignatures(draft);
  for (const name of fs.readdirSync(draft))
    fs.renameSync(path.join(draft, name), path.join(app.signatureDir, name));
}

const logged = (app, text) => app.log.filter(({ message }) => message.startsWith(text));

async function sendPhotos(ann, photos) {
  let sent = 0;
  const sendTheRest = async () => {
    while (sent < PHOTO_COUNT) {
      const { name, bytes } = photos[sent++ % photos.length];
      const unique = Buffer.concat([bytes, Buffer.from(randomUUID())]);
      expect(202, await ann.upload(unique, `${sent}-${name}`));
    }
  };
  await Promise.all(Array.from({ length: SENDERS }, sendTheRest));
}

/** A progressive JPEG is the costly kind, since all of it is held while it is decoded. */
function hundredMegapixels({ bytes }) {
  const words = 'thumbnail_source [descriptor=0] .jpg[interlace] 11548 --height 8660 --size force';
  return pipe('vips', words.split(' '), bytes);
}

const photos = cameraPhotos();
const others = {
  'video.mov': film('mov', HEVC, 'testsrc2=s=3840x2160:r=30:d=1'),
  'huge.jpg': hundredMegapixels(photos[0]),
  'virus.jpg': eicar(),
};

const cgroup = new Cgroup(2048 * MIB);
const app = new Appliance(null, { rate_limit: 0 });
try {
  await app.start({ wrapper: cgroup.wrapper });
  const ann = await app.addUser('ann');
  deliverSignatures(app);
  await until('they are loaded', () => logged(app, 'signatures reloaded').length > 0, PATIENCE_MS);
  console.log((await app.admin('status')).scanner.signatures);
  const renderBytes = logged(app, 'render_memory').at(-1).bytes;
  console.log(`render_memory fell from 1024 to ${Math.round(renderBytes / MIB)} MiB`);
  assert.ok(renderBytes < 512 * MIB);

  const sent = [];
  for (const [name, bytes] of Object.entries(others))
    sent.push(expect(202, await ann.request('PUT', `/photos/upload/${name}`, bytes)));
  await sendPhotos(ann, photos);
  const drained = await app.cli(['drain']);
  assert.equal(drained.status, 0, drained.stderr);

  const { kills, peakBytes } = cgroup;
  console.log(`${kills} killed; at most ${Math.round(peakBytes / MIB)} MiB beside the file cache`);
  assert.equal(kills, 0);
  const [movie, picture, virus] = await Promise.all(sent.map(({ id }) => ann.settled(id)));
  assert.ok((await played(ann, mustBeReady(movie))).includes('avc1'));
  expect(200, await ann.get(mustBeReady(picture).thumbs.l));
  assert.equal(virus.reason, 'malware');
  assert.equal(app.count("versions WHERE status = 'ready'"), PHOTO_COUNT + 2);
  assert.deepEqual(await app.admin('dlq', 'list'), []);
  console.log('All checks passed');
} finally {
  await app.close().finally(() => cgroup.remove());
}
