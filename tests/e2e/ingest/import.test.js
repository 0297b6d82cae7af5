// import: of folders, of a Google Takeout, and of all that can be wrong with either.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { Appliance, launch, startAppliance } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { idle } from '../../support/dav.js';
import { eicar, uniqueJpeg, withTags } from '../../support/fixtures.js';
import {
  assertReasons,
  byName,
  listing,
  timelineOf,
  transferFor,
  tree,
  withUtf8Names,
  zipOf,
} from '../../support/imports.js';
import { assertSound, boundByPermissions } from '../../support/maintenance.js';
import { uniqueMovie } from '../../support/pairs.js';

let app;
let boss;
let accounts = 0;
before(async () => {
  app = await startAppliance(null, { max_upload: '100K' });
  boss = await app.addUser('boss', { admin: true });
});
after(() => app.close());

const newMember = () => app.addUser(`member${++accounts}`);
const importFor = (client, ...args) => transferFor(client, 'import', ...args);
const sidecar = (title, description, more) => ({
  title,
  description,
  photoTakenTime: { timestamp: '1560000000' },
  ...more,
});
const JUNE_8 = Date.parse('2019-06-08T13:20:00Z');
const instantOf = (photo) => Date.parse(photo.takenAt);

test('a folder goes in once, unchanged, and each file that is left out is named', async () => {
  const ann = await newMember();
  const twice = uniqueJpeg();
  const root = tree(app, {
    'loose.jpg': uniqueJpeg(),
    '2023/Summer/Génie, 微信 100%.jpg': twice,
    '2024/Summer/copy.JPG': twice,
    'Rome/IMG_1.AAE': '<plist/>',
    'Rome/IMG_1.jpg': uniqueJpeg(),
    'Rome/IMG_1.MOV': uniqueMovie(),
    'Rome/._IMG_1.jpg': 'x',
    'Rome/@eaDir/IMG_1.jpg/thumb.jpg': uniqueJpeg(),
    'Rome/half.jpg.part': 'x',
    'notes.txt': 'x',
    'empty.jpg': '',
  });
  fs.utimesSync(`${root}/loose.jpg`, 1e9, 1e9);
  const untouched = listing(root);
  fs.symlinkSync(root, `${root}/Rome/loop`);
  fs.symlinkSync(app.configFile, `${root}/link.jpg`);
  execFileSync('mkfifo', [`${root}/pipe.jpg`]);
  const latin1 = Buffer.concat([Buffer.from(root), Buffer.from('/caf\xe9.jpg', 'latin1')]);
  fs.writeFileSync(latin1, uniqueJpeg());

  const first = await importFor(ann, root, '--albums-from-folders');
  assert.deepEqual([first.status, first.imported, first.alreadyThere], [0, 6, 1]);
  assertReasons(first.leftOut, {
    '._IMG_1.jpg': /litter/,
    '@eaDir': /litter/,
    'half.jpg.part': /never finished/,
    'notes.txt': /no picture or video by its name/,
    'empty.jpg': /empty/,
    loop: /a link/,
    'link.jpg': /a link/,
    'pipe.jpg': /not a regular file/,
  });
  const photos = byName(await timelineOf(ann));
  assert.deepEqual(
    Object.fromEntries(Object.entries(photos).map(([name, { albums }]) => [name, albums])),
    {
      'loose.jpg': [],
      'caf\ufffd.jpg': [],
      'Génie, 微信 100%.jpg': ['2023/Summer', '2024/Summer'],
      'IMG_1.jpg': ['Rome'],
    },
  );
  assert.equal(photos['IMG_1.jpg'].companions.length, 2);
  assert.match(photos['loose.jpg'].sortAt, /^2001-09-09/);
  assert.deepEqual(await app.admin('dlq', 'list'), []);

  const duplicates = async () =>
    `${(await boss.get('/metrics')).bytes}`.match(/uploads_duplicate_total (\d+)/)[1];
  const sentBefore = await duplicates();
  const second = await importFor(ann, root);
  assert.deepEqual([second.imported, second.alreadyThere], [0, 7]);
  assert.equal(await duplicates(), sentBefore, 'no file is sent again');
  fs.rmSync(latin1);
  assert.deepEqual(listing(root), untouched);

  fs.writeFileSync(`${root}/loose.jpg`, uniqueJpeg());
  fs.utimesSync(`${root}/loose.jpg`, 1e9, 1e9);
  assert.equal((await importFor(ann, root)).imported, 1, 'new bytes of the same size and time');
});

