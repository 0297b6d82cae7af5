// The same requests to a library of a million photos and to one of ten thousand, in turns.
// Usage: node tests/bench/scale.js [PHOTOS [FOLDER]]
// With FOLDER, the libraries are kept there, and a later run uses them again.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { Appliance } from '../support/appliance.js';
import { answerOf, expect } from '../support/client.js';
import { uniqueJpeg } from '../support/fixtures.js';
import { multiply, NEWEST_MS, spreadThumbnails, YEARS_MS } from './large-library.js';
import { heading, median, row } from './report.js';

const SIZES = [Number(process.argv[2] ?? 1e6), 10_000];
const SAMPLES = 9;
const KEPT_IN = process.argv[3];

async function fill(app, count) {
  await app.start();
  const ann = await app.addUser('ann', { admin: true });
  await ann.add(uniqueJpeg());
  expect(201, await ann.post('/albums', { title: 'Holidays' }));
  await app.stop();
  spreadThumbnails(app);
  multiply(app, count);
}

async function openLibrary(count) {
  const app = new Appliance(null, { rate_limit: 0, ocr: 'never' });
  if (KEPT_IN) app.dataDir = path.join(KEPT_IN, String(count));
  if (!fs.existsSync(app.dataDir)) await fill(app, count);
  const ann = await app.withToken('ann', 'admin'); // opening the database indexes the new rows
  await app.start();
  await ann.add(uniqueJpeg());
  const [album] = expect(200, await ann.get('/albums'));
  return { app, ann, album, agent: new http.Agent({ keepAlive: true }) };
}

const get =
  (address) =>
  async ({ app, ann, album, agent }) => {
    const url = new URL(address.replace('ALBUM', album.id), app.url);
    expect(200, await answerOf(http.get(url, { agent, headers: ann.headers })));
  };

const TWICE = { most: 2 };
const SEARCH = { most: 2, orUnder: 100 };
const SEARCHES = [
  'img',
  'canon',
  'jpg',
  'jp',
  '00',
  'li',
  '北京',
  '图片',
  'heron pixel',
  'apple iphone',
  'holidays',
  'img dsc',
  'canon apple',
  'nothing',
  'gothenburg',
  'münchen',
  'germany',
  'new york',
  'miras',
  'december 2019',
  '2019',
  'invoice',
  'th',
  'total amount due',
  'videos',
  'no screenshots',
  '20 may',
  'mira sweden june 2019 iphone',
  'apple iphone 15 img jpg sweden',
];
const FILTERS = [
  'tag=Family',
  'person=Mira&rating=3',
  'screenshot=false&document=false',
  'bbox=11,57,13,58',
  'onThisDay=07-01',
  'undated=true',
  'order=asc',
  'changedSince=2020-01-01',
];
const MAPS = [
  'zoom=0',
  'bbox=-10,35,30,65&zoom=4',
  'bbox=11,57,13,58&zoom=9',
  'bbox=11.8,57.55,12.15,57.85&zoom=13',
  'bbox=11.96,57.69,11.98,57.71&zoom=15',
  'zoom=18',
];
const AS_THE_PAGE = 'status=scanning,scanned,ready,failed,rejected,blocked';
const TASKS = [
  ['first page', TWICE, get('/photos')],
  ['a page in the middle', TWICE, get(`/photos?cursor=${NEWEST_MS - YEARS_MS / 2}_0`)],
  ['the months', TWICE, get('/months')],
  ['month jump', TWICE, get('/photos?to=2021-06')],
  ['favourites', TWICE, get('/photos?favourite=true')],
  ['videos', TWICE, get('/photos?kind=video')],
  ['an album', TWICE, get('/photos?album=ALBUM')],
  ['failed photos', TWICE, get('/photos?status=failed,rejected')],
  ['the trash', TWICE, get('/photos?trash=true')],
  ['/metrics', TWICE, get('/metrics')],
  ['status', TWICE, ({ app }) => app.admin('status')],
  ['upload to ready, with two job claims', TWICE, ({ ann }) => ann.add(uniqueJpeg())],
  ...[...SEARCHES.map((text) => `q=${text}`), ...FILTERS].flatMap((filter) => [
    [filter, SEARCH, get(`/photos?${filter}&${AS_THE_PAGE}`)],
    ['  its months', SEARCH, get(`/months?${filter}&${AS_THE_PAGE}`)],
  ]),
  ...MAPS.map((view) => [`map ${view}`, SEARCH, get(`/places?${view}`)]),
  ...['/tags', '/people', '/towns', '/suggestions?q=m', '/suggestions?q=mira+got'].map((route) => [
    route,
    SEARCH,
    get(route),
  ]),
  [
    'stop and start, to the first page',
    TWICE,
    async ({ app, ann }) => {
      await app.restart();
      expect(200, await ann.get('/photos'));
    },
  ],
];

const libraries = [];
try {
  for (const size of SIZES) libraries.push(await openLibrary(size));
  heading(`Median of ${SAMPLES}`, ...SIZES.map((size) => `${size} photos`));
  for (const [name, target, task] of TASKS) {
    const times = libraries.map(() => []);
    for (let i = 0; i < SAMPLES * libraries.length; i++) {
      const began = performance.now();
      await task(libraries[i % libraries.length]);
      times[i % libraries.length].push(performance.now() - began);
    }
    row(name, ...times.map(median), 'ms', target);
  }
} finally {
  for (const { app, agent } of libraries) {
    agent.destroy();
    await app.close();
  }
}
