// What a browser is given to play: the original, a remux or an encoded copy, and who gets which.
// Runs on: release, sanitizers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { build, needsRelease, startWithMember } from '../../support/appliance.js';
import { expect } from '../../support/client.js';
import { DavClient } from '../../support/dav.js';
import { uniqueJpeg, withTags } from '../../support/fixtures.js';
import { albumOf, visit } from '../../support/links.js';
import { pictureTaken } from '../../support/pairs.js';
import {
  avchd,
  box,
  film,
  firstFrame,
  HEVC,
  partsOf,
  played,
  prepared,
  probe,
  redCorner,
  scene,
  uniqueCopy,
  WITH_SOUND,
  withMatrix,
} from '../../support/videos.js';
import { becomes, until } from '../../support/wait.js';

const PLACE = '-12.5-045.25/';
const LOCATED = `-movflags use_metadata_tags -metadata location=${PLACE}`;

const codecsOf = (bytes) => probe(bytes).streams.map((stream) => stream.codec_name);
const ask = async (client, { id }) => expect(200, await client.post(`/photos/${id}/playback`));

function copiesIn(app) {
  const names = fs.readdirSync(path.join(app.dataDir, 'thumbs'), { recursive: true });
  return names
    .filter((name) => name.endsWith('.mp4'))
    .map((name) => path.join(app.dataDir, 'thumbs', name));
}

