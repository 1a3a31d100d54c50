/* Spawning, and communicators that span jobs. */
#include "dynamic.h"

#include <dirent.h>
#include <limits.h>
#include <pthread.h>
#include <unistd.h>

CASE(spawned_children_talk_and_merge, RANKS(1, 3)) {
    bool is_child = parents() != MPI_COMM_NULL;
    MPI_Comm inter = MEET(2), merged;
    char name[MPI_MAX_OBJECT_NAME];
    int length, rank, peers;
    MPI_Comm_get_name(inter, name, &length);
    MPI_Comm_remote_size(inter, &peers);
    CHECK(is_child ? world_size == 2 && strcmp(name, "MPI_COMM_PARENT") == 0 : peers == 2);
    trade(inter, is_child);
    MPI_Intercomm_merge(inter, !is_child, &merged);
    MPI_Comm_rank(merged, &rank);
    CHECK_EQ(rank, is_child ? world_rank : 2 + world_rank);
    MPI_Comm_disconnect(&inter);
    CHECK(inter == MPI_COMM_NULL && parents() == MPI_COMM_NULL);
    exercise(merged);
    MPI_Comm_disconnect(&merged);
    exercise(MPI_COMM_WORLD);
    end_if_child();
}

static MPI_Info info_of(const char *key, const char *value) {
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, value);
    return info;
}

CASE(spawned_programs_get_their_surroundings, RANKS(2), FLINT_ONLY("soft, and odd arguments"),
     ONE_HOST("it is about Flint's launcher")) {
    static char odd[] = "two\nlines, 100% \xff=", name[] = "spawned_programs_get_their_surroundings";
    MPI_Comm inter = parents();
    char here[PATH_MAX];
    CHECK(getcwd(here, sizeof here));
    if (inter != MPI_COMM_NULL) {
        int *appnum, flag;
        MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &appnum, &flag);
        int *universe;
        MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_UNIVERSE_SIZE, &universe, &flag);
        CHECK(flag && *universe >= 5);
        CHECK(flag && world_size == 3 && *appnum == (world_rank < 2 ? 0 : 2));
        CHECK(strcmp(here, *appnum ? "/usr" : getenv("CHECK_FOLDER")) == 0);
        CHECK(*appnum ? !case_arguments[0]
                      : !*case_arguments[0] && strcmp(case_arguments[1], odd) == 0);
    } else if (world_rank == 1) {
        char folder[PATH_MAX];
        char *bare = strrchr(strcpy(folder, own_path()), '/');
        *bare++ = '\0';
        char *commands[] = {own_path(), "not even looked for", bare};
        char **argvs[] = {(char *[]){name, "", odd, NULL}, (char *[]){NULL}, (char *[]){name, NULL}};
        MPI_Info infos[] = {info_of("soft", "0:8:2"), info_of("soft", "0"), info_of("wdir", "/usr")};
        MPI_Info_set(infos[2], "path", folder);
        MPI_Info_set(infos[2], "host", "localhost");
        setenv("CHECK_FOLDER", here, 1);
        int codes[5];
        MPI_Comm_spawn_multiple(3, commands, argvs, (int[]){3, 1, 1}, infos, 1, MPI_COMM_WORLD,
                                &inter, codes);
        for (int i = 0; i < 5; i++) CHECK_EQ(codes[i], i == 2 || i == 3 ? MPI_ERR_SPAWN : 0);
    } else {
        MPI_Comm_spawn_multiple(-1, NULL, NULL, NULL, NULL, 1, MPI_COMM_WORLD, &inter,
                                MPI_ERRCODES_IGNORE);
    }
    MPI_Comm_disconnect(&inter);
    end_if_child();
}

