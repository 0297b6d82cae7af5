// One line of the benchmark: a figure beside its peer's, their ratio, and the target.

export const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

export function heading(title, ours, peer) {
  console.log(`\n${title.padEnd(40)}${ours.padStart(14)}${peer.padStart(14)}   ratio  target`);
}

/** `target` is {most} or {least} for the ratio; with `orUnder`, a figure below that meets it too. */
export function row(name, ours, peer, unit, target = {}) {
  const ratio = ours / peer;
  const figure = (value) => `${Number(value.toPrecision(3))} ${unit}`.padStart(14);
  const { most, least, orUnder } = target;
  const isMet = ratio <= most || ratio >= least || ours < orUnder;
  const bound = most ? `at most ${most.toFixed(2)}` : least && `at least ${least.toFixed(2)}`;
  const excuse = orUnder ? `, or under ${orUnder} ${unit}` : '';
  const verdict = bound ? `  ${bound}${excuse}: ${isMet ? 'met' : 'MISSED'}` : '';
  console.log(
    `${name.padEnd(40)}${figure(ours)}${figure(peer)}${ratio.toFixed(2).padStart(8)}${verdict}`,
  );
}
