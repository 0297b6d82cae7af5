// How a test comes by an appliance, an account and a tab, and gives them back.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { startAppliance } from '../support/appliance.js';
import { blank, browser, handOn, takeTab } from './chromium.js';
import { emptyLibrary } from './library.js';
import { Visit } from './visit.js';

/** A page of the app that shows no photos, and so loads none while a library is filled. */
const NOWHERE = '/app/nowhere';

const tabsInUse = new Map();
let sharedApp;
let accounts = 0;

after(async () => {
  await browser.close();
  await (await sharedApp)?.close();
});

/** Goes to one of the app's pages as its links do, without a load. */
function route(page, address) {
  return page.evaluate(async (to) => {
    const load = (name) => import(new URL(name, document.scripts[0].src));
    (await load('state/toasts.js')).toasts.show(null);
    (await load('state/router.js')).router.go(to);
    scrollTo(0, 0);
  }, address);
}

/** Tells whether the page is fit for another test. One that failed may have left it any way. */
async function park(page) {
  if (!(await page.locator('.search-box').count())) return false;
  await route(page, NOWHERE);
  return (await page.locator('[open], .uploads').count()) === 0;
}

async function leave([visit, tab]) {
  tabsInUse.delete(visit);
  await visit.devtools.detach();
  await tab.page.removeAllListeners(undefined, { behavior: 'ignoreErrors' });
  if (visit.hasFakeClock) return tab.page.context().close(); // it cannot be taken out again
  if (!(tab.member && (await park(tab.page)))) await blank(tab);
  await handOn(tab);
}

/** Call it before starting anything: tabs then leave first, so that none sees a server go. */
function leaveAfter(t) {
  t.after(() => Promise.all([...tabsInUse].map(leave)));
}

/** A running appliance of the test's own. */
export function startServer(t, settings) {
  leaveAfter(t);
  return startAppliance(t, settings);
}

/** The program's one appliance, for tests that need no more than an account of their own. */
function shareServer(t) {
  leaveAfter(t);
  sharedApp ??= startAppliance(null);
  return sharedApp;
}

const addMember = (app, admin) => app.addUser(`ann${++accounts}`, { password: true, admin });

/** The test fails on any console error that it did not announce. */
async function visitIn(t, tab, { app, port, reducedMotion = 'reduce' }) {
  const { page } = tab;
  const visit = new Visit({ app, port, page, devtools: await page.context().newCDPSession(page) });
  await page.emulateMedia({ reducedMotion, colorScheme: 'light' });
  tabsInUse.set(visit, tab);
  t.after(() => assert.deepEqual(visit.unexpectedErrors, []));
  return visit;
}

/** A blank tab. `server` is an appliance, or with `app` a proxy in front of it. */
export async function openTab(t, server, { app = server, reducedMotion, ...device } = {}) {
  const tab = await takeTab(device);
  if (tab.member) await blank(tab);
  return visitIn(t, tab, { app, port: server.port, reducedMotion });
}

/**
 * A running appliance, an API client `ann` of a new account, and her signed-in tab.
 * A test that gives `settings`, even none, has the appliance to itself, and may stop it.
 * `prepare` runs before the tab opens, and `intercept` before it loads the address `at`.
 * `through` starts a proxy for the tab, and gives it.
 */
export async function startSignedIn(t, options = {}) {
  const { settings, device, admin, prepare, through, intercept, at } = options;
  const app = await (settings ? startServer(t, settings) : shareServer(t));
  const ann = await addMember(app, admin);
  await prepare?.(ann);
  const proxy = await through?.(app);
  const visit = await openTab(t, proxy ?? app, { app, ...device });
  await intercept?.(visit);
  await visit.signIn(ann.name, at);
  return { app, ann, proxy, visit, page: visit.page };
}

/**
 * The same, but it carries on with the account and the loaded page of the last test that started
 * so, once the library is emptied. A password and a load cost more than most tests do.
 */
export async function carryOn(t, { prepare, device: { reducedMotion, ...device } = {} } = {}) {
  const app = await shareServer(t);
  const tab = await takeTab(device);
  const visit = await visitIn(t, tab, { app, port: app.port, reducedMotion });
  const ann = tab.member ? await emptyLibrary(tab.member) : await addMember(app);
  await prepare?.(ann);
  await (tab.member ? route(tab.page, '/') : visit.signIn(ann.name));
  tab.member = ann;
  return { app, ann, visit, page: tab.page };
}
