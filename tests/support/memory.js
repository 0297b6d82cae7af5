import fs from 'node:fs';

const FOLDER = '/dev/shm';
const ROOM_BYTES = 4 * 2 ** 30;

function isFit() {
  const mount = fs.readFileSync('/proc/mounts', 'utf8').match(/ \/dev\/shm tmpfs (rw\S*)/);
  if (!mount || mount[1].includes('noexec')) return false;
  const { bavail, bsize } = fs.statfsSync(FOLDER);
  return bavail * bsize >= ROOM_BYTES;
}

/** A roomy folder in memory that programs may run from, or null. */
export const memoryFolder = isFit() ? FOLDER : null;
