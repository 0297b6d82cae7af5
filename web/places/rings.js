// world-atlas draws on a globe, where an outline may cross the date line or go round a pole.

/**
 * Redraws a ring for a flat map, on which its longitudes may then pass 180°.
 * @param {number[][]} ring pairs of longitude and latitude
 */
export function flattenRing(ring) {
  let previous = ring[0][0];
  const flat = ring.map(([longitude, latitude]) => {
    previous = longitude + 360 * Math.round((previous - longitude) / 360);
    return [previous, latitude];
  });
  const [first] = flat;
  const pole = Math.sign(first[1]) * 90;
  const isRoundPole = Math.abs(previous - first[0]) > 180;
  return isRoundPole ? [...flat, [previous, pole], [first[0], pole], first] : flat;
}
