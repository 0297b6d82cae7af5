// `make run` installs and enables freshclam. These tests have no network, a stand-in for apt-get
// and for freshclam, and the real systemctl.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { build, needsRelease } from '../../support/appliance.js';
import {
  INSTALL_FRESHCLAM,
  NEEDS_THROWAWAY,
  SERVICE,
  throwawaySystem,
} from '../../support/throwaway-system.js';

const STARTED = /^sleetgarden \d/m;

/** `apt` is what `apt-get install` does. The server that `make run` starts prints its version. */
async function machine(t, apt) {
  const system = await throwawaySystem(t, { offline: true });
  if (!system) return t.skip(NEEDS_THROWAWAY);
  const { sh } = system;
  await sh(`mkdir /run/bin; : >/run/asked; cat >/run/bin/apt-get <<'END'
#!/bin/sh -e
echo "$*" >>/run/asked
[ "$1" = install ] || exit 0
${apt}
END
    chmod +x /run/bin/apt-get`);
  return {
    sh,
    makeRun: (more = '') =>
      sh(`cd '${process.cwd()}'
        PATH=/run/bin:$PATH make run MAKE=true BUILD='${build}' ARGS=--version ${more} 2>&1`),
    state: async () => (await sh(`systemctl is-enabled ${SERVICE} || true`)).trim(),
  };
}

test('`make run` installs freshclam and enables it, once', needsRelease, async (t) => {
  const m = await machine(t, INSTALL_FRESHCLAM);
  if (!m) return;
  assert.match(await m.makeRun('FRESHCLAM=no'), STARTED);
  assert.equal(await m.sh('cat /run/asked'), '');

  assert.match(await m.makeRun(), STARTED);
  assert.match(await m.sh('cat /run/asked; : >/run/asked'), /^install .* clamav-freshclam$/m);
  assert.equal(await m.state(), 'enabled');

  assert.doesNotMatch(await m.makeRun(), /freshclam/);
  assert.equal(await m.sh('cat /run/asked'), '');
});

test('`make run` starts offline, and says what that costs', needsRelease, async (t) => {
  const m = await machine(t, 'exit 100');
  if (!m) return;
  const output = await m.makeRun();
  assert.match(output, /real malware is not caught/);
  assert.match(output, STARTED);
});

test(
  '`make run` enables an installed freshclam, unless told otherwise',
  needsRelease,
  async (t) => {
    const m = await machine(t, 'exit 100');
    if (!m) return;
    await m.sh(INSTALL_FRESHCLAM);
    const timer = 'clamav-freshclam-once.timer';
    const choices = [
      [`systemctl mask ${SERVICE}`, `systemctl unmask ${SERVICE}`],
      [`systemctl enable ${timer}`, `systemctl disable ${timer}`],
      ['touch /etc/cron.d/clamav-freshclam', 'rm /etc/cron.d/clamav-freshclam'],
      ['touch /var/lib/clamav/interface', 'rm /var/lib/clamav/interface'],
    ];
    for (const [choose, undo] of choices) {
      await m.sh(choose);
      assert.doesNotMatch(await m.makeRun(), /freshclam/, choose);
      await m.sh(undo);
      assert.equal(await m.state(), 'disabled', choose);
    }
    await m.makeRun();
    assert.equal(await m.state(), 'enabled');
  },
);

test('no goal but `run` installs freshclam, or a package that depends on it', () => {
  const rows = fs.readFileSync('vendor/packages.txt', 'utf8').split('\n');
  const goals = rows
    .filter((row) => /^\w+ +clamav(-freshclam|-daemon|-milter)? /.test(row))
    .map((row) => row.split(' ')[0]);
  assert.deepEqual(goals, ['run']);
});