static void refused(char *command, char **argv, const char *key, const char *value,
                    const char *cause) {
    note("%s", cause);
    MPI_Info info = info_of(key, value);
    MPI_Comm inter = MPI_COMM_SELF;
    int codes[2] = {0}, length;
    int code = MPI_Comm_spawn(command, argv, 2, info, 0, MPI_COMM_WORLD, &inter, codes);
    char text[MPI_MAX_ERROR_STRING];
    MPI_Error_string(code, text, &length);
    if (class_of(code) != MPI_ERR_SPAWN || !strstr(text, cause)) FAIL("it says \"%s\"", text);
    CHECK(inter == MPI_COMM_NULL && codes[0] == MPI_ERR_SPAWN && codes[1] == MPI_ERR_SPAWN);
    MPI_Info_free(&info);
}

CASE(a_spawn_that_fails_is_an_error_and_no_more, RANKS(2), FLINT_ONLY("it ends the job"),
     ONE_HOST("it is about Flint's launcher")) {
    if (parents() == MPI_COMM_NULL) {
        return_errors();
        char *one_fails[] = {"-c", "[ $PMI_RANK = 1 ] && exit 3; exec sleep 100", NULL};
        refused("no-such-program", MPI_ARGV_NULL, "a", "b", "cannot run `no-such-program`");
        refused("/etc/passwd", MPI_ARGV_NULL, "a", "b", "ermission denied");
        refused("sh", one_fails, "a", "b", "exited with code 3 without reaching MPI_Init");
        refused("sh", MPI_ARGV_NULL, "wdir", "/no/such/folder", "/no/such/folder is no directory");
        refused("sh", MPI_ARGV_NULL, "host", "elsewhere.invalid", "is not this host");
        refused("sh", MPI_ARGV_NULL, "soft", "3:5", "allows no count up to 2");
        MPI_Comm inter;
        CHECK_CLASS(MPI_Comm_spawn("sh", MPI_ARGV_NULL, 1, MPI_INFO_NULL, 2, MPI_COMM_WORLD, &inter,
                                   MPI_ERRCODES_IGNORE),
                    MPI_ERR_ROOT);
        CHECK_CLASS(MPI_Comm_spawn("sh", MPI_ARGV_NULL, -1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter,
                                   MPI_ERRCODES_IGNORE),
                    MPI_ERR_ARG);
    }
    MPI_Comm inter = MEET(1);
    MPI_Comm_disconnect(&inter);
    end_if_child();
}

/* The parents' merger with the first children is linked to the second, whom those have never met. */
CASE(three_jobs_make_one_communicator, RANKS(2)) {
    const char *name = "three_jobs_make_one_communicator", *role = case_arguments[0];
    bool is_second = role && strcmp(role, "second") == 0;
    MPI_Comm first = MPI_COMM_NULL, second = MPI_COMM_NULL, side = MPI_COMM_WORLD, inter, all;
    if (!role) {
        first = spawn_case(name, "first", 2, MPI_COMM_WORLD);
        second = spawn_case(name, "second", 1, MPI_COMM_WORLD);
    } else {
        *(is_second ? &second : &first) = parents();
    }
    if (!is_second) MPI_Intercomm_merge(first, !role, &side);
    /* The leader of the merger is the parents' rank 1. */
    MPI_Intercomm_create(side, is_second ? 0 : 3, second, is_second ? 1 : 0, 5, &inter);
    trade(inter, is_second);
    MPI_Intercomm_merge(inter, is_second, &all);
    exercise(all);

    if (on_flint) {
        MPI_Group everyone, halves[2];
        MPI_Comm_group(all, &everyone);
        MPI_Group_incl(everyone, 3, (int[]){4, 0, 2}, halves);
        MPI_Group_incl(everyone, 2, (int[]){3, 1}, halves + 1);
        int rank;
        MPI_Comm_rank(all, &rank);
        MPI_Comm across;
        MPI_Intercomm_create_from_groups(halves[rank % 2], 1, halves[1 - rank % 2], 1, "across",
                                         MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &across);
        trade(across, rank % 2);
        MPI_Comm_disconnect(&across);
    }
    MPI_Comm_free(&all);
    MPI_Comm_free(&inter);
    if (!is_second) MPI_Comm_free(&side), MPI_Comm_free(&first);
    if (second != MPI_COMM_NULL) MPI_Comm_free(&second);
    end_if_child();
}

