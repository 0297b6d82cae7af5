// The OpenAPI description says what a real server does.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { Appliance, PASSWORD } from '../../support/appliance.js';
import { Browser, Client, expect } from '../../support/client.js';
import { DavClient, idle, tiles, uniqueXmp } from '../../support/dav.js';
import {
  eicar,
  pipe,
  sha256,
  truncatedJpeg,
  uniqueJpeg,
  withTags,
} from '../../support/fixtures.js';
import { albumOf, share, Visitor } from '../../support/links.js';
import {
  checkAnswer,
  checked,
  checkRequest,
  document,
  operations,
  seen,
} from '../../support/openapi.js';
import { Receiver } from '../../support/receivers.js';
import { CommandLine, findRoute } from '../../support/routes.js';
import { IdentityProvider, totpCode, turnOnTotp } from '../../support/sign-in.js';
import { finalize, reserve, TUS, tusCreate, tusHead, tusPatch } from '../../support/sources.js';
import { film } from '../../support/videos.js';
import { until } from '../../support/wait.js';

const NOTHING = '01900000-0000-7000-8000-000000000000';
const CDN_SECRET = 'a secret that only the CDN and the origin know';

describe('the description and a real server', () => {
  const receiver = new Receiver();
  const provider = new IdentityProvider();
  let app;
  let stranger;
  let boss;
  let ann;
  let photo;

  before(async () => {
    await receiver.up();
    app = new Appliance(null, { alert_url: receiver.url, max_post: '1M' });
    const watched = `${app.folder}/watched`;
    fs.mkdirSync(`${watched}/nobody`, { recursive: true });
    Object.assign(app.settings, {
      ...(await provider.up()).settings,
      watch_dir: watched,
      cdn_url: receiver.url,
      cdn_secret: CDN_SECRET,
    });
    await app.start();
    stranger = checked(new Client(app));
    expect(200, await stranger.get('/session'));
    const first = { token: app.setupUrl.split('#')[1], username: 'boss', password: PASSWORD };
    const { headers } = await stranger.post('/setup', first);
    expect(403, await stranger.post('/setup', first));
    boss = checked(new Client(app, { cookie: headers['set-cookie'][0].split(';')[0] }));
    expect(201, await boss.post('/admin/users', { username: 'ann', admin: false }));
    const { token } = expect(201, await boss.post('/admin/tokens', { username: 'ann' }));
    ann = checked(new Client(app, { authorization: `Bearer ${token}` }));
    photo = await ann.add(withTags(uniqueJpeg(), '-DateTimeOriginal=2020:01:02 03:04:05'));
  });
  after(async () => {
    receiver.down();
    provider.down();
    await app.close();
  });

  async function getAll(client, ...targets) {
    for (const target of targets) expect(200, await client.get(target));
  }

  async function revalidate(client, target, headers) {
    const { etag } = (await client.get(target, headers)).headers;
    expect(304, await client.get(target, { ...headers, 'if-none-match': etag }));
  }

  async function zip(client, first, more) {
    const { url } = expect(201, await client.post('/zips', first));
    expect(200, await client.post(`${url}/photos`, more));
    await getAll(client, url);
  }

  test('the page, the downloads and the service', async () => {
    assert.deepEqual((await stranger.get('/openapi.json')).json, document);
    const files = ['/', '/admin', '/setup', '/app/albums', '/assets/main.js', '/openapi.json'];
    for (const target of [
      ...files,
      `/thumbs/${photo.id}/s.webp`,
      `/photos/${photo.id}/preview`,
      `${photo.originalUrl}?download=true`,
    ]) {
      await revalidate(ann, target);
    }
    const { pathname } = new URL(photo.thumbs.s);
    expect(403, await stranger.get(pathname));
    await revalidate(stranger, pathname, { 'x-cdn-secret': CDN_SECRET });
    expect(206, await ann.get(`${photo.originalUrl}?version=1`, { range: 'bytes=0-9' }));
    expect(416, await ann.get(photo.originalUrl, { range: 'bytes=99999999-' }));
    await getAll(boss, '/healthz', '/readyz', '/metrics', '/admin/migrations');
  });

  test('playback', async () => {
    const video = await ann.addReady(film('mp4'), 'film.mp4');
    for (const viewer of [
      ann,
      checked(new Visitor(app, await share(ann, { photoId: video.id }))),
    ]) {
      const { playbackUrl } = expect(200, await viewer.post(`/photos/${video.id}/playback`));
      await revalidate(viewer, playbackUrl);
      expect(206, await viewer.get(playbackUrl, { range: 'bytes=0-9' }));
    }
  });

  test('photos', async () => {
    const bytes = uniqueJpeg();
    for (const status of [202, 200]) {
      expect(status, await ann.request('PUT', '/photos/upload/a.jpg?modifiedAt=1000', bytes));
    }
    expect(200, await ann.upload(bytes));
    expect(413, await ann.post('/photos', undefined, { 'content-length': 1 << 30 }));
    await ann.add(eicar());
    const failed = await ann.add(truncatedJpeg());
    expect(202, await ann.post(`${failed.statusUrl}/retry`));
    expect(409, await ann.post(`${photo.statusUrl}/retry`));
    expect(204, await ann.delete(photo.statusUrl));
    await getAll(ann, '/photos?trash=true', '/photos?limit=1', '/photos?status=failed,rejected');
    expect(200, await ann.post(`${photo.statusUrl}/restore`));
    expect(409, await ann.post(`${photo.statusUrl}/detach`));
    const dav = new DavClient(await app.withToken('ann', 'write'));
    await dav.put('pair.jpg', uniqueJpeg());
    await dav.put('pair.xmp', uniqueXmp());
    const [sidecar] = (await tiles(ann, '&q=pair'))['pair.jpg'].companions;
    expect(200, await ann.post(`/photos/${sidecar.id}/detach`));
    await ann.settled(failed.id);
    await getAll(ann, `${failed.statusUrl}/history`, `/photos?ids=${photo.id}`);
    await getAll(ann, `${photo.statusUrl}/text`);
  });

  test('look-alikes', async () => {
    const copies = [await ann.addReady(uniqueJpeg()), await ann.addReady(uniqueJpeg())];
    const [keep, copy] = copies.map(({ id, version }) => ({ id, version }));
    await getAll(ann, '/similar?limit=1');
    for (const status of [200, 409]) {
      expect(status, await ann.post('/similar/merge', { keep, trash: [copy] }));
    }
    expect(200, await ann.post('/similar/keep', { photoIds: [keep.id] }));
  });

  test('reservations and signals', async () => {
    const bytes = uniqueJpeg();
    const upload = await reserve(ann, bytes, { replaces: photo.id, contentType: 'image/jpeg' });
    await getAll(ann, `/uploads/${upload.uploadId}`, `${photo.statusUrl}/versions`);
    await getAll(boss, `/admin/photos/${upload.uploadId}/history`);
    expect(409, await finalize(ann, upload));
    expect(403, await stranger.request('PUT', `${upload.uploadUrl}0`, bytes));
    expect(204, await stranger.request('PUT', upload.uploadUrl, bytes));
    const signal = { eventId: 'one', eventType: 'ObjectCreated', key: upload.storageKey };
    expect(202, await boss.post('/admin/signals', signal));
    expect(202, await finalize(ann, upload, { sha256: sha256(bytes) }));
    expect(422, await finalize(ann, upload, { sha256: sha256('other') }));
    expect(409, await ann.delete(`/uploads/${upload.uploadId}`));
    const unwanted = await reserve(ann, bytes, { commit: 'auto', modifiedAt: 1000 });
    expect(204, await ann.delete(`/uploads/${unwanted.uploadId}`));
  });

  async function useTus(client) {
    const bytes = uniqueJpeg();
    const path = await tusCreate(client, bytes.length, { filename: 'a.jpg' });
    expect(204, await client.request('OPTIONS', '/tus/'));
    expect(412, await client.post('/tus/'));
    expect(409, await tusPatch(client, path, 1, bytes));
    const wrongSum = { 'upload-checksum': `md5 ${Buffer.alloc(16).toString('base64')}` };
    expect(460, await tusPatch(client, path, 0, bytes, wrongSum));
    expect(204, await tusPatch(client, path, 0, bytes.subarray(0, 10)));
    expect(200, await tusHead(client, path));
    expect(204, await client.delete(path, TUS));
    expect(410, await tusHead(client, path));
    return path;
  }

  test('tus', async () => {
    expect(204, await stranger.request('OPTIONS', await useTus(ann)));
  });

  test('edits, search, holds and the trash', async () => {
    const { id, statusUrl } = await ann.settled(photo.id);
    const edit = { caption: 'A heron', takenAt: '2024-07-01T10:15:00+02:00', favourite: true };
    expect(200, await ann.request('PATCH', statusUrl, edit));
    const filters = 'q=heron&kind=photo,graphic&status=ready&favourite=true&from=2024&to=2024-07';
    await getAll(ann, '/tags', '/people?limit=5', '/towns', '/suggestions?q=photo');
    await getAll(ann, '/places?zoom=3', '/gazetteer?q=Oslo', '/map');
    for (const target of [`/photos?${filters}&skip=0`, `/months?${filters}&trash=false`]) {
      assert.equal(expect(200, await ann.get(target)).length, 1);
    }
    expect(200, await boss.request('PUT', `/admin/photos/${id}/hold`, { reason: 'case 7' }));
    expect(409, await ann.delete(`${statusUrl}?permanent=true`));
    expect(409, await ann.delete(`${statusUrl}/versions/1`));
    expect(200, await ann.post('/photos/batch', { action: 'purge', photoIds: [id] }));
    expect(200, await ann.delete('/trash'));
    expect(200, await boss.delete(`/admin/photos/${id}/hold`));
    expect(204, await ann.delete(`${statusUrl}/versions/1`));
  });

  test('albums and zips', async () => {
    const album = await albumOf(ann, 'Birds');
    const url = `/albums/${album.id}`;
    const chosen = { photoIds: [photo.id] };
    expect(409, await ann.request('PATCH', url, { coverPhotoId: photo.id }));
    expect(200, await ann.post(`${url}/photos`, chosen));
    expect(200, await ann.request('PATCH', url, { title: 'Herons', coverPhotoId: photo.id }));
    expect(200, await ann.request('PUT', `${url}/members/boss`, { role: 'view' }));
    await getAll(boss, '/members', url, `/albums?photo=${photo.id}`);
    await getAll(boss, `/photos?album=${album.id}`, photo.statusUrl);
    await zip(boss, { albumId: album.id }, chosen);
    expect(403, await boss.delete(url));
    expect(204, await boss.delete(`${url}/members/boss`));
    expect(200, await ann.post(`${url}/photos/remove`, chosen));
    expect(204, await ann.delete(url));
  });

  test('links and guests', async () => {
    const { id: albumId } = await albumOf(ann, 'Party', [photo]);
    const link = await share(ann, {
      albumId,
      title: 'Our party',
      password: PASSWORD,
      expiresAt: '2999-01-01',
      allowUpload: true,
      maxFiles: 3,
    });
    await getAll(ann, `/shares?albumId=${albumId}`, `/shares/${link.id}`, link.qrUrl);
    const guest = checked(new Visitor(app, link));
    await getAll(guest, guest.prefix, '/info');
    expect(401, await guest.post('/unlock', { password: 'wrong' }));
    expect(204, await guest.post('/unlock', { password: PASSWORD }));
    expect(201, await guest.post('/guest', { name: 'Gina' }));
    expect(204, await guest.request('OPTIONS', await useTus(guest)));

    const bytes = uniqueJpeg();
    for (const status of [202, 200]) {
      expect(status, await guest.request('PUT', '/photos/upload/a.jpg', bytes));
    }
    expect(200, await guest.upload(bytes));
    const { id } = await guest.add(uniqueJpeg());
    await getAll(guest, '/info', '/months?from=2000', '/photos?skip=0', `/uploads?ids=${id}`);
    const { thumbs, originalUrl } = await guest.settled(photo.id);
    for (const target of [thumbs.s, originalUrl, originalUrl.replace('/original', '/preview')])
      await revalidate(guest, target);
    await getAll(guest, originalUrl.replace('/original', '/text'));
    expect(206, await guest.get(originalUrl, { range: 'bytes=0-9' }));
    await zip(guest, {}, { photoIds: [id] });
    expect(204, await ann.delete(`/shares/${link.id}`));
    for (const target of [guest.prefix, '/info']) expect(404, await guest.get(target));

    const viewOnly = await share(ann, { photoId: photo.id, allowDownload: false });
    const viewer = checked(new Visitor(app, viewOnly));
    await getAll(viewer, '/info', '/photos');
    expect(403, await viewer.post('/zips'));
  });

  test('issues, notifications and events', async () => {
    const report = { title: 'Sideways', description: 'It lies on its side.' };
    expect(201, await ann.post('/issues', report));
    expect(404, await ann.post('/issues', { ...report, photoId: NOTHING }));
    const { id } = expect(201, await ann.post('/issues', { ...report, photoId: photo.id }));
    expect(201, await boss.post(`/admin/issues/${id}/replies`, { text: 'Fixed.' }));
    expect(200, await boss.request('PATCH', `/issues/${id}`, { status: 'closed' }));
    await getAll(ann, '/issues?status=open', `/issues/${id}`, '/notifications');
    const note = await until(
      'the bell rings',
      async () => (await boss.get('/notifications')).data[0],
    );
    expect(204, await boss.post('/notifications/read', { upTo: note.id }));
    await getAll(ann, '/events', '/events?limit=1&wait=1', '/events?after=latest');
    expect(404, await ann.get(`/events?after=${NOTHING}`));

    const link = expect(201, await ann.post('/shares', { allowUpload: true }));
    for (const path of ['/events', `${new URL(link.url).pathname}/events`]) {
      const request = ann.start('GET', path, { accept: 'text/event-stream' }).end();
      const [{ statusCode, headers }] = await once(request, 'response');
      request.destroy();
      const operation = findRoute(operations, 'GET', path);
      checkAnswer(operation, { status: statusCode, headers });
      seen.add(`${operation.operationId} ${statusCode}`);
    }
  });

  test('accounts', async () => {
    const bob = { username: 'bob', password: PASSWORD };
    expect(401, await stranger.post('/session', bob));
    expect(201, await boss.post('/admin/users', bob));
    expect(409, await boss.post('/admin/users', { username: 'bob' }));
    const { headers } = await stranger.post('/session', bob);
    const own = checked(new Client(app, { cookie: headers['set-cookie'][0].split(';')[0] }));
    const change = { currentPassword: PASSWORD, newPassword: 'another password' };
    expect(204, await own.post('/account/password', change));
    expect(204, await own.delete('/sessions'));
    await getAll(own, '/account');
    expect(200, await own.request('PATCH', '/account', { timeZone: 'Asia/Tokyo' }));
    const [session] = expect(200, await own.get('/sessions'));
    expect(204, await own.delete(`/sessions/${session.id}`));
    expect(204, await stranger.delete('/session'));
    for (const quotaBytes of [1, null]) {
      expect(200, await boss.request('PATCH', '/admin/users/ann', { quotaBytes, disabled: false }));
      expect(quotaBytes ? 507 : 202, await ann.upload(uniqueJpeg()));
    }
    expect(200, await boss.get('/admin/users/ann/removal'));
    expect(409, await boss.delete('/admin/users/ann'));
    expect(204, await boss.delete('/admin/users/bob?deletePhotos=true'));
    for (const path of ['/tokens', '/admin/tokens']) {
      const body = { scope: 'read', name: 'frame', ...(path !== '/tokens' && { username: 'ann' }) };
      const key = { 'idempotency-key': path };
      const { id } = expect(201, await boss.post(path, body, key));
      assert.equal(expect(201, await boss.post(path, body, key)).token, null);
      expect(422, await boss.post(path, { ...body, name: 'other' }, key));
      await getAll(boss, path, '/admin/users', '/session');
      expect(204, await boss.delete(`${path}/${id}`));
    }
    const device = expect(201, await boss.post('/devices', { name: 'phone' }));
    await getAll(boss, '/devices');
    expect(204, await boss.post('/devices/approvals', { flow: '0'.repeat(64), name: 'tablet' }));
    expect(204, await boss.delete(`/devices/${device.id}`));
  });

  test('invitations, second factors and the provider', async () => {
    const mia = checked(new Browser(app));
    const invite = async (terms) => expect(201, await boss.post('/admin/invitations', terms));
    async function accept(status, terms) {
      const token = (await invite(terms)).url.split('#')[1];
      expect(200, await mia.post('/invitations/check', { token }));
      expect(status, await mia.post('/invitations/accept', { token, password: PASSWORD }));
    }
    const { id } = await invite({ quota: 1000, admin: true });
    await getAll(boss, '/admin/invitations');
    for (const page of [
      '/invitation',
      '/oidc/callback',
      '/manifest.webmanifest',
      '/service-worker.js',
    ])
      await revalidate(stranger, page);
    expect(204, await boss.delete(`/admin/invitations/${id}`));
    await accept(201, { name: 'mia' });
    await accept(200, { name: 'mia' });

    provider.register(app.url);
    async function viaProvider(status, ...start) {
      const returned = await provider.signIn(expect(200, await mia.post(...start)), 'm');
      expect(status, await mia.post('/oidc/finish', returned));
    }
    await viaProvider(204, '/account/oidc', { password: PASSWORD });
    await viaProvider(200, '/oidc/start');
    const { secret, recoveryCodes } = await turnOnTotp(mia);
    await accept(204, { name: 'mia' });
    await viaProvider(202, '/oidc/start');
    expect(200, await mia.post('/oidc/second-factor', { code: totpCode(secret, 1) }));
    await getAll(mia, '/account/sign-in');
    expect(204, await mia.delete('/account/oidc'));
    const proof = { password: PASSWORD, code: recoveryCodes[0] };
    expect(204, await mia.request('DELETE', '/account/totp', proof));
    await turnOnTotp(mia);
    expect(204, await boss.delete('/admin/users/mia/totp'));
  });

  test('partners, and a link to a selection that is changed', async () => {
    expect(204, await ann.request('PUT', '/account/partners/boss'));
    expect(204, await boss.request('PATCH', '/account/partners/ann', { inTimeline: true }));
    await getAll(
      boss,
      '/account/partners',
      '/photos?owner=ann',
      '/months?owner=ann',
      '/notifications',
    );
    expect(204, await ann.delete('/account/partners/boss'));
    const link = await share(ann, { photoIds: [(await ann.add(uniqueJpeg())).id] });
    expect(200, await ann.request('PATCH', `/shares/${link.id}`, { title: 'Two', password: null }));
  });

  test('webhooks and alerts', async () => {
    expect(
      201,
      await boss.post('/admin/webhooks', { url: receiver.url, events: ['PhotoExpired'] }),
    );
    const { id } = expect(201, await boss.post('/admin/webhooks', { url: receiver.url }));
    await getAll(boss, '/admin/webhooks');
    for (const status of [502, 200]) {
      receiver.answer = () => status;
      expect(status, await boss.post(`/admin/webhooks/${id}/test`));
      expect(status, await boss.post('/admin/alerts/test'));
    }
    expect(204, await boss.delete(`/admin/webhooks/${id}`));
  });

  test('rescans, releases and the watched folder', async () => {
    const plain = `${app.folder}/plain`;
    fs.writeFileSync(plain, uniqueJpeg());
    const { id } = await ann.add(pipe('zip', ['-qj', '-P', 'secret', '-', plain]));
    const why = { reason: 'It is mine.' };
    expect(409, await boss.post(`/admin/photos/${photo.id}/release`, why));
    expect(202, await boss.post(`/admin/photos/${id}/release`, why));
    await getAll(boss, '/admin/rescan');
    await getAll(boss, '/admin/replica');
    expect(409, await boss.post('/admin/replica/sync'));
    expect(409, await boss.post('/admin/replica/verify'));
    expect(202, await boss.post('/admin/rescan'));
    await getAll(boss, '/admin/rescan?wait=60');
    await until(
      'the watched folder is scanned',
      async () => (await boss.get('/admin/watched')).data,
    );
  });

  test('what the commands call', async () => {
    const command = checked(new CommandLine(app));
    const [{ key, size }] = app.sql(`SELECT storage_key AS key, size_bytes AS size FROM versions
      WHERE status = 'ready' LIMIT 1;`);
    await getAll(command, '/admin/backup/database', `/admin/backup/files/${key}?size=${size}`);
    for (const body of [{ running: true }, { problem: null }]) {
      expect(204, await command.request('PUT', '/admin/chores/backup', body));
    }

    const imports = '/admin/imports/ann';
    const send = async (name, bytes) => {
      const target = `${imports}/files?path=${name}&stamp=1`;
      await getAll(command, target);
      return expect(200, await command.request('PUT', `${target}&modifiedAt=1000`, bytes));
    };
    const bytes = uniqueJpeg();
    expect(204, await command.get(imports));
    const { photoId } = await send('card/a.jpg', bytes);
    await send('card/a.xmp', uniqueXmp());
    const sidecar = { caption: 'A crane', takenAt: '2024-07-01T10:15:00Z', albums: ['Cranes'] };
    expect(204, await command.request('PATCH', `${imports}/photos/${photoId}`, sidecar));
    await getAll(command, `${imports}/photos/${photoId}?wait=60`);
    await getAll(command, `${imports}/hashes/${sha256(bytes)}`);
    await idle(app);
    assert.equal((await ann.settled(photoId)).companions.length, 1);

    const place = { path: '/mnt/usb/photos', mountPoint: '/mnt/usb' };
    expect(204, await command.request('PUT', '/admin/backup/places', place));
    await getAll(command, '/admin/backup/places');
    const [lostId, lost] = [randomUUID(), uniqueJpeg()];
    const restore = `/admin/restores/ann/photos/${lostId}`;
    expect(200, await command.post(restore, { versions: [{ number: 1, sha256: sha256(lost) }] }));
    const file = `${restore}/file?number=1&sha256=${sha256(lost)}&filename=lost.jpg`;
    expect(204, await command.request('PUT', file, lost));
    expect(204, await command.request('PATCH', restore, { caption: 'Found', favourite: true }));
    const found = { title: 'Found', photoIds: [lostId] };
    expect(200, await command.request('PUT', `/admin/restores/ann/albums/${lostId}`, found));
    await ann.settled(lostId);

    const exports = '/admin/exports/ann';
    await getAll(command, exports, `${exports}/photos`, `${exports}/photos/${photoId}/original`);
  });

  test('dead letters, pauses and maintenance', async () => {
    await ann.add(truncatedJpeg());
    const [{ id }] = expect(200, await boss.get('/admin/dlq?class=PERMANENT'));
    expect(200, await boss.post('/admin/dlq/replay', { all: true, limit: 1, dryRun: true }));
    expect(200, await boss.post('/admin/dlq/discard', { ids: [id], reason: 'damaged' }));
    await getAll(boss, `/admin/dlq/replays?ids=${id}`, `/admin/photos?filename=${photo.filename}`);
    expect(409, await boss.post('/admin/dlq/replay', { ids: [id] }));
    expect(404, await boss.post('/admin/dlq/replay', { ids: [NOTHING] }));
    expect(200, await boss.post('/admin/pause', { name: 'uploads', reason: 'backup' }));
    expect(503, await ann.upload(uniqueJpeg()));
    expect(503, await stranger.get('/readyz'));
    await getAll(boss, `/admin/dlq/${id}`, '/admin/status', '/admin/drain?wait=30', '/admin/audit');
    expect(200, await boss.post('/admin/resume', { name: 'all' }));
    for (const file of app.files('.')) if (file.endsWith('.webp')) fs.rmSync(file);
    assert.ok(expect(200, await boss.post('/admin/fsck?repair=false')).findings.length > 0);
    expect(200, await boss.post('/admin/reconcile'));
    expect(202, await boss.post('/admin/rerender'));
  });

  test('every operation for a stranger, and for an id or a body that is wrong', async () => {
    for (const { method, path, tags, security, requestBody } of operations) {
      const target = path.replace('{file}', 's.webp').replace(/\{\w+\}/g, NOTHING);
      const isOpen = security.length === 0 && !tags.includes('commands');
      if (isOpen) continue;
      const answer = await stranger.request(method, target, undefined, TUS);
      expect(tags.includes('links') ? 404 : 401, answer);
      if (tags.includes('links') || tags.includes('commands')) continue;
      if (path.includes('{id}') && !requestBody?.required) {
        expect(404, await boss.request(method, target, undefined, TUS));
      } else if (requestBody?.content['application/json']) {
        expect(400, await boss.request(method, target, []));
      }
    }
  });

  test('an answer or a request that departs from the description is caught', async () => {
    const operation = findRoute(operations, 'GET', photo.statusUrl);
    const answer = await ann.get(photo.statusUrl);
    const withFields = (fields) => ({ json: { data: { ...answer.data, ...fields } } });
    for (const [change, complaint] of [
      [withFields({ extra: 1 }), /unevaluatedProperty":"extra/],
      [withFields({ thumbs: { ...photo.thumbs, xl: '' } }), /unevaluatedProperty":"xl/],
      [withFields({ size: undefined }), /missingProperty":"size/],
      [withFields({ createdAt: null }), /must be string/],
      [withFields({ status: 'lost' }), /allowed values/],
      [{ status: 201 }, /undocumented status/],
      [{ headers: { 'content-type': 'text/plain' } }, /undocumented type/],
    ]) {
      assert.throws(() => checkAnswer(operation, { ...answer, ...change }), complaint);
    }
    assert.throws(() => checkRequest(operation, '/photos/x?colour=red'), /undocumented \?colour/);
    const markRead = findRoute(operations, 'POST', '/notifications/read');
    assert.throws(() => checkRequest(markRead, markRead.path, { colour: 'red' }), /"colour"/);
  });

  test('every success of every operation has been seen', () => {
    const successes = operations.flatMap(({ operationId, responses }) => {
      const statuses = Object.keys(responses).filter((status) => status < 400);
      assert.ok(statuses.length > 0, operationId);
      return statuses.map((status) => `${operationId} ${status}`);
    });
    // These need an S3 server, so the tests of the replica check them against the description.
    assert.deepEqual(
      successes.filter((success) => !seen.has(success)),
      ['syncReplica 200', 'verifyReplica 200'],
    );
  });
});
