// Where settings come from, and their defaults.
// Runs on: release.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Appliance, launch, program } from '../../support/appliance.js';

const MIB = 2 ** 20;
const PROMISED = `listen=127.0.0.1:8420 public_url=none trusted_proxies=none max_post=25M
  max_upload=16G max_pixels=268435456 max_side=65535 max_frames=5000 render_memory=auto workers=auto
  render_timeout=50s scan_timeout=5m scanner_idle=auto lease=60s retry_delays=30s,2m
  delivery_retry_delays=5s,15s,45s,2m,5m,30m,2h,5h,10h,14h,20h,24h
  upload_url_ttl=15m finalize_grace=10m upload_expiry=24h
  reconcile_every=1m signature_dirs=/var/lib/clamav require_official_signatures=false
  allow_unconfined=false rate_limit=100 rate_burst=1000 min_free=512M trash_retention=30d
  log_level=info alert_url=none redis_url=none cdn_url=none cdn_secret=none backup_dir=none`;

test('the defaults are the promised ones', async (t) => {
  const rows = await new Appliance(t).admin('settings');
  const defaults = rows.map((row) => `${row.key}=${row.default}`);
  for (const pair of PROMISED.split(/\s+/)) assert.ok(defaults.includes(pair), pair);
});

test('later wins: default, file, environment, flag', async (t) => {
  const app = new Appliance(t);
  delete app.settings.min_free;
  await app.admin('user', 'add', 'ann');
  const minFree = async (env, ...flags) => {
    const run = await app.cli(['status', '--json', ...flags], { env });
    return JSON.parse(run.stdout).data.disk.minFreeBytes / MIB;
  };
  const env = { SLEETGARDEN_MIN_FREE: '2 MB' };

  assert.equal(await minFree({}), 512);
  fs.writeFileSync(app.configFile, 'min_free = 1M\n');
  assert.equal(await minFree({}), 1);
  assert.equal(await minFree(env), 2);
  assert.equal(await minFree(env, '--set', 'min_free=3MiB'), 3);
  assert.equal(await minFree(env, '--set', 'min_free=3M', '--set=min-free=4m'), 4);
});

test('an unknown key or a bad value stops the start, and names its place', async (t) => {
  const app = new Appliance(t);
  const nearest = 'there is no setting "max_pots"; the nearest is "max_post"';
  const rows = [
    [1, `sleetgarden.conf, line 3: ${nearest}`, { file: '# mine\n\nmax_pots = 1M\n' }],
    [1, 'line 2: max_post is "lots", but must be a size', { file: '\nmax_post = lots' }],
    [1, `SLEETGARDEN_MAX_POTS: ${nearest}`, { env: { SLEETGARDEN_MAX_POTS: '1M' } }],
    [1, 'SLEETGARDEN_LEASE: lease is "60"', { env: { SLEETGARDEN_LEASE: '60' } }],
    [1, 'cannot open the config file', { flags: ['--config', `${app.folder}/missing`] }],
    [1, 'cannot read the config file', { flags: ['--config', app.folder] }],
    [2, `--set: ${nearest}`, { flags: ['--set', 'max_pots=1M'] }],
    [2, '--set needs KEY=VALUE', { flags: ['--set', 'max_post'] }],
  ];
  for (const [status, message, { file = '', env, flags = [] }] of rows) {
    fs.writeFileSync(app.configFile, file);
    const run = await app.cli(['serve', ...flags], { env, timeout: 30_000 });
    assert.equal(run.status, status, run.stderr);
    assert.ok(run.stderr.includes(message), run.stderr);
  }
  assert.ok(!fs.existsSync(app.dataDir));
});

test('the data folder is --data, else the setting, else under XDG_DATA_HOME', async (t) => {
  const { folder, configFile } = new Appliance(t);
  const cwd = fs.realpathSync(folder);
  const looksIn = async (env, ...flags) => {
    const command = [program, '--config', configFile, ...flags, 'status'];
    const run = await launch(command, { cwd, env: { HOME: `${cwd}/home`, ...env } }).ended;
    return path.relative(cwd, run.stderr.match(/no library in (.*); name/)[1]);
  };
  const xdg = { XDG_DATA_HOME: `${cwd}/xdg` };

  assert.equal(await looksIn({}), 'home/.local/share/sleetgarden');
  assert.equal(await looksIn({ XDG_DATA_HOME: 'relative' }), 'home/.local/share/sleetgarden');
  assert.equal(await looksIn(xdg), 'xdg/sleetgarden');
  fs.writeFileSync(configFile, 'data = ~/My photos\n');
  assert.equal(await looksIn(xdg), 'home/My photos');
  assert.equal(await looksIn({ SLEETGARDEN_DATA: 'variable' }), 'variable');
  assert.equal(await looksIn({ SLEETGARDEN_DATA: 'variable' }, '--data', 'flag'), 'flag');
});

test('a secret can be given as a file, however an editor has saved it', async (t) => {
  const app = new Appliance(t, { cdn_url: 'https://cdn.invalid' });
  const secret = 'known only to the CDN and the origin';
  const file = `${app.folder}/secret`;
  app.settings.cdn_secret_file = file;
  assert.match((await app.cli(['status'])).stderr, /cdn_secret_file: cannot open/);
  for (const content of [
    '\n',
    `${secret}\nmore`,
    Buffer.from(secret, 'utf16le'),
    'x'.repeat(5000),
  ]) {
    fs.writeFileSync(file, content);
    const { stderr } = await app.cli(['status']);
    assert.match(stderr, /must hold one line of UTF-8 text/);
    assert.ok(!stderr.includes(secret));
  }
  fs.writeFileSync(file, `\ufeff${secret}\r\n`);
  await app.start();
  const statusWith = async (value) =>
    (await app.stranger.get('/cdn/none/s.webp', { 'x-cdn-secret': value })).status;
  assert.deepEqual([await statusWith(file), await statusWith(secret)], [403, 404]);
});
