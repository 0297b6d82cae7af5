// Photos for the page to show.
import { expect } from '../support/client.js';
import { pipe, uniqueJpeg } from '../support/fixtures.js';

export const MARKUP = '<img src=x onerror=alert(1)>';

export const plainPng = (size) => pipe('convert', ['-size', size, 'xc:teal', 'png:-']);

/** Adds a file whose own time is `time`, in UTC, and gives the photo once it has settled. */
export async function addAt(client, time, name, bytes = uniqueJpeg()) {
  const query = `modifiedAt=${Date.parse(`${time}Z`)}`;
  const address = `/photos/upload/${encodeURIComponent(name)}?${query}`;
  return client.settled(expect(202, await client.request('PUT', address, bytes)).id);
}

/** Adds 1.jpg, 2.jpg and so on, in the order of the list, so many a day from 20 May 2020 back. */
export function addDays(client, ...counts) {
  const days = counts.flatMap((count, day) => Array(count).fill(`2020-05-${20 - day}`));
  return Promise.all(days.map((day, n) => addAt(client, `${day}T12:${59 - n}:00`, `${n + 1}.jpg`)));
}

/** Takes away a member's photos, albums and links, reads their notifications, and gives them back. */
export async function emptyLibrary(client) {
  for (const kind of ['shares', 'albums', 'photos']) {
    for (const { id } of expect(200, await client.get(`/${kind}`))) {
      expect(204, await client.delete(`/${kind}/${id}`));
    }
  }
  expect(200, await client.delete('/trash'));
  expect(204, await client.post('/notifications/read', {}));
  return client;
}

/**
 * Gives a stopped appliance `count` more photos with the files of its only one. They are named
 * 1.jpg and so on, in the order of the list, and `stepMs` apart from `newest` back.
 */
export function multiply(app, { count, newest, stepMs }) {
  app.sql(`PRAGMA synchronous = OFF; PRAGMA cache_size = -200000; BEGIN;
    INSERT INTO photos (key, id, owner_key, status, sort_ms, created_ms, updated_ms)
      SELECT value + 1, printf('00000000-0000-4000-8000-%012d', value), 1, 'ready',
        ${Date.parse(newest)} - (value - 1) * ${stepMs}, 0, 0 FROM generate_series(1, ${count});
    UPDATE photos SET date_source = 'modified',
      sort_time = strftime('%Y-%m-%dT%H:%M:%SZ', sort_ms / 1000, 'unixepoch') WHERE key > 1;
    INSERT INTO versions (key, upload_id, photo_key, owner_key, number, status, door, filename,
        correlation_id, size_bytes, sha256, storage_key, content_type, width, height, kind,
        thumb_hash, revision, file_time_ms, created_ms, status_ms)
      SELECT p.key, p.id, p.key, 1, 1, 'ready', door, (p.key - 1) || '.jpg', '', size_bytes, sha256,
        storage_key, content_type, iif(p.key % 5, width, height), iif(p.key % 5, height, width),
        kind, thumb_hash, revision, p.sort_ms, 0, 0
      FROM photos p, versions v WHERE p.key > 1 AND v.key = 1;
    INSERT INTO renditions SELECT p.key, revision, variant, 0, storage_key, sha256, size_bytes
      FROM photos p CROSS JOIN renditions WHERE p.key > 1 AND version_key = 1;
    INSERT INTO scans (version_key, verdict, signatures, scanned_ms)
      SELECT key, 'clean', 'test', 0 FROM versions WHERE key > 1;
    DELETE FROM search_stale WHERE photo_key > 1; -- indexing them would only take time
    COMMIT;`);
}
