// Camera photos, one at a time, beside sharp: CPU, latency, size and quality.
import os from 'node:os';
import sharp from 'sharp';
import { cameraPhotos, measureUpload, withAppliance } from './photos.js';
import { heading, mean, median, row } from './report.js';
import { measureSharp, shrink, withDefaults } from './sharp.js';
import { ssim } from './ssim.js';

const ROUNDS = 3;
const SSIM_SLACK = 3; // thousandths

const pixelsOf = (image) => image.raw().toBuffer({ resolveWithObject: true });

async function tuned(bytes) {
  const { data, info } = await pixelsOf(shrink(sharp(bytes).autoOrient(), 'l'));
  const raw = { width: info.width, height: info.height, channels: info.channels };
  return (size) => shrink(sharp(data, { raw }), size).webp({ effort: 2 });
}

/** The three take turns at each photo, so that a change in the machine's load meets them all. */
async function measureRound(app, member, photos) {
  const round = { ours: [], defaults: [], tuned: [] };
  for (const photo of photos) {
    round.ours.push(await measureUpload(app, member, photo));
    round.defaults.push(await measureSharp(withDefaults, photo));
    round.tuned.push(await measureSharp(tuned, photo));
  }
  return round;
}

/** The reference is the whole photo, decoded and then shrunk to the thumbnail's own size. */
async function similarity(photo, webp) {
  const thumbnail = await pixelsOf(sharp(webp));
  const { width, height } = thumbnail.info;
  const exactly = { fit: 'fill', kernel: 'lanczos3', fastShrinkOnLoad: false };
  const whole = sharp(photo.bytes).autoOrient().gamma(1); // any gamma rules out shrink-on-load
  return ssim(thumbnail, await pixelsOf(whole.resize(width, height, exactly)));
}

async function reportQuality(photos, { ours, defaults }) {
  const kib = (results) =>
    mean(results.map(({ thumbs }) => Buffer.concat(Object.values(thumbs)).length / 1024));
  row('size of the three thumbnails', kib(ours), kib(defaults), 'KiB', { most: 1.05 });

  const losses = [];
  for (const results of [ours, defaults]) {
    const each = photos.map((photo, i) => similarity(photo, results[i].thumbs.l));
    losses.push(1000 * (1 - mean(await Promise.all(each))));
  }
  row('1 - SSIM of the largest', ...losses, '/1000', { most: 1 + SSIM_SLACK / losses[1] });
}

function reportTimes(rounds) {
  const ms = (side, figure) =>
    median(rounds.map((round) => mean(round[side].map((result) => result[figure]))));
  const [renderMs, sharpMs] = [ms('ours', 'renderMs'), ms('defaults', 'cpuMs')];
  row('CPU to render; sharp tuned', renderMs, ms('tuned', 'cpuMs'), 'ms', { most: 2 / 3 });
  row('CPU to render', renderMs, sharpMs, 'ms', { most: 1 / 3 });
  row('CPU to scan', ms('ours', 'scanMs'), sharpMs, 'ms');
  row('CPU for the whole pipeline', ms('ours', 'cpuMs'), sharpMs, 'ms', { most: 1 / 2.3 });
  row('last byte to ready', ms('ours', 'wallMs'), ms('defaults', 'wallMs'), 'ms', { most: 0.5 });
}

const photos = cameraPhotos();
const cpus = os.cpus();
console.log(
  `\n${cpus.length} x ${cpus[0].model};`,
  `sharp ${sharp.versions.sharp} with libvips ${sharp.versions.vips}`,
);

await withAppliance(1 + ROUNDS, async (app, [first, ...members]) => {
  await measureRound(app, first, photos.slice(0, 1)); // so that no round pays for starting up
  const rounds = [];
  for (const member of members) rounds.push(await measureRound(app, member, photos));

  heading(`A photo, mean of ${photos.length}`, 'Sleetgarden', 'sharp');
  reportTimes(rounds);
  await reportQuality(photos, rounds[0]);
});