const YEAR = 'Takeout/Google Photos/Photos from 2019';
const ALBUM = 'Takeout/Google Photos/Rome_ again';
const LONG = 'Screenshot_20190608-132000_A_Rather_Long_App_Name';
const WIDE = '海'.repeat(48);

/** Photos in one part and their sidecars in the other, each captioned with the name it is for. */
function takeoutParts() {
  const pairs = [
    ['old.jpg', 'old.jpg.json'],
    ['new.jpg', 'new.jpg.supplemental-metadata.json'],
    ['cut.jpg', 'cut.jpg.supple.json'],
    ['dot.jpg', 'dot.jpg..json'],
    ['bare.jpg', 'bare.json'],
    ['old(1).jpg', 'old.jpg(1).json', 'old.jpg'],
    ['new(1).jpg', 'new.jpg.supplemental-metadata(1).json', 'new.jpg'],
    ['own(2).jpg', 'own(2).jpg.json'],
    [`${LONG}_a.jpg`, `${LONG.slice(0, 46)}(1).json`],
    [`${LONG}_b.jpg`, `${LONG.slice(0, 46)}.json`],
    [`${WIDE}.jpg`, `${WIDE.slice(0, 46)}.json`],
  ];
  const unpaired = ['old-edited.jpg', 'new-modifié.jpg', 'old-edited(1).jpg', 'old-town.jpg'];
  const inAlbum = uniqueJpeg();
  const dated = (time) => withTags(uniqueJpeg(), `-DateTimeOriginal=${time}`);
  const photos = Object.fromEntries(
    [...pairs.map(([name]) => name), ...unpaired].map((name) => [`${YEAR}/${name}`, uniqueJpeg()]),
  );
  const sidecars = Object.fromEntries(
    pairs.map(([name, file, title = name]) => [`${YEAR}/${file}`, sidecar(title, name)]),
  );
  Object.assign(photos, {
    [`${YEAR}/star.jpg`]: inAlbum,
    [`${YEAR}/local.jpg`]: dated('2019:06:08 15:20:00'),
    [`${YEAR}/corrected.jpg`]: dated('2000:01:01 00:00:00'),
    [`${YEAR}/binned.jpg`]: uniqueJpeg(),
    [`${YEAR}/binned.MP4`]: 'its video',
    [`${YEAR}/${'n'.repeat(47)}.jpg`]: uniqueJpeg(),
    [`${ALBUM}/Metadaten.json`]: { title: 'Rome: again' },
  });
  Object.assign(sidecars, {
    [`${ALBUM}/star.jpg`]: inAlbum,
    [`${YEAR}/star.jpg.json`]: `\ufeff${JSON.stringify(
      sidecar('star.jpg', 'Two\nlines', { favorited: true }),
      null,
      2,
    ).replaceAll('\n', '\r\n')}`,
    [`${YEAR}/local.jpg.json`]: sidecar('local.jpg', ''),
    [`${YEAR}/corrected.jpg.json`]: sidecar('corrected.jpg', 'é'.repeat(3000)),
    [`${YEAR}/binned.jpg.json`]: sidecar('binned.jpg', '', { trashed: true }),
    [`${YEAR}/${'n'.repeat(46)}.json`]: sidecar(`${'n'.repeat(60)}.jpg`, ''),
    [`${YEAR}/gone.jpg.json`]: sidecar('gone.jpg', ''),
    [`${YEAR}/metadata.json`]: { title: 'Photos from 2019' },
    [`${YEAR}/new.MP4`]: uniqueMovie(),
    'Takeout/archive_browser.html': 'x',
  });
  return { parts: [photos, sidecars], paired: pairs.map(([name]) => name) };
}

