// Walks every route as every kind of caller, and then with objects that are someone else's.
// Runs on: release.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { after, before, describe, test } from 'node:test';
import { PASSWORD, startAppliance } from '../../support/appliance.js';
import { Client, expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, guestOf, share, Visitor } from '../../support/links.js';
import { ACCOUNT_ROUTES, LINK_ROUTES, OPEN_ROUTES } from '../../support/permissions.js';
import { report } from '../../support/receivers.js';
import { CommandLine, findRoute, routeTable } from '../../support/routes.js';
import { idOf, reserve, TUS, tusCreate, tusMetadata } from '../../support/sources.js';

const LET_IN = [200, 201, 202, 204, 207, 400, 404, 409];
const CDN = { cdn_url: 'https://cdn.invalid', cdn_secret: 'known only to the CDN and the origin' };

/** The requests that work for someone with whom a photo is shared. */
const SHOWING_A_PHOTO = [
  'GET /photos/$photo',
  'GET /photos/$photo/original',
  'GET /photos/$photo/preview',
  'GET /photos/$photo/text',
  'GET /photos/$photo/playback',
  'POST /photos/$photo/playback',
  'GET /thumbs/$photo/s.webp',
  'GET /albums?photo=$photo',
  'POST /zips {"photoIds":["$photo"]}',
  'PATCH /photos/$photo {"favourite":true}',
  'POST /photos/batch {"action":"favourite","photoIds":["$photo"]}',
];

/** A table, as [first column, request] for each request. */
const rowsOf = (table) => table.flatMap(([first, ...rest]) => rest.map((one) => [first, one]));
const requestsOf = (table) => rowsOf(table).map(([, request]) => request);

/** The requests that name some of these objects, and no other. */
function naming(objects, requests) {
  return requests.filter((request) => request.match(/(?<=\$)\w+/g)?.every((n) => n in objects));
}

/** An object that is not given is one that does not exist. */
async function call(client, request, objects = {}) {
  const filled = request.replace(/\$(\w+)/g, (_, name) => objects[name] ?? randomUUID());
  const [method, target, body] = filled.split(' ');
  const answer = await client.request(method, target, body && JSON.parse(body), {
    ...TUS,
    depth: '0',
  });
  const lock = answer.headers['lock-token'];
  if (lock) expect(204, await client.request('UNLOCK', target, undefined, { 'lock-token': lock }));
  if (answer.status === 201 && target.includes('/dav/')) expect(204, await client.delete(target));
  return answer;
}

/** All that an answer says, but for ids, which may be the request's own. */
function outline({ status, headers, bytes }) {
  const text = bytes.toString().replace(/[0-9a-f]{8}-[0-9a-f-]{27}|urn:sleetgarden:\w+/g, 'ID');
  return { status, headers: Object.keys(headers), text };
}

async function outlines(client, request, objects) {
  return [outline(await call(client, request, objects)), outline(await call(client, request))];
}

async function expectHidden(clients, requests, objects) {
  for (const [name, client] of Object.entries(clients)) {
    for (const request of naming(objects, requests)) {
      const [real, none] = await outlines(client, request, objects);
      assert.deepEqual(real, none, `${request} as ${name}`);
    }
  }
}

/** Proves that expectHidden's requests do reach their objects. It uses them up, so deletes last. */
async function expectReached(clientFor, requests, objects) {
  const turn = (request) => (request.startsWith('DELETE') ? 1 / request.split('/').length : 0);
  for (const request of naming(objects, requests).sort((a, b) => turn(a) - turn(b))) {
    const [real, none] = await outlines(clientFor(request), request, objects);
    assert.notDeepEqual(real, none, request);
  }
}

