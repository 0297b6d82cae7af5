// What Linux has counted for a process.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

const TICK_MS = 1000 / Number(execFileSync('getconf', ['CLK_TCK']));

function readStat(pid) {
  let text;
  try {
    text = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    return []; // it has just ended
  }
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
  return [{ pid: Number(pid), parent: Number(fields[1]), cpuMs: ticks * TICK_MS }];
}

/** User and system time of a process and all its descendants, living or reaped. */
export function familyCpuMs(pid) {
  const pids = fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const all = pids.flatMap(readStat);
  const total = (member) =>
    all.filter((p) => p.parent === member.pid).reduce((sum, p) => sum + total(p), member.cpuMs);
  return total(all.find((p) => p.pid === pid));
}

/** Resident memory of one process, now and at its peak, in MiB. */
export function residentMib(pid) {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  const read = (name) => Number(status.match(new RegExp(`${name}:\\s+(\\d+) kB`))[1]) / 1024;
  return { now: read('VmRSS'), peak: read('VmHWM') };
}
