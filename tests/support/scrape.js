// Reads /metrics as Prometheus would.
import { expect } from './client.js';

export class Scrape {
  constructor(text) {
    this.text = text;
    this.samples = [...text.matchAll(/^sleetgarden_(\w+)(?:\{(.*)\})? (\S+)$/gm)].map(
      ([, name, labels = '', value]) => ({ name, labels: labels.split(','), value: Number(value) }),
    );
  }

  /** The sum of the series that match, as in `jobs_total consumer=scan outcome=dead`. */
  sum(selector) {
    const [name, ...pairs] = selector.split(' ');
    const wanted = pairs.map((pair) => pair.replace(/=(.*)/, '="$1"'));
    return this.samples
      .filter((s) => s.name === name && wanted.every((label) => s.labels.includes(label)))
      .reduce((sum, { value }) => sum + value, 0);
  }
}

export async function scrape(client) {
  const answer = await client.get('/metrics');
  expect(200, answer);
  return new Scrape(answer.bytes.toString());
}
