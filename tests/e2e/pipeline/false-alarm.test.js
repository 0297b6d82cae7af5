// The scanner can be wrong. A flagged file is deleted only if its sender is there to be told.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Appliance } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { DavClient, idle, tiles } from '../../support/dav.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { checkAndClose } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const MARK = 'a-harmless-line-that-a-signature-matches';

describe('a flagged picture', () => {
  let app;
  let members = 0;
  before(async () => {
    app = new Appliance(undefined, { watch_settle: '50ms' });
    app.settings.watch_dir = path.join(app.folder, 'watched');
    fs.mkdirSync(app.settings.watch_dir);
    const rule = `Img.Test.Mistake:0:*:${Buffer.from(MARK).toString('hex')}\n`;
    fs.writeFileSync(path.join(app.signatureDir, 'mistake.ndb'), rule);
    await app.start();
  });
  after(() => checkAndClose(app));

  function writeInto(folder, bytes) {
    fs.mkdirSync(folder);
    fs.writeFileSync(path.join(folder, 'a.jpg'), bytes);
    return folder;
  }

  const sources = {
    WebDAV: (api, bytes) => new DavClient(api).put('a.jpg', bytes),
    'an import': (api, bytes) =>
      app.cli(['import', writeInto(path.join(app.folder, api.name), bytes), '--user', api.name]),
    async 'a watched folder'(api, bytes) {
      writeInto(path.join(app.settings.watch_dir, api.name), bytes);
      await until('it is taken', async () => (await api.get('/photos')).data.length > 0);
    },
    async 'WebDAV, while the same bytes from the page wait for their scan'(api, bytes) {
      await app.admin('pause', 'scan');
      expect(202, await api.upload(bytes, 'a.jpg'));
      await new DavClient(api).put('a.jpg', bytes);
      await app.admin('resume', 'scan');
    },
  };

  for (const [source, send] of Object.entries(sources)) {
    test(`from ${source} is kept, is not served, and can be released`, async () => {
      const api = await app.addUser(`member${members++}`);
      const bytes = uniqueJpeg(MARK);
      await send(api, bytes);
      const photo = (await tiles(api))['a.jpg'];
      assert.deepEqual([photo.status, photo.reason, photo.thumbs], ['blocked', 'malware', null]);
      expect(404, await api.get(photo.originalUrl));
      expect(404, await new DavClient(api).send('GET', 'a.jpg'));
      const [notice] = expect(200, await api.get('/notifications'));
      assert.deepEqual([notice.kind, notice.photoId], ['upload_blocked', photo.id]);

      await app.admin('reconcile');
      await app.admin('release', photo.id, '--reason', 'a false alarm');
      await idle(app);
      assert.equal((await api.settled(photo.id)).status, 'ready');
      assert.deepEqual((await api.get(photo.originalUrl)).bytes, bytes);
    });
  }

  test('from the API is rejected and deleted', async () => {
    const api = await app.addUser(`member${members++}`);
    assert.equal((await api.add(uniqueJpeg(MARK))).status, 'rejected');
    await until('its bytes are gone', () => app.files('quarantine').length === 0);
  });

  test('is in a backup, and can be released after a restore', async (t) => {
    const api = await app.addUser(`member${members++}`);
    const bytes = uniqueJpeg(MARK);
    await sources.WebDAV(api, bytes);
    const { id, originalUrl } = (await tiles(api))['a.jpg'];
    await app.admin('backup', path.join(app.folder, 'backup'));

    const restored = new Appliance(t);
    await restored.admin('restore', path.join(app.folder, 'backup'));
    await restored.start();
    await restored.admin('release', id, '--reason', 'a false alarm');
    await idle(restored);
    const owner = await restored.withToken(api.name, 'read');
    assert.deepEqual((await owner.get(originalUrl)).bytes, bytes);
  });
});
