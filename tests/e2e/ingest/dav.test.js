// WebDAV, with real rclone and with the requests that other apps are known to send.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { answerOf, Client, expect, expectProblem } from '../../support/client.js';
import { basic, DavClient, families, rclone, tiles, uniqueRaw } from '../../support/dav.js';
import { eicar, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { checkAndClose } from '../../support/sources.js';

const ODD_NAME = `Génie, 微信 100% <b>&"'+#?\uffff.jpg`;

describe('WebDAV', () => {
  let app;
  let members = 0;
  before(async () => {
    app = await startAppliance(undefined, { max_upload: '1M' });
  });
  after(() => checkAndClose(app));

  async function member() {
    const api = await app.addUser(`member${members++}`);
    return { api, dav: new DavClient(api) };
  }

  for (const vendor of ['other', 'owncloud']) {
    test(`a second rclone copy sends nothing, as vendor ${vendor}`, async () => {
      const { api } = await member();
      const phone = await app.withToken(api.name, 'upload');
      const source = fs.mkdtempSync(path.join(app.folder, 'phone-'));
      const twin = uniqueJpeg();
      const files = {
        [`2024/July/${ODD_NAME}`]: uniqueJpeg(),
        'twin.jpg': twin,
        '2024/twin.jpg': twin,
        'trashed.jpg': uniqueJpeg(),
        'purged.jpg': uniqueJpeg(),
        'purged.CR2': uniqueRaw(),
        'cut.jpg': truncatedJpeg(),
        'virus.jpg': eicar(),
        'empty.jpg': '',
        '.DS_Store': 'litter',
      };
      for (const [name, bytes] of Object.entries(files)) {
        fs.mkdirSync(path.dirname(path.join(source, name)), { recursive: true });
        fs.writeFileSync(path.join(source, name), bytes);
        fs.utimesSync(path.join(source, name), 0, name === 'cut.jpg' ? 0 : 1_500_000_000);
      }

      const first = await rclone(phone, vendor, 'copy', source, ':webdav:Phone');
      assert.equal(first.methods.filter((method) => method === 'PUT').length, 10);
      const photos = await tiles(api);
      assert.equal(photos['virus.jpg'].status, 'blocked');
      assert.equal(photos[ODD_NAME].sortAt.startsWith('2017-07-14'), vendor === 'owncloud');
      expect(204, await api.delete(`/photos/${photos['trashed.jpg'].id}`));
      expect(204, await api.delete(`/photos/${photos['purged.jpg'].id}?permanent=true`));
      expect(204, await api.delete(`/photos/${photos['virus.jpg'].id}?permanent=true`));

      const second = await rclone(phone, vendor, 'copy', source, ':webdav:Phone');
      assert.deepEqual([...new Set(second.methods)], ['PROPFIND']);
      await rclone(phone, vendor, 'copy', source, ':webdav:New phone');
      assert.deepEqual(await families(api), { [ODD_NAME]: [], 'twin.jpg': [], 'cut.jpg': [] });

      const back = `${source}-back`;
      await rclone(api, vendor, 'copy', ':webdav:Phone/2024', back);
      const odd = fs.readFileSync(path.join(back, 'July', ODD_NAME));
      assert.deepEqual(odd, files[`2024/July/${ODD_NAME}`]);
    });
  }

  test("FolderSync's upload is listed before its scan, and ends with its real name", async () => {
    const { api, dav } = await member();
    await app.admin('pause', 'scan');
    for (const [name, temporary] of [
      ['DCIM/heron.jpg', 'DCIM/heron.jpg.tacitpart'],
      ['DCIM/stork.jpg', 'DCIM/.upload-1'],
    ]) {
      const bytes = uniqueJpeg();
      await dav.put(temporary, bytes);
      assert.deepEqual(await dav.list(temporary, '0'), [temporary]);
      expect(201, await dav.move(temporary, name));
      assert.equal(Number((await dav.send('HEAD', name)).headers['content-length']), bytes.length);
    }
    await app.admin('resume', 'scan');
    assert.deepEqual(await families(api), { 'heron.jpg': [], 'stork.jpg': [] });
    assert.deepEqual(await families(api, '&q=stork'), { 'stork.jpg': [] });
    assert.deepEqual(await dav.list('DCIM'), ['DCIM/', 'DCIM/heron.jpg', 'DCIM/stork.jpg']);
  });

  test('GET gives a file only after a clean scan, and not once it is deleted', async () => {
    const { api, dav } = await member();
    const bytes = uniqueJpeg();
    await app.admin('pause', 'scan');
    await dav.put('a.jpg', bytes);
    await dav.put('virus.jpg', eicar());
    expectProblem(404, /scanning/, await dav.send('GET', 'a.jpg'));
    await app.admin('resume', 'scan');
    const photos = await tiles(api);
    expectProblem(404, /blocked/, await dav.send('GET', 'virus.jpg'));
    assert.deepEqual((await dav.send('GET', 'a.jpg')).bytes, bytes);
    const part = await dav.send('GET', 'a.jpg', undefined, { range: 'bytes=2-5' });
    assert.deepEqual(part.bytes, bytes.subarray(2, 6));
    expect(204, await api.delete(`/photos/${photos['a.jpg'].id}`));
    expectProblem(404, /deleted/, await dav.send('GET', 'a.jpg'));
  });

  test('the password is a token, whose scope counts, and which opens only /dav/', async () => {
    const { api, dav } = await member();
    await dav.put('a.jpg', uniqueJpeg());
    const good = basic(api.name, api.token);
    const bad = [basic(api.name, 'wrong'), 'Basic', 'Basic AA==', `${good.slice(0, -4)}\xe9\xe9==`];
    for (const headers of [{}, ...bad.map((authorization) => ({ authorization }))]) {
      const answer = await new Client(app, headers).request('PROPFIND', '/dav/');
      expectProblem(401, /token as the password/, answer);
      assert.match(answer.headers['www-authenticate'], /^Basic /);
    }
    expect(401, await dav.get('/photos'));
    assert.match((await app.stranger.request('OPTIONS', '/dav/')).headers.dav, /^1/);

    const phone = new DavClient(await app.withToken(api.name, 'upload'));
    expectProblem(403, /scope read/, await phone.send('GET', 'a.jpg'));
    const reader = new DavClient(await app.withToken(api.name, 'read'));
    assert.deepEqual(await reader.list(''), ['', 'a.jpg']);
    for (const method of ['PUT', 'DELETE', 'MOVE', 'COPY', 'MKCOL', 'LOCK', 'PROPPATCH']) {
      expect(403, await reader.send(method, 'a.jpg'));
    }
    const other = (await member()).dav;
    assert.deepEqual(await other.list(''), ['']);
    for (const method of ['GET', 'DELETE']) expect(404, await other.send(method, 'a.jpg'));
  });

  test('DELETE, MOVE and a second PUT change paths, and remove no photo', async () => {
    const { api, dav } = await member();
    for (const name of ['é/b/1.jpg', 'é/2.jpg', 'é0/3.jpg']) await dav.put(name, uniqueJpeg());
    expect(201, await dav.move('é', 'x/ÿ'));
    assert.deepEqual(await dav.list('x/ÿ/b'), ['x/ÿ/b/', 'x/ÿ/b/1.jpg']);
    expect(412, await dav.move('x/ÿ/2.jpg', 'é0/3.jpg', { overwrite: 'F' }));
    expect(204, await dav.move('x/ÿ/2.jpg', 'é0/3.jpg'));
    expect(204, await dav.send('PUT', 'é0/3.jpg', uniqueJpeg()));
    expect(204, await dav.send('DELETE', 'x'));
    expect(201, await dav.send('MKCOL', 'x'));
    assert.deepEqual(await dav.list('x'), ['x/']);
    assert.deepEqual(await dav.list(''), ['', 'x/', 'é0/']);
    assert.equal(expect(200, await api.get('/photos')).length, 4);
  });

  test('Finder and Windows may make an empty file, lock it, fill it and date it', async () => {
    const { api, dav } = await member();
    await dav.put('a.jpg', '');
    const lock = await dav.send('LOCK', 'a.jpg', '<lockinfo xmlns="DAV:"/>');
    expect(200, lock);
    const held = { if: `(${lock.headers['lock-token']})` };
    const refreshed = await dav.send('LOCK', 'a.jpg', undefined, held);
    assert.equal(refreshed.headers['lock-token'], lock.headers['lock-token']);
    const fork = await dav.send('LOCK', '._a.jpg');
    expect(201, fork);
    await dav.put('._a.jpg', 'a resource fork', { if: `(${fork.headers['lock-token']})` });
    await dav.put('a.jpg', uniqueJpeg(), held);

    const date = 'Mon, 01 Jul 2024 08:15:00 GMT';
    const patch = `<D:propertyupdate xmlns:D="DAV:" xmlns:Z="urn:schemas-microsoft-com:"><D:set>
      <D:prop><Z:Win32LastModifiedTime>${date}</Z:Win32LastModifiedTime></D:prop>
      </D:set></D:propertyupdate>`;
    assert.match((await dav.send('PROPPATCH', 'a.jpg', patch, held)).bytes.toString(), /200 OK/);
    expect(
      204,
      await dav.send('UNLOCK', 'a.jpg', undefined, { 'lock-token': lock.headers['lock-token'] }),
    );
    const ask = `<propfind xmlns="DAV:"><prop><getlastmodified/><x xmlns="a&amp;b"/></prop></propfind>`;
    const found = (await dav.send('PROPFIND', 'a.jpg', ask)).bytes.toString();
    assert.match(found, new RegExp(`${date}.*200 OK.*<x xmlns="a&#38;b"/>.*404`));
    assert.deepEqual(await families(api), { 'a.jpg': [] });
  });

  test('a file from Finder is taken only if it has the length that was announced', async () => {
    const { api, dav } = await member();
    const bytes = uniqueJpeg();
    function sendInChunks(part, length = bytes.length) {
      const request = dav.start('PUT', '/dav/a.jpg', {
        'transfer-encoding': 'chunked',
        'x-expected-entity-length': length,
      });
      request.end(part);
      return answerOf(request);
    }
    for (const part of ['', bytes.subarray(0, 300), Buffer.concat([bytes, bytes])]) {
      expectProblem(400, new RegExp(`but ${part.length} arrived`), await sendInChunks(part));
    }
    expectProblem(400, /size in bytes/, await sendInChunks(bytes, 'many'));
    expectProblem(413, /max_upload/, await sendInChunks(bytes, 2 << 20));
    assert.deepEqual([await dav.list(''), await tiles(api)], [[''], {}]);

    expect(201, await sendInChunks(bytes));
    expect(400, await sendInChunks(bytes.subarray(0, 300)));
    assert.deepEqual((await dav.send('GET', 'a.jpg')).bytes, bytes);
  });

  test('every way of making a path counts against the quota, until the path is deleted', async () => {
    const long = (i) => `d/${'n'.repeat(1000)}${i}.jpg`;
    const same = uniqueJpeg();
    const ways = {
      folders: (dav, i) => dav.send('MKCOL', long(i)),
      'empty files': (dav, i) => dav.send('PUT', long(i), ''),
      litter: (dav, i) => dav.send('PUT', `${long(i)}/.DS_Store`, 'x'),
      duplicates: (dav, i) => dav.send('PUT', long(i), same),
      async locks(dav, i) {
        const answer = await dav.send('LOCK', long(i));
        const token = answer.headers['lock-token'];
        if (token)
          expect(204, await dav.send('UNLOCK', long(i), undefined, { 'lock-token': token }));
        return answer;
      },
      async moves(dav, i) {
        expect(201, await dav.send('MKCOL', `d/${i}`));
        return dav.move(`d/${i}`, long(i));
      },
    };
    const databaseBytes = () =>
      app.sql("SELECT sum(pgsize) AS n FROM dbstat WHERE name LIKE '%path%';")[0].n;
    for (const [way, add] of Object.entries(ways)) {
      const { api, dav } = await member();
      await app.admin('user', 'quota', api.name, '200K');
      expect(201, await dav.send('MKCOL', 'd'));
      const before = databaseBytes();
      let count = 0;
      let answer;
      do answer = await add(dav, count++);
      while (answer.status === 201 && count < 100);
      expectProblem(507, /quota/, answer);
      assert.ok(count > 10 && databaseBytes() - before < 300 * 1024, way);

      expect(204, await dav.send('DELETE', 'd'));
      expect(201, await dav.send('MKCOL', 'd'));
      expect(201, await add(dav, count));
    }
  });

  test('what cannot be done is refused with its cause, and stores nothing', async () => {
    const { api, dav } = await member();
    await dav.put('d/Thumbs.db', 'litter');
    const jpeg = uniqueJpeg();
    const many = `<prop xmlns="DAV:">${'<a/>'.repeat(65)}</prop>`;
    const cases = [
      [405, /already/, 'MKCOL', 'd'],
      [409, /above/, 'MKCOL', 'no/such'],
      [405, /folder/, 'PUT', 'd', jpeg],
      [409, /is a file/, 'PUT', 'd/Thumbs.db/x/a.jpg', jpeg],
      [400, /at most 1024/, 'PUT', 'a'.repeat(1025), jpeg],
      [400, /at most 64/, 'PUT', 'a/'.repeat(65), jpeg],
      [413, /max_upload/, 'PUT', 'a.jpg', Buffer.alloc((1 << 20) + 1)],
      [400, /whole/, 'PUT', 'a.jpg', jpeg, { 'content-range': 'bytes 0-1/9' }],
      [400, /Unix seconds/, 'PUT', 'a.jpg', jpeg, { 'x-oc-mtime': 'noon' }],
      [460, /checksum/, 'PUT', 'a.jpg', jpeg, { 'oc-checksum': 'SHA1:<b>' }],
      [412, /expects/, 'PUT', 'd/Thumbs.db', jpeg, { 'if-none-match': '*' }],
      [403, /Depth/, 'PROPFIND', '', undefined, { depth: 'infinity' }],
      [400, /well-formed/, 'PROPFIND', '', '<a>'],
      [400, /DOCTYPE/, 'PROPFIND', '', '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'],
      [400, /64 properties/, 'PROPFIND', '', many],
      [403, /top/, 'DELETE', '/'],
      [400, /Destination/, 'MOVE', 'd', undefined, { destination: 'http://host/photos/d' }],
      [400, /"\.\."/, 'MOVE', 'd', undefined, { destination: '/dav/%2e%2e/d' }],
      [403, /itself/, 'MOVE', 'd', undefined, { destination: '/dav/d/e' }],
      [409, /not kept/, 'MOVE', 'd/Thumbs.db', undefined, { destination: '/dav/a.jpg' }],
    ];
    for (const [status, detail, ...request] of cases) {
      expectProblem(status, detail, await dav.send(...request));
    }
    await app.admin('user', 'quota', api.name, '100');
    expectProblem(507, /quota/, await dav.send('PUT', 'a.jpg', jpeg));
    assert.deepEqual(await dav.list(''), ['', 'd/']);
    assert.deepEqual(await tiles(api), {});
  });

  test('a big folder is listed whole, in pieces', async () => {
    const { api, dav } = await member();
    await dav.put('big/first', '');
    await app.stop();
    app.sql(`INSERT INTO paths (owner_key, way, folder, name, is_folder, size_bytes, modified_ms,
      is_origin) SELECT key, 'WebDAV', 'big/', value, 0, 0, 0, 0
      FROM users, generate_series(2, 3000) WHERE name = '${api.name}';`);
    await app.start();
    assert.equal(new Set(await dav.list('big')).size, 3001);
    const { stdout } = await rclone(api, 'owncloud', 'lsf', ':webdav:big');
    assert.equal(stdout.trim().split('\n').length, 3000);
  });
});