test('the tables cover every route of the server', () => {
  const covered = [
    ...requestsOf([...ACCOUNT_ROUTES, ...OPEN_ROUTES]),
    ...requestsOf(LINK_ROUTES).map((request) => request.replace(' ', ' /s/token')),
  ].map((request) => findRoute(routeTable, ...request.split(' ')));
  assert.ok(covered.every(Boolean));
  assert.deepEqual(
    routeTable.filter((route) => !covered.includes(route)),
    [],
  );
});

describe('access', () => {
  const callers = {};
  const strangers = {};
  let app;
  let ann;

  /** A link to a new album, with a guest who has a photo, an unfinished upload and a zip. */
  async function party(fields) {
    const album = await albumOf(ann, 'Party');
    const link = await share(ann, { albumId: album.id, allowUpload: true, ...fields });
    const guest = new Visitor(app, link);
    expect(204, await guest.post('/unlock', { password: PASSWORD }));
    expect(201, await guest.post('/guest', { name: 'Gina' }));
    const photo = await guest.add(uniqueJpeg());
    const objects = { photo: photo.id, upload: photo.id, tus: idOf(await tusCreate(guest, 9)) };
    if (link.allowDownload) {
      Object.assign(objects, { album: album.id, zip: expect(201, await guest.post('/zips')).id });
    }
    return { link, guest, objects };
  }

  /** One of each thing that an account can have. Only links show the photo and the album. */
  async function belongings() {
    const word = `heron${randomUUID().replace(/[\d-]/g, '')}`;
    const photo = await ann.add(uniqueJpeg(), `${word}.jpg`);
    expect(200, await ann.request('PATCH', photo.statusUrl, { tags: [word] }));
    const album = await albumOf(ann, 'Private', [photo]);
    await share(ann, { albumId: album.id });
    const [file, otherFile] = [randomUUID(), randomUUID()];
    const { bytes } = await ann.get(photo.originalUrl);
    for (const name of [file, otherFile])
      expect(201, await ann.request('PUT', `/dav/${name}`, bytes));
    const token = async () => expect(201, await callers.session.post('/tokens')).id;
    const sessions = expect(200, await (await app.signIn('ann')).get('/sessions'));
    const [{ storageKey }] = expect(200, await ann.get(`${photo.statusUrl}/history`)).versions;
    await report(ann, 'Private');
    return {
      word,
      file,
      otherFile,
      photo: photo.id,
      sha256: photo.sha256,
      storedFile: `${storageKey}?size=${photo.size}`,
      upload: (await reserve(ann, uniqueJpeg())).uploadId,
      tus: idOf(await tusCreate(ann, 9)),
      album: album.id,
      link: (await share(ann, { photoId: photo.id })).id,
      zip: expect(201, await ann.post('/zips', { albumId: album.id })).id,
      session: sessions.find(({ current }) => current).id,
      token: await token(),
      device: expect(201, await callers.session.post('/devices', { name: 'Phone' })).id,
      otherToken: await token(),
      issue: expect(200, await ann.get('/issues'))[0].id,
      event: expect(200, await ann.get('/events'))[0].eventId,
    };
  }

  before(async () => {
    app = await startAppliance(null, { rate_limit: 0, ...CDN });
    callers.admin = await app.addUser('boss', { admin: true, password: true });
    callers.member = await app.addUser('bob', { password: true });
    ann = callers.write = await app.addUser('ann', { password: true });
    for (const scope of ['upload', 'read', 'metrics']) {
      callers[scope] = await app.withToken('ann', scope);
    }
    callers.session = await app.signIn('ann');
    callers.adminSession = await app.signIn('boss');
    callers.memberSession = await app.signIn('bob');
    callers.command = new CommandLine(app);

    const { guest } = await party({ password: PASSWORD });
    const bearer = (secret) => new Client(app, { authorization: `Bearer ${secret}` });
    strangers.stranger = app.stranger;
    strangers.guest = new Client(app, guest.headers);
    strangers.linkAsToken = bearer(idOf(guest.prefix));
  });
  after(() => app.close());

  test('an open route asks for no credential', async () => {
    const { upload, read, write, metrics, admin } = callers;
    for (const [status, request] of rowsOf(OPEN_ROUTES)) {
      for (const client of [...Object.values(strangers), upload, read, write, metrics, admin]) {
        assert.equal((await call(client, request)).status, status, request);
      }
    }
  });

  test('each route lets in the callers that it should, and no others', async () => {
    for (const [allowed, request] of rowsOf(ACCOUNT_ROUTES)) {
      for (const [name, client] of Object.entries({ ...strangers, ...callers })) {
        const { status } = await call(client, request);
        const refusal = name in strangers ? 401 : 403;
        const expected = allowed.split(' ').includes(name) ? LET_IN : [refusal];
        assert.ok(expected.includes(status), `${request} gave ${name} ${status}`);
      }
    }
  });

  test('under a link, each route asks for what it should, and only the link counts', async () => {
    const locked = await party({ password: PASSWORD });
    const open = await party();
    const expired = await party({ expiresAt: '2999-01-01' });
    const revoked = await party();
    const viewOnly = await share(ann, { albumId: open.link.albumId });
    expect(204, await ann.delete(`/shares/${revoked.link.id}`));
    await app.stop();
    app.sql(`UPDATE shares SET expires_steady = 1 WHERE id = '${expired.link.id}';`);
    await app.start();

    const at = (link, { headers }) => Object.assign(new Visitor(app, link), { headers });
    const ladder = ['nothing', 'link', 'password', 'name'];
    for (const [who, visitor, has, refusal] of [
      ['a guest of a revoked link', revoked.guest, 'nothing', 404],
      ['the owner of a revoked link', at(revoked.link, ann), 'nothing', 404],
      ['a guest of an expired link', expired.guest, 'nothing', 410],
      ['a visitor of a locked link', at(locked.link, app.stranger), 'link', 401],
      ["one with another link's cookies", at(locked.link, strangers.guest), 'link', 401],
      ['the owner of a locked link', at(locked.link, callers.session), 'link', 401],
      ["the owner's token", at(locked.link, ann), 'link', 401],
      ['a nameless visitor', at(open.link, app.stranger), 'password', 401],
      ["another link's guest", at(open.link, locked.guest), 'password', 401],
      ['a guest of a locked link', locked.guest, 'name'],
    ]) {
      for (const [needs, request] of rowsOf(LINK_ROUTES)) {
        const { status, json } = await call(visitor, request);
        const isLetIn = ladder.indexOf(has) >= ladder.indexOf(needs);
        assert.ok((isLetIn ? LET_IN : [refusal]).includes(status), `${request}: ${who} ${status}`);
        if (isLetIn) assert.doesNotMatch(json?.detail ?? '', /no such link/);
      }
    }

    for (const [needs, request] of rowsOf(LINK_ROUTES)) {
      const unknown = new Visitor(app, { url: `${app.url}/s/${randomUUID()}` });
      const [dead, none] = [await call(revoked.guest, request), await call(unknown, request)];
      assert.deepEqual(outline(dead), outline(none), request);
      if (needs === 'name' || request === 'POST /guest') {
        expect(403, await call(at(viewOnly, open.guest), request));
      }
    }
  });

  test("what is an account's is the same as nothing to all others", async () => {
    const objects = await belongings();
    const { member, memberSession, admin, adminSession, session, command } = callers;
    const requests = requestsOf(ACCOUNT_ROUTES);
    const lists = ['/photos', '/albums', '/shares', '/tokens', '/sessions', '/issues'];
    const { guest } = await party();
    const look = () => Promise.all(lists.map(async (list) => expect(200, await session.get(list))));
    const earlier = await look();

    const outsiders = { ...strangers, member, memberSession };
    await expectHidden(outsiders, [...requests, ...requestsOf(OPEN_ROUTES)], objects);
    const isForAdmins = (request) => / \/(admin|issues)\//.test(request);
    const others = requests.filter((request) => !isForAdmins(request));
    await expectHidden({ admin, adminSession }, others, objects);
    await expectHidden({ guest }, requestsOf(LINK_ROUTES), objects);
    for (const client of [guest, member]) {
      const replace = async (replaces) => {
        const headers = {
          ...TUS,
          'upload-length': 9,
          'upload-metadata': tusMetadata({ replaces }),
        };
        return outline(await client.post('/tus/', undefined, headers));
      };
      assert.deepEqual(await replace(objects.photo), await replace(randomUUID()));
    }
    for (const list of [...lists, '/events', '/notifications', '/months']) {
      const text = JSON.stringify(expect(200, await memberSession.get(list)));
      for (const id of Object.values(objects)) assert.ok(!text.includes(id), list);
    }
    assert.deepEqual(await look(), earlier);

    const owner = (request) => (request.includes(' /admin/') ? command : session);
    await expectReached(owner, requests, objects);
  });

  test("an album's member reaches its photo by the routes that show it, and by no other", async () => {
    const photo = await ann.add(uniqueJpeg());
    const album = await albumOf(ann, 'Shared', [photo]);
    const { member } = callers;
    const objects = { photo: photo.id, upload: photo.id, tus: photo.id };
    const requests = requestsOf(ACCOUNT_ROUTES);
    const showing = SHOWING_A_PHOTO;
    expect(200, await ann.request('PUT', `/albums/${album.id}/members/bob`, { role: 'add' }));
    await expectReached(() => member, showing, objects);
    const others = requests.filter((request) => !showing.includes(request));
    await expectHidden({ member }, others, objects);
    await expectHidden({ phone: await app.withToken('bob', 'upload') }, showing, objects);
    expect(204, await ann.delete(photo.statusUrl));
    await expectHidden({ member }, showing, objects);
  });

  test('a partner reaches a photo by the routes that show it, and a former one by none', async () => {
    const partner = await app.addUser('pat');
    const objects = await belongings();
    const requests = requestsOf(ACCOUNT_ROUTES);
    expect(204, await ann.request('PUT', '/account/partners/pat'));
    expect(204, await partner.request('PATCH', '/account/partners/ann', { inTimeline: true }));
    const showing = [
      ...SHOWING_A_PHOTO.filter((request) => !request.includes('/albums')),
      'GET /photos?q=$word',
      'GET /months?q=$word',
      'GET /suggestions?q=$word',
    ];
    await expectReached(() => partner, showing, objects);
    const others = requests.filter((it) => ![...showing, ...SHOWING_A_PHOTO].includes(it));
    await expectHidden({ partner }, others, objects);
    await expectHidden({ phone: await app.withToken('pat', 'upload') }, showing, objects);

    expect(204, await ann.delete('/account/partners/pat'));
    await expectHidden({ formerPartner: partner }, requests, objects);
  });

  test("what is a link's is the same as nothing to other links and to members", async () => {
    const { link, guest, objects } = await party({ password: PASSWORD });
    const other = await party();
    const withCookies = Object.assign(new Visitor(app, other.link), { headers: guest.headers });
    const requests = requestsOf(LINK_ROUTES);
    await expectHidden({ otherGuest: other.guest, withCookies }, requests, objects);
    const outsiders = { member: callers.member, guest: new Client(app, guest.headers) };
    await expectHidden(outsiders, requestsOf(ACCOUNT_ROUTES), { ...objects, link: link.id });
    await expectReached(() => guest, requests, objects);
  });

  test("a guest's uploads are the same as nothing to the next guest", async () => {
    const { link, objects } = await party({ allowView: false });
    const fellow = await guestOf(app, link, 'Gina');
    await expectHidden({ fellow }, requestsOf(LINK_ROUTES), objects);
    for (const list of ['/photos', '/months', '/uploads']) {
      assert.deepEqual(expect(200, await fellow.get(list)), []);
    }
  });
});
