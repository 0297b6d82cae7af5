// Editing a photo's title, tags, people, rating, place and archive, and who is shown them.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { purge } from '../../support/backups.js';
import { expect, expectProblem } from '../../support/client.js';
import { idle, tiles } from '../../support/dav.js';
import { uniqueJpeg, withTags } from '../../support/fixtures.js';
import { albumOf, idsAt, visit } from '../../support/links.js';
import { assertSound } from '../../support/maintenance.js';

const FROM_FILE = {
  title: 'Pier',
  tags: ['sea'],
  people: [],
  rating: 5,
  place: null,
  archived: false,
};
const EDITS = {
  title: 'Héron',
  tags: ['Travel/Portugal', 'a "b" \\n'],
  people: ['Mira'],
  rating: 0,
  place: { latitude: 0, longitude: -45.25, name: null, region: null, country: null },
  archived: true,
};

let app;
let ann;

const add = () => ann.addReady(withTags(uniqueJpeg(), '-Title=Pier', '-Subject=sea', '-Rating=5'));
const edit = ({ id }, fields) => ann.request('PATCH', `/photos/${id}`, fields);
const fieldsOf = (photo) => Object.fromEntries(Object.keys(EDITS).map((key) => [key, photo[key]]));

describe('annotations', () => {
  before(async () => {
    ({ app, ann } = await startWithMember());
  });
  after(() => app.close());

  test('an edit hides the value of the file until it is set to null', async () => {
    const photo = await add();
    assert.deepEqual(fieldsOf(expect(200, await edit(photo, EDITS))), EDITS);
    const query = 'tag=portugal&person=mira&rating=0&q=heron&archived=true';
    assert.deepEqual(await idsAt(ann, `/photos?${query}`), [photo.id]);
    assert.equal(expect(200, await ann.get(`/months?${query}`))[0].count, 1);
    assert.deepEqual([await idsAt(ann, '/photos'), await idsAt(ann, '/months')], [[], []]);
    await assertSound(app);

    const nulls = Object.fromEntries(Object.keys(EDITS).map((key) => [key, null]));
    assert.deepEqual(fieldsOf(expect(200, await edit(photo, nulls))), FROM_FILE);
    const untidy = { tags: [' sea ', 'SEA', '', 'two\nlines'], title: '' };
    const { tags, title } = expect(200, await edit(photo, untidy));
    assert.deepEqual([tags, title], [['sea', 'two lines'], null]);
  });

  test('a bad edit or filter names its fault and changes nothing', async () => {
    const photo = await add();
    const many = (count, length) =>
      Array.from({ length: count }, (_, i) => `${i}`.padEnd(length, 'x'));
    for (const [detail, fields] of [
      [/"title" must be a string/, { title: 5 }],
      [/1023 bytes/, { title: 'é'.repeat(512) }],
      [/"tags" must be an array/, { tags: 'sea' }],
      [/"people" must be an array/, { people: [1] }],
      [/tag may have at most 500 bytes/, { tags: many(1, 501) }],
      [/at most 500 tags/, { tags: many(501, 1) }],
      [/8191 bytes together/, { people: many(20, 500) }],
      ...[6, -1, 2.5, '3'].map((rating) => [/"rating" must/, { rating }]),
      [/"archived" must/, { archived: 'yes' }],
      ...[{ latitude: 91, longitude: 0 }, { latitude: 1 }, 'Lisbon'].map((place) => [
        /"place" needs/,
        { place },
      ]),
    ]) {
      expectProblem(400, detail, await edit(photo, { ...EDITS, ...fields }));
    }
    assert.deepEqual(fieldsOf(await ann.settled(photo.id)), FROM_FILE);
    expectProblem(400, /rating/, await ann.get('/photos?rating=6'));
    expectProblem(400, /archived/, await ann.get('/photos?archived=maybe'));
  });

  test('a restored photo has its edits, and below them what was imported', async () => {
    const folder = path.join(app.folder, 'Takeout');
    const imported = { description: 'Kites', people: [{ name: 'Ali' }], archived: true };
    fs.mkdirSync(folder);
    fs.writeFileSync(path.join(folder, 'kites.jpg'), uniqueJpeg());
    fs.writeFileSync(
      path.join(folder, 'kites.jpg.json'),
      JSON.stringify({
        title: 'kites.jpg',
        photoTakenTime: { timestamp: '1311075398' },
        ...imported,
      }),
    );
    await app.admin('import', folder, '--user', 'ann');
    const { 'kites.jpg': photo } = await tiles(ann, '&archived=true');
    expect(200, await edit(photo, { ...EDITS, archived: false }));
    const vault = path.join(app.folder, 'vault');
    await app.admin('backup', vault);
    await purge(ann, photo);
    await app.admin('restore', vault, '--photo', photo.id);
    await idle(app);

    assert.deepEqual(fieldsOf(await ann.settled(photo.id)), { ...EDITS, archived: false });
    const below = expect(200, await edit(photo, { people: null, archived: null }));
    assert.deepEqual(
      [below.caption, below.people, below.archived, below.dateSource],
      ['Kites', ['Ali'], true, 'sidecar'],
    );
  });

  test('a member is not told what is archived, nor a visitor the tags or the place', async () => {
    const bob = await app.addUser('bob');
    const photo = await add();
    expect(200, await edit(photo, EDITS));
    const album = await albumOf(ann, 'Birds', [photo]);
    expect(200, await ann.request('PUT', `/albums/${album.id}/members/bob`, { role: 'view' }));

    const [seen] = expect(200, await bob.get(`/photos?album=${album.id}&archived=false`));
    assert.deepEqual(fieldsOf(seen), { ...EDITS, archived: undefined });
    assert.deepEqual(await idsAt(bob, `/photos?album=${album.id}&archived=true`), []);
    assert.deepEqual(await idsAt(bob, '/photos?person=Mira'), []);

    const hidden = { title: 'Héron', tags: [], people: [], rating: null, archived: undefined };
    for (const allowLocation of [false, true]) {
      const visitor = await visit(ann, { albumId: album.id, allowLocation });
      const [shown] = expect(200, await visitor.get('/photos'));
      assert.deepEqual(fieldsOf(shown), { ...hidden, place: allowLocation ? EDITS.place : null });
    }
  });
});
