#include <time.h>

/* Under the calling conventions that this runs on, a function ignores the arguments it lacks. */
typedef void routine(void *, void *, void *, void *);

double seconds_for_each(routine *function, void *const *arguments, long calls) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long call = 0; call < calls; call++) {
        function(arguments[0], arguments[1], arguments[2], arguments[3]);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((end.tv_sec - start.tv_sec) + (end.tv_nsec - start.tv_nsec) * 1e-9) / calls;
}
