// A view of this machine whose changes go nowhere, in which no systemd runs, and from which the
// real freshclam is gone, so that nothing a test does there can reach ClamAV's servers.
import assert from 'node:assert/strict';
import { launch } from './appliance.js';
import { until } from './wait.js';

export const NEEDS_THROWAWAY = 'it takes root, and an overlay mount';
export const SERVICE = 'clamav-freshclam.service';
export const PATH = `${process.env.PATH}:/usr/sbin:/sbin`;

/** A script that lays out what Debian's package does: a program, and units that are not enabled. */
export const INSTALL_FRESHCLAM = `
  printf '#!/bin/sh\\nexit 1\\n' >/usr/bin/freshclam; chmod +x /usr/bin/freshclam
  cd /usr/lib/systemd/system
  printf '[Service]\\nExecStart=/usr/bin/freshclam\\n[Install]\\nWantedBy=multi-user.target\\n' >${SERVICE}
  printf '[Timer]\\nOnCalendar=daily\\n[Install]\\nWantedBy=timers.target\\n' >clamav-freshclam-once.timer
  mkdir -p /etc/clamav /etc/cron.d /var/lib/clamav`;

/**
 * Resolves to `inside`, the words that put a command there, and `sh`, which runs a script there
 * that must succeed; or to null if this machine does not allow it. `file` appears as /run/file.
 */
export async function throwawaySystem(t, { file = '/dev/null', offline = false } = {}) {
  if (process.getuid() !== 0) return null;
  const script = `exec 3<"$1"; mount -t tmpfs tmpfs /run; cat <&3 >/run/file
    for top in etc usr var; do
      mkdir /run/$top /run/$top.work
      mount -t overlay -o lowerdir=/$top,upperdir=/run/$top,workdir=/run/$top.work overlay /$top
    done
    rm -f /var/lib/man-db/auto-update /etc/dpkg/dpkg.cfg.d/*
    rm -f /usr/bin/freshclam /usr/local/bin/freshclam /var/lib/clamav/interface /etc/clamav/freshclam.conf
    find /etc /usr/lib/systemd -name '*clamav-freshclam*' ! -type d -delete
    echo ready; exec sleep infinity`;
  const namespaces = offline ? ['--mount', '--net'] : ['--mount'];
  const holder = launch(['unshare', ...namespaces, 'sh', '-ec', script, 'sh', file]);
  t.after(() => holder.child.kill());
  await until('it is mounted', () => holder.stdout || holder.status !== undefined);
  if (!holder.stdout) return null;

  const inside = ['nsenter', ...namespaces, `--target=${holder.child.pid}`];
  async function sh(commands) {
    const done = await launch([...inside, 'sh', '-ec', commands], { env: { PATH } }).ended;
    assert.equal(done.status, 0, `${commands}\n${done.stdout}${done.stderr}`);
    return done.stdout;
  }
  return { inside, sh };
}