const layouts = {
  'zip parts': (parts) =>
    tree(
      app,
      Object.fromEntries(
        parts.map((part, i) => [`part-${i}.zip`, withUtf8Names(zipOf(app, part))]),
      ),
    ),
  'folders side by side': ([first, second]) => {
    const renamed = Object.entries(second).map(([name, file]) => [name.replace('/', ' 2/'), file]);
    return tree(app, { ...first, ...Object.fromEntries(renamed) });
  },
};
for (const [layout, lay] of Object.entries(layouts)) {
  test(`a Takeout as ${layout} brings its dates, captions, favourites and albums`, async () => {
    const ann = await newMember();
    const { parts, paired } = takeoutParts();
    const summary = await importFor(ann, lay(parts));
    assert.deepEqual([summary.status, summary.failed], [0, []]);
    assertReasons(summary.leftOut, {
      'binned.jpg': /trash of Google/,
      'binned.MP4': /trash of Google/,
      'gone.jpg.json': /is a part missing/,
      'archive_browser.html': /no picture/,
    });

    const photos = byName(await timelineOf(ann));
    for (const name of paired) {
      assert.deepEqual([photos[name].caption, instantOf(photos[name])], [name, JUNE_8]);
    }
    assert.equal(photos['old-edited.jpg'].caption, 'old.jpg');
    assert.equal(photos['new-modifié.jpg'].caption, 'new.jpg');
    assert.equal(photos['old-edited(1).jpg'].caption, 'old(1).jpg');
    assert.deepEqual(
      [photos['old-town.jpg'].caption, photos['old-town.jpg'].takenAt],
      [null, null],
    );
    assert.equal(photos['local.jpg'].takenAt, '2019-06-08T15:20:00');
    assert.equal(instantOf(photos['corrected.jpg']), JUNE_8);
    assert.equal(photos['corrected.jpg'].caption, 'é'.repeat(2000));
    assert.equal(instantOf(photos[`${'n'.repeat(60)}.jpg`]), JUNE_8);
    assert.equal(photos['new.jpg'].companions[0].filename, 'new.MP4');
    const { caption, favourite, albums } = photos['star.jpg'];
    assert.deepEqual([caption, favourite, albums], ['Two\nlines', true, ['Rome: again']]);
    assert.equal(expect(200, await ann.get('/albums')).length, 1);
  });
}

test('each kind of archive is read, whatever the case of its name', async () => {
  const ann = await newMember();
  const tarOf = (files) => execFileSync('tar', ['-cz', '-C', tree(app, files), '.']);
  const root = tree(app, {
    'A.ZIP': zipOf(app, { 'a.jpg': uniqueJpeg() }),
    'B.TGZ': tarOf({ 'b.jpg': uniqueJpeg() }),
    'C.Tar.Gz': tarOf({ 'c.jpg': uniqueJpeg() }),
  });
  const { status, imported, leftOut } = await importFor(ann, root);
  assert.deepEqual([status, imported, leftOut], [0, 3, []]);
});

test('a second run undoes nothing that the owner has done since', async () => {
  const ann = await newMember();
  const files = { 'Rome/metadata.json': { title: 'Rome' } };
  for (const name of ['edited', 'trashed', 'purged', 'mine']) {
    files[`Rome/${name}.jpg`] = uniqueJpeg();
    files[`Rome/${name}.jpg.json`] = sidecar(`${name}.jpg`, 'theirs', { favorited: true });
  }
  const mine = await ann.add(files['Rome/mine.jpg'], 'mine.jpg');
  expect(200, await ann.request('PATCH', `/photos/${mine.id}`, { caption: 'my own' }));
  await importFor(ann, tree(app, files));

  const photos = byName(await timelineOf(ann));
  assert.deepEqual([photos['mine.jpg'].caption, photos['mine.jpg'].albums], ['my own', ['Rome']]);
  const [album] = expect(200, await ann.get('/albums'));
  const { id } = photos['edited.jpg'];
  const undone = { caption: null, favourite: false, takenAt: null };
  expect(200, await ann.request('PATCH', `/photos/${id}`, undone));
  expect(200, await ann.post(`/albums/${album.id}/photos/remove`, { photoIds: [id] }));
  expect(200, await ann.request('PATCH', `/albums/${album.id}`, { title: 'Italy' }));
  expect(204, await ann.delete(`/photos/${photos['trashed.jpg'].id}`));
  expect(204, await ann.delete(`/photos/${photos['purged.jpg'].id}?permanent=true`));
  const edited = byName(await timelineOf(ann));

  const moved = tree(app, { ...files, 'Rome/later.jpg': uniqueJpeg() });
  for (const imported of [1, 0]) {
    const summary = await importFor(ann, moved);
    assert.deepEqual([summary.status, summary.imported], [0, imported]);
    assertReasons(summary.leftOut, { 'trashed.jpg': /trash/, 'purged.jpg': /deleted it/ });
  }
  const { 'later.jpg': later, ...others } = byName(await timelineOf(ann));
  assert.deepEqual(others, edited);
  assert.deepEqual(later.albums, ['Italy']);
});

