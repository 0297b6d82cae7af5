// The program's one Chromium, and its windows. A new one costs more than most tests do, so they are
// handed on.
import v8 from 'node:v8';
import { chromium } from 'playwright-core';
import { findChromium } from './find-chromium.js';

export const PHONE = {
  viewport: { width: 360, height: 740 },
  isMobile: true,
  hasTouch: true,
};
/** With nine times the pixels to draw, so only for tests that depend on them. */
export const DENSE_PHONE = { ...PHONE, deviceScaleFactor: 3 };
/** Drawing spinners and zooms costs more than most tests do, so a tab is still unless it asks. */
export const MOVING = { reducedMotion: 'no-preference' };

/** Nothing runs long enough to repay an optimising compiler, here or in the page. */
v8.setFlagsFromString('--no-opt');
const THRIFT = [
  '--js-flags=--no-opt --no-maglev --single-threaded',
  // Each of a page's ninety files would otherwise cross one more process.
  '--enable-features=NetworkServiceInProcess2',
];

export const browser = await chromium.launch({
  executablePath: findChromium(),
  env: { ...process.env, LC_ALL: 'C.UTF-8' }, // or it cannot open a file with a non-ASCII name
  args: [
    '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--no-proxy-server',
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    ...THRIFT,
  ],
});

const spareTabs = [];

/**
 * A tab in a context of its own, whose options are `device`. If it has a `member`, it still shows
 * the app, signed in as that client.
 */
export async function takeTab(device) {
  const kind = JSON.stringify(device);
  const index = spareTabs.findIndex((tab) => tab.kind === kind);
  if (index >= 0) return spareTabs.splice(index, 1)[0];
  const context = await browser.newContext({ locale: 'en-GB', timezoneId: 'UTC', ...device });
  const page = await context.newPage();
  return { kind, page, viewport: page.viewportSize() };
}

/** Leaves the tab's site, and forgets its session and its preferences. */
export async function blank(tab) {
  tab.member = null;
  await tab.page.evaluate(() => localStorage.clear()).catch(() => {}); // a blank page has none
  await tab.page.goto('about:blank');
  await tab.page.context().clearCookies();
}

/**
 * Ends every interception of a page. Playwright lets the requests that are still held go on, so a
 * handler that answers one afterwards gets an error, which would otherwise fail the whole program.
 */
export const stopIntercepting = (page) => page.unrouteAll({ behavior: 'ignoreErrors' });

export async function handOn(tab) {
  await stopIntercepting(tab.page);
  await tab.page.setViewportSize(tab.viewport);
  spareTabs.push(tab);
}
