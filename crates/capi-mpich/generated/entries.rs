// Written by `cargo xtask generate` from the table in api/. Do not edit.

use flint_capi::entry::*;

type A = flint_capi::abi::Mpich;
type H = <A as Abi>::Handle;

// Attributes and names
missing!(Attr_delete(comm: H), Blame::Comm(comm));
running!(Attr_get(comm: H, keyval: i32, attribute_val: *mut u8, flag: *mut i32), Blame::Comm(comm),
    communicator::query::comm_get_attr::<A>(Handle::<A, object::Comm>::new("comm", comm), keyval, OutPointer::new("attribute_val", attribute_val)?, Out::new("flag", flag)?));
missing!(Attr_put(comm: H), Blame::Comm(comm));
missing!(Comm_create_keyval(), Blame::Process);
missing!(Comm_delete_attr(comm: H), Blame::Comm(comm));
missing!(Comm_free_keyval(), Blame::Process);
running!(Comm_get_attr(comm: H, comm_keyval: i32, attribute_val: *mut u8, flag: *mut i32), Blame::Comm(comm),
    communicator::query::comm_get_attr::<A>(Handle::<A, object::Comm>::new("comm", comm), comm_keyval, OutPointer::new("attribute_val", attribute_val)?, Out::new("flag", flag)?));
running!(Comm_get_name(comm: H, comm_name: *mut u8, resultlen: *mut i32), Blame::Comm(comm),
    communicator::query::comm_get_name::<A>(Handle::<A, object::Comm>::new("comm", comm), OutText::new("comm_name", comm_name)?, Out::new("resultlen", resultlen)?));
missing!(Comm_set_attr(comm: H), Blame::Comm(comm));
running!(Comm_set_name(comm: H, comm_name: *mut u8), Blame::Comm(comm),
    communicator::query::comm_set_name::<A>(Handle::<A, object::Comm>::new("comm", comm), Text::new("comm_name", comm_name)?));
missing!(Keyval_create(), Blame::Process);
missing!(Keyval_free(), Blame::Process);
missing!(Type_create_keyval(), Blame::Process);
missing!(Type_delete_attr(), Blame::Process);
missing!(Type_free_keyval(), Blame::Process);
missing!(Type_get_attr(), Blame::Process);
missing!(Type_get_name(), Blame::Process);
missing!(Type_set_attr(), Blame::Process);
missing!(Type_set_name(), Blame::Process);
missing!(Win_create_keyval(), Blame::Process);
missing!(Win_delete_attr(), Blame::Process);
missing!(Win_free_keyval(), Blame::Process);
missing!(Win_get_attr(), Blame::Process);
missing!(Win_get_name(), Blame::Process);
missing!(Win_set_attr(), Blame::Process);
missing!(Win_set_name(), Blame::Process);

// Language bindings and the ABI
missing!(Abi_get_fortran_booleans(), Blame::Process);
missing!(Abi_get_fortran_info(), Blame::Process);
missing!(Abi_get_info(), Blame::Process);
anytime!(Abi_get_version(abi_major: *mut i32, abi_minor: *mut i32), Blame::Process,
    environment::process::abi_get_version::<A>(Out::new("abi_major", abi_major)?, Out::new("abi_minor", abi_minor)?));
missing!(Abi_set_fortran_booleans(), Blame::Process);
missing!(Abi_set_fortran_info(), Blame::Process);
export!(Comm_c2f(comm: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Comm>::new("comm", comm)));
export!(Comm_f2c(comm: i32) -> H,
    environment::conversion::handle_from_int::<A>(comm));
export!(Comm_fromint(comm: i32) -> H,
    environment::conversion::handle_from_int::<A>(comm));
export!(Comm_toint(comm: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Comm>::new("comm", comm)));
export!(Errhandler_c2f(errhandler: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Errhandler>::new("errhandler", errhandler)));
export!(Errhandler_f2c(errhandler: i32) -> H,
    environment::conversion::handle_from_int::<A>(errhandler));
export!(Errhandler_fromint(errhandler: i32) -> H,
    environment::conversion::handle_from_int::<A>(errhandler));
export!(Errhandler_toint(errhandler: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Errhandler>::new("errhandler", errhandler)));
export!(File_c2f(file: Pointer) -> i32,
    environment::conversion::file_to_int(file));
export!(File_f2c(file: i32) -> Pointer,
    environment::conversion::file_from_int(file));
export!(File_fromint(file: i32) -> Pointer,
    environment::conversion::file_from_int(file));
export!(File_toint(file: Pointer) -> i32,
    environment::conversion::file_to_int(file));
export!(Group_c2f(group: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Group>::new("group", group)));
export!(Group_f2c(group: i32) -> H,
    environment::conversion::handle_from_int::<A>(group));
export!(Group_fromint(group: i32) -> H,
    environment::conversion::handle_from_int::<A>(group));
export!(Group_toint(group: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Group>::new("group", group)));
export!(Info_c2f(info: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Info>::new("info", info)));
export!(Info_f2c(info: i32) -> H,
    environment::conversion::handle_from_int::<A>(info));
export!(Info_fromint(info: i32) -> H,
    environment::conversion::handle_from_int::<A>(info));
export!(Info_toint(info: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Info>::new("info", info)));
export!(Message_c2f(message: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Message>::new("message", message)));
export!(Message_f2c(message: i32) -> H,
    environment::conversion::handle_from_int::<A>(message));
export!(Message_fromint(message: i32) -> H,
    environment::conversion::handle_from_int::<A>(message));
export!(Message_toint(message: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Message>::new("message", message)));
export!(Op_c2f(op: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Op>::new("op", op)));
export!(Op_f2c(op: i32) -> H,
    environment::conversion::handle_from_int::<A>(op));
export!(Op_fromint(op: i32) -> H,
    environment::conversion::handle_from_int::<A>(op));
export!(Op_toint(op: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Op>::new("op", op)));
export!(Request_c2f(request: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Request>::new("request", request)));
export!(Request_f2c(request: i32) -> H,
    environment::conversion::handle_from_int::<A>(request));
export!(Request_fromint(request: i32) -> H,
    environment::conversion::handle_from_int::<A>(request));
export!(Request_toint(request: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Request>::new("request", request)));
export!(Session_c2f(session: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Session>::new("session", session)));
export!(Session_f2c(session: i32) -> H,
    environment::conversion::handle_from_int::<A>(session));
export!(Session_fromint(session: i32) -> H,
    environment::conversion::handle_from_int::<A>(session));
export!(Session_toint(session: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Session>::new("session", session)));
anytime!(Status_c2f(c_status: *mut <A as Abi>::Status, f_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("c_status", c_status)?, OutStatus::new("f_status", f_status)?));
anytime!(Status_c2f08(c_status: *mut <A as Abi>::Status, f08_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("c_status", c_status)?, OutStatus::new("f08_status", f08_status)?));
anytime!(Status_f082c(f08_status: *mut <A as Abi>::Status, c_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("f08_status", f08_status)?, OutStatus::new("c_status", c_status)?));
anytime!(Status_f082f(f08_status: *mut <A as Abi>::Status, f_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("f08_status", f08_status)?, OutStatus::new("f_status", f_status)?));
anytime!(Status_f2c(f_status: *mut <A as Abi>::Status, c_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("f_status", f_status)?, OutStatus::new("c_status", c_status)?));
anytime!(Status_f2f08(f_status: *mut <A as Abi>::Status, f08_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("f_status", f_status)?, OutStatus::new("f08_status", f08_status)?));
export!(Type_c2f(datatype: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Datatype>::new("datatype", datatype)));
missing!(Type_create_f90_complex(), Blame::Process);
missing!(Type_create_f90_integer(), Blame::Process);
missing!(Type_create_f90_real(), Blame::Process);
export!(Type_f2c(datatype: i32) -> H,
    environment::conversion::handle_from_int::<A>(datatype));
