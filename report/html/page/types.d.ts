// The data that report/html/ writes. What the JSON report also has is in the same shape here.

type Counts = Record<string, number>;
type Place = { source: string; variant?: number; line?: number; file?: number };

/** The element "index", which is parsed as the page opens. */
interface Index {
  lua?: string;
  files: FileEntry[];
  gaps: { subject: string; reason: string }[];
  instructions?: number;
  insn?: Counts;
  bigram?: Record<string, Counts>;
  operand?: Record<string, Record<string, Counts>>;
  register?: Record<string, { get?: number; set?: number }>;
  functions?: FunctionRow[];
  /** The hottest only, and their text. */
  lines?: (Place & { instructions: number })[];
  excerpts?: string[];
  coverage?: CoverageReport;
  diff?: Diff;
  profile?: Record<Profile["mode"], ProfileFigures>;
  profiles?: Profile[];
  timeline?: Timeline;
  rounds?: number;
  confidence?: number;
  runs?: Run[];
}

type FileEntry = Place & { n_lines: number; instructions: number };
type FunctionRow = Place & { name: string; calls: number; instructions: number };

/** The element "file-N", for `files[N]`. */
interface SourcePart {
  lines: string[];
  texts: string[];
  functions: FunctionCode[];
  hits?: { lines: Counts; branches: Branch[] };
}
/** `code` has three numbers for each instruction: its line, its count, and its place in `texts`. */
type FunctionCode = { name: string; line: number; last_line: number; code: number[] };

type Branch = { line: number; when_true: number; when_false: number };
type Fraction = { covered: number; total: number };
type Totals = Record<"lines" | "branches" | "functions", Fraction>;
type CoveredFile = Place & { totals: Totals };
type CoverageReport = { totals: Totals; left_out: number; files: CoveredFile[] };

type Change = { old: number; new: number; change: number; percent?: number };
type Side = { file: number; line: number; last_line: number };
interface Diff {
  instructions: Change;
  functions: (Change & Place & { name: string; old_calls: number; new_calls: number })[];
  /** One for each of `functions`. */
  sides: { old?: Side; new?: Side }[];
  opcodes: (Change & { name: string })[];
}

type Weight = { samples: number; nanoseconds?: number; bytes?: number };
type ProfileRow = Partial<Place> & { name: string; self: Weight; total: Weight };
interface ProfileFigures extends Record<"total" | "dropped" | "unplaced" | "cut", Weight> {
  duration: number;
  too_few_samples: boolean;
  functions: ProfileRow[];
}
type ProfileFunction = Place & { kind: string; name: string };
/** Its lists refer to each other by number, counted from 1. */
interface Profile {
  mode: "cpu" | "wall" | "alloc";
  functions: ProfileFunction[];
  label_sets: { labels: string[] }[];
  /** Three numbers each: parent, function and line. */
  nodes: number[];
  /** Three numbers each: node, label set and amount. */
  samples: number[];
}

type Named = { name: string; place?: string };
type Latency = Named & Record<"count" | "p50" | "p99" | "max" | "total", number>;
interface Span extends Named, Record<"depth" | "after" | "duration", number> {
  kind: string;
  unfinished?: boolean;
  tags?: { key: string; value: string | number | boolean }[];
}
type SpanTree = { spans: Span[]; shorter: number; partial?: true };
interface Timeline extends Record<"spans" | "unfinished" | "dropped", number> {
  names: Latency[];
  /** One for each of `names`. Three numbers for each bar: least, most and count. */
  histograms: { bars: number[] }[];
  slowest: SpanTree[];
}

interface Run extends Partial<Record<"ratio_low" | "ratio_high" | "ns_per_event", number>> {
  name: string;
  median_seconds: number;
  ratio?: number;
  within_noise?: boolean;
}
