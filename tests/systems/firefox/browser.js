// The system's own Firefox, which Playwright drives by WebDriver BiDi.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { firefox } from 'playwright-core';

/** Playwright switches off updates, telemetry and Safe Browsing. These are the rest. */
const QUIET = {
  'app.normandy.enabled': false,
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'browser.topsites.contile.enabled': false,
  'dom.push.connection.enabled': false,
  'extensions.blocklist.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.dns.disablePrefetch': true,
  'network.proxy.type': 0,
  'network.trr.mode': 5,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
};

/** Without a window Firefox finds no mouse, and the page would lay itself out for a touch screen. */
const FINE_AND_HOVERING = 2 | 4;
const MOUSE = {
  'ui.allPointerCapabilities': FINE_AND_HOVERING,
  'ui.primaryPointerCapabilities': FINE_AND_HOVERING,
};

function findFirefox() {
  const candidates = ['firefox-esr', 'firefox'].flatMap((name) =>
    process.env.PATH.split(':').map((folder) => path.join(folder, name)),
  );
  return candidates.find((file) => fs.existsSync(file)) ?? assert.fail('no firefox on PATH');
}

/** `home` takes what Firefox writes outside its profile, and its downloads. */
export function launchFirefox(home) {
  assert.deepEqual(Object.keys(os.networkInterfaces()), ['lo'], 'run `make test-firefox`');
  return firefox.launch({
    channel: 'moz-firefox',
    executablePath: findFirefox(),
    env: {
      PATH: process.env.PATH,
      HOME: home,
      LC_ALL: 'C.UTF-8',
      MOZ_REMOTE_SETTINGS_DEVTOOLS: '1', // or services.settings.server is ignored
    },
    firefoxUserPrefs: {
      ...QUIET,
      ...MOUSE,
      'browser.download.dir': home,
      'browser.download.folderList': 2, // the folder above
      'browser.download.alwaysOpenPanel': false,
      'network.dns.forceResolve': '127.0.0.1', // for every name, photos.test among them
    },
  });
}
