// The watched folder.
// Runs on: sanitizers, disk.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Appliance, needsFailpoints } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { families, idle, tiles, uniqueRaw, uniqueXmp } from '../../support/dav.js';
import { eicar, sha256, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { boundByPermissions, originalOf } from '../../support/maintenance.js';
import { rawTaken } from '../../support/pairs.js';
import { checkAndClose, tusUpload } from '../../support/sources.js';
import { until } from '../../support/wait.js';

describe('a watched folder', () => {
  let app;
  let root;
  let admin;
  let members = 0;
  before(async () => {
    app = new Appliance(undefined, { watch_settle: '50ms', watch_every: '1h', max_upload: '1M' });
    root = app.settings.watch_dir = path.join(app.folder, 'watched');
    fs.mkdirSync(root);
    await app.start({ wrapper: boundByPermissions });
    admin = await app.addUser('root', { admin: true });
  });
  after(() => checkAndClose(app));

  async function member() {
    const api = await app.addUser(`member${members++}`);
    const at = (name) => path.join(root, api.name, name);
    fs.mkdirSync(at(''));
    const write = (name, bytes) => {
      fs.mkdirSync(path.dirname(at(name)), { recursive: true });
      fs.writeFileSync(at(name), bytes);
      return bytes;
    };
    return { api, at, write };
  }

  const taken = (bytes) =>
    until('the file is taken', () => app.count(`paths WHERE sha256 = '${sha256(bytes)}'`));

  const leftOut = (file, reason) =>
    until(`${file} is left out as ${reason}`, async () => {
      const { data } = await admin.get('/admin/watched');
      const name = path.relative(root, file);
      return data?.leftOut.some((row) => row.path === name && reason.test(row.reason));
    });

  test('what appears is taken with its date and companions, and is not changed', async () => {
    const { api, at, write } = await member();
    const files = [
      write('2024/July/a.CR2', rawTaken.cr3('2017:07:14 04:40:00')),
      write('2024/July/a.xmp', uniqueXmp()),
    ];
    files.push(write('2024/July/.syncthing.a.jpg.tmp', uniqueJpeg()));
    fs.utimesSync(at('2024/July/.syncthing.a.jpg.tmp'), 0, 1_500_000_000);
    await leftOut(at('2024/July/.syncthing.a.jpg.tmp'), /temporary name/);
    fs.renameSync(at('2024/July/.syncthing.a.jpg.tmp'), at('2024/July/a.jpg'));
    const { ctimeMs } = fs.statSync(at('2024/July/a.jpg'));
    for (const bytes of files) await taken(bytes);

    assert.deepEqual(await families(api), { 'a.jpg': ['a.CR2', 'a.xmp'] });
    assert.match((await tiles(api))['a.jpg'].sortAt, /^2017-07-14/);
    assert.deepEqual(fs.readdirSync(at('2024/July')).sort(), ['a.CR2', 'a.jpg', 'a.xmp']);
    assert.equal(fs.statSync(at('2024/July/a.jpg')).ctimeMs, ctimeMs);
  });

  test('a file that the library has lost is taken again, which repairs its photo', async () => {
    const { api, write } = await member();
    const bytes = write('a.jpg', uniqueJpeg());
    await taken(bytes);
    const photo = (await tiles(api))['a.jpg'];
    fs.rmSync(originalOf(app, photo));
    expect(404, await api.get(photo.originalUrl));

    await taken(write('b.jpg', uniqueJpeg())); // which brings the next sweep forward
    await until('it is served', async () => (await api.get(photo.originalUrl)).bytes.equals(bytes));
  });

  test('a file waits while its writer has it open', async () => {
    const { api, at } = await member();
    const bytes = uniqueJpeg();
    const fd = fs.openSync(at('scan.jpg'), 'w');
    fs.writeSync(fd, bytes.subarray(0, 500));
    await leftOut(at('scan.jpg'), /still being written/);
    fs.writeSync(fd, bytes.subarray(500));
    fs.closeSync(fd);
    await taken(bytes);
    assert.equal((await tiles(api))['scan.jpg'].status, 'ready');
    assert.deepEqual(await tiles(api, '&trash=true'), {});
  });

  test('a fragment that was taken gives way to the whole file', async () => {
    const { api, at, write } = await member();
    const bytes = uniqueJpeg();
    await taken(write('scan.jpg', bytes.subarray(0, bytes.length >> 1)));
    assert.equal((await tiles(api))['scan.jpg'].reason, 'truncated');
    fs.appendFileSync(at('scan.jpg'), bytes.subarray(bytes.length >> 1));
    await taken(bytes);
    assert.equal((await tiles(api))['scan.jpg'].status, 'ready');
    assert.deepEqual(await app.admin('dlq', 'list'), []);
  });

  test('a fragment takes no companion to the trash, and keeps none out', async () => {
    const { api, at, write } = await member();
    const files = { 'a.jpg': uniqueJpeg(), 'a.cr2': uniqueRaw() };
    const half = (name) => files[name].length >> 1;
    for (const [name, bytes] of Object.entries(files)) {
      await taken(write(name, bytes.subarray(0, half(name))));
    }
    for (const name of ['a.jpg', 'a.cr2']) {
      await idle(app);
      fs.appendFileSync(at(name), files[name].subarray(half(name)));
      await taken(files[name]);
      assert.deepEqual(await families(api), { 'a.jpg': ['a.cr2'] });
    }
    const [raw] = (await tiles(api))['a.jpg'].companions;
    assert.deepEqual((await api.get(raw.originalUrl)).bytes, files['a.cr2']);
  });

  test('a file that changes in all but its bytes is not taken again', async () => {
    const { api, at, write } = await member();
    const files = { 'old.jpg': uniqueJpeg(), 'cut.jpg': truncatedJpeg(), 'bad.com': eicar() };
    for (const [name, bytes] of Object.entries(files)) await taken(write(name, bytes));
    const { id } = (await tiles(api))['old.jpg'];
    await tusUpload(api, uniqueJpeg(), { metadata: { replaces: id } });
    await idle(app);

    const owned = `owner_key = (SELECT key FROM users WHERE name = '${api.name}')`;
    const stamps = () => app.sql(`SELECT stamp FROM paths WHERE ${owned} ORDER BY name;`);
    const countEvents = () => app.count(`outbox WHERE ${owned}`);
    const events = countEvents();
    for (const change of [
      (file) => fs.chmodSync(file, 0o640),
      (file) => fs.utimesSync(file, 1, 1),
    ]) {
      const earlier = stamps();
      for (const name of Object.keys(files)) change(at(name));
      await until('all are read again', () =>
        stamps().every((now, i) => now.stamp !== earlier[i].stamp),
      );
      assert.equal(countEvents(), events);
    }
  });

  test('a rename is followed, and neither side deletes from or restores to the other', async () => {
    const { api, at, write } = await member();
    const names = ['kept.jpg', 'trashed.jpg', 'purged.jpg'];
    for (const bytes of names.map((name) => write(name, uniqueJpeg()))) await taken(bytes);
    await taken(write('new.xmp', uniqueXmp()));
    const photos = await tiles(api);
    expect(204, await api.delete(`/photos/${photos['trashed.jpg'].id}`));
    expect(204, await api.delete(`/photos/${photos['purged.jpg'].id}?permanent=true`));

    fs.renameSync(at('new.xmp'), at('kept.xmp'));
    await until('the rename is seen', () => app.count(`paths WHERE name = 'kept.xmp'`));
    fs.mkdirSync(at('moved'));
    for (const name of names.slice(1)) fs.renameSync(at(name), at(`moved/${name}`));
    fs.rmSync(at('kept.jpg'));
    await leftOut(at('moved/purged.jpg'), /deleted/);
    await until('all is seen', () => app.count(`paths WHERE folder = 'moved/'`) === 2);
    await until('the path is forgotten', () => !app.count(`paths WHERE name = 'kept.jpg'`));
    assert.deepEqual(await families(api), { 'kept.jpg': ['kept.xmp'] });
  });

  test('links are not followed, and the operator sees why each file is left out', async () => {
    const { api, at, write } = await member();
    const outside = fs.mkdtempSync(path.join(app.folder, 'outside-'));
    fs.writeFileSync(path.join(outside, 'a.jpg'), uniqueJpeg());
    const linked = await app.addUser('linked');
    fs.symlinkSync(outside, path.join(root, 'linked'));
    fs.symlinkSync(outside, at('folder'));
    fs.symlinkSync(path.join(outside, 'a.jpg'), at('link.jpg'));
    execFileSync('mkfifo', [at('pipe.jpg')]);
    write('@eaDir/a.jpg', uniqueJpeg());
    write(`${'d/'.repeat(64)}a.jpg`, uniqueJpeg());
    write('empty.jpg', '');
    write('huge.jpg', Buffer.alloc((1 << 20) + 1));
    write('../nobody/a.jpg', uniqueJpeg());
    const secret = uniqueJpeg();
    fs.writeFileSync(at('secret.jpg'), secret, { mode: 0 });
    const latin = uniqueJpeg();
    fs.writeFileSync(Buffer.from(at('caf\xe9\x1b.jpg'), 'latin1'), latin);

    const reasons = {
      '../linked': /cannot be read/,
      folder: /link/,
      'link.jpg': /link/,
      'pipe.jpg': /special/,
      '@eaDir': /system file/,
      ['d/'.repeat(64)]: /too deep/,
      'empty.jpg': /empty/,
      'huge.jpg': /max_upload/,
      '../nobody': /not named after an account/,
      'secret.jpg': /Permission denied/,
    };
    for (const [name, reason] of Object.entries(reasons)) await leftOut(at(name), reason);
    assert.match((await app.cli(['watched'])).stdout, /huge\.jpg +It is larger than/);
    expect(403, await api.get('/admin/watched'));
    fs.chmodSync(at('secret.jpg'), 0o600);
    for (const bytes of [secret, latin]) await taken(bytes);
    assert.deepEqual(await families(api), { 'secret.jpg': [], 'caf\ufffd\ufffd.jpg': [] });
    assert.deepEqual(await families(linked), {});
  });

  test('a pause and the quota make a file wait', async () => {
    const { api, at, write } = await member();
    await app.admin('pause', 'uploads');
    await app.admin('user', 'quota', api.name, '100');
    const bytes = write('a.jpg', uniqueJpeg());
    await leftOut(at('a.jpg'), /paused/);
    await app.admin('resume', 'uploads');
    await leftOut(at('a.jpg'), /quota/);
    await app.admin('user', 'quota', api.name, 'none');
    await taken(bytes);
  });

  test('so does a full disk; a restart reads only what is new; the timer needs no hint', async () => {
    const { at, write } = await member();
    const old = write('old.jpg', uniqueJpeg());
    await taken(old);
    await app.stop();
    const whileDown = write('new.jpg', uniqueJpeg());
    app.settings.min_free = '1000T';
    await app.start();
    await leftOut(at('new.jpg'), /min_free/);

    Object.assign(app.settings, { min_free: '1M', watch_every: '100ms' });
    const rowOfOld = () => app.sql(`SELECT key FROM paths WHERE sha256 = '${sha256(old)}';`);
    const rowBefore = rowOfOld();
    await app.restart();
    await taken(whileDown);
    assert.deepEqual(rowOfOld(), rowBefore);

    /* Writing through another name tells no watcher of this folder. */
    const alias = path.join(app.folder, 'alias');
    fs.linkSync(at('new.jpg'), alias);
    const unannounced = uniqueJpeg();
    fs.writeFileSync(alias, unannounced);
    await taken(unannounced);
  });

  test('a file that changes while it is copied is copied again', needsFailpoints, async () => {
    const { api, at, write } = await member();
    await idle(app);
    await app.stop();
    const [gate, journal] = ['gate', 'journal'].map((name) => path.join(app.folder, name));
    for (const file of [gate, journal]) fs.writeFileSync(file, '');
    const [first, second] = ['a', 'b'].map((filler) => uniqueJpeg(filler.repeat(600_000)));
    write('a.jpg', first);
    await app.start({
      env: { FAILPOINTS: 'blob.write=hold', FAILPOINT_GATE: gate, FAILPOINT_JOURNAL: journal },
    });
    await until('the copy is held', () => fs.readFileSync(journal, 'utf8').includes('hold'));
    fs.writeFileSync(at('a.jpg'), second, { flag: 'r+' });
    fs.rmSync(gate);
    await taken(second);
    assert.equal((await tiles(api))['a.jpg'].sha256, sha256(second));
  });

  test('owners take turns', async () => {
    const [busy, other] = [await member(), await member()];
    const [many, one] = [uniqueJpeg(), uniqueJpeg()];
    const rows = (bytes) => `paths WHERE sha256 = '${sha256(bytes)}'`;
    await app.stop();
    for (let i = 0; i < 120; i++) busy.write(`${i}.jpg`, many);
    other.write('one.jpg', one);
    app.settings.watch_settle = '1ms';
    await app.start({ wrapper: boundByPermissions });
    await until('all are taken', () => app.count(rows(many)) === 120 && app.count(rows(one)));
    assert.ok(app.count(`${rows(many)} AND key > (SELECT key FROM ${rows(one)})`) > 0);
  });
});
