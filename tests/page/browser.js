// Real Chromium on a plain-HTTP origin that is not localhost, as a phone on the LAN would see it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { PASSWORD, startAppliance } from '../support/appliance.js';
import { until } from '../support/wait.js';

export const PHONE = {
  viewport: { width: 360, height: 740 },
  isMobile: true,
  hasTouch: true,
};
/** With nine times the pixels to draw, so only for tests that depend on them. */
export const DENSE_PHONE = { ...PHONE, deviceScaleFactor: 3 };
/** Drawing spinners and zooms costs more than most tests do, so a tab is still unless it asks. */
export const MOVING = { reducedMotion: 'no-preference' };

/** A server that restarts takes with it the event stream, and any catching up under way. */
const STREAM_LOST = /net::ERR_.* at \S+\/(events|photos|months)\?/;

const AXE_SOURCE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'));

/** The headless shell is the same engine without the window's own interface, at half the cost. */
function findChromium() {
  const candidates = ['chromium-headless-shell', 'chromium'].flatMap((name) =>
    process.env.PATH.split(':').map((folder) => path.join(folder, name)),
  );
  return candidates.find((file) => fs.existsSync(file)) ?? assert.fail('no chromium on PATH');
}

const browser = await chromium.launch({
  executablePath: findChromium(),
  env: { ...process.env, LC_ALL: 'C.UTF-8' }, // or it cannot open a file with a non-ASCII name
  args: [
    '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND',
    '--no-proxy-server',
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ],
});
let sharedApp;
after(async () => {
  await browser.close();
  await (await sharedApp)?.close();
});

// A new window costs more than most tests do, so a file's tests hand theirs on.
const spareTabs = [];
const visits = new Set();

async function takeTab(options) {
  const kind = JSON.stringify(options);
  const index = spareTabs.findIndex((tab) => tab.kind === kind);
  if (index >= 0) return spareTabs.splice(index, 1)[0];
  const context = await browser.newContext({ locale: 'en-GB', ...options });
  const page = await context.newPage();
  return { kind, page, viewport: page.viewportSize() };
}

async function handOn(tab) {
  const { page, viewport } = tab;
  await page.removeAllListeners(undefined, { behavior: 'ignoreErrors' });
  await page.goto('about:blank');
  await page.unrouteAll();
  await page.context().clearCookies();
  await page.setViewportSize(viewport);
  await page.emulateMedia({ colorScheme: 'light' });
  spareTabs.push(tab);
}

/** Call it before starting anything: tabs then leave first, so that none sees a server go. */
function leaveAfter(t) {
  t.after(() => Promise.all([...visits].map((visit) => visit.leave())));
}

/** A running appliance of the test's own. */
export function startServer(t, settings) {
  leaveAfter(t);
  return startAppliance(t, settings);
}

/** The file's one appliance, for tests that need no more than an account of their own. */
function shareServer(t) {
  leaveAfter(t);
  sharedApp ??= startAppliance(null);
  return sharedApp;
}

/** One person's tab. Its test fails on any console error that it did not announce. */
export class Visit {
  #tab;
  #errors = [];
  #expectedErrors = [STREAM_LOST];

