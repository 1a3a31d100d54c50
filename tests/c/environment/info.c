/* Info objects, and what MPI says through them about the job and the ABI. */
#include "environment.h"

#include <errno.h>
#include <unistd.h>

static void use_an_info(void) {
    char key[MPI_MAX_INFO_KEY + 1], *value = guarded(4);
    int count, found, room = 0;
    MPI_Info copy, info = info_with("z", "first");
    MPI_Info_set(info, "gone", "soon");
    MPI_Info_set(info, "a \xff", " kept as it is ");
    MPI_Info_set(info, "z", "second");
    MPI_Info_delete(info, "gone");
    MPI_Info_dup(info, &copy);
    MPI_Info_set(info, "z", "third");
    MPI_Info_free(&info);
    CHECK(info == MPI_INFO_NULL);

    MPI_Info_get_nkeys(copy, &count);
    CHECK_EQ(count, 2);
    MPI_Info_get_nthkey(copy, 1, key);
    CHECK_TEXT(value_of(copy, key), " kept as it is ");
    MPI_Info_get_string(copy, "z", &room, NULL, &found);
    CHECK(found && room == 7);
    MPI_Info_get_string(copy, "Z", &room, value, &found);
    CHECK(!found && room == 7);
    CHECK_BLANK(value, 4);
    room = 4;
    MPI_Info_get_string(copy, "z", &room, value, &found);
    CHECK(found && room == 7);
    CHECK_TEXT(value, "sec");
    MPI_Info_free(&copy);
    release(value);
}

CASE(info_works_at_any_time, RANKS(1), OWN_INIT) {
    use_an_info();
    start_mpi(MPI_THREAD_SINGLE);
    use_an_info();
    MPI_Finalize();
    use_an_info();
}

CASE(info_refuses_bad_input, RANKS(1), FLINT_ONLY("its limits and classes are Flint's")) {
    char text[MPI_MAX_INFO_VAL + 2] = {0}, *end = text + MPI_MAX_INFO_VAL + 1, *cut = guarded(3);
    int length, found;
    MPI_Info info = info_with("key", "value"), stale = info, environment = MPI_INFO_ENV;
    return_errors();
    memset(text, 'x', MPI_MAX_INFO_VAL + 1);
    CHECK_CLASS(MPI_Info_set(info, end - 256, "v"), MPI_ERR_INFO_KEY);
    CHECK_CLASS(MPI_Info_set(info, "", "v"), MPI_ERR_INFO_KEY);
    CHECK_CLASS(MPI_Info_set(info, "key", text), MPI_ERR_INFO_VALUE);
    CHECK_CLASS(MPI_Info_set(info, end - 255, text + 1), MPI_SUCCESS);
    MPI_Info_get_valuelen(info, end - 255, &length, &found);
    CHECK(found && length == MPI_MAX_INFO_VAL);
    MPI_Info_get(info, "key", 2, cut, &found);
    CHECK_TEXT(cut, "va");
    CHECK_CLASS(MPI_Info_get(info, "key", -1, cut, &found), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Info_get_nthkey(info, 2, text), MPI_ERR_ARG);
    CHECK(strstr(string_of(MPI_Info_delete(info, "absent")), "key is \"absent\""));
    CHECK_CLASS(MPI_Info_delete(info, "absent"), MPI_ERR_INFO_NOKEY);
    CHECK_CLASS(MPI_Info_free(&environment), MPI_ERR_INFO);
    MPI_Info_free(&info);
    CHECK_CLASS(MPI_Info_set(stale, "key", "v"), MPI_ERR_INFO);
    CHECK_CLASS(MPI_Info_free(&stale), MPI_ERR_INFO);
    release(cut);
}

