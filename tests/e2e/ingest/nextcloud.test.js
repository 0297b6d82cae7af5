// Nextcloud's protocol: with the real nextcloudcmd, and with the requests of the phone apps.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { createHash, randomBytes, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { launch, PASSWORD, startAppliance } from '../../support/appliance.js';
import { purge } from '../../support/backups.js';
import { Client, expect, expectProblem } from '../../support/client.js';
import { basic, idle, tiles } from '../../support/dav.js';
import { eicar, sha256, uniqueJpeg } from '../../support/fixtures.js';
import { checkAndClose } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

describe("Nextcloud's apps", () => {
  let app;
  before(async () => {
    app = await startAppliance(undefined, { max_upload: '16M' });
  });
  after(() => checkAndClose(app));

  const appWith = (name, password) => new Client(app, { authorization: basic(name, password) });

  async function member() {
    const api = await app.addUser(`m${randomUUID().slice(0, 8)}@home`, { password: true });
    const browser = await app.signIn(api.name);
    const device = expect(201, await browser.post('/devices', { name: 'Pixel' }));
    const tree = `/remote.php/dav/files/${api.name}`;
    return { api, browser, device, tree, phone: appWith(api.name, device.login.password) };
  }

  /** Starts a chunked upload, and gives the requests that go on with it. */
  async function chunked({ api, phone, tree }) {
    const folder = `/remote.php/dav/uploads/${api.name}/${randomUUID()}`;
    expect(201, await phone.request('MKCOL', folder));
    return {
      folder,
      put: (name, bytes) => phone.request('PUT', `${folder}/${name}`, bytes),
      join: (name, headers) =>
        phone.request('MOVE', `${folder}/.file`, undefined, {
          destination: `${app.url}${tree}/${name}`,
          ...headers,
        }),
    };
  }

  /** Quarantine then holds only the files that are blocked. */
  function chunksAreGone() {
    const blocked = () => app.count(`versions WHERE status = 'blocked'`);
    return until('the chunks are gone', () => app.files('quarantine').length === blocked());
  }

  async function sync({ device: { login } }, folder) {
    const env = { PATH: process.env.PATH, HOME: app.folder, LANG: 'C.UTF-8' };
    const account = ['-u', login.username, '-p', login.password];
    const run = await launch(['nextcloudcmd', '--non-interactive', ...account, folder, app.url], {
      env,
    }).ended;
    assert.equal(run.status, 0, `${run.stdout}${run.stderr}`.match(/.*warning.*/g)?.join('\n'));
  }

  /** Each file's hash and time. The client's own database is hidden, and left out. */
  function stateOf(folder) {
    const names = fs
      .readdirSync(folder, { recursive: true })
      .filter((name) => !name.startsWith('.'));
    return names.sort().map((name) => {
      const file = path.join(folder, name);
      const info = fs.statSync(file);
      return info.isFile() ? [name, sha256(fs.readFileSync(file)), info.mtimeMs] : [name];
    });
  }

  function cameraRoll(files) {
    const folder = fs.mkdtempSync(path.join(app.folder, 'phone-'));
    for (const [name, bytes] of Object.entries(files)) {
      const file = path.join(folder, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, bytes);
      fs.utimesSync(file, 1_700_000_000, 1_700_000_000);
    }
    return folder;
  }

  test('nextcloudcmd sends each file once, and never changes or deletes its own', async () => {
    const owner = await member();
    const twin = uniqueJpeg();
    const large = Buffer.concat([uniqueJpeg(), randomBytes(11_000_000)]);
    const folder = cameraRoll({
      'Camera/2024/Génie 100% #1.jpg': uniqueJpeg(),
      'Camera/large.jpg': large,
      'Camera/twin.jpg': twin,
      'WhatsApp/twin.jpg': twin,
      'trashed.jpg': uniqueJpeg(),
      'purged.jpg': uniqueJpeg(),
      'blocked.jpg': eicar(),
      'empty.jpg': '',
    });
    const before = stateOf(folder);
    const lastUpload = async () => expect(200, await owner.browser.get('/devices'))[0].lastUploadAt;

    await sync(owner, folder);
    const photos = await tiles(owner.api);
    assert.equal(photos['large.jpg'].sha256, sha256(large));
    assert.equal(photos['Génie 100% #1.jpg'].status, 'ready');
    const sentAt = await lastUpload();
    assert.ok(sentAt);
    expect(204, await owner.api.delete(`/photos/${photos['trashed.jpg'].id}`));
    await purge(owner.api, photos['purged.jpg']);

    // A change to the tree makes the client look at every folder again.
    expect(201, await owner.phone.request('MKCOL', `${owner.tree}/touched`));
    expect(204, await owner.phone.request('DELETE', `${owner.tree}/touched`));
    await sync(owner, folder);
    assert.equal(await lastUpload(), sentAt);
    assert.deepEqual(stateOf(folder), before);
  });

  test('after a restore, nextcloudcmd sends again what the backup lacked', async (t) => {
    const shared = app;
    app = await startAppliance(t);
    t.after(() => {
      app = shared;
    });
    const owner = await member();
    const folder = cameraRoll({ 'old.jpg': uniqueJpeg() });
    const vault = path.join(app.folder, 'vault');
    await sync(owner, folder);
    await idle(app);
    expect(201, await (await chunked(owner)).put('1', 'half'));
    await app.admin('backup', vault);
    fs.writeFileSync(path.join(folder, 'new.jpg'), uniqueJpeg());
    fs.utimesSync(path.join(folder, 'new.jpg'), 1_700_000_000, 1_700_000_000);
    await sync(owner, folder);
    const before = stateOf(folder);

    await app.stop();
    fs.rmSync(app.dataDir, { recursive: true });
    await app.admin('restore', vault);
    await app.start();
    assert.equal(app.count('chunks'), 0);
    await sync(owner, folder);
    assert.deepEqual(stateOf(folder), before);
    assert.deepEqual(Object.keys(await tiles(owner.api)).sort(), ['new.jpg', 'old.jpg']);
  });

  test('the login flow gives a password once, and only after its owner has approved', async () => {
    const { api, browser } = await member();
    assert.equal((await app.stranger.get('/status.php')).json.installed, true);
    const started = await app.stranger.request('POST', '/index.php/login/v2', undefined, {
      'user-agent': 'iPhone & co',
    });
    const { poll, login } = started.json;
    const { flow, name } = Object.fromEntries(new URL(login).searchParams);
    const endpoint = new URL(poll.endpoint).pathname;
    const ask = (token) => app.stranger.request('POST', endpoint, `token=${token}`, FORM);

    expect(404, await ask(poll.token));
    expect(403, await api.post('/devices/approvals', { flow, name }));
    expect(204, await browser.post('/devices/approvals', { flow, name }));
    expect(404, await ask(flow));
    const { server, loginName, appPassword } = (
      await app.stranger.request('POST', `${endpoint}?token=${poll.token}`)
    ).json;
    expect(404, await ask(poll.token));
    assert.deepEqual([server, loginName], [app.url, api.name]);
    assert.equal(expect(200, await browser.get('/devices'))[1].name, 'iPhone & co');

    const phone = appWith(loginName, appPassword);
    assert.equal((await phone.get('/ocs/v2.php/cloud/user')).json.ocs.data.id, api.name);
    assert.equal((await phone.request('HEAD', '/remote.php/dav')).status, 200);
    assert.equal((await phone.delete('/ocs/v2.php/core/apppassword')).status, 200);
    expect(401, await phone.get('/ocs/v2.php/cloud/user'));
  });

  test("a device reads its tree and not the library, and an account's password gets nothing", async () => {
    const { api, browser, device, phone, tree } = await member();
    const { password, url } = device.login;
    assert.equal(url, `nc://login/user:${api.name}&password:${password}&server:${app.url}`);
    const trade = '/ocs/v2.php/core/getapppassword';
    assert.ok((await phone.get(trade)).bytes.includes(`<apppassword>${password}<`));
    expect(401, await appWith(api.name, PASSWORD).get(trade));

    const bytes = uniqueJpeg();
    const { headers } = await phone.request('PUT', `${tree}/Photos/2024/a.jpg`, bytes);
    assert.match(headers['oc-fileid'], /^\d+$/);
    await idle(app);
    assert.deepEqual((await phone.get(`${tree}/Photos/2024/a.jpg`)).bytes, bytes);
    expect(403, await new Client(app, { authorization: `Bearer ${password}` }).get('/photos'));
    expectProblem(404, /belongs to/, await (await member()).phone.get(`${tree}/Photos/2024/a.jpg`));
    expect(204, await browser.delete(`/devices/${device.id}`));
    expect(401, await phone.get(`${tree}/Photos/2024/a.jpg`));
  });

  test('chunks come in any order, outlive a crash, and are joined only when whole', async () => {
    const owner = await member();
    const bytes = uniqueJpeg();
    const parts = [bytes.subarray(0, 100), bytes.subarray(100, 200), bytes.subarray(200)];
    for (const names of [
      ['000001', '000002', '000003'],
      ['8', '9', '10'],
      ['0-99', '100-199', `200-${bytes.length}`],
    ]) {
      const upload = await chunked(owner);
      const total = names[0] === '8' ? { 'oc-total-length': bytes.length } : {};
      expect(201, await upload.put(names[2], parts[2]));
      expect(201, await upload.put(names[0], parts[0]));
      expectProblem(400, /is missing|should have/, await upload.join('a.jpg', total));
      expect(201, await upload.put(names[1], 'sent again below'));
      expect(201, await upload.put(names[1], parts[1]));
      if (names[0] === '8') {
        await app.kill();
        await app.start();
        await app.admin('reconcile');
      }
      const listed = (await owner.phone.request('PROPFIND', upload.folder)).bytes.toString();
      assert.deepEqual(
        [...listed.matchAll(/length>(\d+)</g)].map(([, size]) => +size),
        parts.map((part) => part.length),
      );

      expect(
        460,
        await upload.join('a.jpg', { ...total, 'oc-checksum': `SHA1:${'0'.repeat(40)}` }),
      );
      const checksum = `SHA1:${createHash('sha1').update(bytes).digest('hex')}`;
      const joined = await upload.join(`${names[0]}.jpg`, { ...total, 'oc-checksum': checksum });
      expect(201, joined);
      assert.equal(joined.headers.etag, `"${sha256(bytes)}"`);
      expect(404, await upload.join('again.jpg', total));
    }
    assert.deepEqual(Object.keys(await tiles(owner.api)), ['000001.jpg']);
    await chunksAreGone();
  });

  test('chunks obey max_upload and the quota, are scanned as one file, and expire', async () => {
    const owner = await member();
    const infected = await chunked(owner);
    expect(201, await infected.put('1', eicar().subarray(0, 30)));
    expect(201, await infected.put('2', eicar().subarray(30)));
    expect(201, await infected.join('virus.jpg'));
    await idle(app);
    assert.equal(app.count(`versions WHERE filename = 'virus.jpg' AND status = 'blocked'`), 1);
    expectProblem(404, /clean scan/, await owner.phone.get(`${owner.tree}/virus.jpg`));

    const huge = await chunked(owner);
    expect(201, await huge.put('1', Buffer.alloc(16 << 20)));
    expectProblem(413, /max_upload/, await huge.put('2', 'x'));
    expectProblem(400, /by its number/, await huge.put('..%2Fx', 'x'));
    expect(204, await owner.phone.delete(huge.folder));

    await app.admin('user', 'quota', owner.api.name, '1M');
    const [fitting, other] = [await chunked(owner), await chunked(owner)];
    expect(201, await other.put('1', randomBytes(1000)));
    expect(201, await fitting.put('1', Buffer.concat([uniqueJpeg(), randomBytes(900_000)])));
    expect(507, await other.put('2', randomBytes(300_000)));
    expect(201, await fitting.join('fits.jpg'));

    await idle(app);
    await app.stop();
    app.sql('UPDATE chunked_uploads SET active_steady = -1e12;');
    await app.start();
    await app.admin('reconcile');
    expectProblem(404, /expired/, await other.put('2', 'x'));
    await chunksAreGone();
  });

  test('the owner hears once of a device that has been silent for a week', async () => {
    const { api, browser, phone, tree } = await member();
    expect(201, await browser.post('/devices', { name: 'Never used' }));
    expect(201, await phone.request('PUT', `${tree}/a.jpg`, uniqueJpeg()));
    async function afterDays(days) {
      await app.stop();
      app.sql(`UPDATE tokens SET silent_steady = silent_steady - ${days} * 86400000;`);
      await app.start();
      await app.admin('reconcile');
      const notices = expect(200, await api.get('/notifications')).filter(
        ({ kind }) => kind === 'device_silent',
      );
      const devices = expect(200, await browser.get('/devices'));
      return [
        notices.map(({ message }) => message.split(' ')[0]),
        devices.map(({ silent }) => silent),
      ];
    }
    assert.deepEqual(await afterDays(6), [[], [false, false]]);
    assert.deepEqual(await afterDays(1), [['Pixel'], [true, false]]);
    expect(201, await phone.request('PUT', `${tree}/b.jpg`, uniqueJpeg()));
    assert.equal(expect(200, await browser.get('/devices'))[0].silent, false);
  });
});
