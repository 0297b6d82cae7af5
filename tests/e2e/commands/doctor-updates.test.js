// `doctor` says whether freshclam will run after the next boot, and its cures work as printed.
// Runs on: release.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Appliance, launch, needsRelease } from '../../support/appliance.js';
import {
  INSTALL_FRESHCLAM,
  NEEDS_THROWAWAY,
  SERVICE,
  throwawaySystem,
} from '../../support/throwaway-system.js';

test('freshclam: missing, disabled, masked, enabled or misdirected', needsRelease, async (t) => {
  const system = await throwawaySystem(t, { offline: true });
  if (!system) return t.skip(NEEDS_THROWAWAY);
  const { inside, sh } = system;
  const app = new Appliance(t);

  async function expectFinding(pattern) {
    const command = ['env', `PATH=${app.folder}`, ...app.command('doctor', '--json')];
    const { stdout } = await launch([...inside, ...command]).ended;
    const row = JSON.parse(stdout).data.find(({ check }) => check === 'updates');
    assert.match(`${row.state}: ${row.finding} ${row.cure}`, pattern);
    return row.cure;
  }
  async function follow(cure) {
    // No systemd runs here, so nothing can be started.
    for (const [, command] of cure.matchAll(/`sudo (.*?)`/g))
      await sh(command.replace('--now', ''));
  }

  await expectFinding(/^warning: .*not installed.*apt install clamav-freshclam/);
  await sh(INSTALL_FRESHCLAM);
  await follow(await expectFinding(/^warning: .*not enabled/));
  await expectFinding(/^ok: .*clamav-freshclam\.service/);

  await sh(`systemctl mask ${SERVICE}`);
  await follow(await expectFinding(/^warning: .*not enabled/));
  await expectFinding(/^ok: /);

  await sh(`systemctl disable ${SERVICE}; systemctl enable clamav-freshclam-once.timer`);
  await sh(`echo 'DatabaseDirectory ${app.signatureDir}/' >/etc/clamav/freshclam.conf`);
  await expectFinding(/^ok: .*once\.timer/);
  await sh("echo 'DatabaseDirectory /var/lib/clamav' >/etc/clamav/freshclam.conf");
  await expectFinding(/^warning: .*Add \/var\/lib\/clamav to signature_dirs/);

  app.settings.signature_dirs = 'none';
  await expectFinding(/^ok: .*nothing to update/);
});
