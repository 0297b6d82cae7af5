// From a git URL to a source tarball, built once with no Node and no network, and from that to each
// kind of installation. Each then does the main job with the sources gone, and not as root.
// Runs on: release, disk.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Appliance, build, launch, needsRelease } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { eicar, uniqueJpeg } from '../../support/fixtures.js';
import {
  INSTALL_FRESHCLAM,
  NEEDS_THROWAWAY,
  PATH,
  SERVICE,
  throwawaySystem,
} from '../../support/throwaway-system.js';
import { valuesOf } from '../../support/units.js';

const NOBODY = 65534;
const CONFIG = '/etc/sleetgarden/sleetgarden.conf';
const isRoot = process.getuid() === 0;
const works = (command, ...args) => spawnSync(command, args).status === 0;
const as = (user, group) => ['setpriv', `--reuid=${user}`, `--regid=${group}`, '--clear-groups'];
const hasDpkg = works('dpkg-shlibdeps', '--version');

let folder;
const made = (pattern) =>
  path.join(
    folder,
    fs.readdirSync(folder).find((n) => pattern.test(n)),
  );

async function run(command, options) {
  const done = await launch(command, { env: { PATH }, ...options }).ended;
  assert.equal(done.status, 0, `${command.join(' ')}\n${done.stdout}${done.stderr}`);
  return done.stdout;
}

/** A folder of links to all the system's programs but Node's. */
function pathWithoutNode() {
  const bin = path.join(folder, 'bin');
  fs.mkdirSync(bin);
  for (const name of fs.readdirSync('/usr/bin').filter((name) => !/^(node|np[mx])/.test(name))) {
    fs.symlinkSync(`/usr/bin/${name}`, path.join(bin, name));
  }
  return bin;
}

/**
 * Unless FULL is set, the same sources are not compiled again. Make still reads from the objects'
 * notes which headers they need, compiles what the tarball has bundled, and links.
 */
async function lendObjects(unpacked) {
  const isSame = build === path.resolve('build') && !(await run(['git', 'status', '-s', 'src']));
  if (process.env.FULL || !isSame) return;
  fs.cpSync('build/obj/src', path.join(unpacked, 'build/obj/src'), { recursive: true });
}

async function buildEverything() {
  const clone = path.join(folder, 'clone');
  await run(['git', 'clone', '--quiet', '--depth=1', `file://${process.cwd()}`, clone]);
  fs.symlinkSync(path.resolve('vendor/node_modules'), path.join(clone, 'vendor/node_modules'));
  const asFetched = '--old-file=vendor/node_modules/.package-lock.json';
  const asCompiled = '--old-file=vendor/node_modules/gazetteer.bin';
  const tarball = (await run(['make', asFetched, asCompiled, 'dist'], { cwd: clone })).trim();
  await run(['tar', '-xf', path.join(clone, tarball)], { cwd: folder });
  fs.rmSync(clone, { recursive: true });

  const cwd = made(/^sleetgarden-[\d.]+$/);
  await lendObjects(cwd);
  const offline = works('unshare', '-rn', 'true') ? ['unshare', '-rn'] : [];
  const goals = ['install', 'tarball', ...(hasDpkg ? ['deb'] : [])];
  const make = [...offline, 'make', 'CFLAGS=-O0', `DESTDIR=${folder}/a root`, 'PREFIX=/opt/sg'];
  const env = { PATH: pathWithoutNode(), DPKG_DEB_COMPRESSOR_LEVEL: '0' };
  await run([...make, ...goals], { cwd, env });
  await run(['sh', '-c', 'mv build/sleetgarden[-_][0-9]* ..'], { cwd });
  await run(['cp', '-a', `${folder}/a root`, `${folder}/kept`]);
  await run([...make, 'uninstall'], { cwd, env });
  fs.rmSync(cwd, { recursive: true });
}

/** An appliance whose program is `start`, in place of the checkout's. */
function installed(t, start) {
  const app = new Appliance(t);
  const usual = app.command.bind(app);
  app.command = (...args) => [...start, ...usual(...args).slice(1)];
  if (isRoot) fs.chownSync(app.folder, NOBODY, NOBODY);
  return app;
}