export!(Type_fromint(datatype: i32) -> H,
    environment::conversion::handle_from_int::<A>(datatype));
missing!(Type_match_size(), Blame::Process);
export!(Type_toint(datatype: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Datatype>::new("datatype", datatype)));
export!(Win_c2f(win: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Win>::new("win", win)));
export!(Win_f2c(win: i32) -> H,
    environment::conversion::handle_from_int::<A>(win));
export!(Win_fromint(win: i32) -> H,
    environment::conversion::handle_from_int::<A>(win));
export!(Win_toint(win: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Win>::new("win", win)));

// Collective communication
running!(Allgather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::movement::allgather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm)));
running!(Allgather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::movement::allgather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Allgather_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Allgather_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm));
running!(Allgatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::movement::allgatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm)));
running!(Allgatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::movement::allgatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Allgatherv_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Allgatherv_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H), Blame::Comm(comm));
running!(Allreduce(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm)));
running!(Allreduce_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Allreduce_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Allreduce_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
running!(Alltoall(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::movement::alltoall::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm)));
running!(Alltoall_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::movement::alltoall::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Alltoall_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Alltoall_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm));
running!(Alltoallv(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::movement::alltoallv::<A>(Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm)));
running!(Alltoallv_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::movement::alltoallv::<A>(Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Alltoallv_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Alltoallv_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Alltoallw(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtypes: *mut H, comm: H), Blame::Comm(comm));
missing!(Alltoallw_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm));
missing!(Alltoallw_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtypes: *mut H, comm: H), Blame::Comm(comm));
missing!(Alltoallw_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm));
running!(Barrier(comm: H), Blame::Comm(comm),
    collective::movement::barrier::<A>(Handle::<A, object::Comm>::new("comm", comm)));
