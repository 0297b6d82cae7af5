import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { PASSWORD } from '../support/appliance.js';
import { Client, expect } from '../support/client.js';
import { until } from '../support/wait.js';
import { findViolations } from './accessibility.js';

/** A server that restarts takes with it the event stream, and any catching up under way. */
const STREAM_LOST = /net::ERR_.* at \S+\/(events|session|photos\?|months\?)/;

const ID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

/**
 * A page refreshes itself after every change, so a refresh may be under way when the person
 * deletes what it shows, or signs out. This gives the refusals that such a request may then get.
 */
function refusalsAfter(request) {
  const { pathname } = new URL(request.url());
  const isDelete = request.method() === 'DELETE';
  if (isDelete && pathname === '/session') return [/status of 401/];
  if (isDelete && pathname.startsWith('/admin/users/')) {
    return [new RegExp(`status of 404 .*${pathname}/removal`)];
  }
  const isPurge = pathname === '/photos/batch' && request.postDataJSON().action === 'purge';
  const removed = isDelete ? pathname : isPurge ? request.postData() : '';
  return (removed.match(ID) ?? []).map((id) => new RegExp(`status of 404 .*${id}`));
}

/** What one person does in a tab, on a plain-HTTP origin that is not localhost, as on a LAN. */
export class Visit {
  requests = [];
  hasFakeClock = false;
  #errors = [];
  #expectedErrors = [STREAM_LOST];

  constructor({ app, port, page, devtools }) {
    Object.assign(this, { app, page, devtools, origin: `http://photos.test:${port}` });
    page.on('request', (request) => {
      this.requests.push(request);
      this.#expectedErrors.push(...refusalsAfter(request));
    });
    page.on('pageerror', (error) => this.#errors.push(error.stack));
    page.on('console', (line) => {
      if (line.type() === 'error') this.#errors.push(`${line.text()} at ${line.location().url}`);
    });
  }

  get unexpectedErrors() {
    return this.#errors.filter((text) => !this.#expectedErrors.some((known) => known.test(text)));
  }

  installClock() {
    this.hasFakeClock = true;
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

  /** Opens one of the navigation's pages. */
  follow(name) {
    return this.page.getByRole('navigation').getByRole('link', { name }).click();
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
    await this.page.goto('about:blank'); // or a page that is open would refresh with the new cookie
    await this.page.context().addCookies([{ name, value, url: this.origin, sameSite: 'Lax' }]);
    await this.goto(address);
    await this.page.getByRole('main').waitFor();
  }

  /** Ends the tab's session without its knowing. */
  async endSession() {
    const [{ name, value }] = await this.page.context().cookies();
    expect(204, await new Client(this.app, { cookie: `${name}=${value}` }).delete('/session'));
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
    const dialog = this.page.getByRole('dialog').last();
    for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label).fill(text);
    await dialog.getByRole('button', { name: action, exact: true }).click();
  }

  dialogCloses() {
    return this.page.getByRole('dialog').waitFor({ state: 'detached' });
  }

  /** Writes {relative path: bytes} into a new folder, and gives that. */
  saveFolder(files) {
    const folder = fs.mkdtempSync(path.join(this.app.folder, 'files-'));
    for (const [name, bytes] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.writeFileSync(path.join(folder, name), bytes);
    }
    return folder;
  }

  /** Writes {name: bytes} to disk and gives the paths. */
  save(files) {
    const folder = this.saveFolder(files);
    return Object.keys(files).map((name) => path.join(folder, name));
  }

  /** Chooses {name: bytes} through a button. */
  pick(files, button = 'Upload') {
    return this.choose(this.save(files), this.button(button));
  }

  async choose(paths, control = this.button('Upload')) {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), control.click()]);
    await chooser.setFiles(paths);
  }

  touch(type, touchPoints = []) {
    return this.devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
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

  /** The timeline is transparent until then, which Playwright takes for visible. */
  timelineShows() {
    return this.page.locator('.on-this-day.undecided').waitFor({ state: 'detached' });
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

  async assertAccessible() {
    assert.deepEqual(await findViolations(this.page, this.devtools), []);
  }

  /** A phone widens its window to hold what overflows, so the measure is the screen. */
  async assertFitsScreen() {
    const width = await this.page.evaluate(() => document.documentElement.scrollWidth);
    assert.equal(width, this.page.viewportSize().width);
  }
}
