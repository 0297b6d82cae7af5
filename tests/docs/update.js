// Rewrites the generated tables of docs/reference/. `make docs` runs it.
import fs from 'node:fs';
import { currentPages } from './tables.js';

for (const [file, text] of await currentPages()) {
  if (fs.readFileSync(file, 'utf8') === text) continue;
  fs.writeFileSync(file, text);
  console.log(`  ${file}`);
}
