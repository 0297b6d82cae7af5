// Turns a trace into the changes that it made to the disks, and the syncs that made them safe.
//
// A node is a file or a folder, whatever its names. A change has one node as its `owner`, and only a
// sync of that node or of its whole disk makes it safe. Writes belong to their file. Creating,
// linking and removing a name belong to its folder, and a rename to the folder that it ends in.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathOfDescriptor } from '../../chaos/trace.js';

/** Those with a question mark do not exist on arm64. */
export const TRACED_CALLS = [
  'openat,?mkdir,mkdirat,?rmdir,?unlink,unlinkat,?link,linkat,/^rename',
  'write,writev,pwrite64,lseek,ftruncate,fallocate,fsync,fdatasync,syncfs',
].join();

/** The scanner reaches its temporary files by paths of its own, and each start removes them. */
const isScratch = (file) => file.includes('/scratch/');

/**
 * What a folder holds before the trace begins, as a node: {disk, entries} or {disk, bytes}. Each
 * folder at the top stands for a disk of its own.
 */
export function readTree(file, disk) {
  if (!fs.lstatSync(file).isDirectory()) return { disk, bytes: fs.readFileSync(file) };
  const names = fs.readdirSync(file, { withFileTypes: true }).filter((each) => !each.isSocket());
  const entry = ({ name }) => [name, readTree(path.join(file, name), disk ?? name)];
  return { disk, entries: new Map(names.map(entry)) };
}

/** The paths that a call names, each relative to the descriptor before it, if there is one. */
function pathsOf({ args, texts }) {
  const strings = [...args.keys()].filter((i) => args[i].startsWith('"'));
  const base = (i) => pathOfDescriptor(args[i - 1] ?? '') ?? '/';
  return strings.map((i, n) => path.resolve(base(i), texts[n]));
}

class Reader {
  changes = [];
  syncs = [];
  #names = new Map();

  constructor(folder, tree) {
    this.folder = folder;
    this.tree = tree;
  }

  #entriesOf(node) {
    if (!this.#names.has(node)) this.#names.set(node, new Map(node.entries));
    return this.#names.get(node);
  }

  /** The node that has this path now, if it is on the disks. */
  #find(file) {
    if (!file.startsWith(`${this.folder}/`) || isScratch(file)) return undefined;
    const names = file.slice(this.folder.length + 1).split('/');
    return names.reduce((node, name) => node && this.#entriesOf(node).get(name), this.tree);
  }

  /** Gives each path its node, or none, in one change. */
  #name(call, ...pairs) {
    const names = pairs.map(([file, node]) => {
      const entry = { folder: this.#find(path.dirname(file)), name: path.basename(file), node };
      this.#entriesOf(entry.folder)[node ? 'set' : 'delete'](entry.name, node);
      return entry;
    });
    this.#add(call, names.at(-1).folder, { names });
  }

  #add({ began, ended }, owner, fields) {
    this.changes.push({ began, ended, owner, ...fields });
  }

  #create(call, file, content) {
    const folder = this.#find(path.dirname(file));
    if (folder && !isScratch(file)) this.#name(call, [file, { disk: folder.disk, ...content }]);
  }

  #open(call, [file]) {
    const flags = call.args[2];
    if (flags.includes('O_CREAT') && !this.#find(file)) {
      this.#create(call, file, { bytes: Buffer.alloc(0) });
    }
    const node = this.#find(file);
    if (!node?.bytes) return;
    if (flags.includes('O_TRUNC')) this.#truncate(call, node, 0);
    node.offsets = { ...node.offsets, [call.result]: flags.includes('O_APPEND') ? 'end' : 0 };
  }

  #truncate(call, node, size) {
    node.size = size;
    this.#add(call, node, { size });
  }

  #write(call, node, offset) {
    const bytes = Buffer.from(call.texts.join('').slice(0, call.result), 'latin1');
    assert.equal(bytes.length, call.result, 'strace has cut a write short');
    node.size = Math.max(sizeOf(node), offset + bytes.length);
    this.#add(call, node, { offset, bytes });
  }

  #readCallOnPaths(call) {
    const [from, to] = pathsOf(call);
    const node = this.#find(from);
    if (call.name === 'openat') this.#open(call, [from]);
    else if (call.name.startsWith('mkdir')) this.#create(call, from, { entries: new Map() });
    else if (!node) return;
    else if (call.name.startsWith('link')) this.#name(call, [to, node]);
    else if (call.name.startsWith('rename')) {
      this.#name(call, [from, undefined], [to, node]);
      node.firstRename ??= { to, began: call.began };
    } else this.#name(call, [from, undefined]);
  }

  #readCallOnDescriptor(call, node) {
    const { name, args, result } = call;
    const fd = Number.parseInt(args[0], 10);
    const offset = node.offsets?.[fd] ?? 0; // a descriptor that was handed over starts at 0
    if (name.includes('sync')) this.syncs.push({ ...call, node });
    else if (name === 'pwrite64') this.#write(call, node, Number(args[3]));
    else if (name === 'ftruncate') this.#truncate(call, node, Number(args[1]));
    else if (name === 'fallocate') this.#truncate(call, node, Number(args[2]) + Number(args[3]));
    else if (offset === 'end') name === 'lseek' || this.#write(call, node, sizeOf(node));
    else {
      if (name !== 'lseek') this.#write(call, node, offset);
      node.offsets = { ...node.offsets, [fd]: name === 'lseek' ? result : offset + result };
    }
  }

  /** Only root's strace can read the paths of a confined worker, which writes to no disk. */
  read(call) {
    if (/^(open|mkdir|rmdir|unlink|link|rename)/.test(call.name))
      return call.texts.length > 0 && this.#readCallOnPaths(call);
    if (!call.file) return;
    const node = !call.args[0].endsWith('(deleted)') && this.#find(call.file);
    if (node) this.#readCallOnDescriptor(call, node);
  }
}

const sizeOf = (node) => node.size ?? node.bytes.length;

/** Names a sync by what it is for, such as "fsync main/data/originals/xx". */
function kindOf({ name, file, node, began }, folder) {
  const isDraft = node.bytes && began < node.firstRename?.began;
  const pattern = path
    .relative(folder, isDraft ? node.firstRename.to : file)
    .replace(/[\da-f-]{32,}[^/]*/g, 'NAME')
    .replace(/\/[\da-f]{2}(?=\/|$)/g, '/xx')
    .replace(/(?<=export\/).*/, 'NAME');
  const call = name === 'fdatasync' ? 'fsync' : name;
  return `${call} ${pattern}${isDraft ? ', before it gets that name' : ''}`;
}

/**
 * Returns {changes, syncs}, each with the lines on which it `began` and `ended`. A change has
 * `names`, or a `size`, or `bytes` and their `offset`.
 */
export function readChanges(folder, tree, calls) {
  const reader = new Reader(folder, tree);
  for (const call of calls) reader.read(call);
  const syncs = reader.syncs.map((sync) => ({ ...sync, kind: kindOf(sync, folder) }));
  return { changes: reader.changes, syncs };
}
