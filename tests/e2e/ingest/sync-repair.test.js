// What a sync can tell from WebDAV's listing: whether its files arrived whole, and which are lost.
// Runs on: release.
import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { startAppliance } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { addDavMember, idle, rclone, tiles, tryRclone } from '../../support/dav.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { transferFor, tree } from '../../support/imports.js';
import { fsck, originalOf, rot } from '../../support/maintenance.js';
import { checkAndClose } from '../../support/sources.js';

const putsOf = ({ methods }) => methods.filter((method) => method === 'PUT').length;
const md5 = (bytes) => createHash('md5').update(bytes).digest('hex');
const jpegsNamed = (...names) => Object.fromEntries(names.map((name) => [name, uniqueJpeg()]));

describe('a sync', () => {
  let app;
  before(async () => {
    app = await startAppliance();
  });
  after(() => checkAndClose(app));

  const member = () => addDavMember(app);

  /** Leaves the paths as a release without MD5 did. */
  async function forgetChecksums() {
    await idle(app);
    await app.stop();
    app.sql("UPDATE paths SET md5 = NULL, sha1 = iif(name = 'a.jpg', sha1, NULL);");
    await app.start();
  }

  /** Loses three of four photos in different ways, and deletes one of those for good. */
  async function loseSome(api) {
    const photos = await tiles(api);
    rot(originalOf(app, photos['rotten.jpg']));
    for (const name of ['missing.jpg', 'purged.jpg']) fs.rmSync(originalOf(app, photos[name]));
    await fsck(app, '--repair');
    expect(204, await api.delete(`/photos/${photos['purged.jpg'].id}?permanent=true`));
    return photos;
  }

  async function assertAllServed(api, files) {
    const photos = await tiles(api);
    assert.deepEqual(Object.keys(photos).sort(), Object.keys(files).sort());
    for (const [name, bytes] of Object.entries(files)) {
      assert.deepEqual((await api.get(photos[name].originalUrl)).bytes, bytes, name);
    }
  }

  for (const [vendor, ...flags] of [['other'], ['owncloud', '--update'], ['owncloud', '-c']]) {
    test(`sends lost files again, which repairs them: rclone ${vendor} ${flags}`, async () => {
      const { api, dav } = await member();
      const files = jpegsNamed('good.jpg', 'rotten.jpg', 'missing.jpg', 'purged.jpg');
      const source = tree(app, files);
      const copy = () => rclone(api, vendor, 'copy', ...flags, source, ':webdav:Phone');
      await copy();
      const before = await loseSome(api);

      assert.equal((await dav.list('Phone')).length, 5, 'a two-way sync deletes what is unlisted');
      const back = await tryRclone(api, vendor, 'copy', ':webdav:Phone', source);
      assert.notEqual(back.status, 0);
      for (const [name, bytes] of Object.entries(files)) {
        assert.deepEqual(fs.readFileSync(`${source}/${name}`), bytes, 'the good copy stays');
      }
      expectProblem(404, /Send it again/, await dav.send('GET', 'Phone/purged.jpg'));
      const check = await tryRclone(api, vendor, 'check', source, ':webdav:Phone');
      assert.match(check.stderr, /3 differences found/);

      await app.admin('user', 'quota', api.name, `${4 * files['good.jpg'].length}`);
      assert.equal(putsOf(await copy()), 3);
      await assertAllServed(api, files);
      assert.equal((await tiles(api))['rotten.jpg'].id, before['rotten.jpg'].id);
      assert.equal(putsOf(await copy()), 0);
    });
  }

  test('by import sends lost files again too, with no flag', async () => {
    const { api } = await member();
    const files = jpegsNamed('good.jpg', 'rotten.jpg', 'missing.jpg', 'purged.jpg');
    const source = tree(app, files);
    await transferFor(api, 'import', source);
    await loseSome(api);
    assert.equal((await transferFor(api, 'import', source)).imported, 3);
    await assertAllServed(api, files);
  });

  for (const isOld of [false, true]) {
    test(`compares hashes of what any client sent${isOld ? ' before an upgrade' : ''}`, async () => {
      const { api, dav } = await member();
      const files = { ...jpegsNamed('a.jpg', 'c/d.jpg'), 'b.jpg': uniqueJpeg(randomBytes(9e6)) };
      for (const [name, bytes] of Object.entries(files)) await dav.put(name, bytes);
      if (isOld) await forgetChecksums();

      const single = await rclone(api, 'owncloud', 'md5sum', ':webdav:c/d.jpg');
      assert.equal(single.stdout, `${md5(files['c/d.jpg'])}  d.jpg\n`);
      const source = tree(app, files);
      const same = await rclone(api, 'owncloud', 'check', source, ':webdav:');
      assert.doesNotMatch(same.stderr, /could not be checked/);

      for (const name of Object.keys(files)) rot(`${source}/${name}`);
      for (const vendor of ['owncloud', 'nextcloud']) {
        const changed = await tryRclone(api, vendor, 'check', source, ':webdav:');
        assert.match(changed.stderr, /3 differences found/);
      }
      assert.equal(putsOf(await rclone(api, 'owncloud', 'copy', '-c', source, ':webdav:')), 3);
      const owner = `(SELECT key FROM users WHERE name = '${api.name}')`;
      assert.equal(app.count(`paths WHERE owner_key = ${owner} AND md5 NOT NULL`), 3);
    });
  }

  test('leaves less of the quota for uploads when its paths take some', async () => {
    const { api, dav } = await member();
    await app.admin('user', 'quota', api.name, '100K');
    for (let i = 0; i < 10; i++) await dav.put(`d/${'n'.repeat(1000)}${i}`, '');
    const bytes = uniqueJpeg(Buffer.alloc(50_000));
    expectProblem(507, /WebDAV/, await api.upload(bytes));
    expect(204, await dav.send('DELETE', 'd'));
    await api.addReady(bytes);
  });

  test('finds and repairs a file that was damaged before it had checksums', async () => {
    const { api } = await member();
    const files = jpegsNamed('a.jpg', 'b.jpg', 'c.jpg');
    const source = tree(app, files);
    const copy = () => rclone(api, 'owncloud', 'copy', source, ':webdav:');
    await copy();
    await forgetChecksums();
    rot(originalOf(app, (await tiles(api))['b.jpg']));
    assert.equal(putsOf(await copy()), 1);
    await assertAllServed(api, files);
  });
});
