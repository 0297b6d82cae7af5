import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';

/** The headless shell is the same engine without the window's own interface, at half the cost. */
export function findChromium() {
  const candidates = ['chromium-headless-shell', 'chromium'].flatMap((name) =>
    process.env.PATH.split(':').map((folder) => path.join(folder, name)),
  );
  return candidates.find((file) => fs.existsSync(file)) ?? assert.fail('no chromium on PATH');
}
