// Documents, and the words that are read from them and from pictures.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { needsRelease, startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { idle } from '../../support/dav.js';
import { lockedPdf, pdf, printed, textNow, textOf } from '../../support/documents.js';
import { convert, pipe, uniqueJpeg } from '../../support/fixtures.js';
import { idsAt, visit } from '../../support/links.js';
import { assertSound, statusOf } from '../../support/maintenance.js';
import { until } from '../../support/wait.js';

const SIGN = 'Harbour ferry tickets\nPlease queue behind the gate';
const CLAUSE = 'The tenant shall water the geraniums on every second Tuesday';
const ENGLISH = { ocr_languages: 'eng' };

const scanOf = (words, options = []) => printed(words, ['-type', 'Grayscale', ...options], 'jpg');
const jobsOf = (app, { id }) =>
  app.log.filter((line) => line.consumer === 'text' && line.photoId === id).length;

describe('text', () => {
  let app;
  let ann;
  before(async () => {
    ({ app, ann } = await startWithMember(null, ENGLISH));
  });
  after(() => app.close());

  test('the words in a picture are read whichever way it is turned, and are found', async () => {
    const ids = [];
    for (const options of ['-negate', '-rotate 90', '-rotate 180', '-rotate 263']) {
      const photo = await ann.addReady(printed(SIGN, options.split(' ')), 'sign.png');
      assert.equal((await textOf(ann, photo)).replace(/\n+/, '\n'), SIGN, options);
      ids.unshift(photo.id);
    }
    assert.deepEqual(await idsAt(ann, '/photos?q=ferry+tickets'), ids);
    const bob = await app.addUser('bob');
    assert.deepEqual(await idsAt(bob, '/photos?q=ferry'), []);
    expect(404, await bob.get(`/photos/${ids[0]}/text`));
  });

  test('a photo without text gets no job, and noise gives no words', async () => {
    const plain = await ann.addReady(uniqueJpeg());
    assert.equal(await textNow(ann, plain), '');
    const gravel = convert('-seed 1 -size 120x60 xc:gray +noise Random -resize 400% jpg:-');
    const noise = await ann.addReady(gravel, 'Screenshot 1.jpg');
    assert.equal(await textOf(ann, noise), '');
    await until('its job is logged', () => jobsOf(app, noise) === 1);
    assert.equal(jobsOf(app, plain), 0);
  });

  test('a PDF shows its first page, and each page gives its text layer or else is read', async () => {
    const bytes = pdf([{ words: CLAUSE }, { scan: scanOf('Signed by the lighthouse keeper') }]);
    const lease = await ann.addReady(bytes, 'lease.pdf');
    assert.deepEqual([lease.kind, lease.contentType], ['document', 'application/pdf']);
    assert.equal(Math.round((lease.width / lease.height) * 30), 70);
    const page = (await ann.get(lease.thumbs.l)).bytes;
    assert.ok(Number(convert('- -format %[fx:minima] info:', page)) < 0.5, 'its font is drawn');
    assert.equal((await ann.get(lease.previewUrl)).headers['content-type'], 'image/webp');

    const original = await ann.get(lease.originalUrl);
    assert.deepEqual(original.bytes, bytes);
    assert.match(original.headers['content-disposition'], /^attachment/);
    assert.equal(await textOf(ann, lease), `${CLAUSE}\n\nSigned by the lighthouse keeper`);
    assert.deepEqual(await idsAt(ann, '/photos?q=lighthouse&kind=document'), [lease.id]);
  });

  test('only the first 200 pages are read', async () => {
    const pages = [...Array(201)].map((_, i) => ({ words: `${CLAUSE} page${i + 1}` }));
    assert.match(await textOf(ann, await ann.addReady(pdf(pages), 'long.pdf')), /page200$/);
  });

  test('a locked or a broken PDF says so', async () => {
    const locked = await ann.add(lockedPdf(), 'locked.pdf');
    assert.equal(locked.status, 'failed');
    assert.match(locked.message, /This is a PDF that is locked with a password/);
    const bytes = Buffer.from('%PDF-1.4\nand nothing more\n');
    const broken = await ann.add(bytes, 'broken.pdf');
    assert.deepEqual([broken.reason, broken.kind], ['corrupt', 'document']);
    assert.match(broken.message, /The PDF is damaged/);
    assert.deepEqual((await ann.get(broken.originalUrl)).bytes, bytes);
    assert.deepEqual([await textNow(ann, locked), await textNow(ann, broken)], [null, null]);
  });

  test('a link gives the text only if it gives the file', async () => {
    const document = await ann.addReady(pdf([{ words: CLAUSE }]), 'a.pdf');
    const picture = await ann.addReady(uniqueJpeg());
    await textOf(ann, document);
    for (const [photo, allowDownload, allowLocation, status] of [
      [document, true, true, 200],
      [document, true, false, 403],
      [document, false, true, 403],
      [picture, true, false, 200],
      [picture, false, true, 403],
    ]) {
      const visitor = await visit(ann, { photoId: photo.id, allowDownload, allowLocation });
      expect(status, await visitor.get(`/photos/${photo.id}/text`));
      expect(status, await visitor.get(`/photos/${photo.id}/original`));
    }
  });
});

