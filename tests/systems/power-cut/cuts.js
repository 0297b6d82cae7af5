// Chooses the moments at which the power fails.
import { changesAt, FATES } from './disks.js';
import { describeCut, recover } from './recovery.js';

const SEEDED_FATES = ['some lost', 'some torn'];
const TRIES_FOR_A_KIND = 40;

/** Just after each answer, when most is promised. */
export const linesAfterAnswers = ({ steps }) => steps.map((step) => step.acknowledged + 1);

/** Just before each sync ends, when most is unsafe. */
const linesBeforeSyncs = ({ syncs }) => syncs.map((sync) => sync.ended);

/** Every fate, at each answer, at each sync, and at the end. */
export function allCuts(recording, seed) {
  const lines = [...linesAfterAnswers(recording), ...linesBeforeSyncs(recording), recording.end];
  return [...new Set(lines)]
    .sort((a, b) => a - b)
    .flatMap((line) => Object.keys(FATES).map((fate) => ({ line, fate, seed })));
}

/** Gives what went wrong, or null if every promise is kept. */
export function failureOf(recording, cut) {
  return recover(recording, cut).then(
    () => null,
    (error) => `${describeCut(recording, cut)}: ${error.message}`,
  );
}

/** The cuts most likely to miss those syncs: the end, and then the moments soon after each. */
function* cutsAfter(removed, recording) {
  const next = (lines, line) => lines.filter((each) => each > line).sort((a, b) => a - b)[0];
  for (const fate of ['all lost', 'only names kept']) yield { line: recording.end, fate };
  for (const { ended } of removed) {
    const lines = [linesAfterAnswers(recording), linesBeforeSyncs(recording)];
    for (const line of lines.map((each) => next(each, ended) ?? recording.end)) {
      for (const fate of ['all lost', 'only names kept', ...SEEDED_FATES]) yield { line, fate };
    }
  }
}

const countUnsafe = (recording, line) =>
  changesAt(recording, line).filter(([, isSafe]) => !isSafe).length;

/**
 * Takes the syncs of one kind out of the recording, which is all that the programs would do
 * differently without them. Returns what then goes wrong at a cut that is otherwise survived, or
 * null if nothing does.
 */
export async function failureWithout(kind, recording) {
  const removed = recording.syncs.filter((sync) => sync.kind === kind);
  const careless = { ...recording, syncs: recording.syncs.filter((sync) => sync.kind !== kind) };
  let tries = 0;
  for (const cut of cutsAfter(removed, careless)) {
    if (countUnsafe(careless, cut.line) === countUnsafe(recording, cut.line)) continue;
    const failure = await failureOf(careless, cut);
    if (failure && !(await failureOf(recording, cut))) return failure;
    if (++tries === TRIES_FOR_A_KIND) break;
  }
  return null;
}
