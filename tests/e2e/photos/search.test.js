// Edits, search, filters and months.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { truncatedJpeg, uniqueJpeg, withTags } from '../../support/fixtures.js';
import { albumOf, idsAt } from '../../support/links.js';
import { checkAndClose } from '../../support/sources.js';

describe('search', () => {
  let app;
  let ann;
  const edit = (photo, fields) => ann.request('PATCH', `/photos/${photo.id}`, fields);
  const find = (text, client = ann) => idsAt(client, `/photos?q=${encodeURIComponent(text)}`);

  before(async () => {
    ({ app, ann } = await startWithMember());
  });
  after(() => checkAndClose(app));

  test("an edit covers what the file says, and null brings the file's word back", async () => {
    const tags = ['-DateTimeOriginal=2020:01:02 03:04:05', '-ImageDescription=from the file'];
    const photo = await ann.add(withTags(uniqueJpeg(), ...tags));
    const fields = { caption: '<b>two\nlines</b>', takenAt: '1969-07-20T20:17:40-05:00' };
    const edited = expect(200, await edit(photo, { ...fields, favourite: true }));
    assert.deepEqual(
      [edited.caption, edited.takenAt, edited.sortAt, edited.favourite],
      [fields.caption, fields.takenAt, fields.takenAt, true],
    );
    await app.admin('rerender');
    assert.equal((await ann.settled(photo.id)).takenAt, fields.takenAt);
    assert.deepEqual(await idsAt(ann, '/photos?favourite=true&to=1969-07-20'), [photo.id]);

    assert.equal(expect(200, await edit(photo, { caption: '' })).caption, null);
    const reverted = expect(200, await edit(photo, { caption: null, takenAt: null }));
    assert.deepEqual([reverted.caption, reverted.takenAt], [photo.caption, photo.takenAt]);
    const { history } = expect(200, await ann.get(`/photos/${photo.id}/history`));
    assert.match(JSON.stringify(history), /the caption.*the date/);
  });

  test('a bad edit names its fault and changes nothing', async () => {
    const photo = await ann.add(uniqueJpeg());
    const dates = [
      '',
      '2023-02-30',
      '2023-1-1',
      '2023-01-01T24:00',
      '2023-01-01T10:00+15:00',
      '23',
    ];
    for (const [detail, fields] of [
      ...dates.map((takenAt) => [/takenAt/, { takenAt }]),
      [/no field "favorite".*favourite/, { favorite: true }],
      [/true or false/, { favourite: 'yes' }],
    ]) {
      expectProblem(400, detail, await edit(photo, { caption: 'not kept', ...fields }));
    }
    expectProblem(400, /4000 bytes/, await edit(photo, { caption: 'x'.repeat(4001) }));
    assert.equal((await ann.settled(photo.id)).caption, null);
  });

  test('any script is found, without its accents or its case', async () => {
    for (const [name, ...searches] of [
      ['Génie, 100%.jpg', 'genie', 'GÉN', 'ge\u0301nie 100%'],
      ['微信图片北京天安门.jpg', '北京', '门', '图片 天安门'],
      ['Ακρόπολης.jpg', 'ακροπολησ', 'ΑΚΡΟ'],
      ['Ёлка в Москве.jpg', 'елка москв'],
      ['Łódź Straße Ærø.jpg', 'lodz strasse aero'],
      ['ทะเลภูเก็ต.jpg', 'ภูเก็ต'],
      ['제주도여행.jpg', '여행'],
      ['مَسْجِد.jpg', 'مسجد'],
      ['DSC04217.jpg', 'dsc04217.JPG', '0421'],
      ['ＦＵＬＬ 🎂.jpg', 'full', '🎂'],
    ]) {
      const { id } = expect(202, await ann.upload(uniqueJpeg(), name));
      for (const text of searches) assert.deepEqual(await find(text), [id], text);
    }
    for (const text of ['京北', 'enie', 'genie 北京']) assert.deepEqual(await find(text), [], text);
  });

  test('the start of a word finds it, however many other words start so', async () => {
    const { id } = await ann.add(uniqueJpeg());
    const other = await ann.add(uniqueJpeg(), 'walkz.jpg');
    const endings = [...'abcdefghijk'];
    for (const count of [1, 7, 8, 9, 11]) {
      const words = endings.slice(0, count).map((ending) => `walks${ending}`);
      expect(200, await edit(other, { caption: words.slice(0, -1).join(' ') }));
      expect(200, await edit({ id }, { caption: `7${words.at(-1)}` }));
      const all = count > 1 ? [other.id, id] : [id];
      assert.deepEqual(await find('walks'), all, `${count} words`);
      assert.deepEqual(await find('7walks'), [id], `${count} words`);
      assert.deepEqual(await find('wa'), [other.id, id]);
    }
  });

  test('punctuation and the words of the query language are harmless', async () => {
    const { id } = await ann.add(uniqueJpeg(), 'near and not.jpg');
    for (const text of [
      'NEAR(',
      '"near',
      'near*',
      'AND NOT',
      '-near',
      '^near',
      'near:',
      "near';--",
    ]) {
      assert.deepEqual(await find(text), [id], text);
    }
    for (const text of ['"', '*', '_o1', '()', '\0', '%'])
      assert.deepEqual(await find(text), [], text);
    expect(200, await ann.get('/photos?q=%ff%fe'));
    expectProblem(400, /16 words/, await ann.get(`/photos?q=${'a+'.repeat(17)}`));
    expectProblem(400, /500 bytes/, await ann.get(`/photos?q=${'a'.repeat(501)}`));
  });

  test('captions, cameras and albums are found as they change, and only by their owner', async () => {
    const photo = await ann.add(withTags(uniqueJpeg(), '-Make=Lumio', '-Model=Q7'));
    const album = await albumOf(ann, 'Lisbon', [photo]);
    expect(200, await edit(photo, { caption: 'yellow tram' }));
    assert.deepEqual(await find('lumio lisb tram'), [photo.id]);
    assert.deepEqual(await find('tram', await app.addUser('bob')), []);

    expect(200, await ann.request('PATCH', `/albums/${album.id}`, { title: 'Porto' }));
    expect(200, await edit(photo, { caption: 'bridge', takenAt: '2001-02-03' }));
    assert.deepEqual([await find('lisbon'), await find('tram')], [[], []]);
    assert.deepEqual(await find('porto bridge'), [photo.id]);
    expect(200, await ann.post(`/albums/${album.id}/photos/remove`, { photoIds: [photo.id] }));
    assert.deepEqual(await find('porto'), []);

    expect(204, await ann.delete(`/photos/${photo.id}`));
    assert.deepEqual(await find('bridge'), []);
    assert.deepEqual(await idsAt(ann, '/photos?q=bridge&trash=true'), [photo.id]);
    expect(204, await ann.delete(`/photos/${photo.id}?permanent=true`));
    assert.equal(app.count("search_postings WHERE term = 'bridge'"), 0);
  });

  test('pages, months and filters agree, with a search and without', async () => {
    const cat = await app.addUser('cat');
    const days = [
      '2024-08-01',
      '2024-07-31T23:59:59',
      '2024-07-01',
      '2024-07-01',
      '1950-12-31T12:00',
    ];
    const ids = [];
    for (const takenAt of [...days].reverse()) {
      const { id } = await cat.add(uniqueJpeg(), 'heron.jpg');
      expect(200, await cat.request('PATCH', `/photos/${id}`, { takenAt }));
      ids.unshift(id);
    }
    const broken = await cat.add(truncatedJpeg(), 'heron.jpg');

    for (const filter of [
      'status=ready',
      'q=heron&status=ready',
      'kind=photo,video',
      'to=2024',
      'q=he+jpg&status=ready,blocked',
    ]) {
      const paged = [];
      for (let cursor = ''; cursor !== null; ) {
        const { json } = await cat.get(`/photos?${filter}&limit=2&cursor=${cursor}`);
        paged.push(...json.data.map(({ id }) => id));
        cursor = json.next;
      }
      assert.deepEqual(paged, ids, filter);
      assert.deepEqual(expect(200, await cat.get(`/months?${filter}`)), [
        { month: '2024-08', count: 1 },
        { month: '2024-07', count: 3 },
        { month: '1950-12', count: 1 },
      ]);
      const july = `/photos?from=2024-07&to=2024-07&${filter}`;
      assert.deepEqual(await idsAt(cat, july), ids.slice(1, 4), filter);
      assert.deepEqual(await idsAt(cat, `${july}&skip=2`), [ids[3]], filter);
    }
    assert.deepEqual(await idsAt(cat, '/photos?q=heron&status=failed'), [broken.id]);
    assert.deepEqual(await idsAt(cat, '/photos?kind=video'), []);
    expectProblem(400, /kind must be one of/, await cat.get('/photos?kind=movie'));
    expectProblem(400, /\?from= must be a date/, await cat.get('/months?from=July'));
  });

  test('fsck notices a lost part of the index, and mends it', async () => {
    for (const table of ['search_postings', 'search_documents', 'search_columns']) {
      await app.stop();
      app.sql(`DELETE FROM ${table};`);
      await app.start();
      assert.match((await app.cli(['fsck'])).stdout, /search_index_differs/, table);
      await app.cli(['fsck', '--repair']);
      assert.equal((await find('北京')).length, 1, table);
    }
  });
});
