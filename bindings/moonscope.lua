---@meta moonscope
-- LuaLS annotations for the module, which is written in C.
-- luacheck: no unused

---@class moonscope
---@field DISABLE lightuserdata A callback returns this to silence itself at that place.
local ms = {}

---@class moonscope.Function
---@field name string
---@field source string
---@field line integer
---@field calls integer
---@field instructions integer

--- A snapshot of counts. What never ran is nil. Printing it gives the histograms.
---@class moonscope.Usage
---@field instructions integer
---@field insn table<string, integer?>
---@field bigram table<string, table<string, integer?>?>
---@field functions moonscope.Function[] Most instructions first.
---@field operand table<string, table<"A"|"B"|"C"|"Bx"|"sJ", table<string, integer?>?>?>
---@field register table<integer, { get: integer?, set: integer? }?>

--- Starts counting opcodes, bigrams and functions.
function ms.USAGE_ANALYSIS_INSN_START() end

function ms.USAGE_ANALYSIS_INSN_STOP() end

---@return boolean
function ms.USAGE_ANALYSIS_INSN_RUNNING() end

function ms.USAGE_ANALYSIS_INSN_CLEAR() end

--- Starts counting operands.
function ms.USAGE_ANALYSIS_OPERAND_START() end

function ms.USAGE_ANALYSIS_OPERAND_STOP() end

---@return boolean
function ms.USAGE_ANALYSIS_OPERAND_RUNNING() end

function ms.USAGE_ANALYSIS_OPERAND_CLEAR() end

--- Starts counting register reads and writes.
function ms.USAGE_ANALYSIS_REGISTER_START() end

function ms.USAGE_ANALYSIS_REGISTER_STOP() end

---@return boolean
function ms.USAGE_ANALYSIS_REGISTER_RUNNING() end

function ms.USAGE_ANALYSIS_REGISTER_CLEAR() end

--- What the switches have counted so far.
---@return moonscope.Usage
function ms.usage() end

--- Counts exactly one call.
---@param f function
---@param ... any
---@return moonscope.Usage usage
---@return any ... the results of `f`
function ms.count(f, ...) end

--- Writes what the switches have counted so far, or raises an error.
---@param path string
---@return true
function ms.save(path) end

--- Whether any instrument is on.
---@return boolean
function ms.instrumented() end

---@class moonscope.SourceCoverage
---@field source string
---@field lines table<integer, integer?> Hits, for each line that could run.
---@field branches { line: integer, when_true: integer, when_false: integer }[]
---@field functions { name: string, line: integer, calls: integer }[]

ms.coverage = {}

function ms.coverage.start() end

function ms.coverage.stop() end

---@return boolean
function ms.coverage.running() end

function ms.coverage.clear() end

---@return moonscope.SourceCoverage[] In order of name.
function ms.coverage.snapshot() end

---@class moonscope.ProfileOptions
---@field mode? "cpu"|"wall"|"alloc"
---@field hz? integer For cpu and wall: 1 to 10,000.
---@field interval? integer For alloc: the mean number of bytes between samples.

--- `total` is in seconds, or in alloc mode bytes.
---@class moonscope.Weight
---@field samples integer
---@field total number
---@field objects integer? In alloc mode.

---@class moonscope.Frame
---@field name string
---@field source string? For a Lua function.
---@field line integer?

---@class moonscope.ProfileFunction: moonscope.Frame, moonscope.Weight
---@field self number

---@class moonscope.Stack: moonscope.Weight
---@field frames moonscope.Frame[] From the leaf.
---@field labels table<string, string>

---@class moonscope.Profile: moonscope.Weight
---@field mode "cpu"|"wall"|"alloc"
---@field duration number Seconds for which the profiler ran.
---@field dropped number The part of `total` that came past the limit on distinct stacks.
---@field unplaced number The part of threads that are still inside a C function.
---@field functions moonscope.ProfileFunction[] Most `self` first.
---@field stacks moonscope.Stack[]

ms.profiler = {}

---@param options? moonscope.ProfileOptions
function ms.profiler.start(options) end

function ms.profiler.stop() end

---@return boolean
function ms.profiler.running() end

function ms.profiler.clear() end

---@return moonscope.Profile
function ms.profiler.snapshot() end

--- Labels the samples and spans under one call, and of the coroutines made there.
---@param key string
---@param value string
---@param f function
---@param ... any
---@return any ...
function ms.label(key, value, f, ...) end

--- In bytes. All but `heap` are the whole process's, and only where jemalloc is the allocator.
---@return { heap: integer, allocated: integer?, resident: integer?, retained: integer? }
function ms.memory() end

