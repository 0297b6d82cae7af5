// The short form of `make test-power-cut`: one workload, with the power cut after each answer.
// Runs on: release.
import assert from 'node:assert/strict';
import { before, describe, test } from 'node:test';
import { needsRelease } from '../../support/appliance.js';
import { failureOf, failureWithout, linesAfterAnswers } from '../../systems/power-cut/cuts.js';
import { record } from '../../systems/power-cut/recorder.js';
import { firstPhotos } from '../../systems/power-cut/workloads.js';

describe('a power cut', needsRelease, () => {
  let recording;
  before(async () => {
    recording = await record(firstPhotos);
  });

  test('loses nothing that was acknowledged, and brings back nothing that was purged', async () => {
    for (const line of [...linesAfterAnswers(recording).slice(2), recording.end]) {
      assert.equal(await failureOf(recording, { line, fate: 'all lost' }), null);
    }
  });

  test('does lose an upload if its bytes are not synced', async () => {
    const kind = 'fsync main/data/quarantine/NAME, before it gets that name';
    assert.ok(await failureWithout(kind, recording));
  });
});
