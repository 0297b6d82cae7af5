import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Appliance } from '../../support/appliance.js';
import { until } from '../../support/wait.js';

/** An appliance with three disks: one for its library, one for backups and exports, and a spare. */
export class Machine extends Appliance {
  constructor(settings = {}) {
    super(null, { reconcile_every: '1h', rate_limit: 0, workers: 2, ...settings });
    this.disks = path.join(fs.realpathSync(this.folder), 'disks'); // as strace gives paths
    this.dataDir = path.join(this.disks, 'main/data');
    this.backupDir = path.join(this.disks, 'usb/backup');
    this.exportDir = path.join(this.disks, 'usb/export');
    this.restoredDir = path.join(this.disks, 'spare/data');
  }

  /** Playback copies have the lowest priority, so a busy host can keep them waiting for minutes. */
  idle() {
    const isIdle = () => {
      assert.ok(!fs.existsSync(`${this.dataDir}/database.damaged`), 'the database is damaged');
      return this.count(`inbox WHERE state IN ('ready', 'delayed', 'running')`) === 0;
    };
    return until('no job is left', isIdle, 600_000);
  }
}
