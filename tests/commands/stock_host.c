// Usage: stock-host threads|fork|own SCRIPT
// A host of the system's liblua5.4.so.0. The script defines `steps(n)`.
#include <dlfcn.h>
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N_THREADS = 4, STATES_PER_THREAD = 3 };

static const char *script;

// The library has functions of these names too, and must not take the host's.
__attribute__((visibility("default"))) void luaV_execute(void) {
  abort();
}

__attribute__((visibility("default"))) void ms_recording_write(void) {
  abort();
}

static lua_State *prepare(lua_State *L) {
  luaL_openlibs(L);
  if (luaL_dofile(L, script)) abort();
  return L;
}

static void take_steps(lua_State *L, int count) {
  lua_getglobal(L, "steps");
  lua_pushinteger(L, count);
  lua_call(L, 1, 0);
}

// Each thread leaves its last state open.
static void *use_states(void *unused) {
  for (int i = 1; i <= STATES_PER_THREAD; i++) {
    lua_State *L = prepare(luaL_newstate());
    take_steps(L, 10000);
    if (i < STATES_PER_THREAD) lua_close(L);
  }
  return unused;
}

static void use_threads(void) {
  pthread_t threads[N_THREADS];
  for (int i = 0; i < N_THREADS; i++)
    if (pthread_create(&threads[i], NULL, use_states, NULL) != 0) abort();
  for (int i = 0; i < N_THREADS; i++) pthread_join(threads[i], NULL);
}

static void use_fork(void) {
  lua_State *L = prepare(luaL_newstate());
  take_steps(L, 1);
  if (fork() == 0) {
    take_steps(L, 20);
    exit(EXIT_SUCCESS);
  }
  if (fork() == 0) _exit(EXIT_SUCCESS);
  take_steps(L, 300);
  while (wait(NULL) > 0) continue;
  lua_close(L);
}

static void *allocate(void *in_use, void *block, size_t old_size, size_t new_size) {
  *(size_t *)in_use += new_size - (block ? old_size : 0);
  if (new_size > 0) return realloc(block, new_size);
  free(block);
  return NULL;
}

static void on_signal(int number) {
  (void)number;
}

static void print_what_is_its_own(void) {
  signal(SIGTERM, on_signal);
  size_t in_use = 0;
  lua_State *L = prepare(lua_newstate(allocate, &in_use));
  take_steps(L, 5);
  for (int number = 1; number < SIGRTMIN; number++) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL)
      printf("signal %d: %s\n", number, action.sa_handler == on_signal ? "own" : "other");
  }
  Dl_info place;
  if (dladdr(dlsym(RTLD_DEFAULT, "malloc"), &place)) printf("malloc: %s\n", place.dli_fname);
  size_t heap = 1024 * (size_t)lua_gc(L, LUA_GCCOUNT) + lua_gc(L, LUA_GCCOUNTB);
  printf("allocator: %s\n", lua_getallocf(L, NULL) == allocate && in_use >= heap ? "own" : "other");
  lua_close(L);
  printf("left: %zu\n", in_use);
}

int main(int argc, char **argv) {
  if (argc != 3) return EXIT_FAILURE;
  script = argv[2];
  if (strcmp(argv[1], "threads") == 0) use_threads();
  if (strcmp(argv[1], "fork") == 0) use_fork();
  if (strcmp(argv[1], "own") == 0) print_what_is_its_own();
  return EXIT_SUCCESS;
}
