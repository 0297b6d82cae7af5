// Runs a workload with the server and every command under strace, and notes what each step promises.
//
// A fact is something that can be looked up after a cut: {name, look(machine)}. A step gives some
// facts new values, and they are promised from the line of the trace that acknowledges the step.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isOnSocket, parseTrace, tracer } from '../../chaos/trace.js';
import { launch } from '../../support/appliance.js';
import { Client } from '../../support/client.js';
import { readChanges, readTree, TRACED_CALLS } from './changes.js';
import { rebuild } from './disks.js';
import { Machine } from './machine.js';

const LARGEST_WRITE_BYTES = 4 << 20;

/** Takes one step, and knows which system call acknowledged it. */
class Actor extends Client {
  #hasChanged = false;

  /** The answer to the last request that changes something counts, or else that to the last. */
  start(method, url, headers) {
    const id = randomUUID();
    const changes = !['GET', 'HEAD'].includes(method);
    if (changes || !this.#hasChanged) {
      this.isAcknowledgement = (call) => isOnSocket(call) && call.texts[0]?.includes(id);
    }
    this.#hasChanged ||= changes;
    return super.start(method, url, { 'x-correlation-id': id, ...headers });
  }

  /** A command acknowledges by its output. Returns that output's `data`. */
  async run(...args) {
    const machine = this.appliance;
    const command = [...machine.nextTracer(), ...machine.command(...args, '--json')];
    const run = await launch(command, { env: { PATH: process.env.PATH } }).ended;
    assert.equal(run.status, 0, run.stderr + run.stdout);
    this.isAcknowledgement = (call) => call.thread === run.child.pid && /^1</.test(call.args[0]);
    return JSON.parse(run.stdout).data;
  }
}

class Recorder extends Machine {
  /** What each actor sends with its requests. */
  credentials = {};
  steps = [];
  traces = [];
  #lastStep;

  nextTracer() {
    this.traces.push(path.join(this.folder, `trace-${this.traces.length}`));
    return tracer(this.traces.at(-1), { calls: TRACED_CALLS, stringBytes: LARGEST_WRITE_BYTES });
  }

  start() {
    return super.start({ wrapper: this.nextTracer() });
  }

  /** Calls `act` with an Actor. `values` is a list of [fact, value]. */
  async step(name, values, act) {
    const step = {
      name,
      values,
      follows: this.#lastStep,
      actor: new Actor(this, this.credentials),
    };
    this.steps.push(step);
    const result = await act(step.actor);
    this.#lastStep = step;
    return result;
  }
}

/** Gives each step the line before which it had not `begun`, and the one that `acknowledged` it. */
function placeSteps(steps, calls) {
  const lineOf = ({ name, actor }) =>
    calls.find(actor.isAcknowledgement)?.began ?? assert.fail(`the trace has no answer to ${name}`);
  const lines = new Map(steps.map((step) => [step, lineOf(step)]));
  return steps.map((step) => ({
    name: step.name,
    values: step.values,
    begun: lines.get(step.follows) ?? 0,
    acknowledged: lines.get(step),
  }));
}

function assertSameTree(actual, expected, file) {
  if (expected.bytes) return assert.ok(expected.bytes.equals(actual.bytes), `${file} differs`);
  assert.deepEqual([...actual.entries.keys()].sort(), [...expected.entries.keys()].sort(), file);
  for (const [name, node] of expected.entries) {
    if (name !== 'scratch') assertSameTree(actual.entries.get(name), node, `${file}/${name}`);
  }
}

/** A way of writing that changes.js does not know would make every other result meaningless. */
function assertNothingMissed(recording, { folder, disks }) {
  const replayed = path.join(folder, 'replayed');
  rebuild(replayed, recording, { line: recording.end, fate: 'all kept' });
  assertSameTree(readTree(replayed), readTree(disks), 'the replay of disks');
}

/**
 * A workload is {name, settings, prepare, run, afterCut}. What `prepare` puts on the machine's disks
 * counts as safe, and `afterCut` is what its admin does once the server is back. Returns the
 * workload with {tree, changes, syncs, steps, end}, where `end` follows the trace's last line.
 */
export async function record(workload) {
  const recorder = new Recorder(workload.settings);
  try {
    for (const disk of ['main', 'usb', 'spare']) {
      fs.mkdirSync(path.join(recorder.disks, disk), { recursive: true });
    }
    await workload.prepare?.(recorder);
    const tree = readTree(recorder.disks);
    await workload.run(recorder);
    if (recorder.isRunning) await recorder.stop();

    const calls = parseTrace(...recorder.traces.map((file) => fs.readFileSync(file, 'latin1')));
    const recording = {
      ...workload,
      tree,
      ...readChanges(recorder.disks, tree, calls),
      steps: placeSteps(recorder.steps, calls),
      end: calls.reduce((last, { ended }) => Math.max(last, ended), 0) + 1,
    };
    assertNothingMissed(recording, recorder);
    return recording;
  } finally {
    await recorder.close();
  }
}
