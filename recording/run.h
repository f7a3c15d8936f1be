// How a measuring command and the processes under it talk to each other.
#ifndef MS_RECORDING_RUN_H
#define MS_RECORDING_RUN_H

// The command sets these variables.
#define MS_RUN_FOLDER "MOONSCOPE_RUN_FOLDER" // The absolute path of a private folder.
#define MS_RUN_KINDS "MOONSCOPE_RUN_KINDS"   // What to measure: a decimal sum of Kind values.
#define MS_RUN_BASE "MOONSCOPE_RUN_BASE"     // The real path that source names are relative to.
#define MS_RUN_REPEATABLE "MOONSCOPE_RUN_REPEATABLE" // If it is set, seeds and addresses are fixed.

// With KIND_PROFILE: a ProfileMode, hz, the interval and the toggle signal, as decimal numbers with
// spaces between them. 0 stands for the default, or for no signal. The process then has one more
// recording, for its profile. Each time that the signal stops the profiler, the process saves that
// and keeps its first file.
#define MS_RUN_PROFILE "MOONSCOPE_RUN_PROFILE"

// With KIND_TIMELINE, likewise: the capacity, the least duration, the duration to keep over, and
// the percentile to keep in millionths of a percent. Calls are always recorded.
#define MS_RUN_TIMELINE "MOONSCOPE_RUN_TIMELINE"

// Each Lua state makes an empty file in the folder, "PID-UNIQUE" with the first ending. When the
// state ends it saves its recording under the second and removes the first. If it cannot save, it
// renames the first to the third, followed by the errno value, which works on a full disk.
#define MS_RUN_STARTED ".started"
#define MS_RUN_SAVED ".mscope"
#define MS_RUN_FAILED ".failed-"

#endif
