// The pipeline with a full set of signatures, beside clamd and sharp, and what that set costs.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Appliance } from '../support/appliance.js';
import { uniqueJpeg } from '../support/fixtures.js';
import { until } from '../support/wait.js';
import { startClamd } from './clamd.js';
import { cameraPhotos, measureUpload } from './photos.js';
import { familyCpuMs, residentMib } from './processes.js';
import { heading, mean, median, row } from './report.js';
import { measureSharp, withDefaults } from './sharp.js';
import { generateSignatures } from './signature-set.js';

const ROUNDS = 3;
const TINY_PHOTOS = 100;
const PATIENCE_MS = 20 * 60_000;

/** Runs a command after prctl(PR_SET_THP_DISABLE), which its descendants inherit. */
const WITHOUT_HUGE_PAGES = [
  'python3',
  '-c',
  'import ctypes, os, sys; ctypes.CDLL(None).prctl(41, 1, 0, 0, 0); os.execv(sys.argv[1], sys.argv[1:])',
];

const running = [];

function scannersOf(app) {
  const children = fs.readFileSync(`/proc/${app.pid}/task/${app.pid}/children`, 'utf8');
  return children
    .split(' ')
    .map(Number)
    .filter((pid) => {
      try {
        return /^Name:\tsleetgarden-sca.*VmRSS/s.test(
          fs.readFileSync(`/proc/${pid}/status`, 'utf8'),
        );
      } catch {
        return false;
      }
    });
}

const untilLoaded = (app, loads) =>
  until(
    'the signatures are loaded',
    () =>
      app.log.filter(({ worker, message }) => worker === 'scanner' && message === 'worker ready')
        .length >= loads,
    PATIENCE_MS,
  );

async function start(settings, wrapper) {
  const quiet = { scanner_idle: '24h', log_level: 'debug', rate_limit: 0 };
  const app = new Appliance(null, { ...quiet, ...settings });
  running.push(app);
  await untilLoaded(await app.start({ wrapper }), 1);
  const [pid] = scannersOf(app);
  return Object.assign(app, { loadMs: familyCpuMs(pid), scannerMib: residentMib(pid).now });
}

/** The scanner's CPU for a photo of 4 KB, on each appliance. They take turns. */
async function measureTinyScans(apps) {
  const members = await Promise.all(apps.map((app) => app.addUser('tiny')));
  const readCpuMs = () => apps.map((app) => familyCpuMs(scannersOf(app)[0]));
  const before = readCpuMs();
  for (let i = 0; i < TINY_PHOTOS; i++)
    for (const member of members) await member.add(uniqueJpeg());
  return readCpuMs().map((ms, i) => (ms - before[i]) / TINY_PHOTOS);
}

async function comparePipelines(app, clamd) {
  const photos = cameraPhotos();
  const rounds = [];
  for (let i = 0; i < ROUNDS; i++) {
    const member = await app.addUser(`member${i}`);
    const round = [];
    for (const photo of photos) {
      const { cpuMs, scanMs } = await measureUpload(app, member, photo);
      const clamdMs = await clamd.measureScan(photo.bytes);
      const sharpMs = (await measureSharp(withDefaults, photo)).cpuMs;
      round.push({ cpuMs, scanMs, clamdMs, peerMs: clamdMs + sharpMs });
    }
    rounds.push(round);
  }
  const ms = (figure) => median(rounds.map((round) => mean(round.map((one) => one[figure]))));
  heading(`Full signatures, mean of ${photos.length}`, 'Sleetgarden', 'clamd, sharp');
  row('CPU to scan', ms('scanMs'), ms('clamdMs'), 'ms');
  row('CPU for the whole pipeline', ms('cpuMs'), ms('peerMs'), 'ms', { most: 1 / 1.8 });
}

async function peakDuringReload(app) {
  let peak = 0;
  const sampler = setInterval(() => {
    try {
      peak = Math.max(
        peak,
        scannersOf(app).reduce((sum, pid) => sum + residentMib(pid).now, 0),
      );
    } catch {} // one has just ended
  }, 50);
  fs.writeFileSync(
    path.join(app.settings.signature_dirs, 'update.hdb'),
    `${'0'.repeat(32)}:1:Bench.Update\n`,
  );
  await untilLoaded(app, 2).finally(() => clearInterval(sampler));
  return Math.round(peak);
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sleetgarden-signatures-'));
try {
  generateSignatures(folder);
  const baseline = await start();
  const full = await start({ signature_dirs: folder });
  const smallPages = await start({ signature_dirs: folder }, WITHOUT_HUGE_PAGES);
  const [leastMs, fullMs, smallMs] = await measureTinyScans([baseline, full, smallPages]);
  heading('What full signatures cost', 'huge pages', 'small pages');
  row('CPU to load them', full.loadMs / 1000, smallPages.loadMs / 1000, 's');
  row("the scanner's memory", full.scannerMib, smallPages.scannerMib, 'MiB');
  row('more CPU for a tiny photo', fullMs - leastMs, smallMs - leastMs, 'ms', { most: 0.25 });
  await smallPages.stop();

  const clamd = await startClamd(folder);
  running.push(clamd);
  await comparePipelines(full, clamd);
  heading('With scanner_idle', 'in a reload', 'before');
  row("the scanners' peak memory", await peakDuringReload(full), full.scannerMib, 'MiB');
} finally {
  for (const program of running) await program.close();
  fs.rmSync(folder, { recursive: true });
}