describe('playback', () => {
  let app;
  let ann;
  before(async () => {
    ({ app, ann } = await startWithMember());
  });
  after(() => app.close());

  const copyOf = async (bytes) => played(ann, await ann.addReady(bytes));

  test('an MP4 of H.264 and AAC plays from its original, as soon as it is ready', async () => {
    const bytes = film('mp4', WITH_SOUND);
    const photo = await ann.addReady(bytes);
    assert.deepEqual([photo.playbackStatus, photo.motionUrl], ['ready', null]);
    assert.deepEqual((await ann.get(photo.playbackUrl)).bytes, bytes);

    const still = await ann.addReady(uniqueJpeg());
    assert.deepEqual(
      [still.playbackUrl, still.motionUrl, still.playbackStatus],
      [null, null, null],
    );
    expect(404, await ann.get(`/photos/${still.id}/playback`));
  });

  test('where only the container or the sound is wrong, the frames are kept', async () => {
    const noisy = `${scene()},noise=alls=30`;
    for (const bytes of [
      film('mkv', `${WITH_SOUND} -c:a aac`, noisy),
      film('mov', `${WITH_SOUND} -c:a pcm_s16le`, noisy),
    ]) {
      const copy = await copyOf(bytes);
      assert.deepEqual(codecsOf(copy), ['h264', 'aac']);
      assert.deepEqual(partsOf(firstFrame(copy), 320), partsOf(firstFrame(bytes), 320));
    }
  });

  test('any other is encoded: upright, within 1080p, with its header first, by range', async () => {
    const options = `${WITH_SOUND} -c:a ac3 ${HEVC} -t 0.5 -s 2560x1536 ${LOCATED}`;
    const photo = await ann.addReady(withMatrix(film('mp4', options), [0, 1, -1, 0]));
    const copy = await played(ann, photo);
    const [video, audio] = probe(copy).streams;
    assert.deepEqual(
      [
        video.codec_name,
        video.pix_fmt,
        video.width,
        video.height,
        video.side_data_list,
        audio.codec_name,
      ],
      ['h264', 'yuv420p', 1080, 1800, undefined, 'aac'],
    );
    assert.equal(redCorner(firstFrame(copy)), 'top right');
    assert.ok(photo.place && !copy.includes(PLACE) && !copy.includes('loci'));
    assert.ok(copy.indexOf('moov') < copy.indexOf('mdat'));

    const part = await ann.get(`/photos/${photo.id}/playback`, { range: 'bytes=10-29' });
    expect(206, part);
    assert.deepEqual(
      [part.bytes, part.headers['content-type']],
      [copy.subarray(10, 30), 'video/mp4'],
    );
  });

  test('fields are merged, and pixels that are not square are stretched', async () => {
    const combed = "color=s=256x192:r=25:d=0.2,geq='255*mod(Y,2)':128:128,setdar=16/9,setfield=tff";
    const bytes = film('mpg', '-c:v mpeg2video -q:v 1 -flags +ildct+ilme -top 1', combed);
    const contrast = (movie) => {
      const rows = partsOf(firstFrame(movie), 192);
      return Math.abs(rows[3 * (192 * 100 + 96)] - rows[3 * (192 * 101 + 96)]);
    };
    const copy = await copyOf(bytes);
    const [{ field_order, width, height }] = probe(copy).streams;
    assert.deepEqual([field_order, width, height], ['progressive', 340, 192]);
    assert.ok(contrast(bytes) > 200 && contrast(copy) < 30, `${contrast(copy)}`);
  });

  test('HDR becomes ordinary video that looks like its poster', async () => {
    for (const curve of ['arib-std-b67', 'smpte2084']) {
      const toHdr = `zscale=tin=bt709:pin=bt709:min=bt709:t=${curve}:p=bt2020:m=bt2020nc:npl=203`;
      const tags = `-color_trc ${curve} -color_primaries bt2020 -colorspace bt2020nc`;
      const source = `color=0x906040:s=64x64:r=4:d=0.5,format=yuv420p10,${toHdr}`;
      const photo = await ann.addReady(film('mov', `${HEVC} ${tags}`, source));
      const copy = await played(ann, photo);
      const [{ color_transfer, color_primaries }] = probe(copy).streams;
      assert.deepEqual([color_transfer, color_primaries], ['bt709', 'bt709']);
      const [shown, poster] = [
        partsOf(firstFrame(copy)),
        partsOf((await ann.get(photo.thumbs.s)).bytes),
      ];
      for (const i of [0, 1, 2])
        assert.ok(Math.abs(shown[i] - poster[i]) < 20, `${curve}: ${shown[i]}, ${poster[i]}`);
    }
  });

  test("a remux leaves out the place in a camcorder's stream", async () => {
    const bytes = avchd();
    assert.ok(bytes.includes('MDPM') && !(await copyOf(bytes)).includes('MDPM'));
  });

  test('a link plays a video without its place, and without downloads never its original', async () => {
    const bytes = film('mp4', LOCATED);
    const photo = await ann.addReady(bytes);
    const through = (terms) => visit(ann, { photoId: photo.id, ...terms });
    assert.deepEqual(await played(await through({ allowLocation: true }), photo), bytes);
    const redacted = await played(await through({}), photo);
    assert.ok(bytes.includes(PLACE) && !redacted.includes(PLACE));

    const looker = await through({ allowDownload: false, allowLocation: true });
    const seen = await looker.settled(photo.id);
    assert.deepEqual([seen.playbackUrl, seen.playbackStatus], [null, 'on_demand']);
    expect(404, await looker.get(`/photos/${photo.id}/playback`));
    await ask(looker, photo);
    const copy = await played(looker, photo);
    assert.ok(!copy.includes(PLACE) && redCorner(firstFrame(copy)));
    assert.deepEqual(await played(ann, photo), bytes);
  });

  test('a Live Photo moves for its owner, for members and for links', async () => {
    const dav = new DavClient(ann);
    const id = '5A10377B-0000-4A48-BE3B-9CEF6CE207D0';
    const key = `-metadata com.apple.quicktime.content.identifier=${id}`;
    await dav.put('IMG_1.JPG', pictureTaken('2024:04:04 10:00:00', { id }));
    await dav.put('IMG_1.MOV', film('mov', `${HEVC} ${LOCATED} ${key}`));
    const photo = await until(
      'they pair',
      async () =>
        expect(200, await ann.get('/photos')).find(
          (it) => it.filename === 'IMG_1.JPG' && it.motionUrl,
        ),
      120_000,
    );
    assert.equal(photo.playbackUrl, null);

    const album = await albumOf(ann, 'Dunes', [photo]);
    const bob = await app.addUser('bob');
    expect(404, await bob.get(photo.motionUrl));
    await ann.request('PUT', `/albums/${album.id}/members/bob`);
    for (const viewer of [
      ann,
      bob,
      await visit(ann, { albumId: album.id, allowDownload: false }),
    ]) {
      const clip = await played(viewer, photo);
      assert.ok(codecsOf(clip)[0] === 'h264' && !clip.includes(PLACE));
    }
  });

  test("a motion photo's video is found wherever its maker has put it", async () => {
    const clip = film('mp4', LOCATED);
    const heic = fs.readFileSync('data/samples/grey.heic');
    const files = [
      Buffer.concat([uniqueJpeg('ftyp'), clip]),
      Buffer.concat([uniqueJpeg('MotionPhoto_Data'), clip, Buffer.from('SEFH\x6b\0\0\0SEFT')]),
      Buffer.concat([heic, box('mpvd', clip)]),
    ];
    for (const bytes of files) {
      const photo = await prepared(ann, await ann.addReady(bytes));
      assert.deepEqual([photo.kind === 'video', photo.playbackUrl], [false, null]);
      const moving = (await ann.get(photo.motionUrl)).bytes;
      assert.ok(redCorner(firstFrame(moving)) && !moving.includes(PLACE));
    }
    const stripped = withTags(uniqueJpeg(), '-XMP-GCamera:MicroVideoOffset=2000');
    for (const bytes of [stripped, Buffer.concat([uniqueJpeg(), clip.subarray(0, -9)])])
      assert.equal((await ann.addReady(bytes)).playbackStatus, null);
  });

  test('a copy that fails is a dead letter with its cause, and the photo stays', async () => {
    const clip = film('mp4');
    clip.write('zzzz', clip.lastIndexOf('avc1'));
    const photo = await prepared(ann, await ann.addReady(Buffer.concat([uniqueJpeg(), clip])));
    assert.deepEqual([photo.status, photo.playbackStatus], ['ready', 'failed']);
    assert.equal((await ask(ann, photo)).playbackStatus, 'failed');
    assert.match(
      JSON.stringify(await app.admin('dlq', 'list')),
      /a codec that the installed ffmpeg/,
    );
    assert.deepEqual(app.files('quarantine'), []);
  });
});

