/* Preloaded, this shifts a process's wall clock as the file named by WALL_CLOCK says.
   libfaketime would do, but it deadlocks in the allocator that Redis is built with. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* In seconds. The brief step holds until the monotonic clock has reached `until`. */
static volatile struct { int64_t lasting, brief, until; } *steps;

/* The C library's is far quicker, but an allocator asks the time before that can be looked up. */
static int ask_kernel(clockid_t clock, struct timespec *now) {
    return syscall(SYS_clock_gettime, clock, now);
}
static int (*true_time)(clockid_t, struct timespec *) = ask_kernel;

__attribute__((constructor)) static void map_steps(void) {
    true_time = dlsym(RTLD_NEXT, "clock_gettime");
    int file = open(getenv("WALL_CLOCK"), O_RDONLY);
    steps = mmap(NULL, sizeof *steps, PROT_READ, MAP_SHARED, file, 0);
    close(file);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    struct timespec steady = {0};
    int failed = true_time(clock, now);
    if (steps && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
        true_time(CLOCK_MONOTONIC, &steady);
        now->tv_sec += steps->lasting + (steady.tv_sec < steps->until ? steps->brief : 0);
    }
    return failed;
}

/* Redis's allocator has a thread that sleeps until a time of day, by the kernel's clock. If it were
   told of a step back, it would never sleep again. */
static int is_allocator(void) {
    static __thread char name[16] __attribute__((tls_model("initial-exec")));
    if (!name[0]) prctl(PR_GET_NAME, name);
    return strcmp(name, "jemalloc_bg_thd") == 0;
}

int gettimeofday(struct timeval *restrict now, void *restrict zone) {
    struct timespec exact;
    if (zone) syscall(SYS_gettimeofday, NULL, zone);
    (is_allocator() ? true_time : clock_gettime)(CLOCK_REALTIME, &exact);
    *now = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    return 0;
}

time_t time(time_t *now) {
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    return now ? (*now = exact.tv_sec) : exact.tv_sec;
}
