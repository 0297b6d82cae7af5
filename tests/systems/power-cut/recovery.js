// Starts the real server on the disks that a cut has left, and checks all that was promised.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { inspect, isDeepStrictEqual } from 'node:util';
import { sha256 } from '../../support/fixtures.js';
import { assertSound } from '../../support/maintenance.js';
import { rebuild } from './disks.js';
import { Machine } from './machine.js';

/** What the reconciler may find after a cut. Each is about work that was never acknowledged. */
const HARMLESS = ['unfinished_file', 'unknown_file', 'upload_not_finalized'];

/** For each fact that has been promised: its last promised value, and those of steps under way. */
function promisesAt({ steps }, line) {
  const allowed = new Map();
  for (const { values, begun, acknowledged } of steps) {
    for (const [fact, value] of values) {
      if (acknowledged < line) allowed.set(fact, [value]);
      else if (begun < line) allowed.get(fact)?.push(value);
    }
  }
  return allowed;
}

/** The reconciler would make a lost thumbnail anew, and so hide the loss from `fsck`. */
async function finishRecovery(machine) {
  const { findings } = await machine.admin('reconcile');
  await machine.idle();
  const logged = machine.log.filter((line) => line.message === 'reconciled');
  const kinds = [...findings, ...logged].map(({ kind }) => kind);
  assert.deepEqual(
    kinds.filter((kind) => !HARMLESS.includes(kind)),
    [],
    'the reconciler found faults',
  );
}

function assertReadyOnce(machine) {
  const rows = machine.sql(`
    SELECT upload_id, status, (SELECT count(*) FROM outbox
                               WHERE type = 'PhotoReady' AND version_key = v.key) AS events
    FROM versions v WHERE filename GLOB 'a.*' AND storage_key NOT NULL AND status != 'uploading';`);
  const isFine = ({ status, events }) => ['ready', 'superseded'].includes(status) && events === 1;
  assert.deepEqual(
    rows.filter((row) => !isFine(row)),
    [],
    'not every upload became ready once',
  );
}

/** Only an upload that was never acknowledged may end up in lost+found. */
function assertNothingSetAside(machine, promises) {
  const promised = new Set([...promises.keys()].map((fact) => fact.sha256));
  const isWrong = (file) =>
    !path.basename(file).includes('-quarantine-') || promised.has(sha256(fs.readFileSync(file)));
  const names = machine
    .files('lost+found')
    .filter(isWrong)
    .map((file) => path.basename(file));
  assert.deepEqual(names, [], 'files have gone to lost+found');
}

const below = (folder) =>
  fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [];

/** An export that was cut off may lack photos, but none that it has may be an empty shell. */
function assertExportHasNoEmptyFile({ exportDir }) {
  const isEmpty = (name) => name.endsWith('.jpg') && fs.statSync(`${exportDir}/${name}`).size === 0;
  assert.deepEqual(below(exportDir).filter(isEmpty), [], 'exported files are empty');
}

/** A later backup trusts a file of the right name and size, and `restore` any snapshot. */
async function assertBackupIsWhole(machine) {
  const { backupDir } = machine;
  for (const name of below(`${backupDir}/files`).filter((each) => /[\da-f]{64}$/.test(each))) {
    const hash = sha256(fs.readFileSync(`${backupDir}/files/${name}`));
    assert.equal(hash, path.basename(name), 'a file of the backup is damaged');
  }
  for (const name of below(`${backupDir}/snapshots`).filter((each) => !each.includes('/'))) {
    await machine.admin('restore', backupDir, '--snapshot', name, '--dry-run');
  }
}

/** Rejects if the cut breaks a promise. */
export async function recover(recording, cut) {
  const machine = new Machine({ finalize_grace: 0, ...recording.settings });
  try {
    rebuild(machine.disks, recording, cut);
    await machine.start();
    await recording.afterCut?.(machine);
    await finishRecovery(machine);

    const promises = promisesAt(recording, cut.line);
    for (const [fact, allowed] of promises) {
      const found = await fact.look(machine);
      const isKept = allowed.some((value) => isDeepStrictEqual(found, value));
      assert.ok(isKept, `${fact.name} is ${inspect(found)}, and not ${inspect(allowed[0])}`);
    }
    await machine.idle();
    assertReadyOnce(machine);
    await assertSound(machine);
    assertNothingSetAside(machine, promises);
    await assertBackupIsWhole(machine);
    assertExportHasNoEmptyFile(machine);
  } finally {
    await machine.close();
  }
}

/** Says where a cut lies, for a person. */
export function describeCut({ name, steps }, { line, fate }) {
  const last = steps.filter((step) => step.acknowledged < line).at(-1);
  return `${name}, line ${line}, ${last ? `after ${last.name}` : 'before any answer'}, ${fate}`;
}
