// Profiling the whole process, for a command. Each of these does nothing unless it asked for that.
#ifndef MS_INSTRUMENT_PROFILE_RUN_H
#define MS_INSTRUMENT_PROFILE_RUN_H

// Begins the run if this process has not yet. Call it whenever Lua is about to run.
void ms_profile_run_join(void);

// A process that has loaded no chunk, as when its script has a syntax error, saves no profile.
void ms_profile_run_note_load(void);

// The process is ending. A signal handler may call this.
void ms_profile_run_save(void);

#endif
