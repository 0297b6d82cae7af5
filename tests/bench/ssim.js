// Structural similarity (Wang, Bovik, Sheikh and Simoncelli, 2004) of two pictures' luma.

const WINDOW = 8;
const STEP = 4;
const [C1, C2] = [(0.01 * 255) ** 2, (0.03 * 255) ** 2];

function lumaOf({ data, info }) {
  const luma = new Float32Array(info.width * info.height);
  for (let i = 0, at = 0; i < luma.length; i++, at += info.channels) {
    luma[i] = 0.299 * data[at] + 0.587 * data[at + 1] + 0.114 * data[at + 2];
  }
  return luma;
}

function compareWindow(a, b, corner, width) {
  let [sumA, sumB, squares, products] = [0, 0, 0, 0];
  for (let row = corner; row < corner + WINDOW * width; row += width) {
    for (let i = row; i < row + WINDOW; i++) {
      sumA += a[i];
      sumB += b[i];
      squares += a[i] * a[i] + b[i] * b[i];
      products += a[i] * b[i];
    }
  }
  const count = WINDOW * WINDOW;
  const meanProduct = (sumA * sumB) / count ** 2;
  const meanSquares = (sumA ** 2 + sumB ** 2) / count ** 2;
  const covariance = products / count - meanProduct;
  const variances = squares / count - meanSquares;
  return ((2 * meanProduct + C1) * (2 * covariance + C2)) / ((meanSquares + C1) * (variances + C2));
}

/** The mean over all windows. Both pictures are sharp's raw RGB, {data, info}, of one size. */
export function ssim(picture, reference) {
  const { width, height } = reference.info;
  const [a, b] = [lumaOf(picture), lumaOf(reference)];
  let [sum, count] = [0, 0];
  for (let y = 0; y + WINDOW <= height; y += STEP) {
    for (let x = 0; x + WINDOW <= width; x += STEP, count++) {
      sum += compareWindow(a, b, y * width + x, width);
    }
  }
  return sum / count;
}
