// The systemd units, read as systemd would read them.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

export const UNITS = 'contrib/systemd';

/** Every value that a unit gives that key, in order. */
export function valuesOf(unit, key) {
  const lines = fs.readFileSync(`${UNITS}/${unit}`, 'utf8').split('\n');
  return lines.filter((line) => line.startsWith(`${key}=`)).map((l) => l.slice(key.length + 1));
}

/** The system calls that a unit allows, with its groups expanded by systemd itself. */
export function callsAllowedBy(unit) {
  const listing = execFileSync('systemd-analyze', ['syscall-filter'], { stdio: 'pipe' }).toString();
  const groups = new Map(
    listing.split('\n\n').map((group) => {
      const [name, ...members] = group.replace(/#.*/g, '').trim().split(/\s+/);
      return [name, members];
    }),
  );
  const expand = (name) => (name.startsWith('@') ? groups.get(name).flatMap(expand) : [name]);

  const calls = new Set();
  for (const value of valuesOf(unit, 'SystemCallFilter')) {
    for (const call of value.replace('~', '').split(' ').flatMap(expand)) {
      if (value.startsWith('~')) calls.delete(call);
      else calls.add(call);
    }
  }
  return [...calls];
}
