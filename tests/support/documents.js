// Pictures with words in them, PDFs, and the text that the server reads from them.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from './client.js';
import { corpus, pipe } from './fixtures.js';
import { until } from './wait.js';

/** Black words on white. `options` are ImageMagick's, for afterwards. */
export function printed(words, options = [], format = 'png') {
  const lettering = ['-font', 'DejaVu-Sans', '-pointsize', '36', '-gravity', 'center'];
  const drawing = ['-size', '700x300', 'xc:white', ...lettering, '-annotate', '0', words];
  return pipe('convert', [...drawing, ...options, '-set', 'comment', randomUUID(), `${format}:-`]);
}

const stream = (dictionary, content) =>
  `<<${dictionary} /Length ${content.length}>>\nstream\n${content}\nendstream`;

/** A page is {words}, which are in its text layer, or {scan}, a JPEG from `printed`. The font is not
 * embedded, so it must be found in the system. */
export function pdf(pages, trailer = '') {
  const font = '/Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Verdana>>>>';
  const objects = ['<</Type /Catalog /Pages 2 0 R>>', ''];
  const add = (object) => `${objects.push(object)} 0 R`;
  const kids = pages.map(({ words, scan }) => {
    const image = '/Subtype /Image /Width 700 /Height 300 /ColorSpace /DeviceGray';
    const jpeg = `${image} /BitsPerComponent 8 /Filter /DCTDecode`;
    const resources = scan ? `/XObject <</I ${add(stream(jpeg, scan.toString('latin1')))}>>` : font;
    const content = scan ? '700 0 0 300 0 0 cm /I Do' : `BT /F 16 Tf 20 150 Td (${words}) Tj ET`;
    const parts = `/Resources <<${resources}>> /Contents ${add(stream('', content))}`;
    return add(`<</Type /Page /Parent 2 0 R /MediaBox [0 0 700 300] ${parts}>>`);
  });
  objects[1] = `<</Type /Pages /Kids [${kids.join(' ')}] /Count ${kids.length}>>`;

  let file = `%PDF-1.4\n%${randomUUID()}\n`;
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [i, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1} /Root 1 0 R ${trailer}>>\nstartxref`;
  return Buffer.from(`${file}${table}${end}\n${file.length}\n%%EOF\n`, 'latin1');
}

/** A PDF that no password opens. */
export function lockedPdf() {
  const key = `<${'5a'.repeat(32)}>`;
  const lock = `/Filter /Standard /V 2 /R 3 /Length 128 /P -4 /O ${key} /U ${key}`;
  return pdf([{ words: 'secret' }], `/Encrypt <<${lock}>> /ID [${key} ${key}]`);
}

export const textNow = async (client, { id }) =>
  expect(200, await client.get(`/photos/${id}/text`)).text;

/** Waits until it has been read. */
export async function textOf(client, photo) {
  const read = async () => {
    const text = await textNow(client, photo);
    return text !== null && { text };
  };
  return (await until('its text is read', read, 300_000)).text;
}

/** Real pictures and PDFs beside the corpus, if there are any, with their model-labelled words. */
export function textSamples() {
  const manifest = corpus && path.join(corpus, '../samples/manifest.tsv');
  if (!manifest || !fs.existsSync(manifest)) return [];
  const rows = fs.readFileSync(manifest, 'utf8').split('\n');
  return rows
    .map((row) => row.split('\t'))
    .filter(([file]) => file.startsWith('text/'))
    .map(([file, , , , , facts]) => ({
      name: path.basename(file),
      bytes: fs.readFileSync(path.join(manifest, '..', file)),
      words: facts.match(/: ([^;]*)/)[1].split(', '),
      isPrinted: !/handwritten|Turkish|French|Chinese|password/.test(facts),
    }));
}