test('--restore-purged brings back what the owner has deleted, and the summary names it', async () => {
  const ann = await newMember();
  const files = {
    'kept.jpg': uniqueJpeg(),
    'trashed.jpg': uniqueJpeg(),
    'purged.jpg': uniqueJpeg(),
  };
  const root = tree(app, { ...files, 'purged.jpg.xmp': `<x>${ann.name}</x>` });
  await importFor(ann, root);
  const photos = byName(await timelineOf(ann));
  expect(204, await ann.delete(`/photos/${photos['trashed.jpg'].id}`));
  expect(204, await ann.delete(`/photos/${photos['purged.jpg'].id}?permanent=true`));

  const plain = await app.cli(['import', root, '--user', ann.name]);
  assert.match(plain.stdout, /has deleted them: 3\..*--restore-purged/);
  assert.equal((await importFor(ann, root)).deleted, 3);
  assert.equal((await timelineOf(ann)).length, 1);

  const back = await importFor(ann, root, '--restore-purged');
  assert.deepEqual([back.status, back.imported, back.alreadyThere, back.deleted], [0, 3, 1, 0]);
  await idle(app);
  const restored = byName(await timelineOf(ann));
  for (const [name, bytes] of Object.entries(files)) {
    assert.deepEqual((await ann.get(restored[name].originalUrl)).bytes, bytes);
  }
  assert.equal(restored['trashed.jpg'].id, photos['trashed.jpg'].id);
  assert.equal(restored['purged.jpg'].companions.length, 1);
  assert.equal((await importFor(ann, root, '--verify')).status, 0);
});

test('what is hostile, damaged or unreadable is named, and the rest goes in', async () => {
  const ann = await newMember();
  const patched = (zip, from, to) =>
    Buffer.from(zip.toString('latin1').replaceAll(from, to), 'latin1');
  const stored = (files) => zipOf(app, files, '-0');
  const whole = stored({ 'a.jpg': uniqueJpeg(), 'b.jpg': uniqueJpeg() });
  const root = tree(app, {
    'good.jpg': uniqueJpeg(),
    'good.jpg.json': '{"title": "good.jpg", "photoTa',
    'odd.jpg': uniqueJpeg(),
    'odd.jpg.json': sidecar('odd.jpg', 'kept', { photoTakenTime: { timestamp: 'soon' } }),
    'virus.jpg': eicar(),
    'huge.jpg': Buffer.alloc(101 * 1024),
    'secret.jpg': uniqueJpeg(),
    'locked/a.jpg': uniqueJpeg(),
    [`${'deep/'.repeat(64)}a.jpg`]: uniqueJpeg(),
    'cut.zip': whole.subarray(0, whole.length - 100),
    'rot.zip': patched(
      stored({ 'rotten.jpg': uniqueJpeg('1234'), 'after.jpg': uniqueJpeg() }),
      '1234',
      '1235',
    ),
    'slip.zip': patched(stored({ 'up/up/slip.jpg': uniqueJpeg() }), 'up/up/', '../../'),
    'dos.zip': patched(stored({ 'cafe.jpg': uniqueJpeg() }), 'cafe.jpg', 'caf\x82.jpg'),
    'crypt.zip': zipOf(app, { 'crypt.jpg': uniqueJpeg() }, '-P', 'secret'),
    'bomb.zip': zipOf(app, { 'bomb.jpg': Buffer.alloc(80 << 20) }, '-9'),
    'nest.zip': stored({ 'inner.zip': whole }),
  });
  for (const name of ['secret.jpg', 'locked']) fs.chmodSync(`${root}/${name}`, 0);
  const command = app.command('import', root, '--user', ann.name, '--json');
  const run = await launch([...boundByPermissions, ...command]).ended;
  fs.chmodSync(`${root}/locked`, 0o700);
  assert.deepEqual([run.status, run.stderr], [1, '']);

  const summary = JSON.parse(run.stdout).data;
  assertReasons(summary.failed, {
    'good.jpg.json': /not JSON/,
    'odd.jpg.json': /"photoTakenTime" cannot be read/,
    'virus.jpg': /malware/,
    'huge.jpg': /max_upload/,
    'secret.jpg': /Permission denied/,
    locked: /Permission denied/,
    deep: /64 folders deep/,
    'cut.zip': /damaged or cut short/,
    'rotten.jpg': /CRC/,
    'slip.jpg': /may not hold/,
    'crypt.jpg': /encrypted/,
    'bomb.jpg': /100 times its size/,
  });
  assertReasons(summary.leftOut, { 'inner.zip': /no picture/ });
  const photos = byName((await timelineOf(ann)).filter(({ status }) => status !== 'blocked'));
  assert.deepEqual(Object.keys(photos).sort(), ['after.jpg', 'café.jpg', 'good.jpg', 'odd.jpg']);
  assert.equal(photos['odd.jpg'].caption, 'kept');

  fs.writeFileSync(`${root}/good.jpg.json`, JSON.stringify(sidecar('good.jpg', 'mended')));
  await importFor(ann, root);
  assert.equal((await ann.settled(photos['good.jpg'].id)).caption, 'mended');
  await assertSound(app);
});

