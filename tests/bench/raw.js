// The CPU to render a RAW file that holds a full-size JPEG, beside that JPEG alone.
import sharp from 'sharp';
import { dng, rawsAround } from '../support/raws.js';
import { cameraPhotos, measureUpload, withAppliance } from './photos.js';
import { heading, mean, row } from './report.js';

const COUNT = 5;
const SIZE = [4000, 3000];
const SENSOR_BYTES = 16 * 2 ** 20;
const TARGET = { most: 1.5 };

/** Noise without 0xff, as compressed sensor data has no JPEG markers in it. */
const sensorData = Buffer.alloc(SENSOR_BYTES).map(() => Math.random() * 255);

const kinds = {
  JPEG: (jpeg) => jpeg,
  'DNG, whose directories list its JPEG': (jpeg) => dng({ size: [3800, 2850], jpeg }),
  'CR2, which is searched for its JPEG': (jpeg) =>
    Buffer.concat([rawsAround['image/x-canon-cr2'](jpeg, 1), sensorData]),
};

await withAppliance(1, async (app, [member]) => {
  await member.add(cameraPhotos()[0].bytes); // so that the workers have started
  const times = Object.fromEntries(Object.keys(kinds).map((kind) => [kind, []]));
  for (const { bytes } of cameraPhotos().slice(0, COUNT)) {
    const jpeg = await sharp(bytes)
      .resize(...SIZE)
      .jpeg({ quality: 85 })
      .toBuffer();
    for (const [name, wrap] of Object.entries(kinds)) {
      times[name].push((await measureUpload(app, member, { name, bytes: wrap(jpeg) })).renderMs);
    }
  }
  heading('CPU to render 12 megapixels', 'RAW', 'its JPEG');
  const { JPEG, ...raws } = times;
  for (const [name, ours] of Object.entries(raws)) row(name, mean(ours), mean(JPEG), 'ms', TARGET);
});
