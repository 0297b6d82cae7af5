// The manual's generated tables are current, and everything that it or the program points to exists.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { currentPages } from './tables.js';

function filesBelow(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.name === 'node_modules') return [];
    return entry.isDirectory() ? filesBelow(file) : [file];
  });
}

const read = (file) => fs.readFileSync(file, 'utf8');
const DOCS = filesBelow('docs');
const PAGES = ['README.md', 'CHANGELOG.md', ...DOCS.filter((file) => file.endsWith('.md'))];
const proseOf = (page) => read(page).replace(/^ *```[\s\S]*?```/gm, '');
const matchesOf = (text, pattern) => text.match(pattern) ?? [];

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(page) {
  const headings = matchesOf(proseOf(page), /(?<=^#+ ).*/gm).map((text) => text.toLowerCase());
  return headings.map((text) => text.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

function resolves(address) {
  const [file, anchor] = address.split('#');
  return fs.existsSync(file) && (!anchor || anchorsOf(file).includes(anchor));
}

/** A page's links and pictures inside the repository, as addresses from its root. */
function linksOf(page) {
  const targets = matchesOf(proseOf(page), /(?<=\]\()(?!https?:)[^)]+/g);
  return targets.map((to) => (to.startsWith('#') ? page + to : path.join(path.dirname(page), to)));
}

/** Lists what `find` gives for any of the files and `exists` does not accept. */
function missing(files, find, exists) {
  return files.flatMap((file) =>
    find(file)
      .filter((item) => !exists(item))
      .map((item) => `${file}: ${item}`),
  );
}

test('the generated tables are current', async () => {
  for (const [file, text] of await currentPages()) {
    assert.equal(read(file), text, `${file} is out of date; run \`make docs\``);
  }
});

test('every link leads to a file and a heading', () => {
  assert.deepEqual(missing(PAGES, linksOf, resolves), []);
});

test("every page is in its folder's index, and every picture is shown", () => {
  const linked = (page) => linksOf(page).map((address) => address.split('#')[0]);
  const isIndexed = (file) => {
    const index = path.join(path.dirname(file), 'README.md');
    const sources = index !== file && fs.existsSync(index) ? [index] : PAGES;
    return sources.flatMap(linked).includes(file);
  };
  const unlisted = DOCS.filter((file) => !isIndexed(file));
  assert.deepEqual(unlisted, []);
});

test('every address in the program, its data and contrib/ leads to the manual', () => {
  const files = ['Makefile', ...['src', 'web', 'data', 'contrib'].flatMap(filesBelow)];
  const addressesIn = (file) => [
    ...matchesOf(read(file), /\bdocs\/[\w/-]+\.md(#[\w-]+)?/g),
    ...matchesOf(read(file), /(?<=RUNBOOK\(")[^"]+/g).map((name) => `docs/runbooks.md#${name}`),
  ];
  assert.ok(files.flatMap(addressesIn).length > 20);
  assert.deepEqual(missing(files, addressesIn, resolves), []);
});

test('every source file that the manual names exists', () => {
  const sources = ['src', 'web', 'data', 'contrib', 'tests'].flatMap(filesBelow);
  const namesIn = (page) => matchesOf(read(page), /(?<=`)[a-z][a-z\d/_.-]*\.(?:c|h|js|mk)(?=`)/g);
  const exists = (name) => sources.some((file) => `/${file}`.endsWith(`/${name}`));
  assert.deepEqual(missing(PAGES, namesIn, exists), []);
});

test('every button that the guide names is in the page', () => {
  const page = filesBelow('web').map(read).join('\n');
  const iosButtons = ['Photo Library', 'Choose Files'];
  const guide = PAGES.filter((file) => file.startsWith('docs/guide/'));
  const boldIn = (file) => [...read(file).matchAll(/\*\*([^*]+)\*\*/g)].map(([, text]) => text);
  const exists = (label) => iosButtons.includes(label) || page.includes(label.replace(/\s+/g, ' '));
  assert.deepEqual(missing(guide, boldIn, exists), []);
});
