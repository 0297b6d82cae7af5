// ClamAV's own daemon as the peer that scans.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { launch } from '../support/appliance.js';
import { until } from '../support/wait.js';
import { familyCpuMs } from './processes.js';

const PATIENCE_MS = 20 * 60_000;

/** The package is only unpacked. To install it would also start freshclam and its download. */
function unpackClamd(folder) {
  execFileSync('sh', ['-c', 'apt-get -qq download clamav-daemon && dpkg -x *.deb .'], {
    cwd: folder,
  });
  return path.join(folder, 'usr/sbin/clamd');
}

/** It has its default settings, but no cache, which would answer for a photo that it has seen. */
export async function startClamd(signatureDir) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sleetgarden-clamd-'));
  const [config, socket, file] = ['conf', 'socket', 'file'].map((name) => path.join(folder, name));
  fs.writeFileSync(
    config,
    `Foreground yes\nDisableCache yes\nLocalSocket ${socket}\nDatabaseDirectory ${signatureDir}\n`,
  );
  const run = launch([unpackClamd(folder), '--config-file', config]);
  const listens = () => {
    assert.equal(run.status, undefined, `clamd ended: ${run.stderr}`);
    return fs.existsSync(socket);
  };
  await until('clamd listens', listens, PATIENCE_MS);

  return {
    /** Gives the CPU that the scan took, in milliseconds. */
    async measureScan(bytes) {
      fs.writeFileSync(file, bytes);
      const before = familyCpuMs(run.child.pid);
      const connection = net.connect(socket);
      connection.write(`nSCAN ${file}\n`);
      assert.match(await text(connection), /: OK\n$/);
      return familyCpuMs(run.child.pid) - before;
    },
    async close() {
      run.child.kill();
      await run.ended;
      fs.rmSync(folder, { recursive: true });
    },
  };
}