missing!(Barrier_init(comm: H), Blame::Comm(comm));
running!(Bcast(buffer: *mut u8, count: i32, datatype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::movement::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
running!(Bcast_c(buffer: *mut u8, count: i64, datatype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::movement::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Bcast_init(buffer: *mut u8, count: i32, datatype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Bcast_init_c(buffer: *mut u8, count: i64, datatype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Exscan(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Exscan_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Exscan_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Exscan_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
running!(Gather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::movement::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
running!(Gather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::movement::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Gather_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Gather_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
running!(Gatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::movement::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
running!(Gatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::movement::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Gatherv_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Gatherv_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Iallgather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Iallgather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Iallgatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Iallgatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Iallreduce(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Iallreduce_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Ialltoall(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ialltoall_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ialltoallv(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ialltoallv_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ialltoallw(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtypes: *mut H, comm: H), Blame::Comm(comm));
missing!(Ialltoallw_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm));
missing!(Ibarrier(comm: H), Blame::Comm(comm));
missing!(Ibcast(buffer: *mut u8, count: i32, datatype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Ibcast_c(buffer: *mut u8, count: i64, datatype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Iexscan(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Iexscan_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Igather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Igather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Igatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Igatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Ireduce(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Ireduce_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Ireduce_scatter(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Ireduce_scatter_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Ireduce_scatter_block(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Ireduce_scatter_block_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Iscan(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Iscan_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Iscatter(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Iscatter_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Iscatterv(sendbuf: *mut u8, sendcounts: *mut i32, displs: *mut i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Iscatterv_c(sendbuf: *mut u8, sendcounts: *mut i64, displs: *mut i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
running!(Op_commutative(op: H, commute: *mut i32), Blame::Process,
    collective::reduction::op_commutative::<A>(Handle::<A, object::Op>::new("op", op), Out::new("commute", commute)?));
running!(Op_create(user_fn: Pointer, commute: i32, op: *mut H), Blame::Process,
    collective::reduction::op_create::<A>(Callback::new("user_fn", user_fn), commute, OutHandle::<A, object::Op>::new("op", op)?));
running!(Op_create_c(user_fn: Pointer, commute: i32, op: *mut H), Blame::Process,
    collective::reduction::op_create::<A>(Callback::large("user_fn", user_fn), commute, OutHandle::<A, object::Op>::new("op", op)?));
running!(Op_free(op: *mut H), Blame::Process,
    collective::reduction::op_free::<A>(OutHandle::<A, object::Op>::new("op", op)?));
running!(Reduce(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, root: i32, comm: H), Blame::Comm(comm),
    collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
running!(Reduce_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, root: i32, comm: H), Blame::Comm(comm),
    collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Reduce_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Reduce_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, root: i32, comm: H), Blame::Comm(comm));
running!(Reduce_local(inbuf: *mut u8, inoutbuf: *mut u8, count: i32, datatype: H, op: H), Blame::Process,
    collective::reduction::reduce_local::<A>(Data::new(Address::new("inbuf", inbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("inoutbuf", inoutbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op)));
running!(Reduce_local_c(inbuf: *mut u8, inoutbuf: *mut u8, count: i64, datatype: H, op: H), Blame::Process,
    collective::reduction::reduce_local::<A>(Data::new(Address::new("inbuf", inbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("inoutbuf", inoutbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op)));
running!(Reduce_scatter(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm)));
running!(Reduce_scatter_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm)));
running!(Reduce_scatter_block(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm)));
running!(Reduce_scatter_block_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Reduce_scatter_block_init(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Reduce_scatter_block_init_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Reduce_scatter_init(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Reduce_scatter_init_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Scan(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Scan_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Scan_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm));
missing!(Scan_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm));
running!(Scatter(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::movement::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
running!(Scatter_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::movement::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Scatter_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Scatter_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
running!(Scatterv(sendbuf: *mut u8, sendcounts: *mut i32, displs: *mut i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::movement::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
running!(Scatterv_c(sendbuf: *mut u8, sendcounts: *mut i64, displs: *mut i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::movement::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Scatterv_init(sendbuf: *mut u8, sendcounts: *mut i32, displs: *mut i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Scatterv_init_c(sendbuf: *mut u8, sendcounts: *mut i64, displs: *mut i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm));

// Groups and communicators
running!(Comm_compare(comm1: H, comm2: H, result: *mut i32), Blame::Comm(comm1),
    communicator::group::comm_compare::<A>(Handle::<A, object::Comm>::new("comm1", comm1), Handle::<A, object::Comm>::new("comm2", comm2), Out::new("result", result)?));
missing!(Comm_create(comm: H), Blame::Comm(comm));
missing!(Comm_create_from_group(group: H, stringtag: *mut u8, info: H, errhandler: H), Blame::Handler(errhandler));
missing!(Comm_create_group(comm: H), Blame::Comm(comm));
running!(Comm_dup(comm: H, newcomm: *mut H), Blame::Comm(comm),
    communicator::group::comm_dup::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
missing!(Comm_dup_with_info(comm: H), Blame::Comm(comm));
running!(Comm_free(comm: *mut H), Blame::comm_at(comm),
    communicator::group::comm_free::<A>(OutHandle::<A, object::Comm>::new("comm", comm)?));
missing!(Comm_get_info(comm: H), Blame::Comm(comm));
running!(Comm_group(comm: H, group: *mut H), Blame::Comm(comm),
    communicator::group::comm_group::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Group>::new("group", group)?));
missing!(Comm_idup(comm: H), Blame::Comm(comm));
missing!(Comm_idup_with_info(comm: H), Blame::Comm(comm));
running!(Comm_rank(comm: H, rank: *mut i32), Blame::Comm(comm),
    communicator::query::comm_rank::<A>(Handle::<A, object::Comm>::new("comm", comm), Out::new("rank", rank)?));
missing!(Comm_remote_group(comm: H), Blame::Comm(comm));
missing!(Comm_remote_size(comm: H), Blame::Comm(comm));
missing!(Comm_set_info(comm: H), Blame::Comm(comm));
running!(Comm_size(comm: H, size: *mut i32), Blame::Comm(comm),
    communicator::query::comm_size::<A>(Handle::<A, object::Comm>::new("comm", comm), Out::new("size", size)?));
running!(Comm_split(comm: H, color: i32, key: i32, newcomm: *mut H), Blame::Comm(comm),
    communicator::group::comm_split::<A>(Handle::<A, object::Comm>::new("comm", comm), color, key, OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
missing!(Comm_split_type(comm: H), Blame::Comm(comm));
running!(Comm_test_inter(comm: H, flag: *mut i32), Blame::Comm(comm),
    communicator::query::comm_test_inter::<A>(Handle::<A, object::Comm>::new("comm", comm), Out::new("flag", flag)?));
missing!(Group_compare(), Blame::Process);
missing!(Group_difference(), Blame::Process);
missing!(Group_excl(), Blame::Process);
running!(Group_free(group: *mut H), Blame::Process,
    communicator::group::group_free::<A>(OutHandle::<A, object::Group>::new("group", group)?));
missing!(Group_incl(), Blame::Process);
missing!(Group_intersection(), Blame::Process);
missing!(Group_range_excl(), Blame::Process);
missing!(Group_range_incl(), Blame::Process);
running!(Group_rank(group: H, rank: *mut i32), Blame::Process,
    communicator::group::group_rank::<A>(Handle::<A, object::Group>::new("group", group), Out::new("rank", rank)?));
running!(Group_size(group: H, size: *mut i32), Blame::Process,
    communicator::group::group_size::<A>(Handle::<A, object::Group>::new("group", group), Out::new("size", size)?));
running!(Group_translate_ranks(group1: H, n: i32, ranks1: *mut i32, group2: H, ranks2: *mut i32), Blame::Process,
    communicator::group::group_translate_ranks::<A>(Handle::<A, object::Group>::new("group1", group1), Array::new("ranks1", ranks1).sized(Length::new("n", n).get()?)?, Handle::<A, object::Group>::new("group2", group2), Array::new("ranks2", ranks2).sized(Length::new("n", n).get()?)?));
missing!(Group_union(), Blame::Process);
missing!(Intercomm_create(local_comm: H), Blame::Comm(local_comm));
missing!(Intercomm_create_from_groups(local_group: H, local_leader: i32, remote_group: H, remote_leader: i32, stringtag: *mut u8, info: H, errhandler: H), Blame::Handler(errhandler));
missing!(Intercomm_merge(intercomm: H), Blame::Comm(intercomm));

// Datatypes
missing!(Address(), Blame::Process);
export!(Aint_add(base: i64, disp: i64) -> i64,
    datatype::address::aint_add(base, disp));
export!(Aint_diff(addr1: i64, addr2: i64) -> i64,
    datatype::address::aint_diff(addr1, addr2));
running!(Get_address(location: *mut u8, address: *mut i64), Blame::Process,
    datatype::construct::get_address(Address::new("location", location), Out::new("address", address)?));
running!(Get_elements(status: *mut <A as Abi>::Status, datatype: H, count: *mut i32), Blame::Process,
    datatype::construct::get_elements::<A>(InStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::new("count", count)?));
running!(Get_elements_c(status: *mut <A as Abi>::Status, datatype: H, count: *mut i64), Blame::Process,
    datatype::construct::get_elements::<A>(InStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::large("count", count)?));
missing!(Get_elements_x(), Blame::Process);
running!(Pack(inbuf: *mut u8, incount: i32, datatype: H, outbuf: *mut u8, outsize: i32, position: *mut i32, comm: H), Blame::Comm(comm),
    datatype::pack::pack::<A>(Data::new(Address::new("inbuf", inbuf), Count::new("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype)), Address::new("outbuf", outbuf), Size::new("outsize", outsize), OutCount::new("position", position)?, Handle::<A, object::Comm>::new("comm", comm)));
running!(Pack_c(inbuf: *mut u8, incount: i64, datatype: H, outbuf: *mut u8, outsize: i64, position: *mut i64, comm: H), Blame::Comm(comm),
    datatype::pack::pack::<A>(Data::new(Address::new("inbuf", inbuf), Count::large("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype)), Address::new("outbuf", outbuf), Size::large("outsize", outsize), OutCount::large("position", position)?, Handle::<A, object::Comm>::new("comm", comm)));
missing!(Pack_external(), Blame::Process);
missing!(Pack_external_c(), Blame::Process);
missing!(Pack_external_size(), Blame::Process);
missing!(Pack_external_size_c(), Blame::Process);
running!(Pack_size(incount: i32, datatype: H, comm: H, size: *mut i32), Blame::Comm(comm),
    datatype::pack::pack_size::<A>(Count::new("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Comm>::new("comm", comm), OutCount::new("size", size)?));
running!(Pack_size_c(incount: i64, datatype: H, comm: H, size: *mut i64), Blame::Comm(comm),
    datatype::pack::pack_size::<A>(Count::large("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Comm>::new("comm", comm), OutCount::large("size", size)?));
running!(Type_commit(datatype: *mut H), Blame::Process,
    datatype::construct::type_commit::<A>(OutHandle::<A, object::Datatype>::new("datatype", datatype)?));
running!(Type_contiguous(count: i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_contiguous::<A>(Count::new("count", count), Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_contiguous_c(count: i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_contiguous::<A>(Count::large("count", count), Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
missing!(Type_create_darray(), Blame::Process);
missing!(Type_create_darray_c(), Blame::Process);
running!(Type_create_hindexed(count: i32, array_of_blocklengths: *mut i32, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hindexed::<A>(Numbers::new("array_of_blocklengths", array_of_blocklengths).sized(Count::new("count", count).get()?)?, Array::new("array_of_displacements", array_of_displacements).sized(Count::new("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_create_hindexed_c(count: i64, array_of_blocklengths: *mut i64, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hindexed::<A>(Numbers::large("array_of_blocklengths", array_of_blocklengths).sized(Count::large("count", count).get()?)?, Array::new("array_of_displacements", array_of_displacements).sized(Count::large("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_create_hindexed_block(count: i32, blocklength: i32, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hindexed_block::<A>(Count::new("blocklength", blocklength), Array::new("array_of_displacements", array_of_displacements).sized(Count::new("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_create_hindexed_block_c(count: i64, blocklength: i64, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hindexed_block::<A>(Count::large("blocklength", blocklength), Array::new("array_of_displacements", array_of_displacements).sized(Count::large("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_create_hvector(count: i32, blocklength: i32, stride: i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hvector::<A>(Count::new("count", count), Count::new("blocklength", blocklength), stride, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_create_hvector_c(count: i64, blocklength: i64, stride: i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hvector::<A>(Count::large("count", count), Count::large("blocklength", blocklength), stride, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_create_indexed_block(count: i32, blocklength: i32, array_of_displacements: *mut i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_indexed_block::<A>(Count::new("blocklength", blocklength), Numbers::new("array_of_displacements", array_of_displacements).sized(Count::new("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_create_indexed_block_c(count: i64, blocklength: i64, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_indexed_block::<A>(Count::large("blocklength", blocklength), Numbers::large("array_of_displacements", array_of_displacements).sized(Count::large("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_create_resized(oldtype: H, lb: i64, extent: i64, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_resized::<A>(Handle::<A, object::Datatype>::new("oldtype", oldtype), lb, extent, OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_create_resized_c(oldtype: H, lb: i64, extent: i64, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_resized::<A>(Handle::<A, object::Datatype>::new("oldtype", oldtype), lb, extent, OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_create_struct(count: i32, array_of_blocklengths: *mut i32, array_of_displacements: *mut i64, array_of_types: *mut H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_struct::<A>(Numbers::new("array_of_blocklengths", array_of_blocklengths).sized(Count::new("count", count).get()?)?, Array::new("array_of_displacements", array_of_displacements).sized(Count::new("count", count).get()?)?, HandleArray::<A, object::Datatype>::new("array_of_types", array_of_types).sized(Count::new("count", count).get()?)?, OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_create_struct_c(count: i64, array_of_blocklengths: *mut i64, array_of_displacements: *mut i64, array_of_types: *mut H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_struct::<A>(Numbers::large("array_of_blocklengths", array_of_blocklengths).sized(Count::large("count", count).get()?)?, Array::new("array_of_displacements", array_of_displacements).sized(Count::large("count", count).get()?)?, HandleArray::<A, object::Datatype>::new("array_of_types", array_of_types).sized(Count::large("count", count).get()?)?, OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
missing!(Type_create_subarray(), Blame::Process);
missing!(Type_create_subarray_c(), Blame::Process);
running!(Type_dup(oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_dup::<A>(Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
missing!(Type_extent(), Blame::Process);
running!(Type_free(datatype: *mut H), Blame::Process,
    datatype::construct::type_free::<A>(OutHandle::<A, object::Datatype>::new("datatype", datatype)?));
missing!(Type_get_contents(), Blame::Process);
missing!(Type_get_contents_c(), Blame::Process);
missing!(Type_get_envelope(), Blame::Process);
missing!(Type_get_envelope_c(), Blame::Process);
running!(Type_get_extent(datatype: H, lb: *mut i64, extent: *mut i64), Blame::Process,
    datatype::construct::type_get_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("lb", lb)?, Out::new("extent", extent)?));
running!(Type_get_extent_c(datatype: H, lb: *mut i64, extent: *mut i64), Blame::Process,
    datatype::construct::type_get_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("lb", lb)?, Out::new("extent", extent)?));
running!(Type_get_extent_x(datatype: H, lb: *mut i64, extent: *mut i64), Blame::Process,
    datatype::construct::type_get_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("lb", lb)?, Out::new("extent", extent)?));
running!(Type_get_true_extent(datatype: H, true_lb: *mut i64, true_extent: *mut i64), Blame::Process,
    datatype::construct::type_get_true_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("true_lb", true_lb)?, Out::new("true_extent", true_extent)?));
running!(Type_get_true_extent_c(datatype: H, true_lb: *mut i64, true_extent: *mut i64), Blame::Process,
    datatype::construct::type_get_true_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("true_lb", true_lb)?, Out::new("true_extent", true_extent)?));
running!(Type_get_true_extent_x(datatype: H, true_lb: *mut i64, true_extent: *mut i64), Blame::Process,
    datatype::construct::type_get_true_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("true_lb", true_lb)?, Out::new("true_extent", true_extent)?));
missing!(Type_get_value_index(), Blame::Process);
missing!(Type_hindexed(), Blame::Process);
missing!(Type_hvector(), Blame::Process);
running!(Type_indexed(count: i32, array_of_blocklengths: *mut i32, array_of_displacements: *mut i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_indexed::<A>(Numbers::new("array_of_blocklengths", array_of_blocklengths).sized(Count::new("count", count).get()?)?, Numbers::new("array_of_displacements", array_of_displacements).sized(Count::new("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_indexed_c(count: i64, array_of_blocklengths: *mut i64, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_indexed::<A>(Numbers::large("array_of_blocklengths", array_of_blocklengths).sized(Count::large("count", count).get()?)?, Numbers::large("array_of_displacements", array_of_displacements).sized(Count::large("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
missing!(Type_lb(), Blame::Process);
running!(Type_size(datatype: H, size: *mut i32), Blame::Process,
    datatype::construct::type_size::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::new("size", size)?));
running!(Type_size_c(datatype: H, size: *mut i64), Blame::Process,
    datatype::construct::type_size::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::large("size", size)?));
missing!(Type_size_x(), Blame::Process);
missing!(Type_struct(), Blame::Process);
missing!(Type_ub(), Blame::Process);
running!(Type_vector(count: i32, blocklength: i32, stride: i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_vector::<A>(Count::new("count", count), Count::new("blocklength", blocklength), stride.into(), Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Type_vector_c(count: i64, blocklength: i64, stride: i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_vector::<A>(Count::large("count", count), Count::large("blocklength", blocklength), stride, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(Unpack(inbuf: *mut u8, insize: i32, position: *mut i32, outbuf: *mut u8, outcount: i32, datatype: H, comm: H), Blame::Comm(comm),
    datatype::pack::unpack::<A>(Address::new("inbuf", inbuf), Size::new("insize", insize), OutCount::new("position", position)?, Data::new(Address::new("outbuf", outbuf), Count::new("outcount", outcount), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Comm>::new("comm", comm)));
running!(Unpack_c(inbuf: *mut u8, insize: i64, position: *mut i64, outbuf: *mut u8, outcount: i64, datatype: H, comm: H), Blame::Comm(comm),
    datatype::pack::unpack::<A>(Address::new("inbuf", inbuf), Size::large("insize", insize), OutCount::large("position", position)?, Data::new(Address::new("outbuf", outbuf), Count::large("outcount", outcount), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Comm>::new("comm", comm)));
missing!(Unpack_external(), Blame::Process);
missing!(Unpack_external_c(), Blame::Process);

// Start-up and environment
anytime!(Abort(comm: H, errorcode: i32), Blame::Comm(comm),
    environment::process::abort::<A>(Handle::<A, object::Comm>::new("comm", comm), errorcode));
running!(Alloc_mem(size: i64, info: H, baseptr: *mut u8), Blame::Process,
    environment::process::alloc_mem::<A>(size, Handle::<A, object::Info>::new("info", info), OutPointer::new("baseptr", baseptr)?));
running!(Finalize(), Blame::Process,
    environment::process::finalize());
anytime!(Finalized(flag: *mut i32), Blame::Process,
    environment::process::finalized(Out::new("flag", flag)?));
running!(Free_mem(base: Pointer), Blame::Process,
    environment::process::free_mem(Address::new("base", base)));
missing!(Get_hw_resource_info(), Blame::Process);
anytime!(Get_library_version(version: *mut u8, resultlen: *mut i32), Blame::Process,
    environment::process::get_library_version::<A>(OutText::new("version", version)?, Out::new("resultlen", resultlen)?));
running!(Get_processor_name(name: *mut u8, resultlen: *mut i32), Blame::Process,
    environment::process::get_processor_name::<A>(OutText::new("name", name)?, Out::new("resultlen", resultlen)?));
anytime!(Get_version(version: *mut i32, subversion: *mut i32), Blame::Process,
    environment::process::get_version::<A>(Out::new("version", version)?, Out::new("subversion", subversion)?));
anytime!(Init(argc: Pointer, argv: Pointer), Blame::Process,
    environment::process::init::<A>(argc, argv));
anytime!(Init_thread(argc: Pointer, argv: Pointer, required: i32, provided: *mut i32), Blame::Process,
    environment::process::init_thread::<A>(argc, argv, Level::new("required", required), Out::new("provided", provided)?));
anytime!(Initialized(flag: *mut i32), Blame::Process,
    environment::process::initialized(Out::new("flag", flag)?));
running!(Is_thread_main(flag: *mut i32), Blame::Process,
    environment::process::is_thread_main(Out::new("flag", flag)?));
running!(Query_thread(provided: *mut i32), Blame::Process,
    environment::process::query_thread::<A>(Out::new("provided", provided)?));
export!(Wtick() -> f64,
    environment::process::wtick());
export!(Wtime() -> f64,
    environment::process::wtime());

// Error handling
missing!(Add_error_class(), Blame::Process);
missing!(Add_error_code(), Blame::Process);
missing!(Add_error_string(), Blame::Process);
running!(Comm_call_errhandler(comm: H, errorcode: i32), Blame::Comm(comm),
    environment::errors::comm_call_errhandler::<A>(Handle::<A, object::Comm>::new("comm", comm), errorcode));
running!(Comm_create_errhandler(comm_errhandler_fn: Pointer, errhandler: *mut H), Blame::Process,
    environment::errors::comm_create_errhandler::<A>(Callback::new("comm_errhandler_fn", comm_errhandler_fn), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(Comm_get_errhandler(comm: H, errhandler: *mut H), Blame::Comm(comm),
    environment::errors::comm_get_errhandler::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(Comm_set_errhandler(comm: H, errhandler: H), Blame::Comm(comm),
    environment::errors::comm_set_errhandler::<A>(Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Errhandler>::new("errhandler", errhandler)));
running!(Errhandler_create(comm_errhandler_fn: Pointer, errhandler: *mut H), Blame::Process,
    environment::errors::comm_create_errhandler::<A>(Callback::new("comm_errhandler_fn", comm_errhandler_fn), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
anytime!(Errhandler_free(errhandler: *mut H), Blame::Process,
    environment::errors::errhandler_free::<A>(OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(Errhandler_get(comm: H, errhandler: *mut H), Blame::Comm(comm),
    environment::errors::comm_get_errhandler::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(Errhandler_set(comm: H, errhandler: H), Blame::Comm(comm),
    environment::errors::comm_set_errhandler::<A>(Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Errhandler>::new("errhandler", errhandler)));
anytime!(Error_class(errorcode: i32, errorclass: *mut i32), Blame::Process,
    environment::errors::error_class::<A>(errorcode, Out::new("errorclass", errorclass)?));
anytime!(Error_string(errorcode: i32, string: *mut u8, resultlen: *mut i32), Blame::Process,
    environment::errors::error_string::<A>(errorcode, OutText::new("string", string)?, Out::new("resultlen", resultlen)?));
missing!(File_call_errhandler(), Blame::Nobody);
missing!(File_create_errhandler(), Blame::Nobody);
missing!(File_get_errhandler(), Blame::Nobody);
missing!(File_set_errhandler(), Blame::Nobody);
missing!(Remove_error_class(), Blame::Process);
missing!(Remove_error_code(), Blame::Process);
missing!(Remove_error_string(), Blame::Process);
missing!(Session_call_errhandler(), Blame::Process);
missing!(Session_create_errhandler(), Blame::Process);
missing!(Session_get_errhandler(), Blame::Process);
missing!(Session_set_errhandler(), Blame::Process);
missing!(Win_call_errhandler(), Blame::Process);
missing!(Win_create_errhandler(), Blame::Process);
missing!(Win_get_errhandler(), Blame::Process);
missing!(Win_set_errhandler(), Blame::Process);

// External interfaces
missing!(Grequest_complete(), Blame::Process);
missing!(Grequest_start(), Blame::Process);
running!(Status_set_cancelled(status: *mut <A as Abi>::Status, flag: i32), Blame::Process,
    status::status_set_cancelled::<A>(OutStatus::new("status", status)?, flag));
missing!(Status_set_elements(), Blame::Process);
missing!(Status_set_elements_c(), Blame::Process);
missing!(Status_set_elements_x(), Blame::Process);

// Files
missing!(File_close(), Blame::Nobody);
missing!(File_delete(), Blame::Nobody);
missing!(File_get_amode(), Blame::Nobody);
missing!(File_get_atomicity(), Blame::Nobody);
missing!(File_get_byte_offset(), Blame::Nobody);
missing!(File_get_group(), Blame::Nobody);
missing!(File_get_info(), Blame::Nobody);
missing!(File_get_position(), Blame::Nobody);
missing!(File_get_position_shared(), Blame::Nobody);
missing!(File_get_size(), Blame::Nobody);
missing!(File_get_type_extent(), Blame::Nobody);
missing!(File_get_type_extent_c(), Blame::Nobody);
missing!(File_get_view(), Blame::Nobody);
missing!(File_iread(), Blame::Nobody);
missing!(File_iread_c(), Blame::Nobody);
missing!(File_iread_all(), Blame::Nobody);
missing!(File_iread_all_c(), Blame::Nobody);
missing!(File_iread_at(), Blame::Nobody);
missing!(File_iread_at_c(), Blame::Nobody);
missing!(File_iread_at_all(), Blame::Nobody);
missing!(File_iread_at_all_c(), Blame::Nobody);
missing!(File_iread_shared(), Blame::Nobody);
missing!(File_iread_shared_c(), Blame::Nobody);
missing!(File_iwrite(), Blame::Nobody);
missing!(File_iwrite_c(), Blame::Nobody);
missing!(File_iwrite_all(), Blame::Nobody);
missing!(File_iwrite_all_c(), Blame::Nobody);
missing!(File_iwrite_at(), Blame::Nobody);
missing!(File_iwrite_at_c(), Blame::Nobody);
missing!(File_iwrite_at_all(), Blame::Nobody);
missing!(File_iwrite_at_all_c(), Blame::Nobody);
missing!(File_iwrite_shared(), Blame::Nobody);
missing!(File_iwrite_shared_c(), Blame::Nobody);
missing!(File_open(), Blame::Nobody);
missing!(File_preallocate(), Blame::Nobody);
missing!(File_read(), Blame::Nobody);
missing!(File_read_c(), Blame::Nobody);
missing!(File_read_all(), Blame::Nobody);
missing!(File_read_all_c(), Blame::Nobody);
missing!(File_read_all_begin(), Blame::Nobody);
missing!(File_read_all_begin_c(), Blame::Nobody);
missing!(File_read_all_end(), Blame::Nobody);
missing!(File_read_at(), Blame::Nobody);
missing!(File_read_at_c(), Blame::Nobody);
missing!(File_read_at_all(), Blame::Nobody);
missing!(File_read_at_all_c(), Blame::Nobody);
missing!(File_read_at_all_begin(), Blame::Nobody);
missing!(File_read_at_all_begin_c(), Blame::Nobody);
missing!(File_read_at_all_end(), Blame::Nobody);
missing!(File_read_ordered(), Blame::Nobody);
missing!(File_read_ordered_c(), Blame::Nobody);
missing!(File_read_ordered_begin(), Blame::Nobody);
missing!(File_read_ordered_begin_c(), Blame::Nobody);
missing!(File_read_ordered_end(), Blame::Nobody);
missing!(File_read_shared(), Blame::Nobody);
missing!(File_read_shared_c(), Blame::Nobody);
missing!(File_seek(), Blame::Nobody);
missing!(File_seek_shared(), Blame::Nobody);
missing!(File_set_atomicity(), Blame::Nobody);
missing!(File_set_info(), Blame::Nobody);
missing!(File_set_size(), Blame::Nobody);
missing!(File_set_view(), Blame::Nobody);
missing!(File_sync(), Blame::Nobody);
missing!(File_write(), Blame::Nobody);
missing!(File_write_c(), Blame::Nobody);
missing!(File_write_all(), Blame::Nobody);
missing!(File_write_all_c(), Blame::Nobody);
missing!(File_write_all_begin(), Blame::Nobody);
missing!(File_write_all_begin_c(), Blame::Nobody);
missing!(File_write_all_end(), Blame::Nobody);
missing!(File_write_at(), Blame::Nobody);
missing!(File_write_at_c(), Blame::Nobody);
missing!(File_write_at_all(), Blame::Nobody);
missing!(File_write_at_all_c(), Blame::Nobody);
missing!(File_write_at_all_begin(), Blame::Nobody);
missing!(File_write_at_all_begin_c(), Blame::Nobody);
missing!(File_write_at_all_end(), Blame::Nobody);
missing!(File_write_ordered(), Blame::Nobody);
missing!(File_write_ordered_c(), Blame::Nobody);
missing!(File_write_ordered_begin(), Blame::Nobody);
missing!(File_write_ordered_begin_c(), Blame::Nobody);
missing!(File_write_ordered_end(), Blame::Nobody);
missing!(File_write_shared(), Blame::Nobody);
missing!(File_write_shared_c(), Blame::Nobody);
missing!(Register_datarep(), Blame::Nobody);
missing!(Register_datarep_c(), Blame::Nobody);

// Info objects
missing!(Info_create(), Blame::Process);
missing!(Info_create_env(), Blame::Process);
missing!(Info_delete(), Blame::Process);
missing!(Info_dup(), Blame::Process);
missing!(Info_free(), Blame::Process);
missing!(Info_get(), Blame::Process);
missing!(Info_get_nkeys(), Blame::Process);
missing!(Info_get_nthkey(), Blame::Process);
missing!(Info_get_string(), Blame::Process);
missing!(Info_get_valuelen(), Blame::Process);
missing!(Info_set(), Blame::Process);

// One-sided communication
missing!(Accumulate(), Blame::Process);
missing!(Accumulate_c(), Blame::Process);
missing!(Compare_and_swap(), Blame::Process);
missing!(Fetch_and_op(), Blame::Process);
missing!(Get(), Blame::Process);
missing!(Get_c(), Blame::Process);
missing!(Get_accumulate(), Blame::Process);
missing!(Get_accumulate_c(), Blame::Process);
missing!(Put(), Blame::Process);
missing!(Put_c(), Blame::Process);
missing!(Raccumulate(), Blame::Process);
missing!(Raccumulate_c(), Blame::Process);
missing!(Rget(), Blame::Process);
missing!(Rget_c(), Blame::Process);
missing!(Rget_accumulate(), Blame::Process);
missing!(Rget_accumulate_c(), Blame::Process);
missing!(Rput(), Blame::Process);
missing!(Rput_c(), Blame::Process);
missing!(Win_allocate(size: i64, disp_unit: i32, info: H, comm: H), Blame::Comm(comm));
missing!(Win_allocate_c(size: i64, disp_unit: i64, info: H, comm: H), Blame::Comm(comm));
missing!(Win_allocate_shared(size: i64, disp_unit: i32, info: H, comm: H), Blame::Comm(comm));
missing!(Win_allocate_shared_c(size: i64, disp_unit: i64, info: H, comm: H), Blame::Comm(comm));
missing!(Win_attach(), Blame::Process);
missing!(Win_complete(), Blame::Process);
missing!(Win_create(base: Pointer, size: i64, disp_unit: i32, info: H, comm: H), Blame::Comm(comm));
missing!(Win_create_c(base: Pointer, size: i64, disp_unit: i64, info: H, comm: H), Blame::Comm(comm));
missing!(Win_create_dynamic(info: H, comm: H), Blame::Comm(comm));
missing!(Win_detach(), Blame::Process);
missing!(Win_fence(), Blame::Process);
missing!(Win_flush(), Blame::Process);
missing!(Win_flush_all(), Blame::Process);
missing!(Win_flush_local(), Blame::Process);
missing!(Win_flush_local_all(), Blame::Process);
missing!(Win_free(), Blame::Process);
missing!(Win_get_group(), Blame::Process);
missing!(Win_get_info(), Blame::Process);
missing!(Win_lock(), Blame::Process);
missing!(Win_lock_all(), Blame::Process);
missing!(Win_post(), Blame::Process);
missing!(Win_set_info(), Blame::Process);
missing!(Win_shared_query(), Blame::Process);
missing!(Win_shared_query_c(), Blame::Process);
missing!(Win_start(), Blame::Process);
missing!(Win_sync(), Blame::Process);
missing!(Win_test(), Blame::Process);
missing!(Win_unlock(), Blame::Process);
missing!(Win_unlock_all(), Blame::Process);
missing!(Win_wait(), Blame::Process);

// Partitioned communication
missing!(Parrived(), Blame::Process);
missing!(Pready(), Blame::Process);
missing!(Pready_list(), Blame::Process);
missing!(Pready_range(), Blame::Process);
missing!(Precv_init(buf: *mut u8, partitions: i32, count: i64, datatype: H, source: i32, tag: i32, comm: H), Blame::Comm(comm));
missing!(Psend_init(buf: *mut u8, partitions: i32, count: i64, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm));

// Point-to-point communication
running!(Bsend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(Bsend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(Bsend_init(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Bsend_init_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Buffer_attach(buffer: Pointer, size: i32), Blame::Process,
    buffered::buffer_attach::<A>(Address::new("buffer", buffer), Size::new("size", size)));
running!(Buffer_attach_c(buffer: Pointer, size: i64), Blame::Process,
    buffered::buffer_attach::<A>(Address::new("buffer", buffer), Size::large("size", size)));
running!(Buffer_detach(buffer_addr: *mut u8, size: *mut i32), Blame::Process,
    buffered::buffer_detach::<A>(OutPointer::new("buffer_addr", buffer_addr)?, OutCount::new("size", size)?));
running!(Buffer_detach_c(buffer_addr: *mut u8, size: *mut i64), Blame::Process,
    buffered::buffer_detach::<A>(OutPointer::new("buffer_addr", buffer_addr)?, OutCount::large("size", size)?));
running!(Buffer_flush(), Blame::Process,
    buffered::buffer_flush());
running!(Buffer_iflush(request: *mut H), Blame::Process,
    buffered::buffer_iflush::<A>(OutHandle::<A, object::Request>::new("request", request)?));
running!(Cancel(request: *mut H), Blame::Process,
    completion::cancel::<A>(OutHandle::<A, object::Request>::new("request", request)?));
running!(Comm_attach_buffer(comm: H, buffer: Pointer, size: i32), Blame::Comm(comm),
    buffered::comm_attach_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm), Address::new("buffer", buffer), Size::new("size", size)));
running!(Comm_attach_buffer_c(comm: H, buffer: Pointer, size: i64), Blame::Comm(comm),
    buffered::comm_attach_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm), Address::new("buffer", buffer), Size::large("size", size)));
running!(Comm_detach_buffer(comm: H, buffer_addr: *mut u8, size: *mut i32), Blame::Comm(comm),
    buffered::comm_detach_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm), OutPointer::new("buffer_addr", buffer_addr)?, OutCount::new("size", size)?));
running!(Comm_detach_buffer_c(comm: H, buffer_addr: *mut u8, size: *mut i64), Blame::Comm(comm),
    buffered::comm_detach_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm), OutPointer::new("buffer_addr", buffer_addr)?, OutCount::large("size", size)?));
running!(Comm_flush_buffer(comm: H), Blame::Comm(comm),
    buffered::comm_flush_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm)));
running!(Comm_iflush_buffer(comm: H, request: *mut H), Blame::Comm(comm),
    buffered::comm_iflush_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Get_count(status: *mut <A as Abi>::Status, datatype: H, count: *mut i32), Blame::Process,
    status::get_count::<A>(InStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::new("count", count)?));
running!(Get_count_c(status: *mut <A as Abi>::Status, datatype: H, count: *mut i64), Blame::Process,
    status::get_count::<A>(InStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::large("count", count)?));
running!(Ibsend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Ibsend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Improbe(source: i32, tag: i32, comm: H, flag: *mut i32, message: *mut H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    receive::improbe::<A>(Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), Out::new("flag", flag)?, OutHandle::<A, object::Message>::new("message", message)?, OutStatus::new("status", status)?));
running!(Imrecv(buf: *mut u8, count: i32, datatype: H, message: *mut H, request: *mut H), Blame::Process,
    receive::imrecv::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Message>::new("message", message)?, OutHandle::<A, object::Request>::new("request", request)?));
running!(Imrecv_c(buf: *mut u8, count: i64, datatype: H, message: *mut H, request: *mut H), Blame::Process,
    receive::imrecv::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Message>::new("message", message)?, OutHandle::<A, object::Request>::new("request", request)?));
running!(Iprobe(source: i32, tag: i32, comm: H, flag: *mut i32, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    receive::iprobe::<A>(Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), Out::new("flag", flag)?, OutStatus::new("status", status)?));
running!(Irecv(buf: *mut u8, count: i32, datatype: H, source: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    receive::irecv::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Irecv_c(buf: *mut u8, count: i64, datatype: H, source: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    receive::irecv::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Irsend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Irsend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Isend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Isend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Isendrecv(sendbuf: *mut u8, sendcount: i32, sendtype: H, dest: i32, sendtag: i32, recvbuf: *mut u8, recvcount: i32, recvtype: H, source: i32, recvtag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::isendrecv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Isendrecv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, dest: i32, sendtag: i32, recvbuf: *mut u8, recvcount: i64, recvtype: H, source: i32, recvtag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::isendrecv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Isendrecv_replace(buf: *mut u8, count: i32, datatype: H, dest: i32, sendtag: i32, source: i32, recvtag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::isendrecv_replace::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Isendrecv_replace_c(buf: *mut u8, count: i64, datatype: H, dest: i32, sendtag: i32, source: i32, recvtag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::isendrecv_replace::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Issend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Issend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Mprobe(source: i32, tag: i32, comm: H, message: *mut H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    receive::mprobe::<A>(Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Message>::new("message", message)?, OutStatus::new("status", status)?));
running!(Mrecv(buf: *mut u8, count: i32, datatype: H, message: *mut H, status: *mut <A as Abi>::Status), Blame::Process,
    receive::mrecv::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Message>::new("message", message)?, OutStatus::new("status", status)?));
running!(Mrecv_c(buf: *mut u8, count: i64, datatype: H, message: *mut H, status: *mut <A as Abi>::Status), Blame::Process,
    receive::mrecv::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Message>::new("message", message)?, OutStatus::new("status", status)?));
running!(Probe(source: i32, tag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    receive::probe::<A>(Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(Recv(buf: *mut u8, count: i32, datatype: H, source: i32, tag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    receive::recv::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(Recv_c(buf: *mut u8, count: i64, datatype: H, source: i32, tag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    receive::recv::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(Recv_init(buf: *mut u8, count: i32, datatype: H, source: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    receive::recv_init::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Recv_init_c(buf: *mut u8, count: i64, datatype: H, source: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    receive::recv_init::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Request_free(request: *mut H), Blame::Process,
    completion::request_free::<A>(OutHandle::<A, object::Request>::new("request", request)?));
running!(Request_get_status(request: H, flag: *mut i32, status: *mut <A as Abi>::Status), Blame::Process,
    completion::request_get_status::<A>(Handle::<A, object::Request>::new("request", request), Out::new("flag", flag)?, OutStatus::new("status", status)?));
running!(Request_get_status_all(count: i32, array_of_requests: *mut H, flag: *mut i32, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::look_at_all::<A>(Completion::Peek, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, Out::new("flag", flag)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("count", count).get()?)?));
running!(Request_get_status_any(count: i32, array_of_requests: *mut H, index: *mut i32, flag: *mut i32, status: *mut <A as Abi>::Status), Blame::Process,
    completion::look_at_any::<A>(Completion::Peek, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, Out::new("index", index)?, Out::new("flag", flag)?, OutStatus::new("status", status)?));
running!(Request_get_status_some(incount: i32, array_of_requests: *mut H, outcount: *mut i32, array_of_indices: *mut i32, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::complete_some::<A>(Completion::Peek, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("incount", incount).get()?)?, Out::new("outcount", outcount)?, Array::new("array_of_indices", array_of_indices).sized(Count::new("incount", incount).get()?)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("incount", incount).get()?)?));
running!(Rsend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(Rsend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(Rsend_init(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Rsend_init_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Send(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(Send_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(Send_init(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Send_init_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Sendrecv(sendbuf: *mut u8, sendcount: i32, sendtype: H, dest: i32, sendtag: i32, recvbuf: *mut u8, recvcount: i32, recvtype: H, source: i32, recvtag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    send::sendrecv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(Sendrecv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, dest: i32, sendtag: i32, recvbuf: *mut u8, recvcount: i64, recvtype: H, source: i32, recvtag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    send::sendrecv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(Sendrecv_replace(buf: *mut u8, count: i32, datatype: H, dest: i32, sendtag: i32, source: i32, recvtag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    send::sendrecv_replace::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(Sendrecv_replace_c(buf: *mut u8, count: i64, datatype: H, dest: i32, sendtag: i32, source: i32, recvtag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    send::sendrecv_replace::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
missing!(Session_attach_buffer(), Blame::Process);
missing!(Session_attach_buffer_c(), Blame::Process);
missing!(Session_detach_buffer(), Blame::Process);
missing!(Session_detach_buffer_c(), Blame::Process);
missing!(Session_flush_buffer(), Blame::Process);
missing!(Session_iflush_buffer(), Blame::Process);
running!(Ssend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(Ssend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(Ssend_init(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Ssend_init_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(Start(request: *mut H), Blame::Process,
    completion::start::<A>(OutHandle::<A, object::Request>::new("request", request)?));
running!(Startall(count: i32, array_of_requests: *mut H), Blame::Process,
    completion::startall::<A>(HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?));
running!(Status_get_error(status: *mut <A as Abi>::Status, error: *mut i32), Blame::Process,
    status::status_get_error::<A>(InStatus::new("status", status)?, Out::new("error", error)?));
running!(Status_get_source(status: *mut <A as Abi>::Status, source: *mut i32), Blame::Process,
    status::status_get_source::<A>(InStatus::new("status", status)?, Out::new("source", source)?));
running!(Status_get_tag(status: *mut <A as Abi>::Status, tag: *mut i32), Blame::Process,
    status::status_get_tag::<A>(InStatus::new("status", status)?, Out::new("tag", tag)?));
running!(Status_set_error(status: *mut <A as Abi>::Status, error: i32), Blame::Process,
    status::status_set_error::<A>(OutStatus::new("status", status)?, error));
running!(Status_set_source(status: *mut <A as Abi>::Status, source: i32), Blame::Process,
    status::status_set_source::<A>(OutStatus::new("status", status)?, source));
running!(Status_set_tag(status: *mut <A as Abi>::Status, tag: i32), Blame::Process,
    status::status_set_tag::<A>(OutStatus::new("status", status)?, tag));
running!(Test(request: *mut H, flag: *mut i32, status: *mut <A as Abi>::Status), Blame::Process,
    completion::test::<A>(OutHandle::<A, object::Request>::new("request", request)?, Out::new("flag", flag)?, OutStatus::new("status", status)?));
running!(Test_cancelled(status: *mut <A as Abi>::Status, flag: *mut i32), Blame::Process,
    status::test_cancelled::<A>(InStatus::new("status", status)?, Out::new("flag", flag)?));
running!(Testall(count: i32, array_of_requests: *mut H, flag: *mut i32, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::look_at_all::<A>(Completion::Test, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, Out::new("flag", flag)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("count", count).get()?)?));
running!(Testany(count: i32, array_of_requests: *mut H, index: *mut i32, flag: *mut i32, status: *mut <A as Abi>::Status), Blame::Process,
    completion::look_at_any::<A>(Completion::Test, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, Out::new("index", index)?, Out::new("flag", flag)?, OutStatus::new("status", status)?));
running!(Testsome(incount: i32, array_of_requests: *mut H, outcount: *mut i32, array_of_indices: *mut i32, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::complete_some::<A>(Completion::Test, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("incount", incount).get()?)?, Out::new("outcount", outcount)?, Array::new("array_of_indices", array_of_indices).sized(Count::new("incount", incount).get()?)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("incount", incount).get()?)?));
running!(Wait(request: *mut H, status: *mut <A as Abi>::Status), Blame::Process,
    completion::wait::<A>(OutHandle::<A, object::Request>::new("request", request)?, OutStatus::new("status", status)?));
running!(Waitall(count: i32, array_of_requests: *mut H, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::waitall::<A>(HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("count", count).get()?)?));
running!(Waitany(count: i32, array_of_requests: *mut H, index: *mut i32, status: *mut <A as Abi>::Status), Blame::Process,
    completion::waitany::<A>(HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, Out::new("index", index)?, OutStatus::new("status", status)?));
running!(Waitsome(incount: i32, array_of_requests: *mut H, outcount: *mut i32, array_of_indices: *mut i32, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::complete_some::<A>(Completion::Wait, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("incount", incount).get()?)?, Out::new("outcount", outcount)?, Array::new("array_of_indices", array_of_indices).sized(Count::new("incount", incount).get()?)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("incount", incount).get()?)?));

// Process creation and sessions
missing!(Close_port(), Blame::Process);
missing!(Comm_accept(port_name: *mut u8, info: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Comm_connect(port_name: *mut u8, info: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Comm_disconnect(comm: *mut H), Blame::comm_at(comm));
missing!(Comm_get_parent(), Blame::Process);
missing!(Comm_join(), Blame::Process);
missing!(Comm_spawn(command: *mut u8, argv: *mut Pointer, maxprocs: i32, info: H, root: i32, comm: H), Blame::Comm(comm));
missing!(Comm_spawn_multiple(count: i32, array_of_commands: *mut Pointer, array_of_argv: *mut Pointer, array_of_maxprocs: *mut i32, array_of_info: *mut H, root: i32, comm: H), Blame::Comm(comm));
missing!(Group_from_session_pset(), Blame::Process);
missing!(Lookup_name(), Blame::Process);
missing!(Open_port(), Blame::Process);
missing!(Publish_name(), Blame::Process);
missing!(Session_finalize(), Blame::Process);
missing!(Session_get_info(), Blame::Process);
missing!(Session_get_nth_pset(), Blame::Process);
missing!(Session_get_num_psets(), Blame::Process);
missing!(Session_get_pset_info(), Blame::Process);
missing!(Session_init(info: H, errhandler: H), Blame::Handler(errhandler));
missing!(Unpublish_name(), Blame::Process);

// Tool support
anytime!(Pcontrol(level: i32), Blame::Process,
    environment::process::pcontrol(level));
missing!(T_category_changed(), Blame::Nobody);
missing!(T_category_get_categories(), Blame::Nobody);
missing!(T_category_get_cvars(), Blame::Nobody);
missing!(T_category_get_events(), Blame::Nobody);
missing!(T_category_get_index(), Blame::Nobody);
missing!(T_category_get_info(), Blame::Nobody);
missing!(T_category_get_num(), Blame::Nobody);
missing!(T_category_get_num_events(), Blame::Nobody);
missing!(T_category_get_pvars(), Blame::Nobody);
missing!(T_cvar_get_index(), Blame::Nobody);
missing!(T_cvar_get_info(), Blame::Nobody);
missing!(T_cvar_get_num(), Blame::Nobody);
missing!(T_cvar_handle_alloc(), Blame::Nobody);
missing!(T_cvar_handle_free(), Blame::Nobody);
missing!(T_cvar_read(), Blame::Nobody);
missing!(T_cvar_write(), Blame::Nobody);
missing!(T_enum_get_info(), Blame::Nobody);
missing!(T_enum_get_item(), Blame::Nobody);
missing!(T_event_callback_get_info(), Blame::Nobody);
missing!(T_event_callback_set_info(), Blame::Nobody);
missing!(T_event_copy(), Blame::Nobody);
missing!(T_event_get_index(), Blame::Nobody);
missing!(T_event_get_info(), Blame::Nobody);
missing!(T_event_get_num(), Blame::Nobody);
missing!(T_event_get_source(), Blame::Nobody);
missing!(T_event_get_timestamp(), Blame::Nobody);
missing!(T_event_handle_alloc(), Blame::Nobody);
missing!(T_event_handle_free(), Blame::Nobody);
missing!(T_event_handle_get_info(), Blame::Nobody);
missing!(T_event_handle_set_info(), Blame::Nobody);
missing!(T_event_read(), Blame::Nobody);
missing!(T_event_register_callback(), Blame::Nobody);
missing!(T_event_set_dropped_handler(), Blame::Nobody);
missing!(T_finalize(), Blame::Nobody);
missing!(T_init_thread(), Blame::Nobody);
missing!(T_pvar_get_index(), Blame::Nobody);
missing!(T_pvar_get_info(), Blame::Nobody);
missing!(T_pvar_get_num(), Blame::Nobody);
missing!(T_pvar_handle_alloc(), Blame::Nobody);
missing!(T_pvar_handle_free(), Blame::Nobody);
missing!(T_pvar_read(), Blame::Nobody);
missing!(T_pvar_readreset(), Blame::Nobody);
missing!(T_pvar_reset(), Blame::Nobody);
missing!(T_pvar_session_create(), Blame::Nobody);
missing!(T_pvar_session_free(), Blame::Nobody);
missing!(T_pvar_start(), Blame::Nobody);
missing!(T_pvar_stop(), Blame::Nobody);
missing!(T_pvar_write(), Blame::Nobody);
missing!(T_source_get_info(), Blame::Nobody);
missing!(T_source_get_num(), Blame::Nobody);
missing!(T_source_get_timestamp(), Blame::Nobody);

// Topologies
missing!(Cart_coords(comm: H), Blame::Comm(comm));
missing!(Cart_create(comm_old: H), Blame::Comm(comm_old));
missing!(Cart_get(comm: H), Blame::Comm(comm));
missing!(Cart_map(comm: H), Blame::Comm(comm));
missing!(Cart_rank(comm: H), Blame::Comm(comm));
missing!(Cart_shift(comm: H), Blame::Comm(comm));
missing!(Cart_sub(comm: H), Blame::Comm(comm));
missing!(Cartdim_get(comm: H), Blame::Comm(comm));
missing!(Dims_create(), Blame::Process);
missing!(Dist_graph_create(comm_old: H), Blame::Comm(comm_old));
missing!(Dist_graph_create_adjacent(comm_old: H), Blame::Comm(comm_old));
missing!(Dist_graph_neighbors(comm: H), Blame::Comm(comm));
missing!(Dist_graph_neighbors_count(comm: H), Blame::Comm(comm));
missing!(Graph_create(comm_old: H), Blame::Comm(comm_old));
missing!(Graph_get(comm: H), Blame::Comm(comm));
missing!(Graph_map(comm: H), Blame::Comm(comm));
missing!(Graph_neighbors(comm: H), Blame::Comm(comm));
missing!(Graph_neighbors_count(comm: H), Blame::Comm(comm));
missing!(Graphdims_get(comm: H), Blame::Comm(comm));
missing!(Ineighbor_allgather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ineighbor_allgather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ineighbor_allgatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ineighbor_allgatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ineighbor_alltoall(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ineighbor_alltoall_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ineighbor_alltoallv(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ineighbor_alltoallv_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Ineighbor_alltoallw(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm));
missing!(Ineighbor_alltoallw_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm));
missing!(Neighbor_allgather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_allgather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_allgather_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_allgather_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_allgatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_allgatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_allgatherv_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_allgatherv_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoall(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoall_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoall_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoall_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoallv(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoallv_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoallv_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoallv_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoallw(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoallw_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoallw_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm));
missing!(Neighbor_alltoallw_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm));
missing!(Topo_test(comm: H), Blame::Comm(comm));
