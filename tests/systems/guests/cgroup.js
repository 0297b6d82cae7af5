// A memory cgroup without swap, for a test that runs as root.
import fs from 'node:fs';
import path from 'node:path';

const SAMPLE_MS = 100;

/** The names of things in the version of cgroups that has this machine's memory controller. In the
 * second, a cgroup with processes cannot have children, so ours lies at the top. */
function findLayout(limitBytes) {
  const own = fs.readFileSync('/proc/self/cgroup', 'utf8').match(/^\d+:memory:(.*)/m)?.[1];
  if (own === undefined) {
    const limits = { 'memory.max': limitBytes, 'memory.swap.max': 0 };
    return { parent: '/sys/fs/cgroup', limits, events: 'memory.events', anonymous: 'anon' };
  }
  const limits = { 'memory.limit_in_bytes': limitBytes, 'memory.swappiness': 0 };
  const parent = `/sys/fs/cgroup/memory${own}`;
  return { parent, limits, events: 'memory.oom_control', anonymous: 'rss' };
}

export class Cgroup {
  /** The most that its processes have held, without the file cache. */
  peakBytes = 0;

  constructor(limitBytes) {
    this.layout = findLayout(limitBytes);
    this.folder = path.join(this.layout.parent, `sleetgarden-test-${process.pid}`);
    fs.mkdirSync(this.folder);
    for (const [name, value] of Object.entries(this.layout.limits))
      fs.writeFileSync(path.join(this.folder, name), String(value));
    this.sampler = setInterval(() => {
      this.peakBytes = Math.max(this.peakBytes, this.read('memory.stat', this.layout.anonymous));
    }, SAMPLE_MS);
  }

  /** A command that runs its arguments in the cgroup. */
  get wrapper() {
    return ['sh', '-c', 'echo $$ >"$0/cgroup.procs" && exec "$@"', this.folder];
  }

  /** How many of its processes were killed for memory. */
  get kills() {
    return this.read(this.layout.events, 'oom_kill');
  }

  read(file, key) {
    const text = fs.readFileSync(path.join(this.folder, file), 'utf8');
    return Number(text.match(new RegExp(`^${key} (\\d+)`, 'm'))[1]);
  }

  remove() {
    clearInterval(this.sampler);
    fs.rmdirSync(this.folder);
  }
}
