/* Stops a queue's proxy, so that whatever the stream then finishes is its own work. */
#include "trigger.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

static pthread_t proxy;
static long proxy_id;
static atomic_bool must_stay, is_stopped;

static void stay(int signal) {
    (void)signal;
    is_stopped = true;
    while (must_stay) sleep_ms(2);
    is_stopped = false;
}

static void introduce(void *unused) {
    (void)unused;
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, SIGUSR1);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
    proxy = pthread_self(), proxy_id = syscall(SYS_gettid);
}

/* How often it has gone to sleep, or -1 if it is awake. */
static long sleeps(void) {
    char line[200], state = 0;
    long count = 0;
    snprintf(line, sizeof line, "/proc/self/task/%ld/status", proxy_id);
    FILE *status = fopen(line, "r");
    CHECK(status);
    while (fgets(line, sizeof line, status)) {
        sscanf(line, "State: %c", &state);
        sscanf(line, "voluntary_ctxt_switches: %ld", &count);
    }
    fclose(status);
    return state == 'S' ? count : -1;
}

void stop_proxy(struct driven *on) {
    OK(MPIS_Enqueue_host(on->queue, introduce, NULL));
    OK(MPIS_Queue_wait(on->queue));
    /* In a sleep that is longer than a nap, it holds no lock. */
    for (long before = -1, now; (now = sleeps()) < 0 || now != before; before = now) sleep_ms(4);
    CHECK_EQ(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = stay}, NULL), 0);
    must_stay = true;
    pthread_kill(proxy, SIGUSR1);
    while (!is_stopped) sleep_ms(1);
}

void resume_proxy(void) {
    CHECK(is_stopped);
    must_stay = false;
    while (is_stopped) sleep_ms(1);
}