const unprivileged = (program) => [
  'env',
  '-C',
  '/',
  ...(isRoot ? as(NOBODY, NOBODY) : []),
  program,
];

async function doMainJob(app) {
  const ann = await app.addUser('ann');
  const bytes = uniqueJpeg();
  const photo = await ann.add(bytes);
  assert.equal(photo.status, 'ready');
  assert.equal((await ann.get(photo.thumbs.m)).headers['content-type'], 'image/webp');
  assert.equal((await ann.add(eicar())).reason, 'malware');
  for (const page of ['/', '/assets/vendor/preact.js']) {
    assert.equal((await app.stranger.get(page)).status, 200);
  }
  assert.doesNotMatch(fs.readFileSync(`/proc/${app.pid}/status`, 'utf8'), /^Uid:\s+0\s/m);
  return { ann, photo };
}

/** Makes dpkg take the stand-in for freshclam as the package, which the real one must not be. */
const REGISTER_FRESHCLAM = `dpkg-query --show --showformat '\${Status}' clamav-freshclam |
  grep -q ' installed$' || {
    mkdir -p /run/empty/DEBIAN
    printf '%s\\n' 'Package: clamav-freshclam' 'Version: 1' 'Architecture: all' \\
      'Maintainer: tests' 'Description: a stand-in' >/run/empty/DEBIAN/control
    dpkg-deb --build /run/empty /run/empty.deb; dpkg --install /run/empty.deb
  }`;

const skip = needsRelease.skip || (!fs.existsSync('.git') && 'this is no git checkout');