CASE(finalize_delivers_to_connected_jobs, RANKS(2), FLINT_ONLY("MPICH drops freed sends")) {
    enum { BYTES = 2 << 20 };
    MPI_Comm inter = MEET(2);
    void *data = parents() == MPI_COMM_NULL ? guarded(BYTES) : payload(BYTES, world_rank);
    MPI_Request request;
    if (parents() != MPI_COMM_NULL) {
        MPI_Isend(data, BYTES, MPI_BYTE, world_rank, 0, inter, &request);
        MPI_Request_free(&request);
        end_if_child();
    }
    sleep_ms(100);
    MPI_Irecv(data, BYTES, MPI_BYTE, world_rank, 0, inter, &request);
    if (world_rank == 0) MPI_Comm_free(&inter);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_PAYLOAD(data, BYTES, world_rank);
}

static int open_files(void) {
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

CASE(children_that_are_done_leave_nothing_behind, RANKS(1), FLINT_ONLY("it is slow")) {
    int files = 0;
    for (int round = 0; round < (long_run ? 3000 : 24); round++) {
        const char *name = "children_that_are_done_leave_nothing_behind", *how = case_arguments[0];
        if (!how) how = round % 2 ? "free" : "disconnect";
        MPI_Comm inter = case_arguments[0] ? parents() : spawn_case(name, how, 1, MPI_COMM_SELF);
        (strcmp(how, "free") == 0 ? MPI_Comm_free : MPI_Comm_disconnect)(&inter);
        end_if_child();
        if (round == 0) files = open_files();
    }
    for (int waited = 0; open_files() > files; waited++) {
        CHECK(waited < 20000);
        MPI_Iprobe(0, 0, MPI_COMM_SELF, &(int){0}, MPI_STATUS_IGNORE);
        sleep_ms(1);
    }
}

static void *found_families(void *comm) {
    for (int round = 0; round < 8; round++) {
        MPI_Group group;
        MPI_Comm made;
        MPI_Comm_group(*(MPI_Comm *)comm, &group);
        MPI_Comm_create_group(*(MPI_Comm *)comm, group, 0, &made);
        MPI_Group_free(&group);
        /* If two threads had one id, they would take each other's messages. */
        char name[MPI_MAX_OBJECT_NAME] = "", got[sizeof name];
        int rank, length;
        MPI_Comm_get_name(*(MPI_Comm *)comm, name, &length);
        MPI_Comm_rank(made, &rank);
        MPI_Sendrecv(name, sizeof name, MPI_CHAR, 1 - rank, 0, got, sizeof got, MPI_CHAR, 1 - rank, 0,
                     made, MPI_STATUS_IGNORE);
        CHECK(strcmp(name, got) == 0);
        MPI_Comm_disconnect(&made);
    }
    return NULL;
}

CASE(threads_link_the_same_jobs_at_once, RANKS(1), THREADS(MPI_THREAD_MULTIPLE),
     FLINT_ONLY("it is slow")) {
    MPI_Comm inter = MEET(1), comms[4];
    pthread_t threads[COUNT_OF(comms)];
    for (int i = 0; i < COUNT_OF(comms); i++) {
        MPI_Intercomm_merge(inter, 0, comms + i);
        MPI_Comm_set_name(comms[i], (char[]){'a' + i, '\0'});
    }
    for (int i = 0; i < COUNT_OF(comms); i++)
        CHECK_EQ(pthread_create(threads + i, NULL, found_families, comms + i), 0);
    for (int i = 0; i < COUNT_OF(comms); i++) pthread_join(threads[i], NULL);
    end_if_child();
}
