// Originals and thumbnails: exact bytes, ranges, caching, and nothing that a browser would run.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { needsRelease, startWithMember } from '../../support/appliance.js';
import { expect, expectProblem } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';

describe('downloads', () => {
  const bytes = uniqueJpeg(randomBytes(700_000));
  let app;
  let ann;
  let photo;
  const original = (headers) => ann.get(photo.originalUrl, headers);

  before(async () => {
    ({ app, ann } = await startWithMember());
    photo = await ann.add(bytes, 'heron.jpg');
  });
  after(() => app.close());

  test('the original is the exact bytes, shown unless ?download= asks to save it', async () => {
    const { headers, bytes: served } = await original();
    assert.deepEqual(served, bytes);
    assert.equal(headers['content-type'], 'image/jpeg');
    assert.equal(headers['cache-control'], 'private, no-cache');
    assert.match(headers['content-disposition'], /^inline; filename="heron.jpg"/);
    const saved = await ann.get(`${photo.originalUrl}?download=true`);
    assert.match(saved.headers['content-disposition'], /^attachment;/);
  });

  test('a range gives its part, and one past the end 416', async () => {
    const size = bytes.length;
    const ranges = [
      ['0-0', 0, 1],
      ['100-299999', 100, 300_000],
      ['600000-', 600_000, size],
      ['-10', size - 10, size],
      [`5-${2 * size}`, 5, size],
    ];
    for (const [range, start, end] of ranges) {
      const answer = await original({ range: `bytes=${range}` });
      expect(206, answer);
      assert.equal(answer.headers['content-range'], `bytes ${start}-${end - 1}/${size}`);
      assert.deepEqual(answer.bytes, bytes.subarray(start, end));
    }
    const past = await original({ range: `bytes=${size}-` });
    expectProblem(416, /./, past);
    assert.equal(past.headers['content-range'], `bytes */${size}`);
    assert.equal(past.headers['content-disposition'], undefined);
  });

  test('the ETag is the hash, and decides If-None-Match and If-Range', async () => {
    const etag = `"${photo.sha256}"`;
    assert.equal((await original()).headers.etag, etag);
    expect(304, await original({ 'if-none-match': etag }));
    expect(206, await original({ range: 'bytes=0-9', 'if-range': etag }));
    expect(200, await original({ range: 'bytes=0-9', 'if-range': '"other"' }));
    expect(401, await app.stranger.get(photo.originalUrl, { 'if-none-match': etag }));
  });

  test('HEAD gives the headers of GET', async () => {
    const lasting = ({ date: _, 'x-correlation-id': __, ...headers }) => headers;
    for (const url of [photo.originalUrl, photo.thumbs.m]) {
      const [head, get] = [await ann.request('HEAD', url), await ann.get(url)];
      assert.deepEqual(lasting(head.headers), lasting(get.headers));
      assert.equal(Number(head.headers['content-length']), get.bytes.length);
    }
  });

  test('HTML and SVG are only ever saved, whatever they are called or declared to be', async () => {
    const pages = [
      ['a.html', 'text/html', '<!doctype html><script>alert(1)</script>'],
      ['a.svg', 'image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>'],
      ['a.gif', 'image/gif', 'GIF89a<html><script>alert(1)</script>'],
    ];
    for (const [name, type, page] of pages) {
      const { id } = expect(202, await ann.upload(page, name, { 'content-type': type }));
      const answer = await ann.get(`${(await ann.settled(id)).originalUrl}?download=false`);
      assert.equal(answer.bytes.toString(), page);
      assert.equal(answer.headers['content-type'], 'application/octet-stream');
      assert.equal(answer.headers['x-content-type-options'], 'nosniff');
      assert.match(answer.headers['content-disposition'], /^attachment;/);
      assert.match(answer.headers['content-security-policy'], /default-src 'none'.*; sandbox$/);
      expectProblem(404, /no thumbnails/, await ann.get(`/thumbs/${id}/s.webp`));
    }
  });

  test('a thumbnail is immutable under its current v, and else revalidated', async () => {
    for (const url of Object.values(photo.thumbs)) {
      const { headers } = await ann.get(url);
      assert.equal(headers['content-type'], 'image/webp');
      assert.equal(headers['cache-control'], 'private, max-age=31536000, immutable');
      for (const other of [url.split('?')[0], `${url}0`]) {
        const answer = await ann.get(other, { 'if-none-match': headers.etag });
        expect(304, answer);
        assert.equal(answer.headers['cache-control'], 'private, no-cache');
      }
    }
    const unknown = await ann.get(`/thumbs/${photo.id}/xl.webp`);
    expectProblem(404, /s\.webp, m\.webp and l\.webp/, unknown);
    assert.equal(unknown.headers['cache-control'], 'no-store');
  });

  test('no kind of answer leaves the original open', needsRelease, async () => {
    const leaving = ann.start('GET', photo.originalUrl).on('error', () => {});
    await new Promise((resolve) => leaving.on('response', resolve).end());
    leaving.destroy();
    await original({ range: 'bytes=999999999-' });
    await original({ 'if-none-match': '*' });
    await ann.request('HEAD', photo.originalUrl);

    const file = app.files('originals').find((f) => f.endsWith(photo.sha256));
    await until('it is closed', () => app.countOpen(file) === 0);
  });

  test('a missing original is 404, with the cure', async () => {
    const { sha256, originalUrl } = await ann.add(uniqueJpeg());
    fs.rmSync(app.files('originals').find((file) => file.endsWith(sha256)));
    expectProblem(404, /Upload the same file again/, await ann.get(originalUrl));
  });
});
