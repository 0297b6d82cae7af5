// Real Chromium on a plain-HTTP origin that is not localhost, as a phone on the LAN would see it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after } from 'node:test';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { PASSWORD, startAppliance } from '../support/appliance.js';
import { until } from '../support/wait.js';

export const PHONE = {
  viewport: { width: 360, height: 740 },
  deviceScaleFactor: 3,
  isMobile: true,
  hasTouch: true,
};

function findChromium() {
  const candidates = process.env.PATH.split(':').map((folder) => path.join(folder, 'chromium'));
  return candidates.find((file) => fs.existsSync(file)) ?? assert.fail('no chromium on PATH');
}

const browser = await chromium.launch({
  executablePath: findChromium(),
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
after(() => browser.close());

/** A running appliance whose tabs close before it stops, so that none sees it go. */
export function startServer(t, settings) {
  t.after(() => Promise.all(browser.contexts().map((context) => context.close())));
  return startAppliance(t, settings);
}

/** One person's tab. Its test fails on any console error that it did not announce. */
export class Visit {
  #errors = [];
  #expectedErrors = [];

  static async open(t, app, options = {}) {
    const context = await browser.newContext({ locale: 'en-GB', ...options });
    const visit = new Visit(app, await context.newPage());
    visit.devtools = await context.newCDPSession(visit.page);
    const isUnexpected = (text) => !visit.#expectedErrors.some((pattern) => pattern.test(text));
    t.after(() => assert.deepEqual(visit.#errors.filter(isUnexpected), []));
    return visit;
  }

  constructor(app, page) {
    this.app = app;
    this.page = page;
    this.origin = `http://photos.test:${app.port}`;
    this.requests = [];
    page.on('request', (request) => this.requests.push(request));
    page.on('pageerror', (error) => this.#errors.push(error.stack));
    page.on('console', (line) => {
      if (line.type() === 'error') this.#errors.push(`${line.text()} at ${line.location().url}`);
    });
  }

  /** Chromium logs every refusal and lost connection, even those that the page handles. */
  expectErrors(pattern) {
    this.#expectedErrors.push(pattern);
  }

  goto(address = '/') {
    return this.page.goto(this.origin + address);
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** The card that stands in for a file's picture. */
  problem(name) {
    return this.page.getByRole('group', { name, exact: true });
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

  /** Takes a session from the API, which is quicker than the form, and opens the gallery. */
  async signIn(username) {
    const [name, value] = (await this.app.signIn(username)).headers.cookie.split('=');
    await this.page.context().addCookies([{ name, value, url: this.origin, sameSite: 'Lax' }]);
    await this.goto();
    await this.button('Upload').waitFor();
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
  async pick(files) {
    const chooser = this.page.waitForEvent('filechooser');
    await this.button('Upload').click();
    await (await chooser).setFiles(this.save(files));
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
    return until(`${locator} has the focus`, () => locator.evaluate((it) => it.matches(':focus')));
  }

  /** Follows a link, and gives the file that the browser saves. */
  async download(link) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), link.click()]);
    return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
  }

  /** In both themes. */
  async assertAccessible() {
    await this.page.evaluate(`if (!window.axe) { ${axe.source} }`);
    for (const colorScheme of ['dark', 'light']) {
      await this.page.emulateMedia({ colorScheme });
      const { violations } = await this.page.evaluate(() => window.axe.run());
      const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id} ${html}`));
      assert.deepEqual(found, []);
    }
  }
}

/** A running appliance, an API client of `ann`, and her signed-in tab. `prepare` runs before it. */
export async function startSignedIn(t, { settings, device, admin, prepare } = {}) {
  const app = await startServer(t, settings);
  const ann = await app.addUser('ann', { password: true, admin });
  await prepare?.(ann);
  const visit = await Visit.open(t, app, device);
  await visit.signIn('ann');
  return { app, ann, visit, page: visit.page };
}