test('a pause or a full quota stops it, and the same command goes on', async () => {
  const ann = await newMember();
  const files = { 'A/1.jpg': uniqueJpeg(), 'A/2.jpg': uniqueJpeg(), 'A/3.jpg': uniqueJpeg() };
  const root = tree(app, files);
  const run = () => importFor(ann, root, '--albums-from-folders');
  await app.admin('pause', 'uploads');
  const paused = await run();
  await app.admin('resume', 'uploads');
  assert.deepEqual([paused.status, paused.imported, paused.remaining], [1, 0, 3]);
  assert.match(paused.stderr, /the same command goes on from here: An admin has paused/);

  await app.admin('user', 'quota', ann.name, `${files['A/1.jpg'].length + 1}`);
  const full = await run();
  assert.deepEqual([full.status, full.imported, full.remaining], [1, 1, 2]);
  assert.match(full.stderr, /quota/);
  assert.deepEqual((await timelineOf(ann))[0].albums, ['A']);

  await app.admin('user', 'quota', ann.name, 'none');
  const rest = await run();
  assert.deepEqual([rest.status, rest.imported, rest.alreadyThere], [0, 2, 1]);
});

test('with no server, the photos wait for one; under root, as the library’s owner', async (t) => {
  const stopped = new Appliance(t);
  fs.chmodSync(stopped.folder, 0o755);
  fs.mkdirSync(stopped.dataDir);
  const owner = process.getuid() || 65534;
  fs.chownSync(stopped.dataDir, owner, -1);
  await stopped.admin('user', 'add', 'ann');
  const root = tree(stopped, { 'a.jpg': uniqueJpeg() });

  const run = await stopped.cli(['import', root, stopped.dataDir, '--user', 'ann']);
  assert.equal(run.status, 0, run.stderr);
  assert.match(run.stdout, /the library's own data folder.*Imported: 1\..*to be scanned: 1/s);
  assert.match(run.stderr, /1 job is waiting/);
  assert.equal(fs.statSync(stopped.files('quarantine')[0]).uid, owner);

  for (const [args, status, message] of [
    [[root], 2, /--user NAME/],
    [[root, '--user', 'nobody'], 1, /no account/],
    [[path.join(root, 'typo'), '--user', 'ann'], 1, /cannot find .*typo/],
  ]) {
    const refused = await stopped.cli(['import', ...args]);
    assert.equal(refused.status, status);
    assert.match(refused.stderr, message);
  }
});

test('its routes are for the command line, and for no admin’s token', async () => {
  for (const route of ['imports/boss/hashes/00', 'exports/boss/photos']) {
    expectProblem(403, /the command line/, await boss.get(`/admin/${route}`));
  }
});
