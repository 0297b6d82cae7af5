// Uploads a burst of photos from a thread of its own, so that it delays no measuring client.
import { randomUUID } from 'node:crypto';
import { workerData } from 'node:worker_threads';
import { answerOf, Client, expect } from '../support/client.js';

const AT_ONCE = 4;
const { url, headers, photos, count } = workerData;
const member = new Client({ url }, headers);

let sent = 0;
async function send() {
  while (sent < count) {
    const request = member.start('PUT', '/photos/upload/burst.jpg');
    request.write(photos[sent++ % photos.length]);
    expect(202, await answerOf(request.end(randomUUID())));
  }
}
await Promise.all(Array.from({ length: AT_ONCE }, send));
