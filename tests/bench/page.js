// The page on a slow phone, with 100,000 photos and with 100: how long a cold load takes to fill the
// screen, and how long the main thread's tasks are while the timeline scrolls.
// Usage: node tests/bench/page.js [FOLDER]
// With FOLDER, the libraries are kept there, and a later run uses them again.
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { findChromium } from '../page/find-chromium.js';
import { Appliance } from '../support/appliance.js';
import { multiply, NEWEST_MS, spreadThumbnails, YEARS_MS } from './large-library.js';
import { cameraPhotos } from './photos.js';
import { heading, median, row } from './report.js';

const [LARGE, SMALL] = [100_000, 100];
const LOADS = 3;
const SCROLLS = 2;
const KEPT_IN = process.argv[2];
const LONG_TASK_MS = 50;

/** Lighthouse's mobile profile. */
const PHONE = {
  viewport: { width: 412, height: 823 },
  deviceScaleFactor: 1.75,
  isMobile: true,
  hasTouch: true,
};
const SLOWDOWN = 4;
const NETWORK = { offline: false, latency: 150, downloadThroughput: 200e3, uploadThroughput: 94e3 };

/** The small library has the newest dates of the large one, so both have the same rows of tiles. */
async function fill(app, count) {
  await app.start();
  const ann = await app.addUser('ann', { password: true });
  await ann.addReady(cameraPhotos()[0].bytes);
  await app.stop();
  spreadThumbnails(app);
  multiply(app, count);
  if (count === LARGE) return;
  const time = `(${NEWEST_MS} - (${count} - key) * ${Math.floor(YEARS_MS / LARGE)})`;
  app.sql(`UPDATE photos SET sort_ms = ${time},
    sort_time = strftime('%Y-%m-%dT%H:%M:%S', ${time} / 1000, 'unixepoch') WHERE key > 1;`);
}

async function openLibrary(app, count) {
  if (KEPT_IN) app.dataDir = path.join(KEPT_IN, String(count));
  if (!fs.existsSync(app.dataDir)) await fill(app, count);
  await app.withToken('ann', 'read'); // opening the database indexes the new rows
  await app.start();
  const [name, value] = (await app.signIn('ann')).headers.cookie.split('=');
  return { url: app.url, cookie: { name, value, url: app.url } };
}

/** Runs in the page. Gives the time at which every tile and card in the window has its picture. */
function whenScreenIsFull() {
  const isInView = (it) => {
    const { top, left } = it.getBoundingClientRect();
    return top < innerHeight && left < innerWidth;
  };
  const isFull = () => {
    const tiles = document.querySelectorAll('.grid > li');
    const boxes = [...tiles, ...document.querySelectorAll('.year-cards, .year-cards a[title]')];
    if (tiles.length === 0 || document.querySelector('.on-this-day:not(:has(.year-cards))'))
      return false;
    return boxes.filter(isInView).every((box) => box.querySelector('img.loaded'));
  };
  return new Promise((resolve) => setInterval(() => isFull() && resolve(performance.now()), 20));
}

/** Calls `measure` with a tab that has loaded the page with an empty cache. */
async function withColdTab(browser, { url, cookie }, slowdown, measure) {
  const context = await browser.newContext(PHONE);
  await context.addCookies([cookie]);
  const page = await context.newPage();
  const devtools = await context.newCDPSession(page);
  await devtools.send('Network.enable');
  await devtools.send('Network.emulateNetworkConditions', NETWORK);
  await devtools.send('Emulation.setCPUThrottlingRate', { rate: slowdown });
  await page.goto(url, { waitUntil: 'commit' });
  const loadMs = await page.evaluate(whenScreenIsFull);
  const result = await measure({ page, devtools, loadMs });
  await context.close();
  return result;
}

/** Swipes through several pages of photos, and then jumps back by a year at a time. */
async function scroll({ page, devtools }) {
  const swipe = { x: 180, y: 700, yDistance: -600, speed: 3000, gestureSourceType: 'touch' };
  for (let i = 0; i < 40; i++) await devtools.send('Input.synthesizeScrollGesture', swipe);
  const rail = page.getByRole('slider', { name: 'Month' });
  for (let i = 0; i < 4 && (await rail.count()); i++) {
    await rail.press('PageDown');
    await page.locator('.unloaded').first().waitFor({ state: 'detached' });
  }
}

/** A task's CPU time, times the slowdown. Unlike its wall time, it ignores other programs' load. */
async function taskTimesWhileScrolling(browser, tab) {
  const categories = ['disabled-by-default-devtools.timeline', 'devtools.timeline'];
  await tab.page.getByRole('main').count(); // Playwright's own script is loaded outside the trace
  await browser.startTracing(tab.page, { categories });
  await scroll(tab);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ args }) => args?.data?.type === 'scroll');
  return traceEvents
    .filter((event) => event.name === 'RunTask' && event.pid === pid && event.tid === tid)
    .map(({ tdur = 0 }) => (tdur / 1000) * SLOWDOWN);
}

/** Measures the libraries in turns, and gives the results of each. */
async function inTurns(libraries, rounds, measure) {
  const results = libraries.map(() => []);
  for (let i = 0; i < rounds; i++) {
    for (const [n, library] of libraries.entries()) results[n].push(await measure(library));
  }
  return results;
}

const apps = [LARGE, SMALL].map(() => new Appliance(null, { rate_limit: 0, ocr: 'never' }));
const browser = await chromium.launch({
  executablePath: findChromium(),
  args: ['--no-proxy-server', '--disable-gpu', '--disable-background-networking'],
});
try {
  const libraries = [await openLibrary(apps[0], LARGE), await openLibrary(apps[1], SMALL)];
  heading('The page on a slow phone', `${LARGE} photos`, `${SMALL} photos`);
  const loads = await inTurns(libraries, LOADS, (library) =>
    withColdTab(browser, library, SLOWDOWN, ({ loadMs }) => loadMs),
  );
  row('a cold page to a full screen', ...loads.map(median), 'ms', { most: 1.2 });

  const scrolls = await inTurns(libraries, SCROLLS, (library) =>
    withColdTab(browser, library, 1, (tab) => taskTimesWhileScrolling(browser, tab)),
  );
  const longest = scrolls.map((rounds) => Math.max(...rounds.flat()));
  row('the longest task while scrolling', ...longest, 'ms');
  const count = scrolls[0].flat().filter((ms) => ms > LONG_TASK_MS).length;
  console.log(
    `tasks over ${LONG_TASK_MS} ms in ${SCROLLS} scrolls: ${count}, target 0: ${count ? 'MISSED' : 'met'}`,
  );
} finally {
  await browser.close();
  for (const app of apps) await app.close();
}
