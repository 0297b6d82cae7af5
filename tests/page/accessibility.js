import fs from 'node:fs';
import { createRequire } from 'node:module';

const AXE_SOURCE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'));

/** Every rule in the light theme, and those on colour in the dark one too. */
const PASSES = [
  ['dark', { runOnly: ['color-contrast', 'link-in-text-block'] }],
  ['light', {}],
];

async function runAxe(options) {
  const { violations } = await window.axe.run({ ...options, resultTypes: ['violations'] });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id} ${html}`));
}

/** What axe-core finds wrong with the page as it stands. */
export async function findViolations(page, devtools) {
  if (await page.evaluate(() => !window.axe)) {
    await devtools.send('Runtime.evaluate', { expression: `${AXE_SOURCE};0` });
  }
  const found = [];
  for (const [colorScheme, options] of PASSES) {
    await page.emulateMedia({ colorScheme });
    found.push(...(await page.evaluate(runAxe, options)).map((text) => `${colorScheme}: ${text}`));
  }
  return found;
}
