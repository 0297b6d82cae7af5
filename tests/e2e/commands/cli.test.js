// The command line: usage, accounts and tokens with and without a server, and the data folder.
// Runs on: release.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance, build, PASSWORD, startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { uniqueJpeg } from '../../support/fixtures.js';
import { until } from '../../support/wait.js';

const words = (line) => (Array.isArray(line) ? line : line.split(' '));

/** Runs a command that must succeed, and returns what it printed. */
async function say(app, line, options) {
  const run = await app.cli(words(line), options);
  assert.equal(run.status, 0, `${line}: ${run.stderr}`);
  return run.stdout;
}

async function refused(app, status, line, cause, options) {
  const run = await app.cli(words(line), options);
  assert.deepEqual([run.status, run.stdout], [status, ''], `${line}: ${run.stderr}`);
  assert.match(run.stderr, cause);
}

async function commandNames(app) {
  return (await say(app, '--help')).match(/(?<=^ {2})[a-z]+( [a-z][a-z0-9-]*)?/gm);
}

test('--help and --version work everywhere', async (t) => {
  const app = new Appliance(t, { no_such_setting: 1 });
  const names = await commandNames(app);
  assert.ok(names.includes('serve') && names.includes('token revoke'));

  for (const name of [...names, 'user', 'token']) {
    const [help, version] = await Promise.all(
      ['--help', '--version'].map((flag) => say(app, `${name} ${flag}`)),
    );
    assert.match(help, new RegExp(`^usage: .*\n\n  ${name}\\b`));
    assert.match(version, /^sleetgarden \d+\.\d+\.\d+\n$/);
  }
  assert.equal(await say(app, 'help user add'), await say(app, 'user add -h'));
  assert.ok(!fs.existsSync(app.dataDir));
});

test('wrong usage exits with 2, says what is wrong, and does nothing', async (t) => {
  const app = new Appliance(t);
  const rows = [
    [[], /name a command/],
    ['stauts', /no command "stauts"; the nearest is "status"/],
    ['user', /needs a second word/],
    ['user add', /argument is missing\nusage: sleetgarden user add NAME/],
    ['user add ann bob', /unexpected argument "bob"/],
    [['token', 'list', ''], /argument is empty/],
    ['user add ann --scope read', /user add has no flag --scope/],
    ['user add ann --admin=no', /--admin is no flag that takes a value/],
    ['user add ann -admin', /no flag -admin/],
    ['dlq replay --all -dry-run', /no flag -dry-run/],
    ['--dta photos status', /no flag --dta/],
    ['dlq discard --all --reason --dry-run', /--reason needs a value/],
    ['token create ann --scope', /--scope needs a value/],
    ['token create ann --scope all', /no scope "all"/],
    ['user admin ann maybe', /on or off/],
    ['user quota ann 1 5G', /a size like/],
    ['user passwd ann', /use --password-stdin/],
    ['audit --limit 0', /above 0/],
  ];
  await Promise.all(rows.map(([line, cause]) => refused(app, 2, line, cause)));
  assert.ok(!fs.existsSync(app.dataDir));
});

test('only `serve` and a good `user add` create a library', async (t) => {
  const app = new Appliance(t);
  const lines = ['status', 'audit', 'migrate', 'user list', 'user enable a', 'token create a'];
  const tryAll = () => Promise.all(lines.map((line) => refused(app, 1, line, /no library in/)));
  await tryAll();
  await refused(app, 1, 'user add a/b', /A username is/);
  assert.ok(!fs.existsSync(app.dataDir));

  fs.mkdirSync(app.dataDir, { mode: 0o755 });
  await tryAll();
  assert.deepEqual(fs.readdirSync(app.dataDir), []);
  await say(app, 'user add ann');
  assert.equal(fs.statSync(app.dataDir).mode & 0o777, 0o700);
});

for (const isServed of [true, false]) {
  test(`every user and token command works ${isServed ? 'with' : 'without'} a server`, async (t) => {
    const app = new Appliance(t);
    if (isServed) await app.start();
    const user = (line) => app.admin('user', ...words(line));

    assert.match(await say(app, 'user add ann'), /^Created ann, with no password/);
    await refused(app, 1, 'user add ANN --json', /exists already/);
    await refused(app, 1, 'token create ann --scope admin', /Only an admin/);
    await refused(app, 1, 'user disable bob', /no account of that name/);
    await say(app, 'user passwd ann --password-stdin', { input: PASSWORD });
    assert.equal((await user('admin ann')).admin, true);
    await refused(app, 1, 'user admin ann off', /last admin/);
    await say(app, 'user add boss --admin');
    assert.equal((await user('admin ann off')).admin, false);
    assert.equal((await user('quota ann 1.5 GB')).quotaBytes, 1.5 * 2 ** 30);
    assert.equal((await user('disable ann')).disabled, true);
    assert.match(await say(app, 'user list'), /^NAME .*\nann +no +yes +0 bytes +1.5 GiB /);
    assert.equal((await user('enable ann')).disabled, false);
    assert.equal((await user('quota ann none')).quotaBytes, null);

    assert.match(await say(app, 'token create ann --name phone'), /^sg_[0-9a-f]{64}\n$/);
    const [{ id, scope, name, token }] = await app.admin('token', 'list', 'ann');
    assert.deepEqual([scope, name, token], ['write', 'phone', undefined]);
    assert.equal(await app.admin('token', 'revoke', id), null);
    await refused(app, 1, `token revoke ${id}`, /no token with that id/);
    assert.equal(await say(app, 'user remove ann'), 'Removed ann.\n');

    const actions = (await app.admin('audit')).map((entry) => entry.action).reverse();
    assert.equal(
      actions.join(' ').replaceAll('user.', ''),
      'add passwd admin add admin quota disable enable quota token.create token.revoke remove',
    );
    assert.equal((await app.admin('status')).serving, isServed);
  });
}

