// Running every migration costs more than most tests do, so the runner does it once for all of them.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** Has the build's program migrate an empty database, and gives its path. */
export function makeEmptyDatabase(build) {
  const folder = fs.mkdtempSync(path.resolve(build, 'empty-library-')); // two runs may overlap
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  const file = path.join(folder, 'sleetgarden.db');
  fs.writeFileSync(file, '', { mode: 0o600 });
  const program = path.resolve(build, 'sleetgarden');
  execFileSync(program, ['--data', folder, '--config', '/dev/null', 'migrate']);
  return file;
}
