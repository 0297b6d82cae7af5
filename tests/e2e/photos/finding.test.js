// The readings of a search's words, the filters of a list, its tags and its suggestions.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { sha256, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, guestOf, share, visit } from '../../support/links.js';
import { checkAndClose } from '../../support/sources.js';
import { until } from '../../support/wait.js';

const at = (latitude, longitude) => ({ latitude, longitude });

/** By a letter that is also the file's name, newest first. `h` has no date but its file's. */
const PHOTOS = {
  h: {},
  a: { takenAt: '2019-05-12T10:00', place: at(48.137, 11.575), tags: ['Travel/Bavaria'] },
  b: { takenAt: '2019-03-01T10:00', place: at(35.011, 135.768), people: ['May Lund'], rating: 4 },
  c: { takenAt: '2005-01-01T10:00', caption: 'Mira’s cake for the class of 2019', tags: ['cake'] },
  d: { takenAt: '1999-12-05T10:00', place: at(40.714, -74.006), people: ['Mira'], tags: ['Cake'] },
  e: { takenAt: '1999-05-12T10:00', place: at(-16.8, 179.99), caption: 'a December to remember' },
  f: { takenAt: '1987', place: at(48.14, 11.58), tags: ['Cake'], archived: true },
};

describe('finding photos', () => {
  let app;
  let ann;
  let bob;
  const photos = {};
  const bytes = {};
  const edit = async (photo, fields, client = ann) =>
    expect(200, await client.request('PATCH', `/photos/${photo.id}`, fields));
  const read = async (path, client = ann) => expect(200, await client.get(path));

  /** The letters of a list, whose months must agree with it. */
  async function listed(query, client = ann) {
    const found = await read(`/photos?${query}`, client);
    const months = found.map(({ sortAt }) => sortAt.slice(0, 7));
    assert.deepEqual(
      await read(`/months?${query}`, client),
      [...new Set(months)].map((month) => ({
        month,
        count: months.filter((it) => it === month).length,
      })),
      query,
    );
    return found.map(({ filename }) => filename[0]).join('');
  }

  async function assertLists(expected, client) {
    const found = {};
    for (const query of Object.keys(expected))
      found[query] = await listed(encodeURI(query), client);
    assert.deepEqual(found, expected);
  }

  before(async () => {
    ({ app, ann } = await startWithMember());
    bob = await app.addUser('bob');
    for (const [letter, fields] of Object.entries(PHOTOS)) {
      bytes[letter] = uniqueJpeg();
      const modified = letter === 'h' ? `&modifiedAt=${Date.UTC(2021, 6, 15)}` : '';
      const answer = await ann.post(`/photos?filename=${letter}.jpg${modified}`, bytes[letter]);
      photos[letter] = await ann.settled(expect(202, answer).id);
      if (letter !== 'h') await edit(photos[letter], fields);
    }
  });
  after(() => checkAndClose(app));

  test('a word is found in each of its readings', () =>
    assertLists({
      'q=2019': 'abc',
      'q=may': 'abe',
      'q=may 2019': 'ab',
      'q=december 1999': 'de',
      'q=Dec 1999 mira': 'd',
      'q=5th december 1999': 'd',
      'q=1999-12-05': 'd',
      'q=12.5.1999': 'de',
      'q=12 may': 'ae',
      'q=20 january': '', // though a word of its caption starts with 20
      'q=cake 1 january': 'c',
      'q=1980s': 'f',
      'q=january': 'c', // a year alone has no month
      'q=jan': '',
      'q=miras': 'c',
      "q=Mira's cake": 'cd',
      'q=photos 1999': 'de',
      'q=videos': '',
      'q=no screenshots 1999': 'de',
      'q=cake without PDFs': 'cdf',
      'q=no videos': '',
    }));

  test('a place is found by its town, region or country, and in other languages', async () => {
    await assertLists({
      'q=munich': 'af',
      'q=München 2019': 'a',
      'q=germ': 'af',
      'q=京都': 'b',
      'q=new york': 'd',
      'q=kyoto munich': '',
    });
    await edit(photos.a, { place: at(35.011, 135.768) });
    await assertLists({ 'q=munich': 'f', 'q=kyoto': 'ab' });
    await edit(photos.a, { place: PHOTOS.a.place });
  });

  test('the filters hold alone and together', async () => {
    const album = await albumOf(ann, 'Ida’s picks', [photos.a, photos.d, photos.f]);
    await assertLists({
      'order=asc': 'edcbah',
      'order=asc&from=1999-12&to=2019-03': 'dcb',
      'undated=true': 'h',
      'to=1999': 'de',
      'to=1999&archived=any': 'def',
      'undated=false&rating=4': 'b',
      'onThisDay=05-12': 'ae',
      'onThisDay=01-01&archived=true': '',
      'bbox=11,48,12,49': 'a',
      'bbox=11,48,12,49&archived=true': 'f',
      'bbox=130,-20,-70,45': 'bde',
      'bbox=-180,-90,180,90&q=1999&order=asc': 'ed',
      'screenshot=false&document=false&tag=CAKE': 'cdf',
      'screenshot=true': '',
      'q=idas': 'adf',
      [`sha256=${sha256(bytes.f).toUpperCase()}`]: 'f',
      [`album=${album.id}&tag=cake&order=asc`]: 'fd',
    });

    expect(200, await ann.request('PATCH', `/albums/${album.id}`, { order: 'oldest' }));
    await assertLists({ [`album=${album.id}`]: 'fda', [`album=${album.id}&order=desc`]: 'adf' });
    await assertLists({ '': 'fda', 'order=desc': 'adf' }, await visit(ann, { albumId: album.id }));

    let paged = '';
    for (let cursor = ''; cursor !== null; ) {
      const { json } = await ann.get(`/photos?order=asc&limit=4&cursor=${cursor}`);
      paged += json.data.map(({ filename }) => filename[0]).join('');
      cursor = json.next;
    }
    assert.equal(paged, 'edcbah');
  });

  test('a bad filter is named', async () => {
    for (const query of [
      ...['1,2,3', '1,2,3,4,5', '0,10,1,5', '0,0,181,1', 'nan,0,1,1', ',,,'].map(
        (it) => `bbox=${it}`,
      ),
      ...['02-30', '2019-05-12', '5', '05-12T10:00'].map((it) => `onThisDay=${it}`),
      ...[
        'order=up',
        'sha256=abc',
        'sha256=',
        'changedSince=yesterday',
        'town=Munich',
        'undated=perhaps',
      ],
      'archived=some',
    ]) {
      expectProblem(400, new RegExp(query.split('=')[0]), await ann.get(`/photos?${query}`));
    }
  });

  test('tags, people and towns are counted, each with a cover', async () => {
    const counts = async (path) =>
      (await read(path)).map(({ name, count, cover }) => `${name} ${count} ${cover.filename}`);
    assert.deepEqual(await counts('/tags'), ['Cake 3 c.jpg', 'Travel/Bavaria 1 a.jpg']);
    assert.deepEqual(await counts('/tags?q=1999'), ['Cake 1 d.jpg']);
    assert.deepEqual(await counts('/people'), ['May Lund 1 b.jpg', 'Mira 1 d.jpg']);
    const { json } = await ann.get('/people?limit=1');
    assert.deepEqual(await counts(`/people?cursor=${json.next}`), ['Mira 1 d.jpg']);

    const [town] = await read('/towns');
    assert.deepEqual([town.name, town.country, town.count], ['Munich', 'Germany', 2]);
    assert.equal(await listed(`town=${town.id}`), 'af');
  });

  test('the last words are completed to names that the library has', async () => {
    const suggested = async (text) =>
      (await read(`/suggestions?q=${encodeURIComponent(text)}`)).map(
        ({ type, name, count, filters }) => [type, name, count, filters],
      );
    const [{ id }] = await read('/towns');
    assert.deepEqual(await suggested('may lu'), [
      ['person', 'May Lund', 1, { q: '', person: 'May Lund' }],
    ]);
    assert.deepEqual(await suggested('snow cak'), [
      ['tag', 'Cake', null, { q: 'snow', tag: 'Cake' }],
    ]);
    assert.deepEqual(await suggested('münch'), [['place', 'Munich', 2, { q: '', town: `${id}` }]]);
    assert.deepEqual((await suggested('germa'))[0], ['place', 'Germany', 2, { q: 'Germany' }]);
    assert.deepEqual(await suggested('dec 19'), [
      ['date', 'December 1999', 1, { q: '', from: '1999-12', to: '1999-12' }],
    ]);
    assert.deepEqual(await suggested('199'), [
      ['date', '1999', 2, { q: '', from: '1999', to: '1999' }],
    ]);
    assert.deepEqual(await suggested('screens'), [
      ['kind', 'Screenshots', null, { q: '', screenshot: 'true' }],
      ['kind', 'No screenshots', null, { q: '', screenshot: 'false' }],
    ]);
    assert.deepEqual(await suggested('cake without doc'), [
      ['kind', 'No documents', null, { q: 'cake', document: 'false' }],
    ]);
    assert.deepEqual((await suggested('198'))[0].slice(0, 3), ['date', '1987', 1]);
    assert.deepEqual(
      [await suggested('paris'), await suggested('?'), await suggested('')],
      [[], [], []],
    );
  });

  test('another account finds and is offered only what was shared with it', async () => {
    for (const path of ['/tags', '/people', '/towns', '/suggestions?q=mu', '/photos?q=munich']) {
      assert.deepEqual(await read(path, bob), [], path);
    }
    assert.ok((await ann.request('PUT', '/account/partners/bob')).status < 300);
    await assertLists(
      {
        'owner=ann&q=munich': 'a',
        'owner=ann&tag=cake&order=asc': 'dc',
        'owner=ann&archived=true': '',
        [`owner=ann&sha256=${sha256(bytes.a)}`]: '',
      },
      bob,
    );
    assert.equal((await read('/tags?owner=ann', bob))[0].count, 2);
  });

  test('a guest who sent a copy is found only by those who are shown their name', async () => {
    const album = await albumOf(ann, 'Party', [photos.e]);
    const send = async (name, terms) =>
      (await guestOf(app, await share(ann, { allowUpload: true, ...terms }), name)).add(bytes.e);
    await send('Gustav', { albumId: album.id });
    await send('Evelyn');
    expect(200, await ann.request('PUT', `/albums/${album.id}/members/bob`, { role: 'view' }));
    await assertLists({ 'q=gustav': 'e', 'q=evelyn': 'e' });
    await assertLists(
      {
        [`album=${album.id}&q=gustav`]: 'e',
        [`album=${album.id}&q=evelyn`]: '',
        'owner=ann&q=evelyn': '',
      },
      bob,
    );
  });

  test("a link's visitor can ask for a date and an order, and nothing else", async () => {
    const album = await albumOf(ann, 'Shown', [photos.a, photos.b, photos.d]);
    const visitor = await visit(ann, { albumId: album.id });
    await assertLists({ 'order=asc': 'dba', 'from=2019': 'ab' }, visitor);
    for (const query of ['q=munich', 'bbox=11,48,12,49', 'town=1', 'tag=cake', 'person=Mira']) {
      for (const route of ['photos', 'months'])
        expect(400, await visitor.get(`/${route}?${query}`));
    }
    for (const route of ['tags', 'people', 'towns', 'suggestions']) {
      expect(404, await visitor.get(`/${route}`));
    }
  });

  test('changedSince finds a photo after each change that shows in it', async () => {
    const album = await albumOf(ann, 'Followed');
    const { id } = photos.c;
    const sidecar = Buffer.from('<x:xmpmeta xmlns:x="adobe:ns:meta/"></x:xmpmeta>');
    for (const [name, change, more = ''] of [
      ['an edit', () => edit({ id }, { title: 'new' })],
      ['a companion', () => ann.add(sidecar, 'c.jpg.xmp')],
      ['the archive', () => edit({ id }, { archived: true })],
      ['a favourite', () => ann.post('/photos/batch', { action: 'favourite', photoIds: [id] })],
      ['an album', () => ann.post(`/albums/${album.id}/photos`, { photoIds: [id] })],
      ['the trash', () => ann.delete(`/photos/${id}`), '&trash=true'],
      ['a restore', () => ann.post(`/photos/${id}/restore`)],
    ]) {
      const began = Date.now();
      await until('the clock has moved', () => Date.now() > began);
      const query = `changedSince=${new Date(began + 1).toISOString().replace('Z', '+00:00')}${more}`;
      await change();
      assert.equal(await listed(query), 'c', name);
    }
  });
});
