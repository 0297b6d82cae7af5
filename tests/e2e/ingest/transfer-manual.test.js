// The commands of the pages on syncing, importing and downloads, run by a shell as they are written.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { launch, startWithMember } from '../../support/appliance.js';
import { tiles } from '../../support/dav.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { tree, zipOf } from '../../support/imports.js';

function commandsOf(page) {
  const text = fs.readFileSync(`docs/${page}.md`, 'utf8');
  return [...text.matchAll(/^(?: {4})?((?:sleetgarden|rclone|curl) .*)$/gm)].map(
    ([, line]) => line,
  );
}

/** Runs a line in `home`, once its placeholders are replaced, and returns its output. */
async function run(app, home, line, placeholders = {}, variables = {}) {
  const filled = Object.entries(placeholders).reduce((text, pair) => text.replace(...pair), line);
  const script = `program=("$@"); sleetgarden() { "\${program[@]}" "$@"; }; ${filled}`;
  const env = { PATH: process.env.PATH, HOME: home, ...variables };
  const shell = ['bash', '-c', script, 'bash', ...app.command()];
  const { status, stdout, stderr } = await launch(shell, { env, cwd: home }).ended;
  assert.equal(status, 0, `${line}: ${stderr}`);
  return stdout.trim();
}

test('syncing.md sets up rclone, copies a folder and checks it', async (t) => {
  const { app, ann } = await startWithMember(t);
  const home = tree(app, { 'Pictures/heron.jpg': uniqueJpeg() });
  const [createToken, ...others] = commandsOf('admin/syncing');
  const TOKEN = await run(app, home, createToken);
  assert.match(others.join('\n'), /rclone config.*rclone copy.*rclone check/s);
  for (const line of others) await run(app, home, line, { 'https://HOST': app.url, TOKEN });
  assert.deepEqual(Object.keys(await tiles(ann)), ['heron.jpg']);
});

test('importing.md and exporting.md import, verify and export', async (t) => {
  const { app, ann } = await startWithMember(t);
  const heron = uniqueJpeg();
  const home = tree(app, {
    'Pictures/heron.jpg': heron,
    'Downloads/takeout-1.zip': zipOf(app, { 'Takeout/stork.jpg': uniqueJpeg() }),
    'card/DCIM/IMG_1.jpg': heron,
  });
  const outputs = [];
  for (const line of ['admin/importing', 'admin/exporting'].flatMap(commandsOf)) {
    outputs.push(await run(app, home, line, { '/media': home, '/mnt/usb': home }));
  }
  assert.deepEqual(Object.keys(await tiles(ann)).sort(), ['heron.jpg', 'stork.jpg']);
  assert.match(outputs.join('\n'), /It is safe to wipe.*Exported: 2/s);
});

test('downloads.md makes a zip and fetches it', async (t) => {
  const { app, ann } = await startWithMember(t);
  const home = tree(app, {});
  const bytes = uniqueJpeg();
  const photoIds = [(await ann.add(bytes)).id];
  const album = (await ann.post('/albums', { title: 'Herons', photoIds })).data;
  const [select, fetch] = commandsOf('reference/downloads').filter((line) =>
    line.includes('/zips'),
  );
  const variables = { TOKEN: ann.token, URL: app.url };
  const zip = JSON.parse(await run(app, home, select, { '"ID"': `"${album.id}"` }, variables)).data;
  await run(app, home, fetch, { ZIP_ID: zip.id }, variables);
  assert.ok(fs.readFileSync(path.join(home, 'photos.zip')).includes(bytes));
});
