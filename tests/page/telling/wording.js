// What the page says when the server refuses something. The refusals are real, so a detail that is
// reworded on the server cannot slip past the page's rules unnoticed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PASSWORD } from '../../support/appliance.js';
import { pipe, truncatedJpeg, uniqueJpeg } from '../../support/fixtures.js';
import { albumOf, share } from '../../support/links.js';
import { plainPng } from '../library.js';
import { carryOn, startSignedIn } from '../start.js';

const API_WORDS = /"|`|\?\w+=|\bbytes\b|\bJSON\b|\bid\b|[a-z]_[a-z]|[a-z][A-Z]/;
const NO_SUCH_ID = '00000000-0000-4000-8000-000000000000';

/** The message that the page has for a request that fails. */
function messageFor(page, ...request) {
  return page.evaluate(async (args) => {
    const { call } = await import(new URL('api/client.js', document.scripts[0].src));
    return call(...args).then(
      () => 'it succeeded',
      (problem) => problem.message,
    );
  }, request);
}

test('a refusal names its cause without the words of the API', async (t) => {
  const { ann, visit, page } = await carryOn(t);
  visit.expectErrors(/status of 4\d\d|ERR_CONNECTION_RESET/);
  const photo = `/photos/${(await ann.add(uniqueJpeg())).id}`;
  const { id: albumId } = await albumOf(ann, 'Summer');
  const link = new URL((await share(ann, { title: 'Party', allowUpload: true })).url).pathname;
  const long = (characters) => '鷺'.repeat(characters);
  const password = (newPassword) => ({ currentPassword: PASSWORD, newPassword });

  for (const [cause, ...request] of [
    [/^Fill in the title/, 'POST', '/albums', { title: '  ' }],
    [/^The title is too long/, 'POST', '/albums', { title: long(200) }],
    [/no longer here/, 'GET', `/albums/${NO_SUCH_ID}`],
    [/^The caption is too long/, 'PATCH', photo, { caption: long(4000) }],
    [/too much text/, 'PATCH', photo, { caption: long(90_000) }],
    [/the date/, 'PATCH', photo, { takenAt: '2024-02-31T25:00:00' }],
    [/^The search is too long/, 'GET', `/photos?q=${long(200)}`],
    [/date/, 'GET', '/photos?from=yesterday'],
    [/in the future/, 'POST', '/shares', { albumId, expiresAt: '2001-01-01T00:00:00Z' }],
    [/^The password is too long/, 'POST', '/shares', { albumId, password: long(400) }],
    [/^Fill in the title/, 'POST', '/issues', { title: ' ', description: 'x' }],
    [/^Fill in the description/, 'POST', '/issues', { title: 'x', description: '' }],
    [/at least 8 characters/, 'POST', '/account/password', password('short')],
    [/^Fill in the name/, 'POST', `${link}/guest`, { name: ' ' }],
    [/^The name is too long/, 'POST', `${link}/guest`, { name: long(80) }],
  ]) {
    const message = await messageFor(page, ...request);
    assert.match(message, cause, request.slice(0, 2).join(' '));
    assert.doesNotMatch(message, API_WORDS);
  }
});

test('a failed file is explained without bytes or settings, which its history keeps', async (t) => {
  const { ann, visit } = await startSignedIn(t, { settings: { max_side: 2000 } });
  const lab = pipe('convert', ['-size', '8x8', 'xc:teal', 'psd:-']);
  lab.writeUInt16BE(9, 24); // the colour mode
  for (const [name, bytes, advice, detail] of [
    ['half.jpg', truncatedJpeg(), /ends in the middle/, /ends after \d+ bytes/],
    ['wide.png', plainPng('2001x2'), /past the server's limits/, /max_side/],
    ['lab.psd', lab, /^This is .*Lab.*No thumbnail/, /Lab/],
  ]) {
    const { id } = await ann.add(bytes, name);
    const viewer = await visit.openViewer(name);
    assert.doesNotMatch(await viewer.getByText(advice).innerText(), API_WORDS);
    assert.match(JSON.stringify((await ann.get(`/photos/${id}/history`)).data), detail);
    await visit.button('Close').click();
    await visit.dialogCloses();
  }
});
