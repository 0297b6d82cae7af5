// The same requests to a library of a million photos and to one of ten thousand, in turns.
// Usage: node tests/bench/scale.js [PHOTOS]
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { Appliance } from '../support/appliance.js';
import { answerOf, expect } from '../support/client.js';
import { uniqueJpeg } from '../support/fixtures.js';
import { heading, median, row } from './report.js';

const SIZES = [Number(process.argv[2] ?? 1e6), 10_000];
const SAMPLES = 15;
const YEARS_MS = 5 * 365 * 86_400_000;
const NEWEST_MS = Date.parse('2024-12-31');

/** The reconciler reads the rows of a shard together, so they must be spread as real ones are. */
function spreadThumbnails(app) {
  for (const file of app.files('thumbs')) {
    for (let shard = 0; shard < 256; shard++) {
      const digits = shard.toString(16).padStart(2, '0');
      const folder = path.join(app.dataDir, 'thumbs', digits, '00');
      fs.mkdirSync(folder, { recursive: true });
      fs.linkSync(file, path.join(folder, `${digits}00${path.basename(file).slice(4)}`));
    }
  }
}

/** Rows that share the files of the one real photo. Each library has the same shares of each sort. */
function multiply(app, count) {
  const pick = (...texts) =>
    `json_extract('${JSON.stringify(texts)}', '$[' || (p.key % ${texts.length}) || ']')`;
  app.sql(`PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000000; BEGIN;
    INSERT INTO photos (key, id, owner_key, status, sort_ms, is_favourite, created_ms, updated_ms)
      SELECT value, printf('00000000-0000-7000-8000-%012d', value), 1, 'ready',
        ${NEWEST_MS - YEARS_MS} + value * ${Math.floor(YEARS_MS / count)}, value % 50 = 0, 1, 1e13
      FROM generate_series(2, ${count});
    INSERT INTO versions (key, upload_id, photo_key, owner_key, number, status, door, filename,
        camera, file_caption, correlation_id, size_bytes, sha256, storage_key, content_type, width,
        height, kind, thumb_hash, revision, created_ms, status_ms)
      SELECT p.key, p.id, p.key, 1, 1, 'ready', door,
        printf('%s_%04d.jpg', ${pick('IMG', 'IMG', 'DSC', 'PXL_20240701', '微信图片')}, p.key % 9973),
        ${pick('Apple iPhone 15', 'Canon EOS R6', 'Google Pixel 8')},
        iif(p.key % 11, NULL, ${pick('Lisbon trams', 'a heron', 'Lake Como', 'la fête', '北京', 'snow', 'lilies')}),
        '', size_bytes, lower(hex(sha3(p.key))), storage_key,
        content_type, width, height, iif(p.key % 23, 'photo', 'video'), thumb_hash, revision, 1, 1
      FROM photos p, versions v WHERE p.key > 1 AND v.key = 1;
    INSERT INTO scans (version_key, verdict, signatures, scanned_ms)
      SELECT key, 'clean', '', 1 FROM versions WHERE key > 1;
    INSERT INTO renditions SELECT v.key, r.revision, variant, 0,
        printf('thumbs/%02x/00/%02x00%s', v.key % 256, v.key % 256, substr(r.storage_key, 18)),
        r.sha256, r.size_bytes
      FROM versions v CROSS JOIN renditions r WHERE v.key > 1 AND version_key = 1 ORDER BY 1, 3;
    INSERT INTO album_photos SELECT key, 1, 1, false FROM photos WHERE key % 100 = 0;
    COMMIT;`);
}

async function openLibrary(count) {
  const app = await new Appliance(null, { rate_limit: 0 }).start();
  const ann = await app.addUser('ann', { admin: true });
  await ann.add(uniqueJpeg());
  const album = expect(201, await ann.post('/albums', { title: 'Holidays' }));
  await app.stop();
  spreadThumbnails(app);
  multiply(app, count);
  await app.admin('token', 'create', 'ann'); // the first commit indexes them
  await app.start();
  await ann.add(uniqueJpeg());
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
  ...SEARCHES.map((text) => [`search "${text}"`, SEARCH, get(`/photos?q=${text}&${AS_THE_PAGE}`)]),
  ...['heron', 'img', 'jpg'].map((text) => [
    `months of the search "${text}"`,
    SEARCH,
    get(`/months?q=${text}&${AS_THE_PAGE}`),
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
