/* Ports, published names and sockets. */
#include "dynamic.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

CASE(halves_of_a_job_meet_at_a_published_port, RANKS(2, 5)) {
    char service[64], port[MPI_MAX_PORT_NAME];
    bool serves = world_rank % 2 == 0;
    MPI_Comm half, inter;
    make_service_name(service, MPI_COMM_WORLD);
    MPI_Comm_split(MPI_COMM_WORLD, serves, -world_rank, &half);
    int size;
    MPI_Comm_size(half, &size);
    if (world_rank == 0) open_port(port), MPI_Publish_name(service, MPI_INFO_NULL, port);
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 1) MPI_Lookup_name(service, MPI_INFO_NULL, port);
    for (int round = 0; round < 2; round++) {
        (serves ? MPI_Comm_accept : MPI_Comm_connect)(world_rank < 2 ? port : NULL, MPI_INFO_NULL,
                                                      size - 1, half, &inter);
        trade(inter, serves);
        MPI_Comm_disconnect(&inter);
    }
    if (world_rank == 0) MPI_Unpublish_name(service, MPI_INFO_NULL, port), MPI_Close_port(port);
    MPI_Comm_free(&half);
}

static int try_connect(const char *port, const char *timeout, MPI_Comm comm) {
    MPI_Info info;
    MPI_Comm inter;
    MPI_Info_create(&info);
    MPI_Info_set(info, "timeout", timeout);
    int code = MPI_Comm_connect(port, info, 0, comm, &inter);
    if (inter != MPI_COMM_NULL) MPI_Comm_disconnect(&inter);
    MPI_Info_free(&info);
    return code;
}

CASE(ports_and_names_refuse_what_is_wrong, RANKS(2), FLINT_ONLY("MPICH waits for minutes")) {
    return_errors();
    char service[64], port[MPI_MAX_PORT_NAME], found[MPI_MAX_PORT_NAME];
    MPI_Comm inter;
    CHECK_CLASS(try_connect("host:27", "50", MPI_COMM_WORLD), MPI_ERR_PORT);
    CHECK_CLASS(MPI_Close_port("flint:AAAA"), MPI_ERR_PORT);
    if (world_rank == 0) open_port(port);
    MPI_Bcast(port, sizeof port, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (world_rank == 1) {
        CHECK_CLASS(MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter), MPI_ERR_PORT);
        CHECK_CLASS(try_connect(port, "0.05", MPI_COMM_SELF), MPI_ERR_PORT);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    /* The one accept passes over the attempt that was given up, and one with the wrong token. */
    if (world_rank == 0) {
        CHECK_EQ(MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &inter), MPI_SUCCESS);
        MPI_Comm_disconnect(&inter);
        sleep_ms(50);
        CHECK_EQ(MPI_Close_port(port), MPI_SUCCESS);
        CHECK_CLASS(MPI_Close_port(port), MPI_ERR_PORT);
    } else {
        char *in_token = strcpy(found, port) + strlen("flint:") + 25;
        *in_token = *in_token == 'A' ? 'B' : 'A';
        CHECK_CLASS(try_connect(found, "500", MPI_COMM_SELF), MPI_ERR_PORT);
        CHECK_EQ(try_connect(port, "500", MPI_COMM_SELF), MPI_SUCCESS);
        CHECK_CLASS(try_connect(port, "500", MPI_COMM_SELF), MPI_ERR_PORT);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 1) CHECK_CLASS(try_connect(port, "500", MPI_COMM_SELF), MPI_ERR_PORT);

    make_service_name(service, MPI_COMM_WORLD);
    strcat(service, " = 100%");
    CHECK_CLASS(MPI_Lookup_name(service, MPI_INFO_NULL, found), MPI_ERR_NAME);
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0) CHECK_EQ(MPI_Publish_name(service, MPI_INFO_NULL, "any text"), MPI_SUCCESS);
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 1) {
        CHECK_CLASS(MPI_Publish_name(service, MPI_INFO_NULL, "other"), MPI_ERR_SERVICE);
        CHECK_CLASS(MPI_Unpublish_name(service, MPI_INFO_NULL, "other"), MPI_ERR_SERVICE);
        CHECK_EQ(MPI_Lookup_name(service, MPI_INFO_NULL, found), MPI_SUCCESS);
        CHECK(strcmp(found, "any text") == 0);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0) CHECK_EQ(MPI_Unpublish_name(service, MPI_INFO_NULL, "any text"), 0);
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK_CLASS(MPI_Lookup_name(service, MPI_INFO_NULL, found), MPI_ERR_NAME);
}

CASE(a_parent_and_its_child_join_over_a_socket, RANKS(1), FLINT_ONLY("MPICH needs TCP")) {
    MPI_Comm inter = MEET(1), joined;
    bool is_child = parents() != MPI_COMM_NULL;
    struct sockaddr_un address = {AF_UNIX, "joining"};
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    if (!is_child) CHECK(!bind(fd, (void *)&address, sizeof address) && !listen(fd, 1));
    MPI_Comm_disconnect(&inter);
    CHECK((is_child ? connect(fd, (void *)&address, sizeof address) : (fd = accept(fd, 0, 0))) >= 0);
    MPI_Comm_join(fd, &joined);
    char next;
    CHECK(write(fd, "!", 1) == 1 && read(fd, &next, 1) == 1 && next == '!');
    trade(joined, is_child);
    MPI_Comm_disconnect(&joined);
    end_if_child();
}

/* Arguments: "serve" or "visit"; a service's name, or a file for the port's name if it starts with
 * a slash; and "die" for a visitor that should. */
CASE(separate_jobs_meet, DRIVEN) {
    bool serves = strcmp(case_arguments[0], "serve") == 0;
    char *where = case_arguments[1], port[MPI_MAX_PORT_NAME] = "";
    if (world_rank == 0 && serves) {
        MPI_Open_port(MPI_INFO_NULL, port);
        CHECK_EQ(*where == '/' ? symlink(port, where) : MPI_Publish_name(where, MPI_INFO_NULL, port), 0);
        announce("serving");
    } else if (world_rank == 0) {
        CHECK(*where == '/' ? readlink(where, port, sizeof port) > 0
                            : MPI_Lookup_name(where, MPI_INFO_NULL, port) == MPI_SUCCESS);
    }
    MPI_Comm inter, merged;
    (serves ? MPI_Comm_accept : MPI_Comm_connect)(port, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter);
    trade(inter, serves);
    if (case_arguments[2]) _exit(0);
    MPI_Intercomm_merge(inter, serves, &merged);
    exercise(merged);
    MPI_Comm_free(&merged);
    MPI_Comm_disconnect(&inter);
}
