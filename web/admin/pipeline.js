// The admin page's section that shows the work in each stage and lane, and pauses it.
import { call } from '../api/client.js';
import { formatAge, formatList, formatMoment, formatSize, inWords } from '../lib/format.js';
import { useAction } from '../lib/hooks.js';
import { html } from '../lib/html.js';
import { Banner } from '../ui/banner.js';
import { Card, tag } from '../ui/parts.js';
import { Failure } from '../ui/rows.js';
import { BackupRow, FaultsRow } from './health-rows.js';
import { total } from './parts.js';
import { ReplicaRow } from './replica-row.js';

/** @import { Lane, Rescan, SectionProps, Status, Worker } from './types.js' */

const STAGES = {
  uploading: 'Uploading',
  transferred: 'Received',
  scanning: 'Scanning',
  scanned: 'Rendering',
  ready: 'Ready',
};

/** @type {Record<string, string>} */
const LANE_WORK = {
  signal: 'Files announced by storage',
  scan: 'Virus scans',
  'scan-large': 'Virus scans of large files',
  render: 'Thumbnails',
  likeness: 'Looking for look-alikes',
  metadata: 'Reading dates, captions and tags again',
  transcode: 'Preparing videos for browsers',
  text: 'Reading the text in pictures and documents',
  notifications: 'Messages for the bell',
  redis: 'Events for Redis',
  webhook: 'Events for a webhook',
};

/** @type {(label: string, value: number | string | null, note?: unknown) => unknown} */
const figure = (label, value, note) => html`
  <div class=${value ? '' : 'idle'}>
    <dt>${label}</dt>
    <dd>${value?.toLocaleString() ?? '–'}</dd>
    ${note && html`<dd class="figure-note">${note}</dd>`}
  </div>
`;

/** @param {string | null} time */
const oldest = (time) => time && `oldest ${formatAge(time)}`;

/** @param {{ status: Status }} props */
function Stages({ status: { photos, oldestAt, deadLetters } }) {
  const stages = Object.entries(STAGES).map(([name, label]) =>
    figure(label, photos[name], oldest(oldestAt[name])),
  );
  return html`
    <dl class="stages">${stages}</dl>
    <dl class="figures">
      ${['failed', 'rejected', 'blocked'].map((name) => figure(inWords(name), photos[name]))}
      ${figure('Dead letters', total(deadLetters), oldest(oldestAt.deadLetter))}
    </dl>
  `;
}

/** @type {(title: string, worker: Worker) => unknown} */
function workerRow(title, { state, seccomp, landlock }) {
  const walls = [seccomp && 'seccomp', landlock && 'Landlock'].filter(Boolean).join(' and ');
  const isUp = ['ready', 'idle', 'loading'].includes(state);
  const tone = isUp ? 'good' : state === 'starting' ? 'warn' : 'bad';
  const note = walls ? `Confined by ${walls}` : isUp && 'Not confined';
  return html`<li><div><strong>${title}${tag(inWords(state), tone)}</strong><small>${note}</small></div></li>`;
}

/** @param {{ status: Status }} props */
function Machine({ status }) {
  const { scanner, renderer, disk, version } = status;
  const { signatures, officialSignatures } = scanner;
  const source = officialSignatures ? tag('Official', 'good') : tag('Not official', 'warn');
  const isLow = disk.freeBytes <= disk.minFreeBytes;

  return html`
    <${Card} title="Workers and disk" about="Sleetgarden ${version}">
      <ul class="rows paired">
        ${workerRow('Scanner', scanner)}
        ${workerRow('Renderer', renderer)}
        <li><div>
          <strong>Signatures${signatures && source}</strong>
          <small>${signatures ?? 'None are loaded'}</small>
        </div></li>
        <li><div>
          <strong>Disk${tag(`${formatSize(disk.freeBytes)} free`, isLow ? 'bad' : 'good')}</strong>
          <small>Uploads stop below ${formatSize(disk.minFreeBytes)}</small>
        </div></li>
        <${BackupRow} status=${status} />
        <${ReplicaRow} status=${status} />
        <${FaultsRow} status=${status} />
      </ul>
    <//>
  `;
}

