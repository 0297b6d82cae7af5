// WebDAV's copies, locks and dead properties: by Debian's litmus, and against their limits.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { launch, startAppliance } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { addDavMember, davUrl, tiles } from '../../support/dav.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { checkAndClose } from '../../support/sources.js';

const SHARED = '<lockinfo xmlns="DAV:"><lockscope><shared/></lockscope></lockinfo>';
const setting = (properties) =>
  `<D:propertyupdate xmlns:D="DAV:" xmlns="x"><D:set><D:prop>${properties}</D:prop></D:set></D:propertyupdate>`;
const copy = (dav, from, to) => dav.send('COPY', from, undefined, { destination: davUrl(to) });
const propertiesOf = async (dav, file) => (await dav.send('PROPFIND', file)).bytes.toString();

describe('all of WebDAV', () => {
  let app;
  before(async () => {
    app = await startAppliance(undefined, { rate_limit: 0 });
  });
  after(() => checkAndClose(app));

  for (const root of ['/dav/', '/remote.php/dav/files/USER/']) {
    test(`litmus passes its five suites at ${root}`, async () => {
      const { api } = await addDavMember(app);
      const url = `${app.url}${root.replace('USER', api.name)}`;
      const cwd = fs.mkdtempSync(path.join(app.folder, 'litmus-'));
      const env = { PATH: process.env.PATH };
      const run = await launch(['litmus', '-k', url, api.name, api.token], { cwd, env }).ended;
      assert.equal(
        run.stdout.match(/passed, 0 failed/g)?.length,
        5,
        run.stdout.match(/.*FAIL.*/g)?.join('\n'),
      );
      assert.doesNotMatch(run.stdout, /SKIPPED|skipped/);
    });
  }

  test('a copy is one more path for the same photo, with its properties', async () => {
    const { api, dav } = await addDavMember(app);
    const bytes = uniqueJpeg();
    await dav.put('é/b/1.jpg', bytes);
    expect(207, await dav.send('PROPPATCH', 'é/b/1.jpg', setting('<mood>calm</mood>')));
    expect(201, await copy(dav, 'é', 'ÿ'));
    expect(204, await dav.send('DELETE', 'é'));
    expect(201, await dav.move('ÿ/b', 'c'));
    assert.deepEqual(Object.keys(await tiles(api)), ['1.jpg']);
    assert.deepEqual((await dav.send('GET', 'c/1.jpg')).bytes, bytes);
    await dav.put('c/1.jpg', uniqueJpeg());
    assert.match(await propertiesOf(dav, 'c/1.jpg'), /<mood xmlns="x">calm<\/mood>/);
  });

  test('a lock holds against every change, outlives a restart, and expires', async () => {
    const { dav } = await addDavMember(app);
    await dav.put('d/a.jpg', uniqueJpeg());
    await dav.put('b.jpg', uniqueJpeg());
    const lock = await dav.send('LOCK', 'd/a.jpg', undefined, { timeout: 'Infinite' });
    assert.match(lock.bytes.toString(), /Second-3600/);
    await app.restart();
    for (const answer of [
      await dav.send('PUT', 'd/a.jpg', uniqueJpeg()),
      await dav.send('PROPPATCH', 'd/a.jpg', setting('<a/>')),
      await dav.send('DELETE', 'd'),
      await dav.send('LOCK', 'd'),
      await dav.move('d', 'e'),
      await dav.move('b.jpg', 'd'),
      await copy(dav, 'b.jpg', 'd/a.jpg'),
    ]) {
      expectProblem(423, /locked/, answer);
    }
    await dav.put('d/a.jpg.xmp', 'beside it');
    await (await addDavMember(app)).dav.put('d/a.jpg', uniqueJpeg());

    await app.stop();
    app.sql('UPDATE dav_locks SET expires_steady = 1;');
    await app.start();
    expect(204, await dav.send('DELETE', 'd'));
  });

  test('a refused property changes nothing, and each limit is named', async () => {
    const { dav } = await addDavMember(app);
    await dav.put('a', '');
    const patch = (properties) => dav.send('PROPPATCH', 'a', setting(properties));
    const sized = (name, size) => `<${name}>${'v'.repeat(size)}</${name}>`;
    assert.match((await patch('<kept/><D:getetag/>')).bytes.toString(), /getetag.*403.*kept.*424/);
    expectProblem(413, /at most 4 KiB/, await patch(sized('kept', 5000)));
    const five = ['kept', 'b', 'c', 'd', 'e'].map((name) => sized(name, 4000));
    expectProblem(413, /16 KiB together/, await patch(five.join('')));
    assert.doesNotMatch(await propertiesOf(dav, 'a'), /kept/);

    expect(207, await patch(Array.from({ length: 64 }, (_, i) => `<p${i}/>`).join('')));
    expectProblem(413, /at most 64 properties/, await patch('<more/>'));
    for (let i = 0; i < 8; i++) expect(200, await dav.send('LOCK', 'a', SHARED));
    expectProblem(423, /At most 8 locks/, await dav.send('LOCK', 'a', SHARED));
    expectProblem(400, /If header/, await dav.send('PUT', 'b', '', { if: '(<open' }));
  });

  test('properties, locks and copies count against the quota, until they are deleted', async () => {
    const large = 'v'.repeat(4000);
    const ways = {
      properties: (dav, i) => dav.send('PROPPATCH', `d/${i}`, setting(`<a>${large}</a>`)),
      locks: (dav, i) =>
        dav.send('LOCK', `d/${i}`, `<lockinfo xmlns="DAV:"><owner>${large}</owner></lockinfo>`),
      copies: (dav, i) => copy(dav, 'd', `e/${i}`),
    };
    for (const [way, add] of Object.entries(ways)) {
      const { api, dav } = await addDavMember(app);
      await app.admin('user', 'quota', api.name, '50K');
      expect(201, await dav.send('MKCOL', 'e'));
      for (let i = 0; i < 20; i++) await dav.put(`d/${i}`, '');
      const answers = [];
      for (let i = 0; i < 20; i++) answers.push(await add(dav, i));
      assert.ok(answers[0].status < 300, way);
      expectProblem(507, /quota/, answers.at(-1));

      const tokens = answers.map((answer) => answer.headers['lock-token']).filter(Boolean);
      const held = `(Not <DAV:no-lock>)${tokens.map((token) => ` (${token})`).join('')}`;
      for (const folder of ['d', 'e'])
        expect(204, await dav.send('DELETE', folder, undefined, { if: held }));
      const cost = `SELECT cost_bytes FROM path_usage JOIN users ON key = owner_key WHERE name = '${api.name}';`;
      assert.deepEqual(app.sql(cost), [{ cost_bytes: 0 }], way);
    }
  });
});