describe('installing', { skip }, () => {
  before(() => {
    process.umask(0o022);
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sleetgarden-'));
    fs.chmodSync(folder, 0o755);
    return buildEverything();
  });
  after(() => fs.rmSync(folder, { recursive: true }));

  test('`make install` keeps to DESTDIR and PREFIX, and `make uninstall` undoes it', async (t) => {
    const prefix = path.join(folder, 'kept/opt/sg');
    const unit = fs.readFileSync(`${prefix}/lib/systemd/system/sleetgarden.service`, 'utf8');
    assert.match(unit, /^ExecStart=\/opt\/sg\/bin\/sleetgarden /m);
    assert.equal(
      await run(['find', 'kept', '-maxdepth', '2'], { cwd: folder }),
      'kept\nkept/opt\nkept/opt/sg\n',
    );
    assert.equal(await run(['find', `${folder}/a root`, '!', '-type', 'd']), '');
    await doMainJob(await installed(t, unprivileged(`${prefix}/bin/sleetgarden`)).start());
  });

  test('`make uninstall` leaves a library that lies under the prefix', async () => {
    const prefix = path.join(folder, '.local');
    await run(['cp', '-a', path.join(folder, 'kept/opt/sg'), prefix]);
    fs.mkdirSync(`${prefix}/share/sleetgarden/originals`);
    fs.writeFileSync(`${prefix}/share/sleetgarden/originals/photo`, 'the only copy');
    await run(['make', 'uninstall', `PREFIX=${prefix}`]);
    assert.equal(
      await run(['find', '.', '!', '-type', 'd'], { cwd: prefix }),
      './share/sleetgarden/originals/photo\n',
    );
  });

  test('the binary tarball runs wherever it is unpacked', async (t) => {
    await run(['tar', '-xf', made(/-linux-.*gz$/)], { cwd: folder });
    const program = path.join(made(/-linux-\w+$/), 'bin/sleetgarden');
    await doMainJob(await installed(t, unprivileged(program)).start());
  });

  describe('the Debian package', { skip: !hasDpkg && 'there is no dpkg' }, () => {
    test('names what it needs, brings what it should, and runs unpacked', async (t) => {
      const deb = made(/\.deb$/);
      const control = await run(['dpkg-deb', '--field', deb]);
      assert.match(
        control,
        /^Depends: adduser, tzdata, clamav-freshclam .*libclamav.*libheif.*libsqlite3/m,
      );
      assert.match(control, /^Depends: .*ffmpeg, poppler-utils, tesseract-ocr/m);
      const listing = await run(['dpkg-deb', '--contents', deb]);
      const files = `${CONFIG} man1/sleetgarden.1.gz completions/sleetgarden sleetgarden.fish
        _sleetgarden sleetgarden.service sleetgarden-backup.timer sleetgarden-fsck.timer`;
      for (const file of files.split(/\s+/)) assert.ok(listing.includes(`${file}\n`), file);

      await run(['dpkg-deb', '--extract', deb, `${folder}/deb`]);
      await doMainJob(
        await installed(t, unprivileged(`${folder}/deb/usr/bin/sleetgarden`)).start(),
      );
    });

    const needsLintian = { skip: !works('sh', '-c', 'command -v lintian') && 'no lintian' };
    test('has no lintian errors', needsLintian, () =>
      run(['lintian', '--fail-on', 'error', made(/\.deb$/)]),
    );

    test('installs, upgrades, and leaves the photos when it is removed and purged', async (t) => {
      const isUsed = ['/etc/sleetgarden', '/var/lib/sleetgarden'].some(fs.existsSync);
      if (isUsed) return t.skip('this machine has an installation of its own');
      const system = await throwawaySystem(t, { file: made(/\.deb$/) });
      if (!system) return t.skip(NEEDS_THROWAWAY);
      const { inside, sh } = system;
      const freshclamState = () => sh(`systemctl is-enabled ${SERVICE} || true`);

      await sh(`${REGISTER_FRESHCLAM}\n${INSTALL_FRESHCLAM}`);
      assert.equal(await freshclamState(), 'disabled\n');
      assert.match(await sh('dpkg --install /run/file'), /user add NAME --admin/);
      assert.equal(await freshclamState(), 'enabled\n');
      await sh(
        `printf 'listen = 127.0.0.1:0\nsignature_dirs = /run/none\nmin_free = 0\n' >>${CONFIG}`,
      );
      assert.equal(await sh('ls /etc/systemd/system/*.wants | grep -c sleetgarden'), '3\n');
      const stranger = await launch([...inside, ...as(NOBODY, NOBODY), 'sleetgarden', 'status'])
        .ended;
      assert.match(stranger.stderr, /you may not read .*use sudo/);
      await run([
        ...inside,
        ...as(NOBODY, NOBODY),
        'sleetgarden',
        '--data',
        '/run/own',
        'settings',
      ]);

      const app = new Appliance(t);
      const [start] = valuesOf('sleetgarden.service', 'ExecStart');
      const service = [...inside, ...as('sleetgarden', 'sleetgarden'), ...start.split(' ')];
      app.command = (...args) =>
        args[0] === 'serve' ? service : [...inside, 'sleetgarden', ...args];
      const { ann, photo } = await doMainJob(await app.start());
      assert.match((await app.cli(['doctor'])).stdout, /ok +permissions +.*private to sleetgarden/);

      await sh(`systemctl disable ${SERVICE}; dpkg --install /run/file`);
      assert.equal(await freshclamState(), 'disabled\n');
      await app.restart();
      assert.equal(expect(200, await ann.get(`/photos/${photo.id}`)).status, 'ready');
      assert.equal(await sh(`stat -c '%U:%G %a' ${CONFIG}`), 'root:sleetgarden 640\n');
      await app.stop();

      await sh('mount -t tmpfs -o uid=sleetgarden tmpfs /var/lib/sleetgarden');
      assert.match((await app.cli(['serve'], { timeout: 30_000 })).stderr, /has vanished/);
      await sh('umount /var/lib/sleetgarden');

      const library = () => sh('find /var/lib/sleetgarden* -type f -exec sha256sum {} + | sort');
      const whole = await library();
      assert.ok(whole.includes(photo.sha256));
      await sh(`dpkg --remove sleetgarden; test -f ${CONFIG}; test ! -e /usr/bin/sleetgarden`);
      assert.match(await sh('dpkg --purge sleetgarden'), /kept in \/var\/lib\/sleetgarden\n/);
      assert.equal(await sh("find /etc /var/lib/misc -name '*sleetgarden*'"), '');
      assert.equal(await library(), whole);
    });
  });
});
