// The processes that scan and render.
import fs from 'node:fs';

function childrenOf(pid) {
  const isChild = (entry) => {
    try {
      const stat = fs.readFileSync(`/proc/${entry}/stat`, 'utf8');
      return stat.match(/^.*\) \S (\d+)/s)[1] === String(pid);
    } catch {
      return false;
    }
  };
  return fs.readdirSync('/proc').filter(isChild).map(Number);
}

/** The server's children are the two parents; theirs do the work. */
export const workersOf = (app) => childrenOf(app.pid).flatMap(childrenOf);
