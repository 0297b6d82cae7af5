// Answers each file with a small square picture of it, or null if the browser cannot decode it.

const SIDE = 144;

/** @param {File} file */
async function shrink(file) {
  const canvas = new OffscreenCanvas(SIDE, SIDE);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const picture = await createImageBitmap(file);
  const scale = SIDE / Math.min(picture.width, picture.height);
  const [width, height] = [picture.width * scale, picture.height * scale];

  context.imageSmoothingQuality = 'medium';
  context.drawImage(picture, (SIDE - width) / 2, (SIDE - height) / 2, width, height);
  picture.close();
  return canvas.convertToBlob({ type: file.type === 'image/jpeg' ? file.type : 'image/png' });
}

self.onmessage = async ({ data }) => postMessage(await shrink(data).catch(() => null));
