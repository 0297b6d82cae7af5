const middle = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/**
 * Whether a series stays level once its first quarter has warmed it up: the last quarter's median
 * may lie at most `slack` above the second's, and nothing above `ceiling`.
 */
export function judge(values, { slack, ceiling }) {
  const quarter = Math.floor(values.length / 4);
  const early = middle(values.slice(quarter, 2 * quarter));
  const late = middle(values.slice(-quarter));
  const peak = Math.max(...values);
  return { early, late, peak, isFlat: late <= early + slack && peak <= ceiling };
}
