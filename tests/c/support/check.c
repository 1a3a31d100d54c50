/* The main function and the checks. */
#include "check.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int world_rank, world_size;
bool on_flint, long_run;
char **case_arguments;

static struct test_case *cases;
static _Thread_local char last_note[256];

#define FORMAT_INTO(text, format)                                                                  \
    do {                                                                                           \
        va_list values;                                                                            \
        va_start(values, format);                                                                  \
        vsnprintf(text, sizeof text, format, values);                                              \
        va_end(values);                                                                            \
    } while (0)

void register_case(struct test_case *entry) {
    entry->next = cases;
    cases = entry;
}

void note(const char *format, ...) { FORMAT_INTO(last_note, format); }

void skip(const char *tool) { printf("skipped: %s\n", tool); }

void fail_at(const char *file, int line, const char *format, ...) {
    char text[2048];
    FORMAT_INTO(text, format);
    fprintf(stderr, "%s:%d: rank %d: %s [%s]\n", file, line, world_rank, text, last_note);
    _exit(1);
}

void check_equal(const char *file, int line, const char *text, long long got, long long want) {
    if (got != want) fail_at(file, line, "%s is %lld, not %lld", text, got, want);
}

void check_status(const char *file, int line, const MPI_Status *status, int source, int tag,
                  size_t bytes) {
    MPI_Count count;
    int cancelled;
    MPI_Get_count_c(status, MPI_BYTE, &count);
    MPI_Test_cancelled(status, &cancelled);
    check_equal(file, line, "the status's source", status->MPI_SOURCE, source);
    check_equal(file, line, "the status's tag", status->MPI_TAG, tag);
    check_equal(file, line, "the status's count of bytes", count, bytes);
    check_equal(file, line, "the status's cancelled flag", cancelled, false);
}

int class_of(int error_code) {
    int class;
    CHECK_EQ(MPI_Error_class(error_code, &class), MPI_SUCCESS);
    return class;
}

void check_error(const char *file, int line, int code, int class, const char *text) {
    char message[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, message, &length);
    if (class_of(code) != class || (on_flint && !strstr(message, text)))
        fail_at(file, line, "got \"%s\", not class %d with \"%s\"", message, class, text);
}

void return_errors(void) {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

bool world_is_one_host(void) {
    MPI_Comm near;
    int size;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &near);
    MPI_Comm_size(near, &size);
    MPI_Comm_free(&near);
    return size == world_size;
}

void sleep_ms(int milliseconds) {
    struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    while (nanosleep(&left, &left) != 0) {
    }
}

void announce(const char *format, ...) {
    char name[128], draft[160];
    FORMAT_INTO(name, format);
    snprintf(draft, sizeof draft, "%s.%d", name, getpid());
    FILE *file = fopen(draft, "w");
    CHECK(file && fprintf(file, "%d", getpid()) > 0 && fclose(file) == 0);
    CHECK_EQ(rename(draft, name), 0);
}

void await(const char *format, ...) {
    char name[128];
    FORMAT_INTO(name, format);
    for (int waited = 0; access(name, F_OK) != 0; waited++) {
        if (waited == 20000) FAIL("nobody announced \"%s\"", name);
        sleep_ms(1);
    }
}

size_t memory_use(const char *field) {
    char line[256];
    size_t length = strlen(field);
    FILE *file = fopen("/proc/self/status", "r");
    CHECK(file);
    while (fgets(line, sizeof line, file))
        if (strncmp(line, field, length) == 0 && line[length] == ':') {
            fclose(file);
            return strtoull(line + length + 1, NULL, 10) * 1024;
        }
    FAIL("/proc/self/status has no %s", field);
}

/* Makes a system call fail in this process, as a container's seccomp profile does. */
static void refuse(int call) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {COUNT_OF(filter), filter};
    CHECK_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    CHECK_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
    CHECK(syscall(call, 0, 0, 0, 0, 0, 0) == -1 && errno == EPERM);
}

/* CHECK_REFUSE is "copy" or "membarrier", with "-late" to refuse only after MPI_Init. */
static void refuse_as_asked(bool late) {
    const char *asked = getenv("CHECK_REFUSE");
    if (!asked || (strstr(asked, "-late") != NULL) != late) return;
    if (strstr(asked, "copy")) {
        refuse(SYS_process_vm_readv);
        refuse(SYS_process_vm_writev);
    } else {
        refuse(SYS_membarrier);
    }
}

static void learn_world(void) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    MPI_Get_library_version(version, &length);
    on_flint = strncmp(version, "Flint", 5) == 0;
    /* An executable's name ends with the library that it was built for. */
    CHECK_EQ(on_flint, strstr(program_invocation_short_name, "-mpich") == NULL);
    refuse_as_asked(true);
}

void start_mpi(int thread_level) {
    int provided;
    MPI_Init_thread(NULL, NULL, thread_level, &provided);
    CHECK_EQ(provided, thread_level);
    learn_world();
}

/* For a runner that has no Rust: the name, job size and further settings of each ordinary run. */
static void list_cases(void) {
    for (struct test_case *entry = cases; entry; entry = entry->next) {
        if (entry->standin_only || entry->long_only) continue;
        for (int i = 0; i < COUNT_OF(entry->ranks) && entry->ranks[i]; i++) {
            printf("%s\t%d", entry->name, entry->ranks[i]);
            for (int j = 0; j < COUNT_OF(entry->also_with) && entry->also_with[j]; j++)
                printf("\t%s", entry->also_with[j]);
            putchar('\n');
        }
    }
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--list") == 0) return list_cases(), 0;
    struct test_case *chosen = cases;
    while (chosen && (argc < 2 || strcmp(chosen->name, argv[1]) != 0)) chosen = chosen->next;
    if (!chosen) {
        fprintf(stderr, "usage: %s CASE, which is one of:\n", argv[0]);
        for (struct test_case *entry = cases; entry; entry = entry->next)
            fprintf(stderr, "  %s\n", entry->name);
        return 2;
    }
    case_arguments = argv + 2;
    long_run = getenv("CHECK_LONG") != NULL;
    refuse_as_asked(false);

    if (chosen->threaded) {
        start_mpi(chosen->thread_level);
    } else if (!chosen->own_init) {
        MPI_Init(&argc, &argv);
        learn_world();
    }
    chosen->run();
    if (!chosen->own_init) MPI_Finalize();
    /* One write, so that a launcher cannot mix the ranks' lines. */
    fputs("passed\n", stdout);
    return 0;
}
