// Rebuilds the disks as a power cut could leave them.
import fs from 'node:fs';
import path from 'node:path';
import { Random } from '../../chaos/random.js';

const SECTOR_BYTES = 512;

/** A write may reach the disk in part, but each sector is written whole or not at all. */
function tear(change, random) {
  const { offset, bytes } = change;
  const sectors = [];
  for (let at = 0; at < bytes.length; ) {
    const end = Math.min(bytes.length, at + SECTOR_BYTES - ((offset + at) % SECTOR_BYTES));
    if (random.below(2))
      sectors.push({ ...change, offset: offset + at, bytes: bytes.subarray(at, end) });
    at = end;
  }
  return sectors;
}

/** What becomes of a change that is not yet safe: each gives the changes that reach the disk. */
export const FATES = {
  'all lost': () => [],
  'all kept': (change) => [change],
  'only names kept': (change) => (change.names ? [change] : []),
  'only data kept': (change) => (change.names ? [] : [change]),
  'some lost': (change, random) => (random.below(2) ? [change] : []),
  'some torn': (change, random) =>
    change.bytes && !random.below(4) ? tear(change, random) : [change],
};

/** A sync covers what had ended when it began. Gives the changes before `line`, and the unsafe. */
export function changesAt({ changes, syncs }, line) {
  const syncedFrom = new Map();
  for (const { name, node, began } of syncs.filter((sync) => sync.ended < line)) {
    syncedFrom.set(name === 'syncfs' ? node.disk : node, began);
  }
  const isSafe = ({ owner, ended }) =>
    ended < syncedFrom.get(owner) || ended < syncedFrom.get(owner.disk);
  return changes.filter(({ began }) => began < line).map((change) => [change, isSafe(change)]);
}

function writeFile(file, node, changes) {
  const fd = fs.openSync(file, 'wx', 0o600);
  fs.writeSync(fd, node.bytes);
  for (const { size, bytes, offset } of changes) {
    if (bytes) fs.writeSync(fd, bytes, 0, bytes.length, offset);
    else fs.ftruncateSync(fd, size);
  }
  fs.closeSync(fd);
}

/**
 * Fills `folder` with the disks of a recording, as they are after a cut: {line, fate, seed}. The
 * power fails just before that line of the trace.
 */
export function rebuild(folder, recording, { line, fate, seed }) {
  const random = new Random(`${seed} ${line}`);
  const arrived = changesAt(recording, line).flatMap(([change, isSafe]) =>
    isSafe ? [change] : FATES[fate](change, random),
  );
  const byNode = new Map();
  const changesOf = (node) => byNode.get(node) ?? byNode.set(node, []).get(node);
  for (const change of arrived) {
    if (!change.names) changesOf(change.owner).push(change);
    for (const entry of change.names ?? []) changesOf(entry.folder).push(entry);
  }

  const written = new Map();
  const write = (file, node) => {
    if (node.bytes && written.has(node)) return fs.linkSync(written.get(node), file);
    written.set(node, file);
    if (node.bytes) return writeFile(file, node, changesOf(node));
    fs.mkdirSync(file, 0o700);
    const entries = new Map([...node.entries, ...changesOf(node).map((it) => [it.name, it.node])]);
    for (const [name, child] of entries) if (child) write(path.join(file, name), child);
  };
  write(folder, recording.tree);
}
