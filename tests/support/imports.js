// Folders and archives to import, and what an account then holds.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from './client.js';
import { idle } from './dav.js';
import { sha256 } from './fixtures.js';

/** Makes a new folder of {path: content}. An object is written as JSON. */
export function tree(app, files) {
  const root = fs.mkdtempSync(path.join(app.folder, 'tree-'));
  for (const [name, content] of Object.entries(files)) {
    const isJson = typeof content === 'object' && !Buffer.isBuffer(content);
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), isJson ? JSON.stringify(content) : content);
  }
  return root;
}

export function zipOf(app, files, ...flags) {
  const cwd = tree(app, files);
  execFileSync('zip', ['-q', ...flags, `${cwd}.zip`, ...Object.keys(files)], {
    cwd,
    env: { ...process.env, LC_ALL: 'C.UTF-8' },
  });
  return fs.readFileSync(`${cwd}.zip`);
}

/** Flags each name as UTF-8, as Google and Apple do. `zip` does that only in some locales. */
export function withUtf8Names(zip) {
  for (const [signature, flagsAt] of [
    ['PK\x03\x04', 6],
    ['PK\x01\x02', 8],
  ]) {
    for (let at = zip.indexOf(signature); at >= 0; at = zip.indexOf(signature, at + 1)) {
      zip[at + flagsAt + 1] |= 0x08;
    }
  }
  return zip;
}

/** {path: "HASH MTIME"} of every file in a folder. */
export function listing(root) {
  const names = execFileSync('find', ['-type', 'f', '-printf', '%P\\0'], { cwd: root });
  const describe = (file) => `${sha256(fs.readFileSync(file))} ${fs.statSync(file).mtimeMs}`;
  return Object.fromEntries(
    `${names}`
      .split('\0')
      .filter(Boolean)
      .sort()
      .map((name) => [name, describe(path.join(root, name))]),
  );
}

/** Runs `import` or `export` for the client's account: the summary, with `status` and `stderr`. */
export async function transferFor(client, ...args) {
  const run = await client.appliance.cli([...args, '--user', client.name, '--json']);
  assert.ok(run.stdout, run.stderr);
  return { ...JSON.parse(run.stdout).data, status: run.status, stderr: run.stderr };
}

/** Checks a summary's list against {name: pattern of the reason}. */
export function assertReasons(list, expected) {
  const reasons = new Map(list.map((line) => [path.basename(line.path), line.why]));
  assert.deepEqual([...reasons.keys()].sort(), Object.keys(expected).sort());
  for (const [name, pattern] of Object.entries(expected)) assert.match(reasons.get(name), pattern);
}

/** The timeline and the archive, settled, each photo with the sorted titles of its `albums`. */
export async function timelineOf(client) {
  const photos = [];
  await idle(client.appliance);
  const listed = async (query) => expect(200, await client.get(`/photos?limit=1000${query}`));
  for (const { id } of [...(await listed('')), ...(await listed('&archived=true'))]) {
    const albums = expect(200, await client.get(`/albums?photo=${id}`)).map(({ title }) => title);
    photos.push({ ...(await client.settled(id)), albums: albums.sort() });
  }
  return photos;
}

export const byName = (photos) => Object.fromEntries(photos.map((each) => [each.filename, each]));