/** @param {{ rescan: Rescan }} props */
function LatestRescan({ rescan: { problem, percent, files, infected, failed, endedAt } }) {
  const state = problem
    ? `It waits, since ${problem}.`
    : 'Every stored file is being scanned again.';
  return html`
    <${Card} title="Rescan" about=${endedAt ? `Ended ${formatMoment(endedAt)}` : state}>
      ${!endedAt && html`<progress class="bar" aria-label="Rescan" max="100" value=${percent} />`}
      <dl class="figures">
        ${figure('Files', files)}${figure('Infected', infected)}${figure('Not scanned', failed)}
      </dl>
    <//>
  `;
}

/** @param {{ name: string, label?: string, isPaused: boolean, refresh: () => Promise<void> }} props */
function PauseButton({ name, label = name, isPaused, refresh }) {
  const { run, busy, error } = useAction();
  const verb = isPaused ? 'Resume' : 'Pause';
  const toggle = () => call('POST', `/admin/${verb.toLowerCase()}`, { name }).then(refresh);

  return html`
    <button type="button" class="button small" aria-label="${verb} ${label}" aria-disabled=${busy}
      onClick=${() => run(toggle)}>${name === 'uploads' ? `${verb} uploads` : verb}</button>
    <${Failure} text=${error} />
  `;
}

/** @param {Status} status */
function summaryOf({ uploadsPaused, ready, lanes }) {
  const labelsOf = (/** @type {Lane[]} */ some) => formatList(some.map(({ label }) => label));
  const paused = labelsOf(lanes.filter((lane) => lane.paused));
  const heldUp = labelsOf(lanes.filter((lane) => lane.problem && !lane.paused));
  const stops = `${paused && ` Paused: ${paused}.`}${heldUp && ` Held up: ${heldUp}.`}`;
  if (uploadsPaused) return `Uploads are paused.${stops}`;
  if (!ready) return `Not ready for work.${stops}`;
  return stops
    ? `Taking uploads, but some work waits.${stops}`
    : 'Taking uploads and working on them.';
}

/** @param {SectionProps} props */
export function Pipeline({ status, refresh }) {
  const { warnings, uploadsPaused } = status;

  /** @param {Lane} lane */
  const laneRow = ({ name, label, waiting, delayed, running, oldestAt, paused, problem }) => html`
    <li key=${name} class="lane">
      <div>
        <strong>${label}${paused && tag('Paused', 'warn')}${problem && tag('Held up', 'bad')}</strong>
        <small>${problem ?? LANE_WORK[name.split(':')[0]]}</small>
      </div>
      <dl class="figures">
        ${figure('Waiting', waiting)}${figure('Running', running)}${figure('Retrying', delayed)}
        ${figure('Oldest', oldestAt && formatAge(oldestAt))}
      </dl>
      <${PauseButton} name=${name} label=${label} isPaused=${paused} refresh=${refresh} />
    </li>
  `;

  return html`
    ${warnings.filter(({ fault }) => !fault).map(({ message }) => html`<${Banner} text=${message} />`)}
    <${Card} title="Pipeline" about=${summaryOf(status)}
      actions=${html`<${PauseButton} name="uploads" isPaused=${uploadsPaused} refresh=${refresh} />`}>
      <${Stages} status=${status} />
    <//>
    <${Card} title="Lanes" about="A paused lane keeps its jobs, even across a restart.">
      <ul class="rows">${status.lanes.map(laneRow)}</ul>
    <//>
    ${status.rescan && html`<${LatestRescan} rescan=${status.rescan} />`}
    <${Machine} status=${status} />
  `;
}
