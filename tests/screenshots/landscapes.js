// Draws the pictures that the screenshots show, so that the manual needs nobody's photos.
import { pipe } from '../support/fixtures.js';

/** Each palette has the top of the sky, the horizon, the sun and the nearest ridge. */
const PALETTES = [
  ['#3d7fc4', '#d6ebf5', '#fffbe6', '#1f4d3a'],
  ['#4b3a78', '#f7b277', '#fff0c2', '#2a1e3d'],
  ['#6fb1d6', '#f4ecd0', '#ffffff', '#8a5a2b'],
  ['#14264a', '#6f8fb8', '#f2f4ff', '#0b1426'],
  ['#7fb8b0', '#f0f3dc', '#fffdf0', '#2f5d2a'],
  ['#c9607a', '#fcd9a8', '#fff6dd', '#4d2540'],
  ['#8fa9c4', '#f3f6fa', '#ffffff', '#3d5570'],
];
const SHAPES = [
  [1500, 1000],
  [1500, 1000],
  [900, 1200],
  [1600, 900],
  [1200, 1000],
];
const RIDGES = 5;

/** Gives numbers from 0 to 1, which are the same for the same seed. */
function randomFrom(seed) {
  let state = seed * 7919 + 104_729;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function blend(from, to, share) {
  const channel = (colour, at) => Number.parseInt(colour.slice(at, at + 2), 16);
  const mix = (at) => Math.round(channel(from, at) * (1 - share) + channel(to, at) * share);
  return `rgb(${[1, 3, 5].map(mix)})`;
}

/** The outline of a range of hills, as a sum of waves. `level` is its mean distance from the top. */
function ridge(random, width, height, level) {
  const waves = [1, 2.3, 5.1, 11].map((rate) => ({ rate, phase: random() * 2 * Math.PI }));
  const points = [];
  for (let x = 0; x <= width; x += 10) {
    const rise = ({ rate, phase }) => Math.sin((x / 260) * rate + phase) / rate ** 1.2;
    const y = level + waves.reduce((sum, wave) => sum + rise(wave), 0) * height * 0.05;
    points.push(`${x},${Math.round(y)}`);
  }
  return `polygon 0,${height} ${points.join(' ')} ${width},${height}`;
}

/** A JPEG of hills under a sun. Each number gives another one. */
export function landscape(number) {
  const random = randomFrom(number);
  const [sky, horizon, sun, land] = PALETTES[number % PALETTES.length];
  const [width, height] = SHAPES[number % SHAPES.length];
  const [x, y] = [width * (0.15 + 0.7 * random()), height * (0.18 + 0.15 * random())];
  const args = ['-size', `${width}x${height * 0.6}`, `gradient:${sky}-${horizon}`];
  args.push('-background', horizon, '-extent', `${width}x${height}`);
  args.push('-fill', sun, '-draw', `circle ${x},${y} ${x + 55},${y}`);
  for (let n = 1; n <= RIDGES; n++) {
    const outline = ridge(random, width, height, height * (0.38 + 0.1 * n));
    args.push('-fill', blend(horizon, land, n / RIDGES), '-draw', outline);
  }
  return pipe('convert', [...args, '-quality', '90', 'jpg:-']);
}
