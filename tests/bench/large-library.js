// Fills a stopped appliance with generated photos, which share the files of its one real photo.
// A library of any size has the same shares of each sort of photo.
import fs from 'node:fs';
import path from 'node:path';

export const YEARS_MS = 20 * 365 * 86_400_000;
export const NEWEST_MS = Date.parse('2024-12-31');
const EVENT_PHOTOS = 200; // in a row, which share a place and a tag
const TRIPS = [
  [48.14, 11.58], // Munich
  [35.02, 135.75], // Kyoto
  [40.71, -74], // New York
  [38.72, -9.14], // Lisbon
  [45.46, 9.19], // Milan
  [52.37, 4.9], // Amsterdam
  [-16.8, 179.9], // Fiji, on the date line
];
const PEOPLE = ['Mira', 'Ben', 'Ida', 'Gus', 'Nora', 'Omar', 'Mira', 'Ben', 'Mira'];

/** The reconciler reads the rows of a shard together, so they must be spread as real ones are. */
export function spreadThumbnails(app) {
  for (const file of app.files('thumbs')) {
    for (let shard = 0; shard < 256; shard++) {
      const digits = shard.toString(16).padStart(2, '0');
      const folder = path.join(app.dataDir, 'thumbs', digits, '00');
      fs.mkdirSync(folder, { recursive: true });
      fs.linkSync(file, path.join(folder, `${digits}00${path.basename(file).slice(4)}`));
    }
  }
}

/** SQL for one of the values, chosen by `number`. */
const pickBy = (number, values, rest = '') =>
  `('${JSON.stringify(values).replaceAll("'", "''")}' ->> ('$[' || ((${number}) % ${values.length}) || ']${rest}'))`;
const pick = (...texts) => pickBy('p.key', texts);

/** SQL for a number from 0 to `end` - 1 that looks random, and is the same in every run. */
const scatter = (number, end) => `((${number}) * 2654435761 % 4294967291 % ${end})`;

const EVENT = `(p.key / ${EVENT_PHOTOS})`;

/** The first half is an archive that was imported folder by folder, and so is not in order of time. */
function photoRows(count) {
  const events = Math.floor(count / 2 / EVENT_PHOTOS);
  const position = `iif(${EVENT} < ${events},
    ${EVENT} * 7919 % ${events} * ${EVENT_PHOTOS} + p.key % ${EVENT_PHOTOS}, p.key)`;
  return `INSERT INTO photos (key, id, owner_key, status, sort_ms, sort_time, date_source,
      is_favourite, created_ms, updated_ms)
    SELECT key, printf('00000000-0000-7000-8000-%012d', key), 1, 'ready', time,
      strftime('%Y-%m-%dT%H:%M:%S', time / 1000, 'unixepoch'), iif(key % 31, 'capture', 'modified'),
      key % 50 = 0, 1, 1e13
    FROM (SELECT key, ${NEWEST_MS - YEARS_MS} + ${position} * ${Math.floor(YEARS_MS / count)} AS time
      FROM (SELECT value AS key FROM generate_series(2, ${count})) p);`;
}

/**
 * Four photos in five have a place. Half of the events are around Gothenburg. The rest are on trips,
 * a third of them in the city itself.
 */
function degrees(axis, home) {
  const nearby = (number, span) =>
    `(${scatter(`(${number}) * ${axis + 2}`, 1000)} / 1000.0 - 0.5) * ${span}`;
  const trip = `${pickBy(EVENT, TRIPS, `[${axis}]`)} + iif(${EVENT} % 3, ${nearby(EVENT, 3)}, 0) + ${nearby('p.key', 0.05)}`;
  return `iif(p.key % 5, min(180, iif(${EVENT} % 2, ${trip}, ${home} + ${nearby('p.key', 0.2)})), NULL)`;
}

/** Every photo has the tag of its event, and most have one of 500 tags that are spread evenly. */
function versionRows() {
  const tags = `printf('Events/Event %d\n%s%s', ${EVENT} % 1500, iif(p.key % 4, '', 'Family\n'),
    iif(p.key % 3, 'subject ' || ${scatter('p.key', 500)} || '\n', ''))`;
  const captions = ['Lisbon trams', 'a heron', "Mira's cake", 'la fête', '北京', 'snow', 'lilies'];
  return `INSERT INTO versions (key, upload_id, photo_key, owner_key, number, status, door, filename,
      camera, file_caption, file_tags, file_people, file_rating, latitude, longitude, is_screenshot,
      correlation_id, size_bytes, sha256, storage_key, content_type, width, height, kind,
      thumb_hash, revision, created_ms, status_ms)
    SELECT p.key, p.id, p.key, 1, 1, 'ready', door,
      printf('%s_%04d.jpg', ${pick('IMG', 'IMG', 'DSC', 'PXL_20240701', '微信图片', 'IMG', 'DSC')}, p.key % 9973),
      ${pick('Apple iPhone 15', 'Canon EOS R6', 'Google Pixel 8')},
      iif(p.key % 11, NULL, ${pick(...captions)}),
      ${tags}, iif(p.key % 2, NULL, ${pick(...PEOPLE)} || '\n'), nullif(p.key % 13 % 6, 0),
      ${degrees(0, 57.7)}, ${degrees(1, 11.97)}, p.key % 20 = 0,
      '', size_bytes, lower(hex(sha3(p.key))), storage_key, content_type, width, height,
      iif(p.key % 23, iif(p.key % 100 = 10, 'document', 'photo'), 'video'), thumb_hash, revision, 1, 1
    FROM photos p, versions v WHERE p.key > 1 AND v.key = 1;`;
}

/** One photo in ten has a text of 40 words, a quarter of which are rare. */
function textRows() {
  const common =
    'the total amount due on this invoice is to be paid within thirty days of the date that is ' +
    'shown above and we thank you for your order of';
  const rare = Array.from({ length: 10 }, (_, n) => {
    const letter = (at) => `97 + ${scatter(`key * ${n * 4 + at + 3} + ${at}`, 26)}`;
    return `char(${[0, 1, 2, 3].map(letter)})`;
  });
  return `INSERT INTO texts SELECT key, '${common} ' || ${rare.join(" || ' ' || ")}
    FROM versions WHERE key % 10 = 0;`;
}

export function multiply(app, count) {
  app.sql(`PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000000; BEGIN;
    ${photoRows(count)}
    ${versionRows()}
    ${textRows()}
    INSERT INTO scans (version_key, verdict, signatures, scanned_ms)
      SELECT key, 'clean', '', 1 FROM versions WHERE key > 1;
    INSERT INTO renditions SELECT v.key, r.revision, variant, 0,
        printf('thumbs/%02x/00/%02x00%s', v.key % 256, v.key % 256, substr(r.storage_key, 18)),
        r.sha256, r.size_bytes
      FROM versions v CROSS JOIN renditions r WHERE v.key > 1 AND version_key = 1 ORDER BY 1, 3;
    INSERT INTO album_photos SELECT key, 1, 1, false FROM photos WHERE key % 100 = 0;
    COMMIT;`);
}