test('what was uploaded earlier is read once the programs are installed', async (t) => {
  const { app, ann } = await startWithMember(t, { ...ENGLISH, reconcile_every: '1s' });
  const programs = fs.mkdtempSync(path.join(app.folder, 'bin'));
  const install = (name) =>
    fs.symlinkSync(`${pipe('which', [name])}`.trim(), path.join(programs, name));
  await app.restart({ env: { PATH: programs } });
  const sign = await ann.addReady(printed(SIGN), 'sign.png');
  const plain = await ann.addReady(uniqueJpeg());
  const scan = await ann.add(
    pdf([{ scan: scanOf('Lighthouse rent', ['-rotate', '180']) }]),
    'a.pdf',
  );
  assert.deepEqual([scan.reason, scan.kind], ['unsupported_format', 'document']);
  assert.match(scan.message, /apt install poppler-utils/);

  for (const name of ['pdftotext', 'pdftoppm']) install(name);
  await until('the PDF is ready', async () => (await statusOf(ann, scan.id)) === 'ready');
  assert.equal(await textOf(ann, scan), '');
  assert.deepEqual([await textNow(ann, sign), await textNow(ann, plain)], [null, null]);

  install('tesseract');
  assert.match(await textOf(ann, sign), /ferry/);
  assert.equal(await textOf(ann, plain), '');
  await until('the scan is read', () => textNow(ann, scan), 300_000);
  assert.equal(await textNow(ann, scan), 'Lighthouse rent');
  await idle(app);
  assert.deepEqual(await app.admin('dlq', 'list'), []);
  await assertSound(app);
});

const hideFontCache = 'mount -t tmpfs none /var/cache/fontconfig; exec "$@"';
const withoutFontCache = ['unshare', '-rm', 'sh', '-ec', hideFontCache, 'sh'];
const canMount = spawnSync('unshare', [...withoutFontCache.slice(1), 'true']).status === 0;
const needsMounts = { skip: needsRelease.skip || (!canMount && 'nothing can be mounted here') };

test('a PDF is drawn although the cache of fonts is out of date', needsMounts, async (t) => {
  const { ann } = await startWithMember(t, ENGLISH, { wrapper: withoutFontCache });
  const { thumbs } = await ann.addReady(pdf([{ words: CLAUSE }]), 'a.pdf');
  assert.ok(Number(convert('- -format %[fx:minima] info:', (await ann.get(thumbs.l)).bytes)) < 0.5);
});

test('`never` reads only text layers, and `always` also what `auto` has spared', async (t) => {
  const { app, ann } = await startWithMember(t, { ...ENGLISH, ocr: 'never' });
  const small = printed('Parking', ['-resize', '50%', '-extent', '1200x900']);
  const photo = await ann.addReady(small, 'far.png');
  assert.equal(await textOf(ann, await ann.addReady(pdf([{ words: CLAUSE }]), 'a.pdf')), CLAUSE);
  assert.equal(await textNow(ann, photo), null);

  app.settings.ocr = 'auto';
  await app.restart();
  assert.equal(await textOf(ann, photo), '');
  app.settings.ocr = 'always';
  await app.restart();
  assert.equal(await until('it is read', () => textNow(ann, photo), 300_000), 'Parking');

  await app.stop();
  app.settings.ocr_languages = 'eng+xyz';
  const { stdout } = await app.cli(['doctor'], { env: { PATH: process.env.PATH } });
  assert.match(stdout, /lacks the language xyz/);
  app.settings.ocr_languages = '../eng';
  assert.match((await app.cli(['serve'])).stderr, /ocr_languages.*like eng,deu/);
});