test('a password is the first line of the input, or typed twice unseen', async (t) => {
  const { app } = await startWithMember(t);
  const passwd = 'user passwd ann --password-stdin';
  await say(app, passwd, { input: '\ufeff pässword 1 \r\nmore' });
  await app.signIn('ann', ' pässword 1 ');
  for (const [input, cause] of [
    ['', /at least 8/],
    ['x'.repeat(5000), /at most 1024/],
    ['long enough\0 and more', /UTF-8 text/],
    [Buffer.from('long enough', 'utf16le'), /UTF-8 text/],
  ]) {
    await refused(app, 1, passwd, cause, { input });
  }

  const line = app.command('user', 'passwd', 'ann').map((word) => `'${word}'`);
  const terminal = spawn('script', ['-qec', line.join(' '), '/dev/null']);
  t.after(() => terminal.kill());
  let screen = '';
  terminal.stdout.on('data', (text) => {
    screen += text;
  });
  for (const prompt of ['Password: ', 'Again: ']) {
    await until(`it asks ${prompt}`, () => screen.includes(prompt));
    terminal.stdin.write(`${PASSWORD}\n`);
  }
  assert.deepEqual(await once(terminal, 'close'), [0, null]);
  assert.ok(!screen.includes(PASSWORD));
  await app.signIn('ann');
});

test('an account with photos goes only with --delete-photos', async (t) => {
  const { app, ann } = await startWithMember(t);
  await ann.add(uniqueJpeg());
  await refused(app, 1, 'user remove ann', /still has .* of photos/);
  await say(app, 'user remove ann --delete-photos');
  expect(401, await ann.get('/photos'));
  await until('its files are gone', () => !app.files('originals')[0] && !app.files('thumbs')[0]);
});

test('hostile text does not reach the terminal', async (t) => {
  const app = new Appliance(t);
  const hostile = 'é\x1b[2J\x07\r\n\u009b\u202e';
  await say(app, 'user add ann');
  await say(app, ['token', 'create', 'ann', '--name', hostile]);
  app.sql(`UPDATE tokens SET name = '${hostile}'; UPDATE audit SET reason = '${hostile}';`);

  const lines = ['token list', 'audit', 'audit --json', [hostile], ['status', `--${hostile}`]];
  lines.push(['status', '--data', hostile], ['status', '--set', `lease=${hostile}`]);
  for (const run of await Promise.all(lines.map((line) => app.cli(words(line))))) {
    const output = run.stdout + run.stderr;
    assert.match(output, /\[2J/);
    assert.doesNotMatch(output.replaceAll('\n', ''), /[\p{Cc}\p{Cf}]/u);
  }
});

test('many commands at once, with no server and no library yet', async (t) => {
  const app = new Appliance(t);
  await Promise.all(Array.from({ length: 12 }, (_, i) => say(app, `user add user${i}`)));
  assert.equal((await app.admin('user', 'list')).length, 12);
  assert.ok(!fs.existsSync(path.join(app.dataDir, 'sleetgarden.sock')));
});

test("a path far longer than a socket's works, up to the stated limit", async (t) => {
  const app = new Appliance(t);
  app.dataDir = path.join(app.folder, 'a b%?#'.repeat(40), 'x').padEnd(481, 'x');
  await refused(app, 1, 'user add ann', /at most 480 bytes/);
  assert.ok(!fs.existsSync(path.dirname(app.dataDir)));

  app.dataDir = app.dataDir.slice(0, -1);
  await app.start();
  assert.equal((await (await app.addUser('ann')).add(uniqueJpeg())).status, 'ready');
});

const needsRoot = { skip: process.getuid() !== 0 && 'needs root' };

test("root leaves nothing of its own in another user's folder", needsRoot, async (t) => {
  const NOBODY = 65534;
  const app = new Appliance(t);
  fs.chmodSync(app.folder, 0o755);
  fs.mkdirSync(app.dataDir);
  fs.chownSync(app.dataDir, NOBODY, 0);
  const ann = await app.addUser('ann');

  // That user may have no way into the build folder.
  for (const name of ['sleetgarden', 'sleetgarden-scan', 'sleetgarden-render']) {
    fs.copyFileSync(path.join(build, name), path.join(app.folder, name));
    fs.chmodSync(path.join(app.folder, name), 0o755);
  }
  await app.start({ wrapper: ['sh', '-c', 'shift; exec "$0" "$@"', `${app.folder}/sleetgarden`] });
  assert.equal((await ann.add(uniqueJpeg())).status, 'ready');
  await say(app, 'user add bob');

  for (const file of app.files('.').flatMap((file) => [file, path.dirname(file)])) {
    const { uid, gid, mode } = fs.statSync(file);
    assert.deepEqual([uid, mode & 0o077], [NOBODY, 0], file);
    assert.ok(gid !== 0 || file === app.dataDir, file);
  }
});