CASE(info_env_describes_the_launch, RANKS(1, 3), OWN_INIT, FLINT_ONLY("MPICH leaves it empty")) {
    char folder[MPI_MAX_INFO_VAL], host[MPI_MAX_PROCESSOR_NAME], *words[] = {"solver", "-n", "4"};
    int length;
    MPI_Info early;
    MPI_Info_create_env(3, words, &early);
    start_mpi(MPI_THREAD_SINGLE);
    CHECK(getcwd(folder, sizeof folder) && chdir("/") == 0);
    MPI_Get_processor_name(host, &length);
    CHECK_TEXT(value_of(early, "command"), "solver");
    CHECK_TEXT(value_of(early, "argv"), "-n 4");
    CHECK_EQ(atoi(value_of(early, "maxprocs")), world_size);
    CHECK_EQ(atoi(value_of(MPI_INFO_ENV, "maxprocs")), world_size);
    CHECK_TEXT(value_of(MPI_INFO_ENV, "command"), program_invocation_name);
    CHECK_TEXT(value_of(MPI_INFO_ENV, "argv"), "info_env_describes_the_launch");
    CHECK_TEXT(value_of(MPI_INFO_ENV, "wdir"), folder);
    CHECK_TEXT(value_of(MPI_INFO_ENV, "host"), host);
    MPI_Info_free(&early);
    MPI_Finalize();
}

CASE(alloc_mem_aligns, RANKS(1)) {
    const char *key = "mpi_minimum_memory_alignment";
    char text[32], *memory;
    for (size_t alignment = 8; alignment <= 1 << 22; alignment *= 2) {
        snprintf(text, sizeof text, "%zu", alignment);
        MPI_Info info = info_with(key, text);
        MPI_Alloc_mem(1000, info, &memory);
        CHECK_EQ((uintptr_t)memory % alignment, 0);
        fill(memory, 1000, 0);
        MPI_Free_mem(memory);
        MPI_Info_free(&info);
    }
    if (!on_flint) return;
    return_errors();
    CHECK_CLASS(MPI_Alloc_mem(8, info_with(key, "96"), &memory), MPI_ERR_INFO_VALUE);
    CHECK_CLASS(MPI_Alloc_mem(-1, MPI_INFO_NULL, &memory), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Alloc_mem((MPI_Aint)1 << 62, MPI_INFO_NULL, &memory), MPI_ERR_NO_MEM);
}

CASE(the_abi_describes_itself, RANKS(1), FLINT_ONLY("the Fortran types are Flint's")) {
    MPI_Info info;
    int size, is_set;
    int16_t yes = 7, no = 7, other = -1;
    return_errors();
    MPI_Abi_get_info(&info);
    CHECK_EQ(atoi(value_of(info, "mpi_aint_size")), sizeof(MPI_Aint));
    CHECK_EQ(atoi(value_of(info, "mpi_count_size")), sizeof(MPI_Count));
    CHECK_EQ(atoi(value_of(info, "mpi_offset_size")), sizeof(MPI_Offset));
    MPI_Abi_get_fortran_info(&info);
    MPI_Type_size(MPI_DOUBLE_PRECISION, &size);
    CHECK_EQ(atoi(value_of(info, "mpi_double_precision_size")), size);
    CHECK_TEXT(value_of(info, "mpi_complex32_supported"), "true");
    CHECK_CLASS(MPI_Abi_set_fortran_info(info_with("mpi_integer_size", "8")), MPI_ERR_ABI);
    CHECK_CLASS(MPI_Abi_set_fortran_info(info), MPI_SUCCESS);
    CHECK_CLASS(MPI_Abi_set_fortran_info(info), MPI_ERR_ABI);

    MPI_Abi_get_fortran_booleans(2, &yes, &no, &is_set);
    CHECK(is_set && yes == 1 && no == 0);
    CHECK_CLASS(MPI_Abi_get_fortran_booleans(3, &yes, &no, &is_set), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Abi_set_fortran_booleans(2, &other, &no), MPI_ERR_ABI);
    CHECK_CLASS(MPI_Abi_set_fortran_booleans(2, &yes, &no), MPI_SUCCESS);
    CHECK_CLASS(MPI_Abi_set_fortran_booleans(2, &yes, &no), MPI_ERR_ABI);
}
