// `make test-firefox`: takes the steps of journey.js in order, and stops at the first that fails.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Visit } from '../../page/visit.js';
import { build, startAppliance } from '../../support/appliance.js';
import { until } from '../../support/wait.js';
import { launchFirefox } from './browser.js';
import { journey } from './journey.js';

const SCREENSHOTS = path.join(build, 'firefox');
const DESKTOP = { viewport: { width: 1120, height: 700 } };

/** Playwright adds the style "body {}" for a screenshot, and the page's policy refuses it by hash. */
const SCREENSHOT_STYLE = /inline style .*sha256-YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT/;

class FirefoxVisit extends Visit {
  /** Firefox saves the file in its own folder, and not where Playwright looks for it. */
  async download(link) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), link.click()]);
    assert.equal(await download.failure(), null);
    const name = download.suggestedFilename();
    return { name, bytes: fs.readFileSync(path.join(this.app.folder, name)) };
  }

  /** Firefox keeps a part of the window for its scroll bar. */
  async assertFitsScreen() {
    const width = await this.page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(width <= this.page.viewportSize().width, `the page is ${width} pixels wide`);
  }

  shootNow(name) {
    this.expectErrors(SCREENSHOT_STYLE);
    return this.page.screenshot({ path: `${SCREENSHOTS}/${name}.png` });
  }

  /** Saves the window, once its pictures have loaded and come to rest. */
  async shoot(name) {
    const isAtRest = () =>
      [...document.images].every((image) => image.complete || image.loading === 'lazy') &&
      document.getAnimations().every(({ playState }) => playState !== 'running');
    await until('the page is at rest', () => this.page.evaluate(isAtRest));
    await this.shootNow(name);
  }
}

fs.rmSync(SCREENSHOTS, { recursive: true, force: true });
const app = await startAppliance(null);
const browser = await launchFirefox(app.folder);
const visits = [];

/** A tab with cookies of its own. */
async function openTab(device = DESKTOP) {
  const context = await browser.newContext({ locale: 'en-GB', timezoneId: 'UTC', ...device });
  context.setDefaultTimeout(60_000);
  visits.push(new FirefoxVisit({ app, port: app.port, page: await context.newPage() }));
  return visits.at(-1);
}

let passed = 0;
try {
  console.log(`Firefox ${browser.version()}`);
  const scene = { app, openTab, visit: await openTab() };
  for (const [name, step] of Object.entries(journey)) {
    await step(scene);
    assert.deepEqual(
      visits.flatMap((visit) => visit.unexpectedErrors),
      [],
    );
    console.log(`ok: ${name}`);
    passed++;
  }
} catch (error) {
  console.log(`FAILED: ${Object.keys(journey)[passed]}\n${error.stack}`);
  for (const [i, visit] of visits.entries()) await visit.shootNow(`failed-${i}`);
  process.exitCode = 1;
} finally {
  await browser.close();
  await app.close();
}
console.log(`${passed} passed, ${process.exitCode ?? 0} failed`);