--- Fires the `user` USDT probe.
---@param name string
---@param text? string
---@param number? integer
function ms.probe(name, text, number) end

--- Whether a tracer is attached to the `user` probe.
---@return boolean
function ms.probe_enabled() end

--- A duration is a number of seconds, or a string such as "5ms".
---@class moonscope.TimelineOptions
---@field capacity? integer Events in the ring.
---@field calls? boolean Also make spans of calls, collections and yields.
---@field keep? string|number "all", a duration, or a percentile such as "p99".
---@field min_duration? string|number

--- Times are in seconds.
---@class moonscope.SpanRow
---@field name string
---@field place string? Where a Lua function is defined.
---@field kind "span"|"call"|"gc"|"suspended"
---@field track integer One for each coroutine. The main thread's is 1.
---@field depth integer
---@field start number
---@field duration number
---@field unfinished boolean
---@field tags table<string, string|number|boolean>

---@class moonscope.Point
---@field kind "mark"|"link_out"|"link_in"
---@field name string?
---@field link integer?
---@field track integer
---@field time number

---@class moonscope.Latency
---@field name string
---@field place string?
---@field count integer
---@field total number
---@field p50 number
---@field p90 number
---@field p99 number
---@field max number

---@class moonscope.Trace
---@field spans moonscope.SpanRow[] By track, and then each before those within it.
---@field points moonscope.Point[]
---@field latencies moonscope.Latency[]
---@field dropped integer

ms.timeline = {}

---@param options? moonscope.TimelineOptions
function ms.timeline.start(options) end

function ms.timeline.stop() end

---@return boolean
function ms.timeline.running() end

function ms.timeline.clear() end

---@return moonscope.Trace
function ms.timeline.snapshot() end

--- Valid in its own coroutine, until it is closed.
---@class moonscope.Span
local Span = {}

---@param key string
---@param value string|number|boolean
---@return moonscope.Span
function Span:tag(key, value) end

--- Opens a span, for a `<close>` variable.
---@param name string
---@return moonscope.Span
function ms.span(name) end

---@param name string
function ms.mark(name) end

---@return integer link
function ms.link_out() end

---@param link integer
function ms.link_in(link) end

---@alias moonscope.EventName
---| "line" | "call" | "return" | "c_call" | "c_return" | "error" | "catch"
---| "coroutine_begin" | "coroutine_end" | "resume" | "yield" | "load" | "instruction" | "branch"

--- Valid only inside a callback.
---@class moonscope.Event
---@field event moonscope.EventName
---@field source string?
---@field line integer?
---@field func function?
---@field name string?
---@field thread thread
---@field reason "return"|"tail"|"error"|"close"|nil
---@field error any
---@field pc integer?
---@field opcode string?
---@field taken boolean?
local Event = {}

---@return table<string, any>
function Event:locals() end

---@return string
function Event:traceback() end

---@return any ...
function Event:arguments() end

---@return any ...
function Event:results() end

--- Calls `f` with events allowed to fire.
---@param f function
---@param ... any
---@return any ...
function Event:allow_reentry(f, ...) end

---@class moonscope.Filter
---@field target? function A Lua function, and those nested in it.
---@field source? string A glob.
---@field line? integer One line of the target or source.
---@field thread? thread

---@class moonscope.Tracepoint
local Tracepoint = {}

---@param options? moonscope.Filter
---@return boolean was_enabled
function Tracepoint:enable(options) end

---@return boolean was_enabled
function Tracepoint:disable() end

---@return boolean
function Tracepoint:enabled() end

--- Undoes every `ms.DISABLE`.
function Tracepoint:rearm() end

--- Calls `f` with the tracepoint enabled.
---@param f function
---@param ... any
---@return any ...
---@overload fun(self, options: moonscope.Filter, f: function, ...: any): ...: any
function Tracepoint:with(f, ...) end

--- Calls `f` with the tracepoint disabled.
---@param f function
---@param ... any
---@return any ...
function Tracepoint:without(f, ...) end

--- Makes a disabled tracepoint from any number of event names, and then a callback.
---@param ... moonscope.EventName|fun(ev: moonscope.Event): lightuserdata?
---@return moonscope.Tracepoint
function ms.tracepoint(...) end

--- Times are median seconds for one call. Printing it gives a table.
---@class moonscope.Comparison
---@field untraced number
---@field traced number
---@field after number
---@field ratio number
---@field events integer
---@field ns_per_event number

--- Times `f` without, with and after a tracepoint.
---@param tp moonscope.Tracepoint
---@param f function
---@param ... any
---@return moonscope.Comparison
function ms.compare(tp, f, ...) end

return ms