  /** `server` is an appliance, or with `app` a proxy in front of it. */
  static async open(t, server, { app = server, reducedMotion = 'reduce', ...options } = {}) {
    const visit = new Visit(app, server.port, await takeTab(options));
    visit.devtools = await visit.page.context().newCDPSession(visit.page);
    await visit.page.emulateMedia({ reducedMotion });
    visits.add(visit);
    const isUnexpected = (text) => !visit.#expectedErrors.some((pattern) => pattern.test(text));
    t.after(() => assert.deepEqual(visit.#errors.filter(isUnexpected), []));
    return visit;
  }

  constructor(app, port, tab) {
    const { page } = tab;
    this.#tab = tab;
    this.app = app;
    this.page = page;
    this.origin = `http://photos.test:${port}`;
    this.requests = [];
    page.on('request', (request) => this.requests.push(request));
    page.on('pageerror', (error) => this.#errors.push(error.stack));
    page.on('console', (line) => {
      if (line.type() === 'error') this.#errors.push(`${line.text()} at ${line.location().url}`);
    });
  }

  async leave() {
    visits.delete(this);
    await this.devtools.detach();
    await (this.#tab ? handOn(this.#tab) : this.page.context().close());
  }

  /** A fake clock cannot be taken out again, so this tab is not handed on. */
  installClock() {
    this.#tab = null;
    return this.page.clock.install();
  }

  requestsBy(method) {
    return this.requests.filter((request) => request.method() === method);
  }

  /** Chromium logs every refusal and lost connection, even those that the page handles. */
  expectErrors(pattern) {
    this.#expectedErrors.push(pattern);
  }

  goto(address = '/') {
    return this.page.goto(this.origin + address);
  }

  /** Opens one of the navigation's pages afresh, at a fraction of the cost of a reload. */
  async revisit(name) {
    for (const place of ['Photos', name]) {
      await this.page.getByRole('navigation').getByRole('link', { name: place }).click();
    }
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** The card that stands in for a file's picture. */
  problem(name) {
    return this.page.getByRole('group', { name, exact: true });
  }

  /** A file's row in the panel of uploads. */
  upload(name) {
    return this.page.locator('.upload-row', { has: this.page.getByTitle(name, { exact: true }) });
  }

  /** A subtest that uploads. Loading the page is most of a test's cost, so these share one. */
  batch(t, name, run, options = {}) {
    return t.test(name, options, () => run().finally(() => this.button('Done').click()));
  }

  /** Presses a "Copy" button. Its confirmation is brief, so the page itself watches for it. */
  async copy(button) {
    await button.evaluate((it) => {
      const note = () => it.textContent.includes('Copied') && it.setAttribute('data-copied', '');
      new MutationObserver(note).observe(it, { subtree: true, characterData: true });
    });
    await button.click();
    await this.page.locator('[data-copied]').waitFor();
  }

  /** What a paste would give. */
  async clipboard() {
    await this.page.evaluate(() => {
      const read = (event) =>
        Object.assign(window, { pasted: event.clipboardData.getData('text') });
      addEventListener('paste', read, { once: true });
    });
    await this.page.keyboard.press('Control+V');
    return this.page.evaluate(() => window.pasted);
  }

  get tiles() {
    return this.page.getByRole('listitem');
  }

  sees(text, within = this.page) {
    return within.getByText(text).first().waitFor();
  }

  async submit(action, username, password = PASSWORD) {
    await this.page.getByLabel('Username').fill(username);
    await this.page.getByLabel('Password').fill(password);
    await this.button(action).click();
  }

  /** Takes a session from the API, which is quicker than the form, and opens a page. */
  async signIn(username, address = '/') {
    const [name, value] = (await this.app.signIn(username)).headers.cookie.split('=');
    await this.page.context().addCookies([{ name, value, url: this.origin, sameSite: 'Lax' }]);
    await this.goto(address);
    await this.page.getByRole('main').waitFor();
  }

  /** A headless tab is never hidden, so this tells the page what the browser would. */
  setHidden(value) {
    return this.page.evaluate((hidden) => {
      Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  }

  /** Fills the open dialog's fields by {label: text}, and presses one of its buttons. */
  async answer(action, fields = {}) {
    const dialog = this.page.getByRole('dialog');
    for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label).fill(text);
    await dialog.getByRole('button', { name: action, exact: true }).click();
  }

  /** Writes {name: bytes} to disk and gives the paths. */
  save(files) {
    const folder = fs.mkdtempSync(path.join(this.app.folder, 'files-'));
    return Object.entries(files).map(([name, bytes]) => {
      fs.writeFileSync(path.join(folder, name), bytes);
      return path.join(folder, name);
    });
  }

  /** Chooses {name: bytes} through the Upload button. */
  pick(files, button) {
    return this.choose(this.save(files), button);
  }

  async choose(paths, button = 'Upload') {
    const chooser = this.page.waitForEvent('filechooser');
    await this.button(button).click();
    await (await chooser).setFiles(paths);
  }

  /** Drags paths in from outside the window, as a file manager does. */
  async drop(files) {
    const drag = { x: 200, y: 300, data: { items: [], files, dragOperationsMask: 1 } };
    const send = (type) => this.devtools.send('Input.dispatchDragEvent', { type, ...drag });
    await send('dragEnter');
    await send('dragOver');
    await this.sees('Drop to upload');
    await send('drop');
  }

  /** Waits until a tile shows a picture whose address matches, and gives that picture. */
  async picture(tile, address = /\/thumbs\//) {
    const image = tile.locator('img.loaded');
    const source = () => image.evaluate((img) => (img.complete ? img.currentSrc : ''));
    await until(`a tile shows ${address}`, async () => address.test(await source()));
    return image;
  }

  thumbnail(name, address) {
    return this.picture(this.tiles.filter({ has: this.button(name) }), address);
  }

  async openViewer(name) {
    await this.button(name).click();
    const viewer = this.page.getByRole('dialog', { name: 'Photo viewer' });
    await this.hasFocus(viewer);
    return viewer;
  }

  hasFocus(locator) {
    return locator.and(this.page.locator(':focus')).waitFor({ state: 'attached' });
  }

  /** Follows a link, and gives the file that the browser saves. */
  async download(link) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), link.click()]);
    return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
  }

  /** Follows a link to a zip, and gives the sorted names of its files. */
  async downloadNames(link) {
    const [file] = this.save({ 'saved.zip': (await this.download(link)).bytes });
    return execFileSync('unzip', ['-Z1', file]).toString().trim().split('\n').sort();
  }

  /** Every rule in the light theme, and those on colour in the dark one too. */
  async assertAccessible() {
    if (await this.page.evaluate(() => !window.axe)) {
      await this.devtools.send('Runtime.evaluate', { expression: `${AXE_SOURCE};0` });
    }
    for (const [colorScheme, rules] of [
      ['dark', { runOnly: ['color-contrast', 'link-in-text-block'] }],
      ['light', {}],
    ]) {
      await this.page.emulateMedia({ colorScheme });
      const found = await this.page.evaluate(async (options) => {
        const { violations } = await window.axe.run({ ...options, resultTypes: ['violations'] });
        return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id} ${html}`));
      }, rules);
      assert.deepEqual(found, []);
    }
  }
}

let accounts = 0;

/**
 * A running appliance, an API client `ann` of a new account, and her signed-in tab.
 * A test that gives `settings`, even none, has the appliance to itself, and may stop it.
 * `prepare` runs before the tab opens, and `intercept` before it loads the address `at`.
 * `through` starts a proxy for the tab, and gives it.
 */
export async function startSignedIn(t, options = {}) {
  const { settings, device, admin, prepare, through, intercept, at } = options;
  const app = await (settings ? startServer(t, settings) : shareServer(t));
  const ann = await app.addUser(`ann${++accounts}`, { password: true, admin });
  await prepare?.(ann);
  const proxy = await through?.(app);
  const visit = await Visit.open(t, proxy ?? app, { app, ...device });
  await intercept?.(visit);
  await visit.signIn(ann.name, at);
  return { app, ann, proxy, visit, page: visit.page };
}
