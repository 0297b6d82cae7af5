// What a transcode costs beside bare ffmpeg, and what it does to a new photo.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { uniqueJpeg } from '../support/fixtures.js';
import { film, HEVC, prepared, uniqueCopy } from '../support/videos.js';
import { until } from '../support/wait.js';
import { cameraPhotos, mustBeReady, withAppliance } from './photos.js';
import { descendantsOf, familyCpuMs, reapedCpuMs } from './processes.js';
import { heading, median, row } from './report.js';

const SECONDS = 10;
const ROUNDS = 3;
const SAMPLES = 15;
const LIBRARY = 300;

const source = `testsrc2=s=1920x1080:r=30:d=${SECONDS},noise=alls=12:allf=t`;
const movie = film('mov', `-f lavfi -i sine=d=${SECONDS} ${HEVC} -b:v 8M`, source);

/** The command line of the server's running transcode, if there is one. */
function transcodeOf(app) {
  const commands = descendantsOf(app.pid).map(({ command }) => command);
  return commands.find((words) => words.includes('libx264'));
}

await withAppliance(1, async (app, [ann]) => {
  const [input, output] = ['in.mov', 'out.mp4'].map((name) => path.join(app.folder, name));
  const files = { '/proc/self/fd/0': input, '/proc/self/fd/1': output };
  const [ours, bare] = [[], []];
  fs.writeFileSync(input, movie);
  for (let round = 0; round < ROUNDS; round++) {
    await app.admin('pause', 'transcode');
    const photo = mustBeReady(await ann.add(uniqueCopy(movie)));
    const before = familyCpuMs(app.pid);
    await app.admin('resume', 'transcode');
    const [program, ...words] = await until('it runs', () => transcodeOf(app));
    if (!(await prepared(ann, photo)).playbackUrl) throw new Error('the transcode has failed');
    ours.push(familyCpuMs(app.pid) - before);

    const bareBefore = reapedCpuMs();
    execFileSync(
      program,
      words.map((word) => files[word] ?? word),
    );
    bare.push(reapedCpuMs() - bareBefore);
  }
  heading(`${SECONDS} s of 1080p HEVC, median of ${ROUNDS}`, 'Sleetgarden', 'bare ffmpeg');
  row('processor time of a transcode', median(ours), median(bare), 'ms', { most: 1.1 });
});

await withAppliance(2, async (app, [ann, bob]) => {
  const [{ bytes }] = cameraPhotos().filter(({ name }) => /\.jpe?g$/i.test(name));
  const another = () => Buffer.concat([bytes, uniqueJpeg()]);
  async function medianMs() {
    const times = [];
    for (let i = 0; i < SAMPLES; i++) {
      const began = performance.now();
      mustBeReady(await ann.add(another()));
      times.push(performance.now() - began);
    }
    return median(times);
  }
  for (let i = 0; i < LIBRARY; i++) mustBeReady(await bob.add(another()));
  const idleMs = await medianMs();

  await app.admin('pause', 'transcode');
  for (let i = 0; i < ROUNDS; i++) mustBeReady(await bob.add(uniqueCopy(movie)));
  await app.admin('resume', 'transcode');
  await until('it runs', () => transcodeOf(app));
  await app.admin('rerender');
  const busyMs = await medianMs();
  const waiting = (lane) => app.count(`inbox WHERE lane = '${lane}' AND state != 'done'`);
  if (!waiting('transcode') || !waiting('render')) throw new Error('the load ended too early');

  heading(`A camera's JPEG, median of ${SAMPLES}`, 'busy', 'idle');
  row('ready, beside a transcode and a backfill', busyMs, idleMs, 'ms', { most: 2 });
  await app.kill();
});
