// The man page, the config file and the completions, which all come from the program's tables.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance, build, launch, needsRelease } from '../../support/appliance.js';

const COMPLETIONS = path.resolve('contrib/completions/sleetgarden');
const wordsOf = (text) => text.split(/\s+/).filter(Boolean);

test('the man page has every command and setting, and formats without a warning', async (t) => {
  const app = new Appliance(t);
  const env = { PATH: process.env.PATH, MANWIDTH: '300', LC_ALL: 'C.UTF-8' };
  const input = (await app.cli(['generate', 'man'])).stdout;
  const page = await launch(['man', '--warnings', '-l', '-'], { input, env }).ended;
  assert.equal(page.stderr, '');

  const usages = (await app.cli(['--help'])).stdout.match(/(?<=^ {2})\S.*/gm);
  const settings = (await app.admin('settings')).map((row) => `${row.key} = ${row.default}`);
  for (const line of [...usages, ...settings]) assert.ok(page.stdout.includes(line), line);
  assert.equal((await app.cli(['generate', 'poem'])).status, 2);
});

test('the config file sets only the data folder, and each of its lines can be used', async (t) => {
  const app = new Appliance(t);
  const text = await app.admin('generate', 'config');
  assert.deepEqual(text.match(/^[^#\n].*/gm), ['data = /var/lib/sleetgarden']);

  const all = text.replace(/^#(?=\w)/gm, '');
  fs.writeFileSync(app.configFile, all);
  const keys = (await app.admin('settings')).map((row) => row.key);
  assert.deepEqual(all.match(/^\w+/gm), keys);
});

test('completion follows the usage lines', async (t) => {
  const app = new Appliance(t);
  const rows = [
    ['doc', 'doctor'],
    ['use', 'user'],
    ['--data serve use', 'user'],
    ['user a', 'add admin'],
    ['user admin ann o', 'on off'],
    ['user add ann --a', '--admin'],
    ['user add --admin ', ''],
    ['dlq replay --d', '--data --dry-run'],
    ['dlq replay --all --reason ', ''],
    ['token create ann --scope ', 'upload read write metrics admin'],
    ['token create ann --scope read ', ''],
    ['serve --set max_po', 'max_post='],
    ['settings --is-set max_po', 'max_post'],
    ['nonsense ', ''],
  ];
  for (const [line, expected] of rows) {
    const words = line.split(' ');
    const run = await app.cli(['complete', `--partial=${words.pop()}`, '--', ...words]);
    assert.deepEqual(wordsOf(run.stdout), wordsOf(expected), line);
  }
});

const SHELLS = {
  bash: `. ${COMPLETIONS}.bash; COMP_LINE=$LINE; COMP_POINT=\${#LINE}; _sleetgarden; echo "\${COMPREPLY[@]}"`,
  fish: `source ${COMPLETIONS}.fish; complete --do-complete $LINE`,
  zsh: `compadd() { print -l -- $offers }; _files() { }; words=("\${(@s: :)LINE}")
    CURRENT=$#words PREFIX=$words[-1]; . ${COMPLETIONS}.zsh`,
};
for (const [shell, script] of Object.entries(SHELLS)) {
  test(`${shell} asks the program`, needsRelease, async (t) => {
    const env = { PATH: `${build}:${process.env.PATH}`, HOME: new Appliance(t).folder };
    const offers = async (LINE) => {
      const run = await launch([shell, '-c', script], { env: { ...env, LINE } }).ended;
      return wordsOf(run.stdout).sort();
    };
    assert.deepEqual(await offers('sleetgarden --set workers=2 user a'), ['add', 'admin']);
    assert.deepEqual(await offers('sleetgarden user admin ann '), ['off', 'on']);
    assert.deepEqual(await offers('sleetgarden fsck --rep'), ['--repair']);
  });
}
