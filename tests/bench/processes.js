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
  const userAndSystemMs = (at) => (Number(fields[at]) + Number(fields[at + 1])) * TICK_MS;
  const [ownMs, reapedMs] = [userAndSystemMs(11), userAndSystemMs(13)];
  return [{ pid: Number(pid), parent: Number(fields[1]), cpuMs: ownMs + reapedMs, reapedMs }];
}

function readAll() {
  const pids = fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  return pids.flatMap(readStat);
}

function commandOf(pid) {
  try {
    return fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(0, -1);
  } catch {
    return []; // it has just ended
  }
}

/** The id of the child that runs that program. */
export function childNamed(parent, program) {
  return readAll().find((p) => p.parent === parent && commandOf(p.pid)[0]?.endsWith(program)).pid;
}

/** The living descendants of a process, each with its `command` as an array. */
export function descendantsOf(pid, all = readAll()) {
  return all
    .filter((p) => p.parent === pid)
    .flatMap((p) => [{ ...p, command: commandOf(p.pid) }, ...descendantsOf(p.pid, all)]);
}

/** User and system time of the programs that this process has run to their end. */
export const reapedCpuMs = () => readStat(process.pid)[0].reapedMs;

/** User and system time of a process and all its descendants, living or reaped. */
export function familyCpuMs(pid) {
  const all = readAll();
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
