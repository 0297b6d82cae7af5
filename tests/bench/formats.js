// The CPU to render HEIC and PNG, beside `vips thumbnail` run once for each size.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import sharp from 'sharp';
import { corpus } from '../support/fixtures.js';
import { cameraPhotos, measureUpload, readPhotos, SIDES, withAppliance } from './photos.js';
import { reapedCpuMs } from './processes.js';
import { heading, mean, row } from './report.js';

const PNG_COUNT = 3;
const TARGET = { most: 0.4 };
const VIPS_ENV = { PATH: process.env.PATH }; // sharp sets VIPSHOME, which hides the HEIF loader

/** Null if vips cannot read the file. It uses a HEIC's preview wherever that is large enough. */
function measureVips(folder, { name, bytes }) {
  const file = path.join(folder, name);
  fs.writeFileSync(file, bytes);
  const before = reapedCpuMs();
  for (const side of Object.values(SIDES)) {
    const output = path.join(folder, 'thumbnail.webp');
    const args = ['thumbnail', file, output, String(side), '--size', 'down'];
    if (spawnSync('vips', args, { env: VIPS_ENV }).status !== 0) return null;
  }
  return reapedCpuMs() - before;
}

async function compare(app, member, title, files) {
  const [ours, theirs] = [[], []];
  for (const file of files) {
    const vipsMs = measureVips(app.folder, file);
    if (vipsMs === null) {
      console.log(`${file.name} is left out: vips cannot read it`);
      continue;
    }
    theirs.push(vipsMs);
    ours.push((await measureUpload(app, member, file)).renderMs);
  }
  if (ours.length > 0)
    row(`${title}, mean of ${ours.length}`, mean(ours), mean(theirs), 'ms', TARGET);
}

async function asPng({ name, bytes }) {
  const png = sharp(bytes).resize(4000, 3000).png({ adaptiveFiltering: true });
  return { name: `${name}.png`, bytes: await png.toBuffer() };
}

const heicFolder = process.env.HEICS || (corpus && path.join(corpus, 'formats'));
const heics = readPhotos(heicFolder, /\.(heic|heif|hif)$/i);
const pngs = await Promise.all(cameraPhotos().slice(0, PNG_COUNT).map(asPng));

await withAppliance(1, async (app, [member]) => {
  await member.add(cameraPhotos()[0].bytes); // so that the workers have started
  heading('CPU to render', 'Sleetgarden', execFileSync('vips', ['--version']).toString().trim());
  if (heics.length > 0) await compare(app, member, 'HEIC', heics);
  else console.log('HEIC is left out; it needs HEICS=folder');
  await compare(app, member, '12-megapixel PNG', pngs);
});
