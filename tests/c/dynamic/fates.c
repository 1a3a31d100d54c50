/* Who ends with whom. */
#include "dynamic.h"

#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

/* The argument names who is killed, "child" or "parent", and has "apart" if they disconnect first. */
CASE(one_side_is_killed, DRIVEN) {
    bool is_child = parents() != MPI_COMM_NULL, is_apart = strstr(case_arguments[0], "apart");
    MPI_Comm inter = MEET(2);
    trade(inter, is_child);
    if (is_apart) MPI_Comm_disconnect(&inter);
    if (world_rank == 0 && strstr(case_arguments[0], is_child ? "child" : "parent")) raise(SIGKILL);
    /* Long enough for a lost connection to count. */
    sleep_ms(is_apart ? 2500 : 50000);
    MPI_Barrier(MPI_COMM_WORLD);
    if (is_child) puts("a child went on");
    end_if_child();
}

CASE(children_finish_after_their_parent, DRIVEN) {
    bool is_child = parents() != MPI_COMM_NULL;
    MPI_Comm inter = MEET(1);
    MPI_Comm_disconnect(&inter);
    if (is_child) sleep_ms(200), puts("a child went on");
    end_if_child();
}

CASE(spawning_opens_no_network_socket, DRIVEN) {
    MPI_Comm inter = MEET(2);
    trade(inter, parents() != MPI_COMM_NULL);
    for (int fd = 0, domain; fd < 256; fd++) {
        if (getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &domain, &(socklen_t){sizeof domain}) == 0)
            CHECK_EQ(domain, AF_UNIX);
    }
    MPI_Comm_disconnect(&inter);
    end_if_child();
}
