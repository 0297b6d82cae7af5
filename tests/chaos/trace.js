// Reads a system-call trace of the server, and checks that what was promised was on disk by then.
// Each check returns the syncs that it relied on.
import assert from 'node:assert/strict';
import path from 'node:path';

const CALLS =
  'read,write,writev,sendmsg,sendto,pwrite64,fsync,fdatasync,linkat,/^renameat,unlinkat';

/**
 * With -D the server stays the caller's own child. With -xx every string and path is in hex, so no
 * byte of one can be taken for strace's punctuation.
 */
export function tracer(file, { calls = CALLS, stringBytes = 900 } = {}) {
  const flags = ['-Dfyqq', '-xx', '-ttt', '--seccomp-bpf'];
  return ['strace', ...flags, `-s${stringBytes}`, `-e${calls}`, `-o${file}`];
}

/** The lines of several programs' traces, in the order of their times. */
function mergeLines(traces) {
  const lines = traces.flatMap((trace) => trace.split('\n').filter(Boolean));
  const parsed = lines.map((line) => {
    const [prefix, thread, time] = line.match(/^(\d+) +([\d.]+) /);
    return { thread: Number(thread), time: Number(time), rest: line.slice(prefix.length) };
  });
  return traces.length > 1 ? parsed.sort((a, b) => a.time - b.time) : parsed;
}

/**
 * The calls that succeeded: {thread, name, args, file, texts, result, began, ended}. `args` are as
 * strace prints them, `file` is the path of the first if that is a descriptor, and `texts` are the
 * strings among them. `began` and `ended` count lines.
 */
export function parseTrace(...traces) {
  const calls = [];
  const unfinished = new Map();
  for (const [ended, { thread, rest }] of mergeLines(traces).entries()) {
    const [, head] = rest.match(/^(.*) <unfinished \.\.\.>$/) ?? [];
    if (head) unfinished.set(thread, { head, began: ended });
    const [, tail] = rest.match(/^<\.\.\. \w+ resumed>(.*)/) ?? [];
    const start = tail ? unfinished.get(thread) : { head: rest, began: ended };
    const [, name, list, result] =
      (start.head + (tail ?? '')).match(/^(\w+)\((.*)\) += (\d+)(?:<.*)?$/) ?? [];
    if (!name) continue;
    const args = list.split(', ');
    const file = pathOfDescriptor(args[0]) ?? '';
    const texts = [...list.matchAll(/"([^"]*)"/g)].map(([, text]) => fromHex(text));
    calls.push({
      thread,
      name,
      args,
      file,
      texts,
      result: Number(result),
      began: start.began,
      ended,
    });
  }
  return calls.sort((a, b) => a.began - b.began);
}

const fromHex = (text) => Buffer.from(text.replaceAll('\\x', ''), 'hex').toString('latin1');

/** Gives undefined for an argument that is no descriptor. */
export function pathOfDescriptor(arg) {
  const [, hex] = arg.match(/^\w+<([^>]*)>/) ?? [];
  return hex && fromHex(hex);
}

const isSync = ({ name }) => name === 'fsync' || name === 'fdatasync';
const isOnLog = ({ file }) => file.endsWith('/sleetgarden.db-wal');
export const isOnSocket = ({ file }) => file.startsWith('socket:');
const isRenameTo = (key) => (call) => call.name.startsWith('renameat') && call.texts[1] === key;

/** A frame's header is 24 bytes, and its second word is zero unless it ends a transaction. */
const isCommitFrame = (call) =>
  isOnLog(call) && call.result === 24 && call.texts[0].slice(4, 8) !== '\0\0\0\0';

function first(calls, what, after, test) {
  const call = calls.find((c) => c.began > (after?.ended ?? -1) && test(c));
  assert.ok(call, `${what} is missing`);
  return call;
}

function syncOf(calls, file, after) {
  return first(calls, `the sync of ${file}`, after, (c) => isSync(c) && c.file.endsWith(file));
}

/** A sync, and any that repeat it before the next transaction, as a checkpoint's does. */
export function withRepeats(calls, sync) {
  const later = calls.filter((call) => call.began >= sync.began);
  const end =
    later.find((call) => isOnLog(call) && !isSync(call))?.began ?? Number.POSITIVE_INFINITY;
  return later.filter((call) => isSync(call) && call.file === sync.file && call.began < end);
}

/** Every folder above the key, since any of them may be new. */
function folderSyncs(calls, key, naming) {
  const folder = path.dirname(key);
  if (folder === '.') return [];
  return [...folderSyncs(calls, folder, naming), syncOf(calls, `/${folder}`, naming)];
}

/**
 * The first transaction after `since` must follow `syncs`, and its thread must sync it at once. A
 * checkpoint may sync the log again just afterwards, and that does not count.
 */
function commitSync(calls, since, syncs) {
  const start = first(calls, 'the commit', since, isOnLog);
  assert.ok(
    syncs.every((sync) => sync.ended < start.began),
    'the record is written before a sync',
  );
  const header = first(calls, 'the last frame', since, isCommitFrame);
  const page = first(calls, 'the last page', header, isOnLog);
  const next = first(calls, 'the sync of the log', page, (c) => c.thread === page.thread);
  assert.ok(isSync(next) && isOnLog(next), 'the sync of the log is missing');
  return next;
}

/** A new file is synced, named, and its folder synced; a continued one has its name already. */
function fileSyncs(calls, key, size) {
  const writes = calls.filter((c) => c.name === 'write' && c.file.includes('/quarantine/'));
  assert.equal(
    writes.reduce((sum, { result }) => sum + result, 0),
    size,
  );
  const { file } = writes.at(-1);
  const sync = syncOf(calls, file, writes.at(-1));
  if (file.endsWith(key)) return [sync];
  const naming = first(calls, 'a rename after the sync', sync, isRenameTo(key));
  assert.ok(file.endsWith(naming.texts[0]));
  return [sync, ...folderSyncs(calls, key, naming)];
}

/** Checks a request that had the server to itself, and that stored `size` bytes under `key`. */
export function checkRequest(trace, { correlationId, key, size }) {
  const isOurs = (c) => isOnSocket(c) && c.texts[0]?.includes(correlationId);
  const request = first(trace, 'the request', null, isOurs);
  const answer = first(
    trace,
    'the 2xx',
    request,
    (c) => isOurs(c) && /^HTTP.{5}2/.test(c.texts[0]),
  );
  const calls = trace.filter((c) => c.began > request.ended && c.ended < answer.began);
  const syncs = size > 0 ? fileSyncs(calls, key, size) : [];
  return [...syncs, commitSync(calls, request, syncs)];
}

/** Checks that the original's name, and then its record, are synced before the old name goes. */
export function checkPromotion(trace, { from, to }) {
  const takes = (name) => (call) => call.name === name && call.texts[0] === from;
  const unlink = first(trace, 'the unlink', null, takes('unlinkat'));
  const calls = trace.filter((call) => call.ended < unlink.began);
  const link = first(calls, 'the link', null, takes('linkat'));
  const naming = first(calls, 'the rename', link, isRenameTo(to));
  assert.equal(naming.texts[0], link.texts[1]);
  const syncs = folderSyncs(calls, to, naming);
  return [...syncs, commitSync(calls, link, syncs)];
}
