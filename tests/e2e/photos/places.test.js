// The names of places, who is shown them, the map's clusters, the gazetteer and `map_tiles`.
// Runs on: sanitizers.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { Appliance, startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg, withTags } from '../../support/fixtures.js';
import { albumOf, idsAt, visit } from '../../support/links.js';
import { checkAndClose } from '../../support/sources.js';

const at = (latitude, longitude) => ({ latitude, longitude });
const MUNICH = { ...at(48.137, 11.575), name: 'Munich', region: 'Bavaria', country: 'Germany' };

/** Newest first. Only `square` has its place from the file. */
const PLACES = {
  square: null,
  park: at(48.16, 11.6),
  temple: at(35.011, 135.768),
  east: at(-16.8, 180),
  west: at(-16.8, -179.95),
  ship: at(-40, -30),
  nowhere: null,
};

describe('places', () => {
  let app;
  let ann;
  let album;
  const photos = {};
  const read = async (path, client = ann) => expect(200, await client.get(path));
  const edit = async ({ id }, fields) =>
    expect(200, await ann.request('PATCH', `/photos/${id}`, fields));
  const nameOf = (id) => Object.keys(photos).find((name) => photos[name].id === id);
  const clusters = async (query, client) =>
    (await read(`/places?${query}`, client))
      .map((it) => `${nameOf(it.photoId)} ${it.count}`)
      .sort();

  before(async () => {
    ({ app, ann } = await startWithMember(null));
    const gps = ['Latitude=48.137', 'LatitudeRef=N', 'Longitude=11.575', 'LongitudeRef=E'];
    const located = withTags(uniqueJpeg(), ...gps.map((tag) => `-GPS${tag}`));
    for (const [index, [name, place]] of Object.entries(PLACES).entries()) {
      const photo = await ann.add(name === 'square' ? located : uniqueJpeg(), `${name}.jpg`);
      photos[name] = await edit(photo, { place, takenAt: `${2020 - index}-05-01T10:00` });
    }
    album = await albumOf(ann, 'Trip', [photos.square, photos.temple, photos.nowhere]);
  });
  after(() => checkAndClose(app));

  test('a place has its town, region and country, and at sea none of them', async () => {
    assert.deepEqual(photos.square.place, MUNICH);
    assert.deepEqual((await read('/photos'))[0].place, MUNICH);
    assert.deepEqual([photos.temple.place.name, photos.temple.place.country], ['Kyoto', 'Japan']);
    assert.deepEqual(photos.ship.place, {
      ...PLACES.ship,
      name: null,
      region: null,
      country: null,
    });
    assert.equal(photos.nowhere.place, null);
  });

  test('the name and the map follow a place that is moved, removed and reset', async () => {
    const inMunich = () => clusters('bbox=11,48,12,49');
    assert.equal((await edit(photos.square, { place: at(59.913, 10.75) })).place.name, 'Oslo');
    assert.deepEqual(await inMunich(), ['park 1']);
    assert.equal((await edit(photos.square, { place: at(0, 0) })).place, null);
    assert.deepEqual(await clusters('bbox=-1,-1,12,60'), ['park 1']);
    assert.deepEqual((await edit(photos.square, { place: null })).place, MUNICH);
    assert.deepEqual(await inMunich(), ['square 2']);
  });

  test('clusters split with the zoom, and the bbox of each lists exactly its photos', async () => {
    const others = ['east 1', 'ship 1', 'temple 1', 'west 1'];
    assert.deepEqual(await clusters(''), [...others, 'square 2'].sort());
    assert.deepEqual(await clusters('zoom=14'), [...others, 'park 1', 'square 1'].sort());
    assert.deepEqual(await clusters('bbox=179,-20,-179,0&zoom=5'), ['east 1', 'west 1']);
    assert.deepEqual(await clusters('q=japan'), ['temple 1']);
    for (const zoom of [0, 24]) {
      for (const { bbox, count, photoId } of await read(`/places?zoom=${zoom}`)) {
        const ids = await idsAt(ann, `/photos?bbox=${bbox}`);
        assert.deepEqual([ids.length, ids[0]], [count, photoId]);
      }
    }
    const [{ latitude, longitude, thumbs }] = await read('/places');
    assert.deepEqual([latitude, longitude, thumbs], [48.1485, 11.5875, photos.square.thumbs]);
  });

  test('the map leaves out the trash and the archive, as the timeline does', async () => {
    const photo = await ann.add(uniqueJpeg());
    const counts = async (query = '') =>
      (await read(`/places?bbox=18,-34,19,-33${query}`)).map(({ count }) => count);
    await edit(photo, { place: at(-33.9, 18.4), archived: true });
    assert.deepEqual([await counts(), await counts('&archived=true')], [[], [1]]);
    await edit(photo, { archived: false });
    assert.deepEqual(await counts(), [1]);
    await ann.delete(`/photos/${photo.id}`);
    assert.deepEqual(await counts(), []);
  });

  test('a link without allowLocation answers the same wherever its photos were taken', async () => {
    const visitor = await visit(ann, { albumId: album.id });
    const lists = ['', 'order=asc', 'q=munich', 'q=kyoto', 'bbox=11,48,12,49', 'town=2867714'];
    const paths = [
      ...['', '/info', '/places', '/towns', '/gazetteer?q=munich', '/suggestions?q=mun'],
      ...[photos.square, photos.temple].map(({ id }) => `/photos/${id}`),
      ...lists.flatMap((query) => [`/photos?${query}`, `/months?${query}`]),
    ];
    async function everything() {
      const answers = {};
      for (const path of paths) {
        const { status, bytes } = await visitor.get(path);
        answers[path] = status === 200 ? bytes.toString() : status;
      }
      return answers;
    }
    const shown = await everything();
    assert.equal((await read('/photos', visitor)).length, 3);
    assert.doesNotMatch(Object.values(shown).join(), /Munich|Bavaria|Germany|Kyoto|Japan|latitude/);

    await edit(photos.square, { place: PLACES.temple });
    await edit(photos.temple, { place: null });
    const moved = await everything();
    await edit(photos.square, { place: null });
    await edit(photos.temple, { place: PLACES.temple });
    assert.deepEqual(moved, shown);

    const trusted = await visit(ann, { albumId: album.id, allowLocation: true });
    assert.deepEqual((await read('/photos', trusted))[0].place, MUNICH);
  });

  test('a member and a partner get the places of what they may see, for as long as they may', async () => {
    const bob = await app.addUser('bob');
    const membership = `/albums/${album.id}/members/bob`;
    assert.deepEqual(await clusters('', bob), []);
    expect(404, await bob.get(`/places?album=${album.id}`));

    await ann.request('PUT', membership, { role: 'view' });
    assert.deepEqual(await clusters(`album=${album.id}`, bob), ['square 1', 'temple 1']);
    assert.deepEqual((await read(`/photos/${photos.square.id}`, bob)).place, MUNICH);
    assert.deepEqual(await clusters('', bob), []);
    expect(204, await ann.delete(membership));
    expect(404, await bob.get(`/places?album=${album.id}`));

    expect(204, await ann.request('PUT', '/account/partners/bob'));
    assert.deepEqual(await clusters('owner=ann', bob), await clusters(''));
    assert.deepEqual((await read('/photos?owner=ann', bob))[0].place, MUNICH);
    expect(204, await ann.delete('/account/partners/bob'));
    expect(404, await bob.get('/places?owner=ann'));
    assert.deepEqual(await clusters('', bob), []);
  });

  test('the gazetteer finds a town by name or by area, and names a position', async () => {
    const find = (query) => read(encodeURI(`/gazetteer?${query}`));
    for (const [text, name, region] of [
      ['München', 'Munich', 'Bavaria'],
      ['京都', 'Kyoto', 'Kyoto'],
      ['paris, texas', 'Paris', 'Texas'],
    ]) {
      const [town] = await find(`q=${text}`);
      assert.deepEqual([town.name, town.region], [name, region]);
      assert.deepEqual(await find(`at=${town.latitude},${town.longitude}`), [town]);
    }
    const largest = await find('bbox=10,47,13,49&limit=2');
    assert.deepEqual(
      largest.map(({ name }) => name),
      ['Munich', 'Augsburg'],
    );
    assert.deepEqual([await find('at=-40,-30'), await find('q=zzqqzz')], [[], []]);
    assert.equal((await find('q=a&limit=1000')).length, 100);
  });

  test('a bad zoom, area or position is refused by name', async () => {
    for (const [path, complaint] of [
      ...['25', '-1', '1.5', 'far'].map((zoom) => [`/places?zoom=${zoom}`, /zoom.*0 to 24/]),
      ['/places?bbox=1,2,3', /bbox/],
      ...['91,0', '1', '1,', '1,2,3', 'nan,1'].map((it) => [`/gazetteer?at=${it}`, /latitude/]),
      ...['', 'q=oslo&at=1,2'].map((query) => [`/gazetteer?${query}`, /exactly one/]),
    ]) {
      expectProblem(400, complaint, await ann.get(path));
    }
  });

  test('the page may load pictures from the host of map_tiles, and without it from none', async () => {
    const sources = async () =>
      (await app.stranger.get('/')).headers['content-security-policy'].match(/img-src (.*?);/)[1];
    assert.deepEqual(await read('/map'), { tiles: null, credit: null });
    assert.equal(await sources(), "'self' blob: data:");
    for (const [tiles, added] of [
      [
        'https://{s}.tiles.invalid:8443/a/{z}/{x}/{y}{r}.png?key=k;1',
        ' https://*.tiles.invalid:8443',
      ],
      ['/tiles/{z}/{x}/{-y}.png', ''],
    ]) {
      Object.assign(app.settings, { map_tiles: tiles, map_credit: 'Ours' });
      await app.restart();
      assert.deepEqual(await read('/map'), { tiles, credit: 'Ours' });
      assert.equal(await sources(), `'self' blob: data:${added}`);
    }
  });
});

test('map_tiles must be an address that the page can fill in', async (t) => {
  const app = new Appliance(t);
  for (const tiles of [
    'https://tiles.invalid/map.png',
    'https://tiles.invalid/{z}/{x}/{y}/{key}.png',
    'https://tiles.invalid;script-src/{z}/{x}/{y}.png',
    'https://*/{z}/{x}/{y}.png',
    'https:///{z}/{x}/{y}.png',
    '//tiles.invalid/{z}/{x}/{y}.png',
    'ftp://tiles.invalid/{z}/{x}/{y}.png',
  ]) {
    app.settings.map_tiles = tiles;
    assert.match(
      (await app.cli(['settings'])).stderr,
      /map_tiles.*must be an address like/is,
      tiles,
    );
  }
});
