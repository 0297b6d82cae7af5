// What a large signature database costs: its load, its memory, a fork of it, and a reload.
// Usage: node tests/bench/signatures.js [MILLIONS]; TEST_BUILD names the build folder.
import { execFileSync } from 'node:child_process';
import { createCipheriv } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Appliance } from '../support/appliance.js';
import { uniqueJpeg } from '../support/fixtures.js';
import { until } from '../support/wait.js';
import { familyCpuMs, residentMib } from './processes.js';

const SIGNATURES = Number(process.argv[2] ?? 8) * 1e6;
const PHOTOS = 100;
const PATIENCE_MS = 20 * 60_000;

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

function generate(folder) {
  let bytes = 0;
  for (const [name, share, line] of KINDS) {
    const file = fs.openSync(path.join(folder, name), 'w');
    for (let start = 0; start < SIGNATURES * share; start += 1000) {
      const lines = Array.from({ length: 1000 }, (_, i) => `${line(start + i)}\n`);
      bytes += fs.writeSync(file, lines.join(''));
    }
    fs.closeSync(file);
  }
  return bytes;
}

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

async function measure(app) {
  const began = Date.now();
  await app.start();
  await untilLoaded(app, 1);
  const loadSeconds = (Date.now() - began) / 1000;
  const ann = await app.addUser('ann');
  await app.admin('pause', 'render');
  const [pid] = scannersOf(app);
  const loadCpuMs = familyCpuMs(pid);
  for (let i = 0; i < PHOTOS; i++) await ann.upload(uniqueJpeg());
  const scanned = () => app.count("versions WHERE status = 'scanned'") === PHOTOS;
  await until('all are scanned', scanned, PATIENCE_MS);
  return {
    signatures: (await app.admin('status')).scanner.signatures,
    'load, CPU s': loadCpuMs / 1000,
    'load, wall s': loadSeconds,
    'resident MiB': Math.round(residentMib(pid).now),
    'peak MiB': Math.round(residentMib(pid).peak),
    'fork and scan of a 4 KB photo, CPU ms': (familyCpuMs(pid) - loadCpuMs) / PHOTOS,
  };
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
  fs.writeFileSync(path.join(app.signatureDir, 'update.hdb'), `${hex(16)}:1:Bench.Update\n`);
  await untilLoaded(app, 2).finally(() => clearInterval(sampler));
  return Math.round(peak);
}

const app = new Appliance(null, { scanner_idle: '24h', log_level: 'debug', rate_limit: 0 });
try {
  const clamav = execFileSync('pkg-config', ['--modversion', 'libclamav']).toString().trim();
  console.log(`${os.cpus()[0].model}, libclamav ${clamav}, load average ${os.loadavg()[0]}`);
  console.log(await measure(app));
  await app.stop();
  fs.rmSync(app.dataDir, { recursive: true });
  console.log({ 'generated MiB': Math.round(generate(app.signatureDir) / 2 ** 20) });
  console.log(await measure(app));
  console.log({ 'peak MiB during a reload, with scanner_idle': await peakDuringReload(app) });
} finally {
  await app.close();
}