test('copies are made never, on demand or for the whole library, as the setting says', async (t) => {
  const { app, ann } = await startWithMember(t, { transcode: 'never' });
  const mov = film('mov');
  const [opened, other] = [
    await ann.addReady(uniqueCopy(mov)),
    await ann.addReady(uniqueCopy(mov)),
  ];
  assert.equal((await ask(ann, opened)).playbackStatus, 'off');
  assert.equal((await ann.addReady(film('mp4'))).playbackStatus, 'ready');

  app.settings.transcode = 'on_demand';
  await app.restart();
  assert.equal((await ask(ann, opened)).playbackStatus, 'preparing');
  await played(ann, opened);
  assert.equal((await ann.settled(other.id)).playbackStatus, 'on_demand');

  app.settings.transcode = 'auto';
  await app.restart();
  await until('the backfill comes', async () => (await ann.settled(other.id)).playbackUrl, 120_000);
});

test('what is opened goes first, a lost copy is made again, and a purge removes it', async (t) => {
  const { app, ann } = await startWithMember(t);
  const mov = film('mov');
  await app.admin('pause', 'transcode');
  const photos = [await ann.addReady(uniqueCopy(mov)), await ann.addReady(uniqueCopy(mov))];
  await ask(ann, photos[1]);
  await app.admin('resume', 'transcode');
  for (const photo of photos) await played(ann, photo);
  const ended = () => app.log.filter((it) => it.consumer === 'transcode').map((it) => it.photoId);
  await becomes(ended, [photos[1].id, photos[0].id]);

  for (const file of copiesIn(app)) fs.rmSync(file);
  assert.equal((await ask(ann, photos[0])).playbackStatus, 'preparing');
  await app.admin('reconcile');
  for (const photo of photos) await played(ann, photo);

  for (const { id } of photos) expect(204, await ann.delete(`/photos/${id}?permanent=true`));
  await until('the copies are gone', () => copiesIn(app).length === 0);
});

test('a new upload goes behind what is opened, and ahead of a backfill', async (t) => {
  const { app, ann } = await startWithMember(t, { transcode: 'never' });
  const mov = film('mov');
  const [old, opened] = [await ann.addReady(uniqueCopy(mov)), await ann.addReady(uniqueCopy(mov))];
  await app.admin('pause', 'transcode');
  app.settings.transcode = 'auto';
  await app.restart();
  await until('the backfill is queued', () => app.count("inbox WHERE lane = 'transcode'") === 2);
  const fresh = await ann.addReady(uniqueCopy(mov));
  await ask(ann, opened);
  await app.admin('resume', 'transcode');
  const ended = () => app.log.filter(({ consumer }) => consumer === 'transcode');
  await until('all three are made', () => ended().length === 3, 120_000);
  assert.deepEqual(
    ended().map((line) => line.photoId),
    [opened.id, fresh.id, old.id],
  );
});

test('a copy waits for space above min_free, and so does not fail', async (t) => {
  const { app, ann } = await startWithMember(t, { transcode: 'on_demand' });
  const photo = await ann.addReady(film('mov'));
  app.settings.min_free = '1000T';
  await app.restart();
  await ask(ann, photo);
  await until('it is put off', () => app.log.some(({ error }) => /min_free/.test(error)));
  assert.deepEqual(
    [copiesIn(app), (await ann.settled(photo.id)).playbackStatus],
    [[], 'preparing'],
  );

  app.settings.min_free = '1M';
  await app.restart();
  await ask(ann, photo);
  await played(ann, photo);
});

test('without Landlock ffmpeg opens no file, and still makes a copy', needsRelease, async (t) => {
  const wrapper = [path.join(build, 'programs/without'), 'landlock'];
  const { ann } = await startWithMember(t, {}, { wrapper });
  const copy = await played(ann, await ann.addReady(film('avi')));
  assert.ok(copy.includes('moof') && redCorner(firstFrame(copy)));
});

test('videos and motion photos from before playback copies get them by backfill', async (t) => {
  const { app, ann } = await startWithMember(t, { transcode: 'never' });
  const mp4 = film('mp4');
  const files = [mp4, film('mov'), Buffer.concat([uniqueJpeg(), mp4])];
  const photos = await Promise.all(files.map((bytes) => ann.addReady(bytes)));
  await app.stop();
  app.sql(`UPDATE versions SET playback = NULL, clip_offset = NULL, clip_bytes = NULL;
    DELETE FROM stage_results WHERE stage != 'render'; DELETE FROM cursor_tasks WHERE name != 'render'`);
  app.settings.transcode = 'auto';
  await app.start();
  for (const { id } of photos)
    await until(
      'it plays',
      async () => (await ann.settled(id)).playbackStatus === 'ready',
      120_000,
    );
  assert.equal(copiesIn(app).length, 2);
});
