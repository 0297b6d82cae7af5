// What `ocr = auto` adds to a camera's photo, and how many of the samples' words are found.
import { expect } from '../support/client.js';
import { textOf, textSamples } from '../support/documents.js';
import { uniqueJpeg } from '../support/fixtures.js';
import { until } from '../support/wait.js';
import { cameraPhotos, mustBeReady, withAppliance } from './photos.js';
import { familyCpuMs } from './processes.js';
import { heading, median, row } from './report.js';

const ROUNDS = 3;

/** The server's processor time for a file, until no job is left. */
async function measure(app, member, { name, bytes }) {
  const before = familyCpuMs(app.pid);
  const photo = await member.add(bytes, name);
  await until(
    'no job is left',
    () => app.count(`inbox WHERE state IN ('ready', 'running')`) === 0,
    300_000,
  );
  return { photo, cpuMs: familyCpuMs(app.pid) - before };
}

await withAppliance(1, async (app, [ann]) => {
  const photos = cameraPhotos();
  const means = { auto: [], never: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const ocr of Object.keys(means)) {
      app.settings.ocr = ocr;
      await app.restart();
      const ids = [(await measure(app, ann, { name: 'first.jpg', bytes: uniqueJpeg() })).photo.id];
      let totalMs = 0;
      for (const file of photos) {
        const { photo, cpuMs } = await measure(app, ann, file);
        ids.push(mustBeReady(photo).id);
        totalMs += cpuMs;
      }
      means[ocr].push(totalMs / photos.length);
      for (const id of ids) expect(204, await ann.delete(`/photos/${id}?permanent=true`));
    }
  }
  heading(`${photos.length} camera photos, median of ${ROUNDS}`, 'ocr = auto', 'ocr = never');
  row('processor time of a photo', median(means.auto), median(means.never), 'ms', { most: 1.25 });
});

await withAppliance(1, async (app, [ann]) => {
  console.log();
  for (const sample of textSamples()) {
    const { photo, cpuMs } = await measure(app, ann, sample);
    const text = photo.status === 'ready' ? (await textOf(ann, photo)).toLowerCase() : '';
    const found = sample.words.filter((word) => text.includes(word.toLowerCase())).length;
    const verdict = sample.isPrinted ? `  at least 3: ${found >= 3 ? 'met' : 'MISSED'}` : '';
    const figures = `${found} of ${sample.words.length} words${`${cpuMs} ms`.padStart(12)}`;
    console.log(`${sample.name.padEnd(40)}${figures}${verdict}`);
  }
});
