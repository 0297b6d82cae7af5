// How places are written.

/** @import { Place, Position } from '../api/types.js' */

const NAMED_IN_A_HEADING = 2;

/**
 * The town, region and country, as far as they are known. A city that is its own region is named once.
 * @param {Place} place
 */
export const namesOf = ({ name, region, country }) =>
  [...new Set([name, region, country])].filter((text) => text !== null);

/** @type {(degrees: number, sides: string) => string} */
const formatDegrees = (degrees, sides) =>
  `${Math.abs(degrees).toLocaleString(undefined, { maximumFractionDigits: 4 })}° ${sides[Number(degrees < 0)]}`;

/** @param {Position} position */
export const formatPosition = ({ latitude, longitude }) =>
  `${formatDegrees(latitude, 'NS')}, ${formatDegrees(longitude, 'EW')}`;

/**
 * "Kyoto", "Kyoto and Nara" or "Kyoto, Nara and 2 more", with the commonest first.
 * @param {(Place | null | undefined)[]} places
 */
export function namePlaces(places) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const place of places) {
    const name = place && (place.name ?? namesOf(place).join(', '));
    if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const names = [...counts].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  const others = names.splice(NAMED_IN_A_HEADING).length;
  return others ? `${names.join(', ')} and ${others} more` : names.join(' and ');
}
