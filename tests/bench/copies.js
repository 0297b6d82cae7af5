// Pictures that are copies of each other, and pictures that only look as if they were.
import sharp from 'sharp';

/** Upright, in sRGB, without metadata, and with at most that long a side. */
const shrunk = (bytes, side, kernel) =>
  sharp(bytes).rotate().resize(side, side, { fit: 'inside', withoutEnlargement: true, kernel });

export const messengerCopy = (bytes) => shrunk(bytes, 1600).jpeg({ quality: 70 }).toBuffer();

/** The ways in which a picture is copied. */
export const COPIES = {
  'JPEG of 1600 pixels, quality 70': messengerCopy,
  'JPEG of 800 pixels, quality 40': (bytes) =>
    shrunk(bytes, 800, 'linear').jpeg({ quality: 40 }).toBuffer(),
  'JPEG of 320 pixels, quality 75': (bytes) => shrunk(bytes, 320).jpeg({ quality: 75 }).toBuffer(),
  'WebP of 1280 pixels': (bytes) => shrunk(bytes, 1280).webp({ effort: 1 }).toBuffer(),
  'AVIF of 640 pixels': (bytes) => shrunk(bytes, 640).avif({ effort: 0 }).toBuffer(),
  'PNG of 500 pixels': (bytes) => shrunk(bytes, 500, 'cubic').png().toBuffer(),
  'full size, quality 50, with metadata': (bytes) =>
    sharp(bytes).keepMetadata().jpeg({ quality: 50 }).toBuffer(),
  'orientation and profile dropped': (bytes) =>
    sharp(bytes, { ignoreIcc: true }).resize(1000, 1000, { fit: 'inside' }).jpeg().toBuffer(),
};

function randomFrom(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

const WORDS = (
  'we are at the station and will be home by seven please bring milk bread and the blue ' +
  'umbrella because it may rain tomorrow when grandmother comes for lunch with her dog'
).split(' ');

const sentence = (random, count) =>
  Array.from({ length: count }, () => WORDS[random(WORDS.length)]).join(' ');

const drawn = (width, height, shapes) =>
  sharp(
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"
        font-family="sans-serif"><rect width="100%" height="100%" fill="#fff"/>${shapes}</svg>`,
    ),
  ).removeAlpha();

/** A chat with the same bubbles for every seed. Only the last `changed` of them differ in words. */
export function chatScreenshot(seed, changed) {
  const [fixed, varying] = [randomFrom(1), randomFrom(seed + 2)];
  const bubbles = Array.from({ length: 10 }, (_, i) => {
    const [x, y] = [i % 2 ? 150 : 30, 160 + i * 130];
    const words = sentence(i < 10 - changed ? fixed : varying, 5);
    return `<rect x="${x}" y="${y}" width="570" height="90" rx="24" fill="${i % 2 ? '#cfc' : '#eee'}"/>
      <text x="${x + 20}" y="${y + 56}" font-size="28">${words}</text>`;
  });
  const bar = '<rect width="100%" height="120" fill="#075e54"/>';
  return drawn(750, 1600, bar + bubbles.join(''))
    .png()
    .toBuffer();
}

export function printedPage(seed) {
  const random = randomFrom(seed);
  const lines = Array.from(
    { length: 45 },
    (_, i) => `<text x="120" y="${160 + i * 32}" font-size="20">${sentence(random, 30)}</text>`,
  );
  const margin = '<rect x="1120" width="120" height="100%" fill="#fff"/>';
  return drawn(1240, 1754, lines.join('') + margin)
    .jpeg({ quality: 85 })
    .toBuffer();
}

export function plainPicture(mean, width) {
  const noise = { type: 'gaussian', mean, sigma: 3 };
  return sharp({ create: { width, height: (width * 3) / 4, channels: 3, noise } })
    .jpeg()
    .toBuffer();
}

/** Frames without metadata, between which the camera moves by that many of their 1800 pixels. */
export async function burst(bytes, count, stepPixels) {
  const scene = await sharp(bytes).rotate().resize(2000, 1400).jpeg({ quality: 95 }).toBuffer();
  const frame = (_, i) =>
    sharp(scene)
      .extract({ left: i * stepPixels, top: 0, width: 1800, height: 1350 })
      .jpeg({ quality: 90 })
      .toBuffer();
  return Promise.all(Array.from({ length: count }, frame));
}
