// Usage: node devtools.mjs TRACE
// Prints, as JSON, the tracks and arrows that Chrome DevTools' parser finds. Times are nanoseconds.
import { pathToFileURL } from "node:url";

const engine = `${process.env.NPM_FOLDER}/node_modules/@paulirish/trace_engine/analyze-trace.mjs`;
const { analyzeTrace } = await import(pathToFileURL(engine));
const { data } = (await analyzeTrace(process.argv[2])).parsedTrace;

const nanoseconds = (microseconds) => Math.round((microseconds ?? 0) * 1000);

function listSpans(nodes, depth) {
  return [...nodes].flatMap(({ entry: { name, cat, ts, dur, args }, children }) => [
    { name, kind: cat, depth, start: nanoseconds(ts), duration: nanoseconds(dur), args },
    ...listSpans(children, depth + 1),
  ]);
}

const tracks = {};
for (const [pid, { threads }] of data.Renderer.processes) {
  const state = data.Meta.processNames.get(pid).args.name;
  for (const { name, tree } of threads.values()) {
    tracks[`${state}: ${name}`] = listSpans(tree.roots, 0);
  }
}
const arrows = data.Flows.flows.map((flow) =>
  flow.map(({ pid, tid, ts }) => `${pid}.${tid}@${nanoseconds(ts)}`).join(" > "));
console.log(JSON.stringify({ tracks, arrows }));
