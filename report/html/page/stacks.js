// A profile's samples as a tree of frames, and by line.
import { formatBytes, formatTime } from "./format.js";

/**
 * @typedef {object} Frame
 * @property {ProfileFunction} [owner] the root has none
 * @property {Frame} [parent]
 * @property {Map<ProfileFunction, Frame>} children
 * @property {number} total
 * @property {number} self
 */

/** @param {Profile} profile */
export const amountFormat = (profile) => (profile.mode === "alloc" ? formatBytes : formatTime);

/** @type {(profile: Profile, node: number) => { parent: number, owner: ProfileFunction, line: number }} */
function stackNode({ nodes, functions }, node) {
  const at = 3 * (node - 1);
  return { parent: nodes[at], owner: functions[nodes[at + 1] - 1], line: nodes[at + 2] };
}

/** @param {Profile} profile */
function* samplesOf({ samples }) {
  for (let at = 0; at < samples.length; at += 3)
    yield { node: samples[at], labels: samples[at + 1], amount: samples[at + 2] };
}

/**
 * @param {Profile} profile
 * @param {boolean} isInverted whether the leaves come first, with their callers under them
 * @param {string} label only samples with it count, unless it is empty
 */
export function frameTree(profile, isInverted, label) {
  /** @type {Frame} */
  const root = { children: new Map(), total: 0, self: 0 };
  for (const { node, labels, amount } of samplesOf(profile)) {
    if (label && !profile.label_sets[labels - 1]?.labels.includes(label)) continue;
    const stack = [];
    for (let at = node; at > 0;) {
      const { parent, owner } = stackNode(profile, at);
      stack.push(owner);
      at = parent;
    }
    let frame = root;
    root.total += amount;
    for (const owner of isInverted ? stack : stack.reverse()) {
      const parent = frame;
      frame = parent.children.get(owner) ?? {
        owner,
        parent,
        children: new Map(),
        total: 0,
        self: 0,
      };
      parent.children.set(owner, frame);
      frame.total += amount;
    }
    frame.self += amount;
  }
  return root;
}

/**
 * Work in a C function or the collector goes to the Lua line that it was done for.
 * @type {(profile: Profile, file: number) => Map<number, number>}
 */
export function selfByLine(profile, file) {
  const amounts = new Map();
  for (const { node, amount } of samplesOf(profile)) {
    let at = node > 0 && stackNode(profile, node);
    while (at && at.owner.kind !== "lua") at = at.parent > 0 && stackNode(profile, at.parent);
    if (at && at.owner.file === file) amounts.set(at.line, (amounts.get(at.line) ?? 0) + amount);
  }
  return amounts;
}
