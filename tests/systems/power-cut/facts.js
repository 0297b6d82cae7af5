// What can be looked up on a machine after a cut. recorder.js says how steps use these.
import fs from 'node:fs';
import path from 'node:path';
import { Client, expect } from '../../support/client.js';
import { sha256 } from '../../support/fixtures.js';
import { assertSound } from '../../support/maintenance.js';
import { tusOffset, tusPatch } from '../../support/sources.js';
import { Machine } from './machine.js';

const hashOf = (file) => sha256(fs.readFileSync(file));

/** Whether any file of the library has these bytes. */
function holds(machine, hash) {
  const areas = ['quarantine', 'originals', 'lost+found'];
  return areas.flatMap((area) => machine.files(area)).some((file) => hashOf(file) === hash);
}

/** A photo as it is after its upload, which later steps change. */
export const stored = (bytes) => ({
  status: 'ready',
  sha256: sha256(bytes),
  caption: null,
  isTrashed: false,
});

/** The facts of one account. `credentials` gives its headers, which a later step may fill in. */
export class Facts {
  constructor(credentials) {
    this.client = (machine) => new Client(machine, credentials);
  }

  account() {
    const look = async (machine) => (await this.client(machine).get('/account')).status;
    return { name: 'the status of a request with the token', look };
  }

  /** The photo that began with these bytes: like `stored`, or "gone". */
  photo(name, bytes) {
    const hash = sha256(bytes);
    const look = async (machine) => {
      const rows = machine.sql(`SELECT p.id FROM versions JOIN photos p ON p.key = photo_key
                                WHERE sha256 = '${hash}';`);
      if (rows.length > 1) return 'stored twice';
      if (rows.length === 0) return holds(machine, hash) ? 'a file without a photo' : 'gone';
      const client = this.client(machine);
      const photo = await client.settled(rows[0].id);
      if (photo.status !== 'ready') return photo.status;
      for (const size of ['s', 'm', 'l']) expect(200, await client.get(photo.thumbs[size]));
      const original = await client.get(photo.originalUrl);
      return { ...stored(original.bytes), caption: photo.caption, isTrashed: !!photo.deletedAt };
    };
    return { name, sha256: hash, look };
  }

  /** Sends the rest of a tus upload, and tells whether it had `leastBytes` and is then whole. */
  tusParts(bytes, leastBytes, urlOf) {
    const look = async (machine) => {
      const client = this.client(machine);
      const offset = await tusOffset(client, urlOf());
      if (offset < leastBytes) return `cut back to ${offset} bytes`;
      if (offset < bytes.length)
        expect(204, await tusPatch(client, urlOf(), offset, bytes.subarray(offset)));
      return this.photo('', bytes).look(machine);
    };
    return { name: `a tus upload that is resumed after ${leastBytes} bytes`, look };
  }

  /** Whether the library holds a chunk of Nextcloud's protocol, or the file that it is part of. */
  chunk(bytes, whole) {
    const look = (machine) => holds(machine, sha256(bytes)) || holds(machine, sha256(whole));
    return { name: 'the presence of a chunk', look };
  }

  albums() {
    const look = async (machine) =>
      expect(200, await this.client(machine).get('/albums')).map((it) => [it.title, it.photoCount]);
    return { name: 'the list of albums', look };
  }
}

/** The number of the newest snapshot. recovery.js checks that every snapshot is whole. */
export const newestSnapshot = {
  name: 'the newest snapshot',
  look({ backupDir }) {
    const folder = path.join(backupDir, 'snapshots');
    const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
    return Math.max(0, ...names.map((name) => Number.parseInt(name, 10)));
  },
};

/** Those of these hashes that no exported file has. */
export const missingFromExport = (hashes) => ({
  name: 'what the export lacks',
  look({ exportDir }) {
    const files = fs.readdirSync(exportDir, { recursive: true }).map((it) => `${exportDir}/${it}`);
    const exported = files.filter((file) => fs.statSync(file).isFile()).map(hashOf);
    return hashes.filter((hash) => !exported.includes(hash));
  },
});

/** The values of other facts, in the library that was restored to the spare disk. */
export const inRestoredLibrary = (facts) => ({
  name: 'the restored library',
  async look({ restoredDir }) {
    const restored = Object.assign(new Machine(), { dataDir: restoredDir });
    try {
      await restored.start();
      await restored.idle();
      await assertSound(restored);
      const values = [];
      for (const fact of facts) values.push(await fact.look(restored));
      return values;
    } finally {
      await restored.close();
    }
  },
});

/** Whether the copy of the database from before the upgrade is whole. */
export const upgradeSnapshot = {
  name: 'the check of the database from before the upgrade',
  look(machine) {
    const name = fs.readdirSync(machine.dataDir).find((each) => /^before-\d+\.db$/.test(each));
    if (!name) return 'missing';
    const file = `file:${path.join(machine.dataDir, name)}?immutable=1`;
    return machine.sql(`ATTACH '${file}' AS old; SELECT count(*) > 0 AS isWhole FROM old.photos
                        WHERE (SELECT * FROM pragma_integrity_check(NULL, 'old')) = 'ok';`);
  },
};
