// Makes the reference's tables from the program and its descriptions in data/. A page marks the
// place of each with a pair of comments: <!-- make docs --> and <!-- end -->.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { startAppliance } from '../support/appliance.js';
import { scrape } from '../support/scrape.js';

const GENERATED = /(?<=<!-- make docs -->\n)[\s\S]*?(?=<!-- end -->)/;

const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const code = (text) => `\`${text}\``;

function table(headings, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
  return `${line(headings)}|${'---|'.repeat(headings.length)}\n${rows.map(line).join('')}`;
}

async function settings(app) {
  const rows = (await app.admin('settings')).map((it) => [code(it.key), code(it.default), it.help]);
  return table(['key', 'default', 'meaning'], rows);
}

async function commands(app) {
  const { stdout } = await app.cli(['--help']);
  const entries = [...stdout.matchAll(/^ {2}(\S.*)\n {6}(.*)/gm)];
  const rows = entries.map(([, usage, help]) => [code(usage), help]);
  return table(['command', 'does'], rows);
}

async function metrics(app) {
  const admin = await app.addUser('ann', { admin: true });
  const { text } = await scrape(admin);
  const families = [...text.matchAll(/^# HELP sleetgarden_(\w+) (.*)\n# TYPE \w+ (\w+)/gm)];
  const rows = families.map(([, name, help, type]) => [code(name), type, help]);
  return table(['metric', 'type', 'meaning'], rows);
}

function events() {
  const files = fs.readdirSync('data/schemas').filter((name) => name !== 'common.json');
  const schemas = files.sort().map((name) => readJson(`data/schemas/${name}`));
  const rows = schemas.map(({ title, description }) => [code(title), description]);
  return table(['type', 'meaning'], rows);
}

/** The least that a caller needs. Scope `write` includes `upload` and `read`, and `admin` all. */
function accessOf({ security }) {
  const scopes = security.flatMap((option) => option.token ?? []);
  for (const wider of ['admin', 'write']) {
    if (scopes.length > 1 && scopes.includes(wider)) scopes.splice(scopes.indexOf(wider), 1);
  }
  if (scopes.length > 0) return scopes.map(code).join(', ');
  const session = security.find((option) => option.session)?.session;
  if (session) return session.includes('admin') ? "admin's session" : 'session';
  if (security.some((option) => option.guest)) return 'guest';
  return security.some((option) => option.linkPassword) ? 'visitor' : '';
}

/** The routes that only the commands may call are left out. */
function routes() {
  const { tags, paths } = readJson('data/openapi.json');
  const operations = Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item)
      .filter(([, operation]) => operation.responses)
      .map(([method, operation]) => ({ route: `${method.toUpperCase()} ${path}`, ...operation })),
  );
  const section = ({ name, description }) => {
    const own = operations.filter((operation) => operation.tags.includes(name));
    const rows = own.map((it) => [code(it.route), it.summary, accessOf(it)]);
    return `## ${name}\n\n${description}\n\n${table(['route', 'does', 'needs'], rows)}`;
  };
  const publicTags = tags.filter(({ name }) => name !== 'commands');
  return publicTags.map(section).join('\n');
}

/** Gives each page that has a generated part, as it should now read: a Map from path to text. */
export async function currentPages() {
  const app = await startAppliance(null);
  try {
    const pages = new Map();
    for (const [name, make] of Object.entries({ settings, commands, metrics, events, routes })) {
      const file = `docs/reference/${name}.md`;
      const [text, generated] = [fs.readFileSync(file, 'utf8'), await make(app)];
      assert.match(text, GENERATED, `${file} has lost its markers`);
      const current = text.replace(GENERATED, () => `\n${generated}\n`);
      pages.set(file, current);
    }
    return pages;
  } finally {
    await app.close();
  }
}
