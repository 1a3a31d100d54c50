// Written by `cargo xtask generate` from the table in api/. Do not edit.

use flint_capi::entry::*;

type A = flint_capi::abi::Mpich;
type H = <A as Abi>::Handle;

// Attributes and names
running!(MPI_Attr_delete(comm: H, keyval: i32), Blame::Comm(comm),
    communicator::attribute::comm_delete_attr::<A>(Handle::<A, object::Comm>::new("comm", comm), keyval));
running!(MPI_Attr_get(comm: H, keyval: i32, attribute_val: *mut u8, flag: *mut i32), Blame::Comm(comm),
    communicator::attribute::comm_get_attr::<A>(Handle::<A, object::Comm>::new("comm", comm), keyval, OutPointer::new("attribute_val", attribute_val)?, Out::new("flag", flag)?));
running!(MPI_Attr_put(comm: H, keyval: i32, attribute_val: Pointer), Blame::Comm(comm),
    communicator::attribute::comm_set_attr::<A>(Handle::<A, object::Comm>::new("comm", comm), keyval, Address::new("attribute_val", attribute_val)));
running!(MPI_Comm_create_keyval(comm_copy_attr_fn: Pointer, comm_delete_attr_fn: Pointer, comm_keyval: *mut i32, extra_state: Pointer), Blame::Process,
    communicator::attribute::comm_create_keyval(Callback::new("comm_copy_attr_fn", comm_copy_attr_fn), Callback::new("comm_delete_attr_fn", comm_delete_attr_fn), Out::new("comm_keyval", comm_keyval)?, Address::new("extra_state", extra_state)));
running!(MPI_Comm_delete_attr(comm: H, comm_keyval: i32), Blame::Comm(comm),
    communicator::attribute::comm_delete_attr::<A>(Handle::<A, object::Comm>::new("comm", comm), comm_keyval));
running!(MPI_Comm_free_keyval(comm_keyval: *mut i32), Blame::Process,
    communicator::attribute::comm_free_keyval::<A>(Out::new("comm_keyval", comm_keyval)?));
running!(MPI_Comm_get_attr(comm: H, comm_keyval: i32, attribute_val: *mut u8, flag: *mut i32), Blame::Comm(comm),
    communicator::attribute::comm_get_attr::<A>(Handle::<A, object::Comm>::new("comm", comm), comm_keyval, OutPointer::new("attribute_val", attribute_val)?, Out::new("flag", flag)?));
running!(MPI_Comm_get_name(comm: H, comm_name: *mut u8, resultlen: *mut i32), Blame::Comm(comm),
    communicator::query::comm_get_name::<A>(Handle::<A, object::Comm>::new("comm", comm), OutText::new("comm_name", comm_name)?, Out::new("resultlen", resultlen)?));
running!(MPI_Comm_set_attr(comm: H, comm_keyval: i32, attribute_val: Pointer), Blame::Comm(comm),
    communicator::attribute::comm_set_attr::<A>(Handle::<A, object::Comm>::new("comm", comm), comm_keyval, Address::new("attribute_val", attribute_val)));
running!(MPI_Comm_set_name(comm: H, comm_name: *mut u8), Blame::Comm(comm),
    communicator::query::comm_set_name::<A>(Handle::<A, object::Comm>::new("comm", comm), Text::new("comm_name", comm_name)?));
running!(MPI_Keyval_create(copy_fn: Pointer, delete_fn: Pointer, keyval: *mut i32, extra_state: Pointer), Blame::Process,
    communicator::attribute::comm_create_keyval(Callback::new("copy_fn", copy_fn), Callback::new("delete_fn", delete_fn), Out::new("keyval", keyval)?, Address::new("extra_state", extra_state)));
running!(MPI_Keyval_free(keyval: *mut i32), Blame::Process,
    communicator::attribute::comm_free_keyval::<A>(Out::new("keyval", keyval)?));
running!(MPI_Type_create_keyval(type_copy_attr_fn: Pointer, type_delete_attr_fn: Pointer, type_keyval: *mut i32, extra_state: Pointer), Blame::Process,
    datatype::attribute::type_create_keyval(Callback::new("type_copy_attr_fn", type_copy_attr_fn), Callback::new("type_delete_attr_fn", type_delete_attr_fn), Out::new("type_keyval", type_keyval)?, Address::new("extra_state", extra_state)));
running!(MPI_Type_delete_attr(datatype: H, type_keyval: i32), Blame::Process,
    datatype::attribute::type_delete_attr::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), type_keyval));
running!(MPI_Type_free_keyval(type_keyval: *mut i32), Blame::Process,
    datatype::attribute::type_free_keyval::<A>(Out::new("type_keyval", type_keyval)?));
running!(MPI_Type_get_attr(datatype: H, type_keyval: i32, attribute_val: *mut u8, flag: *mut i32), Blame::Process,
    datatype::attribute::type_get_attr::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), type_keyval, OutPointer::new("attribute_val", attribute_val)?, Out::new("flag", flag)?));
running!(MPI_Type_get_name(datatype: H, type_name: *mut u8, resultlen: *mut i32), Blame::Process,
    datatype::attribute::type_get_name::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), OutText::new("type_name", type_name)?, Out::new("resultlen", resultlen)?));
running!(MPI_Type_set_attr(datatype: H, type_keyval: i32, attribute_val: Pointer), Blame::Process,
    datatype::attribute::type_set_attr::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), type_keyval, Address::new("attribute_val", attribute_val)));
running!(MPI_Type_set_name(datatype: H, type_name: *mut u8), Blame::Process,
    datatype::attribute::type_set_name::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Text::new("type_name", type_name)?));
running!(MPI_Win_create_keyval(win_copy_attr_fn: Pointer, win_delete_attr_fn: Pointer, win_keyval: *mut i32, extra_state: Pointer), Blame::Process,
    window::query::win_create_keyval(Callback::new("win_copy_attr_fn", win_copy_attr_fn), Callback::new("win_delete_attr_fn", win_delete_attr_fn), Out::new("win_keyval", win_keyval)?, Address::new("extra_state", extra_state)));
running!(MPI_Win_delete_attr(win: H, win_keyval: i32), Blame::Win(win),
    window::query::win_delete_attr::<A>(Handle::<A, object::Win>::new("win", win), win_keyval));
running!(MPI_Win_free_keyval(win_keyval: *mut i32), Blame::Process,
    window::query::win_free_keyval::<A>(Out::new("win_keyval", win_keyval)?));
running!(MPI_Win_get_attr(win: H, win_keyval: i32, attribute_val: *mut u8, flag: *mut i32), Blame::Win(win),
    window::query::win_get_attr::<A>(Handle::<A, object::Win>::new("win", win), win_keyval, OutPointer::new("attribute_val", attribute_val)?, Out::new("flag", flag)?));
running!(MPI_Win_get_name(win: H, win_name: *mut u8, resultlen: *mut i32), Blame::Win(win),
    window::query::win_get_name::<A>(Handle::<A, object::Win>::new("win", win), OutText::new("win_name", win_name)?, Out::new("resultlen", resultlen)?));
running!(MPI_Win_set_attr(win: H, win_keyval: i32, attribute_val: Pointer), Blame::Win(win),
    window::query::win_set_attr::<A>(Handle::<A, object::Win>::new("win", win), win_keyval, Address::new("attribute_val", attribute_val)));
running!(MPI_Win_set_name(win: H, win_name: *mut u8), Blame::Win(win),
    window::query::win_set_name::<A>(Handle::<A, object::Win>::new("win", win), Text::new("win_name", win_name)?));

// Language bindings and the ABI
anytime!(MPI_Abi_get_fortran_booleans(logical_size: i32, logical_true: *mut u8, logical_false: *mut u8, is_set: *mut i32), Blame::Process,
    environment::abi::abi_get_fortran_booleans(logical_size, Address::new("logical_true", logical_true), Address::new("logical_false", logical_false), Out::new("is_set", is_set)?));
anytime!(MPI_Abi_get_fortran_info(info: *mut H), Blame::Process,
    environment::abi::abi_get_fortran_info::<A>(OutHandle::<A, object::Info>::new("info", info)?));
anytime!(MPI_Abi_get_info(info: *mut H), Blame::Process,
    environment::abi::abi_get_info::<A>(OutHandle::<A, object::Info>::new("info", info)?));
anytime!(MPI_Abi_get_version(abi_major: *mut i32, abi_minor: *mut i32), Blame::Process,
    environment::abi::abi_get_version::<A>(Out::new("abi_major", abi_major)?, Out::new("abi_minor", abi_minor)?));
anytime!(MPI_Abi_set_fortran_booleans(logical_size: i32, logical_true: Pointer, logical_false: Pointer), Blame::Process,
    environment::abi::abi_set_fortran_booleans(logical_size, Address::new("logical_true", logical_true), Address::new("logical_false", logical_false)));
anytime!(MPI_Abi_set_fortran_info(info: H), Blame::Process,
    environment::abi::abi_set_fortran_info::<A>(Handle::<A, object::Info>::new("info", info)));
export!(MPI_Comm_c2f(comm: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Comm>::new("comm", comm)));
export!(MPI_Comm_f2c(comm: i32) -> H,
    environment::conversion::handle_from_int::<A>(comm));
export!(MPI_Comm_fromint(comm: i32) -> H,
    environment::conversion::handle_from_int::<A>(comm));
export!(MPI_Comm_toint(comm: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Comm>::new("comm", comm)));
export!(MPI_Errhandler_c2f(errhandler: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Errhandler>::new("errhandler", errhandler)));
export!(MPI_Errhandler_f2c(errhandler: i32) -> H,
    environment::conversion::handle_from_int::<A>(errhandler));
export!(MPI_Errhandler_fromint(errhandler: i32) -> H,
    environment::conversion::handle_from_int::<A>(errhandler));
export!(MPI_Errhandler_toint(errhandler: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Errhandler>::new("errhandler", errhandler)));
export!(MPI_File_c2f(file: Pointer) -> i32,
    environment::conversion::file_to_int::<A>(InFile::new("file", file)));
export!(MPI_File_f2c(file: i32) -> Pointer,
    environment::conversion::file_from_int(file));
export!(MPI_File_fromint(file: i32) -> Pointer,
    environment::conversion::file_from_int(file));
export!(MPI_File_toint(file: Pointer) -> i32,
    environment::conversion::file_to_int::<A>(InFile::new("file", file)));
export!(MPI_Group_c2f(group: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Group>::new("group", group)));
export!(MPI_Group_f2c(group: i32) -> H,
    environment::conversion::handle_from_int::<A>(group));
export!(MPI_Group_fromint(group: i32) -> H,
    environment::conversion::handle_from_int::<A>(group));
export!(MPI_Group_toint(group: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Group>::new("group", group)));
export!(MPI_Info_c2f(info: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Info>::new("info", info)));
export!(MPI_Info_f2c(info: i32) -> H,
    environment::conversion::handle_from_int::<A>(info));
export!(MPI_Info_fromint(info: i32) -> H,
    environment::conversion::handle_from_int::<A>(info));
export!(MPI_Info_toint(info: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Info>::new("info", info)));
export!(MPI_Message_c2f(message: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Message>::new("message", message)));
export!(MPI_Message_f2c(message: i32) -> H,
    environment::conversion::handle_from_int::<A>(message));
export!(MPI_Message_fromint(message: i32) -> H,
    environment::conversion::handle_from_int::<A>(message));
export!(MPI_Message_toint(message: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Message>::new("message", message)));
export!(MPI_Op_c2f(op: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Op>::new("op", op)));
export!(MPI_Op_f2c(op: i32) -> H,
    environment::conversion::handle_from_int::<A>(op));
export!(MPI_Op_fromint(op: i32) -> H,
    environment::conversion::handle_from_int::<A>(op));
export!(MPI_Op_toint(op: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Op>::new("op", op)));
export!(MPI_Request_c2f(request: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Request>::new("request", request)));
export!(MPI_Request_f2c(request: i32) -> H,
    environment::conversion::handle_from_int::<A>(request));
export!(MPI_Request_fromint(request: i32) -> H,
    environment::conversion::handle_from_int::<A>(request));
export!(MPI_Request_toint(request: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Request>::new("request", request)));
export!(MPI_Session_c2f(session: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Session>::new("session", session)));
export!(MPI_Session_f2c(session: i32) -> H,
    environment::conversion::handle_from_int::<A>(session));
export!(MPI_Session_fromint(session: i32) -> H,
    environment::conversion::handle_from_int::<A>(session));
export!(MPI_Session_toint(session: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Session>::new("session", session)));
anytime!(MPI_Status_c2f(c_status: *mut <A as Abi>::Status, f_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("c_status", c_status)?, OutStatus::new("f_status", f_status)?));
anytime!(MPI_Status_c2f08(c_status: *mut <A as Abi>::Status, f08_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("c_status", c_status)?, OutStatus::new("f08_status", f08_status)?));
anytime!(MPI_Status_f082c(f08_status: *mut <A as Abi>::Status, c_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("f08_status", f08_status)?, OutStatus::new("c_status", c_status)?));
anytime!(MPI_Status_f082f(f08_status: *mut <A as Abi>::Status, f_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("f08_status", f08_status)?, OutStatus::new("f_status", f_status)?));
anytime!(MPI_Status_f2c(f_status: *mut <A as Abi>::Status, c_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("f_status", f_status)?, OutStatus::new("c_status", c_status)?));
anytime!(MPI_Status_f2f08(f_status: *mut <A as Abi>::Status, f08_status: *mut <A as Abi>::Status), Blame::Process,
    environment::conversion::copy_status::<A>(InStatus::new("f_status", f_status)?, OutStatus::new("f08_status", f08_status)?));
export!(MPI_Type_c2f(datatype: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Datatype>::new("datatype", datatype)));
running!(MPI_Type_create_f90_complex(p: i32, r: i32, newtype: *mut H), Blame::Process,
    datatype::select::type_create_f90_complex::<A>(p, r, OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(MPI_Type_create_f90_integer(r: i32, newtype: *mut H), Blame::Process,
    datatype::select::type_create_f90_integer::<A>(r, OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(MPI_Type_create_f90_real(p: i32, r: i32, newtype: *mut H), Blame::Process,
    datatype::select::type_create_f90_real::<A>(p, r, OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
export!(MPI_Type_f2c(datatype: i32) -> H,
    environment::conversion::handle_from_int::<A>(datatype));
export!(MPI_Type_fromint(datatype: i32) -> H,
    environment::conversion::handle_from_int::<A>(datatype));
running!(MPI_Type_match_size(typeclass: i32, size: i32, datatype: *mut H), Blame::Process,
    datatype::select::type_match_size::<A>(typeclass, size, OutHandle::<A, object::Datatype>::new("datatype", datatype)?));
export!(MPI_Type_toint(datatype: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Datatype>::new("datatype", datatype)));
export!(MPI_Win_c2f(win: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Win>::new("win", win)));
export!(MPI_Win_f2c(win: i32) -> H,
    environment::conversion::handle_from_int::<A>(win));
export!(MPI_Win_fromint(win: i32) -> H,
    environment::conversion::handle_from_int::<A>(win));
export!(MPI_Win_toint(win: H) -> i32,
    environment::conversion::handle_to_int(Handle::<A, object::Win>::new("win", win)));

// Collective communication
quick!(MPI_Allgather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("sendtype", sendtype), Handle::<A, object::Datatype>::new("recvtype", recvtype)],
    |is_plain| collective::exchange::allgather::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)).plain_if(is_plain), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)).plain_if(is_plain), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Allgather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Allgather_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Allgather_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Allgatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Allgatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Allgatherv_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Allgatherv_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
quick!(MPI_Allreduce(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op)],
    |is_plain| collective::reduction::allreduce::<A>(Collective::Allreduce, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)).plain_if(is_plain), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)).plain_if(is_plain), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Allreduce_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Allreduce, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Allreduce_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Allreduce, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Allreduce_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Allreduce, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
quick!(MPI_Alltoall(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("sendtype", sendtype), Handle::<A, object::Datatype>::new("recvtype", recvtype)],
    |is_plain| collective::exchange::alltoall::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)).plain_if(is_plain), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)).plain_if(is_plain), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Alltoall_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Alltoall_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Alltoall_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Alltoallv(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Alltoallv_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Alltoallv_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Alltoallv_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Alltoallw(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtypes: *mut H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Alltoallw_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Alltoallw_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtypes: *mut H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Alltoallw_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Barrier(comm: H), Blame::Comm(comm),
    collective::exchange::barrier::<A>(Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Barrier_init(comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::barrier::<A>(Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
quick!(MPI_Bcast(buffer: *mut u8, count: i32, datatype: H, root: i32, comm: H), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("datatype", datatype)],
    |is_plain| collective::rooted::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)).plain_if(is_plain), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Bcast_c(buffer: *mut u8, count: i64, datatype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Bcast_init(buffer: *mut u8, count: i32, datatype: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Bcast_init_c(buffer: *mut u8, count: i64, datatype: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Exscan(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Exscan, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Exscan_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Exscan, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Exscan_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Exscan, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Exscan_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Exscan, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
quick!(MPI_Gather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("sendtype", sendtype), Handle::<A, object::Datatype>::new("recvtype", recvtype)],
    |is_plain| collective::rooted::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)).plain_if(is_plain), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)).plain_if(is_plain), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Gather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Gather_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Gather_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Gatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Gatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Gatherv_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Gatherv_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iallgather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iallgather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iallgatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iallgatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iallreduce(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Allreduce, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iallreduce_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Allreduce, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ialltoall(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ialltoall_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ialltoallv(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ialltoallv_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ialltoallw(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtypes: *mut H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ialltoallw_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ibarrier(comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::barrier::<A>(Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ibcast(buffer: *mut u8, count: i32, datatype: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ibcast_c(buffer: *mut u8, count: i64, datatype: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iexscan(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Exscan, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iexscan_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Exscan, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Igather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Igather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Igatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Igatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ireduce(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ireduce_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ireduce_scatter(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i32, datatype: H, op: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ireduce_scatter_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i64, datatype: H, op: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ireduce_scatter_block(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i32, datatype: H, op: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ireduce_scatter_block_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i64, datatype: H, op: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iscan(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Scan, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iscan_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Scan, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iscatter(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iscatter_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iscatterv(sendbuf: *mut u8, sendcounts: *mut i32, displs: *mut i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Iscatterv_c(sendbuf: *mut u8, sendcounts: *mut i64, displs: *mut i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Op_commutative(op: H, commute: *mut i32), Blame::Process,
    collective::operation::op_commutative::<A>(Handle::<A, object::Op>::new("op", op), Out::new("commute", commute)?));
running!(MPI_Op_create(user_fn: Pointer, commute: i32, op: *mut H), Blame::Process,
    collective::operation::op_create::<A>(Callback::new("user_fn", user_fn), commute, OutHandle::<A, object::Op>::new("op", op)?));
running!(MPI_Op_create_c(user_fn: Pointer, commute: i32, op: *mut H), Blame::Process,
    collective::operation::op_create::<A>(Callback::large("user_fn", user_fn), commute, OutHandle::<A, object::Op>::new("op", op)?));
running!(MPI_Op_free(op: *mut H), Blame::Process,
    collective::operation::op_free::<A>(OutHandle::<A, object::Op>::new("op", op)?));
quick!(MPI_Reduce(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, root: i32, comm: H), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op)],
    |is_plain| collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)).plain_if(is_plain), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)).plain_if(is_plain), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Reduce_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, root: i32, comm: H), Blame::Comm(comm),
    collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Reduce_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Reduce_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Reduce_local(inbuf: *mut u8, inoutbuf: *mut u8, count: i32, datatype: H, op: H), Blame::Process,
    collective::operation::reduce_local::<A>(Data::new(Address::new("inbuf", inbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("inoutbuf", inoutbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op)));
running!(MPI_Reduce_local_c(inbuf: *mut u8, inoutbuf: *mut u8, count: i64, datatype: H, op: H), Blame::Process,
    collective::operation::reduce_local::<A>(Data::new(Address::new("inbuf", inbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("inoutbuf", inoutbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op)));
running!(MPI_Reduce_scatter(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Reduce_scatter_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Reduce_scatter_block(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Reduce_scatter_block_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Reduce_scatter_block_init(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i32, datatype: H, op: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Reduce_scatter_block_init_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i64, datatype: H, op: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Reduce_scatter_init(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i32, datatype: H, op: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Reduce_scatter_init_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i64, datatype: H, op: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Scan(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Scan, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Scan_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Scan, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Scan_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Scan, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Scan_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Scan, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
quick!(MPI_Scatter(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("sendtype", sendtype), Handle::<A, object::Datatype>::new("recvtype", recvtype)],
    |is_plain| collective::rooted::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)).plain_if(is_plain), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)).plain_if(is_plain), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Scatter_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Scatter_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Scatter_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Scatterv(sendbuf: *mut u8, sendcounts: *mut i32, displs: *mut i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Scatterv_c(sendbuf: *mut u8, sendcounts: *mut i64, displs: *mut i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Scatterv_init(sendbuf: *mut u8, sendcounts: *mut i32, displs: *mut i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Scatterv_init_c(sendbuf: *mut u8, sendcounts: *mut i64, displs: *mut i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::rooted::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));

// Groups and communicators
running!(MPI_Comm_compare(comm1: H, comm2: H, result: *mut i32), Blame::Comm(comm1),
    communicator::query::comm_compare::<A>(Handle::<A, object::Comm>::new("comm1", comm1), Handle::<A, object::Comm>::new("comm2", comm2), Out::new("result", result)?));
running!(MPI_Comm_create(comm: H, group: H, newcomm: *mut H), Blame::Comm(comm),
    communicator::create::comm_create::<A>(Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Group>::new("group", group), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPI_Comm_create_from_group(group: H, stringtag: *mut u8, info: H, errhandler: H, newcomm: *mut H), Blame::Handler(errhandler),
    communicator::create::comm_create_from_group::<A>(Handle::<A, object::Group>::new("group", group), Text::new("stringtag", stringtag)?, Handle::<A, object::Info>::new("info", info), Handle::<A, object::Errhandler>::new("errhandler", errhandler), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPI_Comm_create_group(comm: H, group: H, tag: i32, newcomm: *mut H), Blame::Comm(comm),
    communicator::create::comm_create_group::<A>(Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Group>::new("group", group), Tag::new("tag", tag), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPI_Comm_dup(comm: H, newcomm: *mut H), Blame::Comm(comm),
    communicator::create::comm_dup::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPI_Comm_dup_with_info(comm: H, info: H, newcomm: *mut H), Blame::Comm(comm),
    communicator::create::comm_dup_with_info::<A>(Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPI_Comm_free(comm: *mut H), Blame::at(comm, Blame::Comm),
    communicator::create::comm_free::<A>(OutHandle::<A, object::Comm>::new("comm", comm)?));
running!(MPI_Comm_get_info(comm: H, info_used: *mut H), Blame::Comm(comm),
    communicator::query::comm_get_info::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Info>::new("info_used", info_used)?));
running!(MPI_Comm_group(comm: H, group: *mut H), Blame::Comm(comm),
    communicator::query::comm_group::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Group>::new("group", group)?));
running!(MPI_Comm_idup(comm: H, newcomm: *mut H, request: *mut H), Blame::Comm(comm),
    communicator::create::comm_idup::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?, OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Comm_idup_with_info(comm: H, info: H, newcomm: *mut H, request: *mut H), Blame::Comm(comm),
    communicator::create::comm_idup_with_info::<A>(Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?, OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Comm_rank(comm: H, rank: *mut i32), Blame::Comm(comm),
    communicator::query::comm_rank::<A>(Handle::<A, object::Comm>::new("comm", comm), Out::new("rank", rank)?));
running!(MPI_Comm_remote_group(comm: H, group: *mut H), Blame::Comm(comm),
    communicator::inter::comm_remote_group::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Group>::new("group", group)?));
running!(MPI_Comm_remote_size(comm: H, size: *mut i32), Blame::Comm(comm),
    communicator::inter::comm_remote_size::<A>(Handle::<A, object::Comm>::new("comm", comm), Out::new("size", size)?));
running!(MPI_Comm_set_info(comm: H, info: H), Blame::Comm(comm),
    communicator::query::comm_set_info::<A>(Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Info>::new("info", info)));
running!(MPI_Comm_size(comm: H, size: *mut i32), Blame::Comm(comm),
    communicator::query::comm_size::<A>(Handle::<A, object::Comm>::new("comm", comm), Out::new("size", size)?));
running!(MPI_Comm_split(comm: H, color: i32, key: i32, newcomm: *mut H), Blame::Comm(comm),
    communicator::create::comm_split::<A>(Handle::<A, object::Comm>::new("comm", comm), color, key, OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPI_Comm_split_type(comm: H, split_type: i32, key: i32, info: H, newcomm: *mut H), Blame::Comm(comm),
    topology::resource::comm_split_type::<A>(Handle::<A, object::Comm>::new("comm", comm), split_type, key, Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPI_Comm_test_inter(comm: H, flag: *mut i32), Blame::Comm(comm),
    communicator::inter::comm_test_inter::<A>(Handle::<A, object::Comm>::new("comm", comm), Out::new("flag", flag)?));
running!(MPI_Group_compare(group1: H, group2: H, result: *mut i32), Blame::Group(group1),
    communicator::group::group_compare::<A>(Handle::<A, object::Group>::new("group1", group1), Handle::<A, object::Group>::new("group2", group2), Out::new("result", result)?));
running!(MPI_Group_difference(group1: H, group2: H, newgroup: *mut H), Blame::Group(group1),
    communicator::group::group_difference::<A>(Handle::<A, object::Group>::new("group1", group1), Handle::<A, object::Group>::new("group2", group2), OutHandle::<A, object::Group>::new("newgroup", newgroup)?));
running!(MPI_Group_excl(group: H, n: i32, ranks: *mut i32, newgroup: *mut H), Blame::Group(group),
    communicator::group::group_excl::<A>(Handle::<A, object::Group>::new("group", group), Array::new("ranks", ranks).sized(Length::new("n", n).get()?)?, OutHandle::<A, object::Group>::new("newgroup", newgroup)?));
running!(MPI_Group_free(group: *mut H), Blame::at(group, Blame::Group),
    communicator::group::group_free::<A>(OutHandle::<A, object::Group>::new("group", group)?));
running!(MPI_Group_incl(group: H, n: i32, ranks: *mut i32, newgroup: *mut H), Blame::Group(group),
    communicator::group::group_incl::<A>(Handle::<A, object::Group>::new("group", group), Array::new("ranks", ranks).sized(Length::new("n", n).get()?)?, OutHandle::<A, object::Group>::new("newgroup", newgroup)?));
running!(MPI_Group_intersection(group1: H, group2: H, newgroup: *mut H), Blame::Group(group1),
    communicator::group::group_intersection::<A>(Handle::<A, object::Group>::new("group1", group1), Handle::<A, object::Group>::new("group2", group2), OutHandle::<A, object::Group>::new("newgroup", newgroup)?));
running!(MPI_Group_range_excl(group: H, n: i32, ranges: *mut [i32; 3], newgroup: *mut H), Blame::Group(group),
    communicator::group::group_range_excl::<A>(Handle::<A, object::Group>::new("group", group), Array::new("ranges", ranges).sized(Length::new("n", n).get()?)?, OutHandle::<A, object::Group>::new("newgroup", newgroup)?));
running!(MPI_Group_range_incl(group: H, n: i32, ranges: *mut [i32; 3], newgroup: *mut H), Blame::Group(group),
    communicator::group::group_range_incl::<A>(Handle::<A, object::Group>::new("group", group), Array::new("ranges", ranges).sized(Length::new("n", n).get()?)?, OutHandle::<A, object::Group>::new("newgroup", newgroup)?));
running!(MPI_Group_rank(group: H, rank: *mut i32), Blame::Group(group),
    communicator::group::group_rank::<A>(Handle::<A, object::Group>::new("group", group), Out::new("rank", rank)?));
running!(MPI_Group_size(group: H, size: *mut i32), Blame::Group(group),
    communicator::group::group_size::<A>(Handle::<A, object::Group>::new("group", group), Out::new("size", size)?));
running!(MPI_Group_translate_ranks(group1: H, n: i32, ranks1: *mut i32, group2: H, ranks2: *mut i32), Blame::Group(group1),
    communicator::group::group_translate_ranks::<A>(Handle::<A, object::Group>::new("group1", group1), Array::new("ranks1", ranks1).sized(Length::new("n", n).get()?)?, Handle::<A, object::Group>::new("group2", group2), Array::new("ranks2", ranks2).sized(Length::new("n", n).get()?)?));
running!(MPI_Group_union(group1: H, group2: H, newgroup: *mut H), Blame::Group(group1),
    communicator::group::group_union::<A>(Handle::<A, object::Group>::new("group1", group1), Handle::<A, object::Group>::new("group2", group2), OutHandle::<A, object::Group>::new("newgroup", newgroup)?));
running!(MPI_Intercomm_create(local_comm: H, local_leader: i32, peer_comm: H, remote_leader: i32, tag: i32, newintercomm: *mut H), Blame::Comm(local_comm),
    communicator::inter::intercomm_create::<A>(Handle::<A, object::Comm>::new("local_comm", local_comm), local_leader, Handle::<A, object::Comm>::new("peer_comm", peer_comm), remote_leader, Tag::new("tag", tag), OutHandle::<A, object::Comm>::new("newintercomm", newintercomm)?));
running!(MPI_Intercomm_create_from_groups(local_group: H, local_leader: i32, remote_group: H, remote_leader: i32, stringtag: *mut u8, info: H, errhandler: H, newintercomm: *mut H), Blame::Handler(errhandler),
    communicator::inter::intercomm_create_from_groups::<A>(Handle::<A, object::Group>::new("local_group", local_group), local_leader, Handle::<A, object::Group>::new("remote_group", remote_group), remote_leader, Text::new("stringtag", stringtag)?, Handle::<A, object::Info>::new("info", info), Handle::<A, object::Errhandler>::new("errhandler", errhandler), OutHandle::<A, object::Comm>::new("newintercomm", newintercomm)?));
running!(MPI_Intercomm_merge(intercomm: H, high: i32, newintracomm: *mut H), Blame::Comm(intercomm),
    communicator::inter::intercomm_merge::<A>(Handle::<A, object::Comm>::new("intercomm", intercomm), high, OutHandle::<A, object::Comm>::new("newintracomm", newintracomm)?));

// Datatypes
running!(MPI_Address(location: Pointer, address: *mut i64), Blame::Process,
    datatype::address::get_address(Address::new("location", location), Out::new("address", address)?));
export!(MPI_Aint_add(base: i64, disp: i64) -> i64,
    datatype::address::aint_add(base, disp));
export!(MPI_Aint_diff(addr1: i64, addr2: i64) -> i64,
    datatype::address::aint_diff(addr1, addr2));
running!(MPI_Get_address(location: *mut u8, address: *mut i64), Blame::Process,
    datatype::address::get_address(Address::new("location", location), Out::new("address", address)?));
running!(MPI_Get_elements(status: *mut <A as Abi>::Status, datatype: H, count: *mut i32), Blame::Process,
    status::get_elements::<A>(InStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::new("count", count)?));
running!(MPI_Get_elements_c(status: *mut <A as Abi>::Status, datatype: H, count: *mut i64), Blame::Process,
    status::get_elements::<A>(InStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::large("count", count)?));
running!(MPI_Get_elements_x(status: *mut <A as Abi>::Status, datatype: H, count: *mut i64), Blame::Process,
    status::get_elements_x::<A>(InStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("count", count)?));
running!(MPIX_Type_iov(datatype: H, iov_offset: i64, iov: *mut [i64; 2], max_iov_len: i64, actual_iov_len: *mut i64), Blame::Process,
    datatype::query::type_iov::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), iov_offset, Array::new("iov", iov), max_iov_len, Out::new("actual_iov_len", actual_iov_len)?));
running!(MPIX_Type_iov_len(datatype: H, max_iov_bytes: i64, iov_len: *mut i64, actual_iov_bytes: *mut i64), Blame::Process,
    datatype::query::type_iov_len::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), max_iov_bytes, Out::new("iov_len", iov_len)?, Out::new("actual_iov_bytes", actual_iov_bytes)?));
running!(MPI_Pack(inbuf: *mut u8, incount: i32, datatype: H, outbuf: *mut u8, outsize: i32, position: *mut i32, comm: H), Blame::Comm(comm),
    datatype::pack::pack::<A>(Data::new(Address::new("inbuf", inbuf), Count::new("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype)), Address::new("outbuf", outbuf), Size::new("outsize", outsize), OutCount::new("position", position)?, Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Pack_c(inbuf: *mut u8, incount: i64, datatype: H, outbuf: *mut u8, outsize: i64, position: *mut i64, comm: H), Blame::Comm(comm),
    datatype::pack::pack::<A>(Data::new(Address::new("inbuf", inbuf), Count::large("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype)), Address::new("outbuf", outbuf), Size::large("outsize", outsize), OutCount::large("position", position)?, Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Pack_external(datarep: *mut u8, inbuf: *mut u8, incount: i32, datatype: H, outbuf: *mut u8, outsize: i64, position: *mut i64), Blame::Process,
    datatype::pack::pack_external::<A>(Text::new("datarep", datarep)?, Data::new(Address::new("inbuf", inbuf), Count::new("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype)), Address::new("outbuf", outbuf), outsize, Out::new("position", position)?));
running!(MPI_Pack_external_c(datarep: *mut u8, inbuf: *mut u8, incount: i64, datatype: H, outbuf: *mut u8, outsize: i64, position: *mut i64), Blame::Process,
    datatype::pack::pack_external::<A>(Text::new("datarep", datarep)?, Data::new(Address::new("inbuf", inbuf), Count::large("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype)), Address::new("outbuf", outbuf), outsize, Out::new("position", position)?));
running!(MPI_Pack_external_size(datarep: *mut u8, incount: i32, datatype: H, size: *mut i64), Blame::Process,
    datatype::pack::pack_external_size::<A>(Text::new("datarep", datarep)?, Count::new("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("size", size)?));
running!(MPI_Pack_external_size_c(datarep: *mut u8, incount: i64, datatype: H, size: *mut i64), Blame::Process,
    datatype::pack::pack_external_size::<A>(Text::new("datarep", datarep)?, Count::large("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("size", size)?));
running!(MPI_Pack_size(incount: i32, datatype: H, comm: H, size: *mut i32), Blame::Comm(comm),
    datatype::pack::pack_size::<A>(Count::new("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Comm>::new("comm", comm), OutCount::new("size", size)?));
running!(MPI_Pack_size_c(incount: i64, datatype: H, comm: H, size: *mut i64), Blame::Comm(comm),
    datatype::pack::pack_size::<A>(Count::large("incount", incount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Comm>::new("comm", comm), OutCount::large("size", size)?));
running!(MPI_Type_commit(datatype: *mut H), Blame::Process,
    datatype::construct::type_commit::<A>(OutHandle::<A, object::Datatype>::new("datatype", datatype)?));
running!(MPI_Type_contiguous(count: i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_contiguous::<A>(Count::new("count", count), Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, false));
running!(MPI_Type_contiguous_c(count: i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_contiguous::<A>(Count::large("count", count), Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, true));
running!(MPI_Type_create_darray(size: i32, rank: i32, ndims: i32, array_of_gsizes: *mut i32, array_of_distribs: *mut i32, array_of_dargs: *mut i32, array_of_psizes: *mut i32, order: i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::array::type_create_darray::<A>(size, rank, Numbers::new("array_of_gsizes", array_of_gsizes).sized(Length::new("ndims", ndims).get()?)?, Array::new("array_of_distribs", array_of_distribs).sized(Length::new("ndims", ndims).get()?)?, Array::new("array_of_dargs", array_of_dargs).sized(Length::new("ndims", ndims).get()?)?, Array::new("array_of_psizes", array_of_psizes).sized(Length::new("ndims", ndims).get()?)?, order, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, false));
running!(MPI_Type_create_darray_c(size: i32, rank: i32, ndims: i32, array_of_gsizes: *mut i64, array_of_distribs: *mut i32, array_of_dargs: *mut i32, array_of_psizes: *mut i32, order: i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::array::type_create_darray::<A>(size, rank, Numbers::large("array_of_gsizes", array_of_gsizes).sized(Length::new("ndims", ndims).get()?)?, Array::new("array_of_distribs", array_of_distribs).sized(Length::new("ndims", ndims).get()?)?, Array::new("array_of_dargs", array_of_dargs).sized(Length::new("ndims", ndims).get()?)?, Array::new("array_of_psizes", array_of_psizes).sized(Length::new("ndims", ndims).get()?)?, order, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, true));
running!(MPI_Type_create_hindexed(count: i32, array_of_blocklengths: *mut i32, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hindexed::<A>(Numbers::new("array_of_blocklengths", array_of_blocklengths).sized(Count::new("count", count).get()?)?, Array::new("array_of_displacements", array_of_displacements).sized(Count::new("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, false));
running!(MPI_Type_create_hindexed_c(count: i64, array_of_blocklengths: *mut i64, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hindexed::<A>(Numbers::large("array_of_blocklengths", array_of_blocklengths).sized(Count::large("count", count).get()?)?, Array::new("array_of_displacements", array_of_displacements).sized(Count::large("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, true));
running!(MPI_Type_create_hindexed_block(count: i32, blocklength: i32, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hindexed_block::<A>(Count::new("blocklength", blocklength), Array::new("array_of_displacements", array_of_displacements).sized(Count::new("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, false));
running!(MPI_Type_create_hindexed_block_c(count: i64, blocklength: i64, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hindexed_block::<A>(Count::large("blocklength", blocklength), Array::new("array_of_displacements", array_of_displacements).sized(Count::large("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, true));
running!(MPI_Type_create_hvector(count: i32, blocklength: i32, stride: i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hvector::<A>(Count::new("count", count), Count::new("blocklength", blocklength), stride, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, false));
running!(MPI_Type_create_hvector_c(count: i64, blocklength: i64, stride: i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_hvector::<A>(Count::large("count", count), Count::large("blocklength", blocklength), stride, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, true));
running!(MPI_Type_create_indexed_block(count: i32, blocklength: i32, array_of_displacements: *mut i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_indexed_block::<A>(Count::new("blocklength", blocklength), Numbers::new("array_of_displacements", array_of_displacements).sized(Count::new("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, false));
running!(MPI_Type_create_indexed_block_c(count: i64, blocklength: i64, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_indexed_block::<A>(Count::large("blocklength", blocklength), Numbers::large("array_of_displacements", array_of_displacements).sized(Count::large("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, true));
running!(MPI_Type_create_resized(oldtype: H, lb: i64, extent: i64, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_resized::<A>(Handle::<A, object::Datatype>::new("oldtype", oldtype), lb, extent, OutHandle::<A, object::Datatype>::new("newtype", newtype)?, false));
running!(MPI_Type_create_resized_c(oldtype: H, lb: i64, extent: i64, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_resized::<A>(Handle::<A, object::Datatype>::new("oldtype", oldtype), lb, extent, OutHandle::<A, object::Datatype>::new("newtype", newtype)?, true));
running!(MPI_Type_create_struct(count: i32, array_of_blocklengths: *mut i32, array_of_displacements: *mut i64, array_of_types: *mut H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_struct::<A>(Numbers::new("array_of_blocklengths", array_of_blocklengths).sized(Count::new("count", count).get()?)?, Array::new("array_of_displacements", array_of_displacements).sized(Count::new("count", count).get()?)?, HandleArray::<A, object::Datatype>::new("array_of_types", array_of_types).sized(Count::new("count", count).get()?)?, OutHandle::<A, object::Datatype>::new("newtype", newtype)?, false));
running!(MPI_Type_create_struct_c(count: i64, array_of_blocklengths: *mut i64, array_of_displacements: *mut i64, array_of_types: *mut H, newtype: *mut H), Blame::Process,
    datatype::construct::type_create_struct::<A>(Numbers::large("array_of_blocklengths", array_of_blocklengths).sized(Count::large("count", count).get()?)?, Array::new("array_of_displacements", array_of_displacements).sized(Count::large("count", count).get()?)?, HandleArray::<A, object::Datatype>::new("array_of_types", array_of_types).sized(Count::large("count", count).get()?)?, OutHandle::<A, object::Datatype>::new("newtype", newtype)?, true));
running!(MPI_Type_create_subarray(ndims: i32, array_of_sizes: *mut i32, array_of_subsizes: *mut i32, array_of_starts: *mut i32, order: i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::array::type_create_subarray::<A>(Numbers::new("array_of_sizes", array_of_sizes).sized(Length::new("ndims", ndims).get()?)?, Numbers::new("array_of_subsizes", array_of_subsizes).sized(Length::new("ndims", ndims).get()?)?, Numbers::new("array_of_starts", array_of_starts).sized(Length::new("ndims", ndims).get()?)?, order, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, false));
running!(MPI_Type_create_subarray_c(ndims: i32, array_of_sizes: *mut i64, array_of_subsizes: *mut i64, array_of_starts: *mut i64, order: i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::array::type_create_subarray::<A>(Numbers::large("array_of_sizes", array_of_sizes).sized(Length::new("ndims", ndims).get()?)?, Numbers::large("array_of_subsizes", array_of_subsizes).sized(Length::new("ndims", ndims).get()?)?, Numbers::large("array_of_starts", array_of_starts).sized(Length::new("ndims", ndims).get()?)?, order, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, true));
running!(MPI_Type_dup(oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_dup::<A>(Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(MPI_Type_extent(datatype: H, extent: *mut i64), Blame::Process,
    datatype::removed::type_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("extent", extent)?));
running!(MPI_Type_free(datatype: *mut H), Blame::Process,
    datatype::construct::type_free::<A>(OutHandle::<A, object::Datatype>::new("datatype", datatype)?));
running!(MPI_Type_get_contents(datatype: H, max_integers: i32, max_addresses: i32, max_datatypes: i32, array_of_integers: *mut i32, array_of_addresses: *mut i64, array_of_datatypes: *mut H), Blame::Process,
    datatype::contents::type_get_contents::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Array::new("array_of_integers", array_of_integers).sized(Count::new("max_integers", max_integers).get()?)?, Array::new("array_of_addresses", array_of_addresses).sized(Count::new("max_addresses", max_addresses).get()?)?, None, HandleArray::<A, object::Datatype>::new("array_of_datatypes", array_of_datatypes).sized(Count::new("max_datatypes", max_datatypes).get()?)?));
running!(MPI_Type_get_contents_c(datatype: H, max_integers: i64, max_addresses: i64, max_large_counts: i64, max_datatypes: i64, array_of_integers: *mut i32, array_of_addresses: *mut i64, array_of_large_counts: *mut i64, array_of_datatypes: *mut H), Blame::Process,
    datatype::contents::type_get_contents::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Array::new("array_of_integers", array_of_integers).sized(Count::large("max_integers", max_integers).get()?)?, Array::new("array_of_addresses", array_of_addresses).sized(Count::large("max_addresses", max_addresses).get()?)?, Some(Array::new("array_of_large_counts", array_of_large_counts).sized(Count::large("max_large_counts", max_large_counts).get()?)?), HandleArray::<A, object::Datatype>::new("array_of_datatypes", array_of_datatypes).sized(Count::large("max_datatypes", max_datatypes).get()?)?));
running!(MPI_Type_get_envelope(datatype: H, num_integers: *mut i32, num_addresses: *mut i32, num_datatypes: *mut i32, combiner: *mut i32), Blame::Process,
    datatype::contents::type_get_envelope::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::new("num_integers", num_integers)?, OutCount::new("num_addresses", num_addresses)?, None, OutCount::new("num_datatypes", num_datatypes)?, Out::new("combiner", combiner)?));
running!(MPI_Type_get_envelope_c(datatype: H, num_integers: *mut i64, num_addresses: *mut i64, num_large_counts: *mut i64, num_datatypes: *mut i64, combiner: *mut i32), Blame::Process,
    datatype::contents::type_get_envelope::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::large("num_integers", num_integers)?, OutCount::large("num_addresses", num_addresses)?, Some(Out::new("num_large_counts", num_large_counts)?), OutCount::large("num_datatypes", num_datatypes)?, Out::new("combiner", combiner)?));
running!(MPI_Type_get_extent(datatype: H, lb: *mut i64, extent: *mut i64), Blame::Process,
    datatype::query::type_get_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("lb", lb)?, Out::new("extent", extent)?));
running!(MPI_Type_get_extent_c(datatype: H, lb: *mut i64, extent: *mut i64), Blame::Process,
    datatype::query::type_get_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("lb", lb)?, Out::new("extent", extent)?));
running!(MPI_Type_get_extent_x(datatype: H, lb: *mut i64, extent: *mut i64), Blame::Process,
    datatype::query::type_get_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("lb", lb)?, Out::new("extent", extent)?));
running!(MPI_Type_get_true_extent(datatype: H, true_lb: *mut i64, true_extent: *mut i64), Blame::Process,
    datatype::query::type_get_true_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("true_lb", true_lb)?, Out::new("true_extent", true_extent)?));
running!(MPI_Type_get_true_extent_c(datatype: H, true_lb: *mut i64, true_extent: *mut i64), Blame::Process,
    datatype::query::type_get_true_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("true_lb", true_lb)?, Out::new("true_extent", true_extent)?));
running!(MPI_Type_get_true_extent_x(datatype: H, true_lb: *mut i64, true_extent: *mut i64), Blame::Process,
    datatype::query::type_get_true_extent::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("true_lb", true_lb)?, Out::new("true_extent", true_extent)?));
running!(MPI_Type_get_value_index(value_type: H, index_type: H, pair_type: *mut H), Blame::Process,
    datatype::select::type_get_value_index::<A>(Handle::<A, object::Datatype>::new("value_type", value_type), Handle::<A, object::Datatype>::new("index_type", index_type), OutHandle::<A, object::Datatype>::new("pair_type", pair_type)?));
running!(MPI_Type_hindexed(count: i32, array_of_blocklengths: *mut i32, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::removed::type_hindexed::<A>(Array::new("array_of_blocklengths", array_of_blocklengths).sized(Length::new("count", count).get()?)?, Array::new("array_of_displacements", array_of_displacements).sized(Length::new("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(MPI_Type_hvector(count: i32, blocklength: i32, stride: i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::removed::type_hvector::<A>(Length::new("count", count), blocklength, stride, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(MPI_Type_indexed(count: i32, array_of_blocklengths: *mut i32, array_of_displacements: *mut i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_indexed::<A>(Numbers::new("array_of_blocklengths", array_of_blocklengths).sized(Count::new("count", count).get()?)?, Numbers::new("array_of_displacements", array_of_displacements).sized(Count::new("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, false));
running!(MPI_Type_indexed_c(count: i64, array_of_blocklengths: *mut i64, array_of_displacements: *mut i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_indexed::<A>(Numbers::large("array_of_blocklengths", array_of_blocklengths).sized(Count::large("count", count).get()?)?, Numbers::large("array_of_displacements", array_of_displacements).sized(Count::large("count", count).get()?)?, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, true));
running!(MPI_Type_lb(datatype: H, displacement: *mut i64), Blame::Process,
    datatype::removed::type_lb::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("displacement", displacement)?));
running!(MPI_Type_size(datatype: H, size: *mut i32), Blame::Process,
    datatype::query::type_size::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::new("size", size)?));
running!(MPI_Type_size_c(datatype: H, size: *mut i64), Blame::Process,
    datatype::query::type_size::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::large("size", size)?));
running!(MPI_Type_size_x(datatype: H, size: *mut i64), Blame::Process,
    datatype::query::type_size_x::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("size", size)?));
running!(MPI_Type_struct(count: i32, array_of_blocklengths: *mut i32, array_of_displacements: *mut i64, array_of_types: *mut H, newtype: *mut H), Blame::Process,
    datatype::removed::type_struct::<A>(Array::new("array_of_blocklengths", array_of_blocklengths).sized(Length::new("count", count).get()?)?, Array::new("array_of_displacements", array_of_displacements).sized(Length::new("count", count).get()?)?, HandleArray::<A, object::Datatype>::new("array_of_types", array_of_types).sized(Length::new("count", count).get()?)?, OutHandle::<A, object::Datatype>::new("newtype", newtype)?));
running!(MPI_Type_ub(datatype: H, displacement: *mut i64), Blame::Process,
    datatype::removed::type_ub::<A>(Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("displacement", displacement)?));
running!(MPI_Type_vector(count: i32, blocklength: i32, stride: i32, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_vector::<A>(Count::new("count", count), Count::new("blocklength", blocklength), stride.into(), Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, false));
running!(MPI_Type_vector_c(count: i64, blocklength: i64, stride: i64, oldtype: H, newtype: *mut H), Blame::Process,
    datatype::construct::type_vector::<A>(Count::large("count", count), Count::large("blocklength", blocklength), stride, Handle::<A, object::Datatype>::new("oldtype", oldtype), OutHandle::<A, object::Datatype>::new("newtype", newtype)?, true));
running!(MPI_Unpack(inbuf: *mut u8, insize: i32, position: *mut i32, outbuf: *mut u8, outcount: i32, datatype: H, comm: H), Blame::Comm(comm),
    datatype::pack::unpack::<A>(Address::new("inbuf", inbuf), Size::new("insize", insize), OutCount::new("position", position)?, Data::new(Address::new("outbuf", outbuf), Count::new("outcount", outcount), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Unpack_c(inbuf: *mut u8, insize: i64, position: *mut i64, outbuf: *mut u8, outcount: i64, datatype: H, comm: H), Blame::Comm(comm),
    datatype::pack::unpack::<A>(Address::new("inbuf", inbuf), Size::large("insize", insize), OutCount::large("position", position)?, Data::new(Address::new("outbuf", outbuf), Count::large("outcount", outcount), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Unpack_external(datarep: *mut u8, inbuf: *mut u8, insize: i64, position: *mut i64, outbuf: *mut u8, outcount: i32, datatype: H), Blame::Process,
    datatype::pack::unpack_external::<A>(Text::new("datarep", datarep)?, Address::new("inbuf", inbuf), insize, Out::new("position", position)?, Data::new(Address::new("outbuf", outbuf), Count::new("outcount", outcount), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_Unpack_external_c(datarep: *mut u8, inbuf: *mut u8, insize: i64, position: *mut i64, outbuf: *mut u8, outcount: i64, datatype: H), Blame::Process,
    datatype::pack::unpack_external::<A>(Text::new("datarep", datarep)?, Address::new("inbuf", inbuf), insize, Out::new("position", position)?, Data::new(Address::new("outbuf", outbuf), Count::large("outcount", outcount), Handle::<A, object::Datatype>::new("datatype", datatype))));

// Enqueued communication
running!(MPIX_Allgather_enqueue(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Allgather_enqueue_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Allgatherv_enqueue(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Allgatherv_enqueue_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Allreduce_enqueue(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Allreduce, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Allreduce_enqueue_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Allreduce, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Alltoall_enqueue(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Alltoall_enqueue_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Alltoallv_enqueue(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Alltoallv_enqueue_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Alltoallw_enqueue(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtypes: *mut H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Alltoallw_enqueue_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Barrier_enqueue(comm: H), Blame::Comm(comm),
    collective::exchange::barrier::<A>(Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Bcast_enqueue(buffer: *mut u8, count: i32, datatype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Bcast_enqueue_c(buffer: *mut u8, count: i64, datatype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Exscan_enqueue(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Exscan, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Exscan_enqueue_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Exscan, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Gather_enqueue(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Gather_enqueue_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Gatherv_enqueue(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Gatherv_enqueue_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Host_enqueue(stream: H, function: Pointer, arg: Pointer), Blame::Process,
    enqueue::host_enqueue::<A>(Handle::<A, object::Stream>::new("stream", stream), Callback::new("function", function), Address::new("arg", arg)));
running!(MPIX_Irecv_enqueue(buf: *mut u8, count: i32, datatype: H, source: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    enqueue::irecv_enqueue::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPIX_Irecv_enqueue_c(buf: *mut u8, count: i64, datatype: H, source: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    enqueue::irecv_enqueue::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPIX_Isend_enqueue(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    enqueue::isend_enqueue::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPIX_Isend_enqueue_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    enqueue::isend_enqueue::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPIX_Neighbor_allgather_enqueue(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Neighbor_allgather_enqueue_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Neighbor_allgatherv_enqueue(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Neighbor_allgatherv_enqueue_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Neighbor_alltoall_enqueue(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Neighbor_alltoall_enqueue_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Neighbor_alltoallv_enqueue(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Neighbor_alltoallv_enqueue_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Neighbor_alltoallw_enqueue(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Array::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Array::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Neighbor_alltoallw_enqueue_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Array::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Array::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Recv_enqueue(buf: *mut u8, count: i32, datatype: H, source: i32, tag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    enqueue::recv_enqueue::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(MPIX_Recv_enqueue_c(buf: *mut u8, count: i64, datatype: H, source: i32, tag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    enqueue::recv_enqueue::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(MPIX_Reduce_enqueue(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, root: i32, comm: H), Blame::Comm(comm),
    collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Reduce_enqueue_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, root: i32, comm: H), Blame::Comm(comm),
    collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Reduce_scatter_block_enqueue(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Reduce_scatter_block_enqueue_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Reduce_scatter_enqueue(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Reduce_scatter_enqueue_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Scan_enqueue(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Scan, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Scan_enqueue_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H), Blame::Comm(comm),
    collective::reduction::allreduce::<A>(Collective::Scan, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Scatter_enqueue(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Scatter_enqueue_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Scatterv_enqueue(sendbuf: *mut u8, sendcounts: *mut i32, displs: *mut i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Scatterv_enqueue_c(sendbuf: *mut u8, sendcounts: *mut i64, displs: *mut i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H), Blame::Comm(comm),
    collective::rooted::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Enqueued));
running!(MPIX_Send_enqueue(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    enqueue::send_enqueue::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPIX_Send_enqueue_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    enqueue::send_enqueue::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPIX_Stream_synchronize(stream: H), Blame::Process,
    enqueue::stream_synchronize::<A>(Handle::<A, object::Stream>::new("stream", stream)));
running!(MPIX_Wait_enqueue(request: *mut H, status: *mut <A as Abi>::Status), Blame::Process,
    enqueue::wait_enqueue::<A>(OutHandle::<A, object::Request>::new("request", request)?, OutStatus::new("status", status)?));
running!(MPIX_Waitall_enqueue(count: i32, array_of_requests: *mut H, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    enqueue::waitall_enqueue::<A>(HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("count", count).get()?)?));

// Start-up and environment
anytime!(MPI_Abort(comm: H, errorcode: i32), Blame::Comm(comm),
    environment::process::abort::<A>(Handle::<A, object::Comm>::new("comm", comm), errorcode));
running!(MPI_Alloc_mem(size: i64, info: H, baseptr: *mut u8), Blame::Process,
    environment::memory::alloc_mem::<A>(size, Handle::<A, object::Info>::new("info", info), OutPointer::new("baseptr", baseptr)?));
running!(MPI_Finalize(), Blame::Process,
    environment::process::finalize::<A>());
anytime!(MPI_Finalized(flag: *mut i32), Blame::Process,
    environment::process::finalized(Out::new("flag", flag)?));
running!(MPI_Free_mem(base: Pointer), Blame::Process,
    environment::memory::free_mem(Address::new("base", base)));
anytime!(MPI_Get_hw_resource_info(hw_info: *mut H), Blame::Process,
    topology::resource::get_hw_resource_info::<A>(OutHandle::<A, object::Info>::new("hw_info", hw_info)?));
anytime!(MPI_Get_library_version(version: *mut u8, resultlen: *mut i32), Blame::Process,
    environment::process::get_library_version::<A>(OutText::new("version", version)?, Out::new("resultlen", resultlen)?));
anytime!(MPI_Get_processor_name(name: *mut u8, resultlen: *mut i32), Blame::Process,
    environment::process::get_processor_name::<A>(OutText::new("name", name)?, Out::new("resultlen", resultlen)?));
anytime!(MPI_Get_version(version: *mut i32, subversion: *mut i32), Blame::Process,
    environment::process::get_version::<A>(Out::new("version", version)?, Out::new("subversion", subversion)?));
anytime!(MPI_Init(argc: Pointer, argv: Pointer), Blame::Process,
    environment::process::init::<A>(argc, argv));
anytime!(MPI_Init_thread(argc: Pointer, argv: Pointer, required: i32, provided: *mut i32), Blame::Process,
    environment::process::init_thread::<A>(argc, argv, Level::new("required", required), Out::new("provided", provided)?));
anytime!(MPI_Initialized(flag: *mut i32), Blame::Process,
    environment::process::initialized(Out::new("flag", flag)?));
running!(MPI_Is_thread_main(flag: *mut i32), Blame::Process,
    environment::process::is_thread_main(Out::new("flag", flag)?));
running!(MPI_Query_thread(provided: *mut i32), Blame::Process,
    environment::process::query_thread::<A>(Out::new("provided", provided)?));
export!(MPI_Wtick() -> f64,
    environment::process::wtick());
export!(MPI_Wtime() -> f64,
    environment::process::wtime());

// Error handling
anytime!(MPI_Add_error_class(errorclass: *mut i32), Blame::Process,
    environment::errors::add_error_class::<A>(Out::new("errorclass", errorclass)?));
anytime!(MPI_Add_error_code(errorclass: i32, errorcode: *mut i32), Blame::Process,
    environment::errors::add_error_code::<A>(errorclass, Out::new("errorcode", errorcode)?));
anytime!(MPI_Add_error_string(errorcode: i32, string: *mut u8), Blame::Process,
    environment::errors::add_error_string::<A>(errorcode, Text::new("string", string)?));
running!(MPI_Comm_call_errhandler(comm: H, errorcode: i32), Blame::Comm(comm),
    environment::errhandler::comm_call_errhandler::<A>(Handle::<A, object::Comm>::new("comm", comm), errorcode));
anytime!(MPI_Comm_create_errhandler(comm_errhandler_fn: Pointer, errhandler: *mut H), Blame::Process,
    environment::errhandler::create_errhandler::<A>(Subject::Comm, Callback::new("comm_errhandler_fn", comm_errhandler_fn), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(MPI_Comm_get_errhandler(comm: H, errhandler: *mut H), Blame::Comm(comm),
    environment::errhandler::comm_get_errhandler::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(MPI_Comm_set_errhandler(comm: H, errhandler: H), Blame::Comm(comm),
    environment::errhandler::comm_set_errhandler::<A>(Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Errhandler>::new("errhandler", errhandler)));
running!(MPI_Errhandler_create(comm_errhandler_fn: Pointer, errhandler: *mut H), Blame::Process,
    environment::errhandler::create_errhandler::<A>(Subject::Comm, Callback::new("comm_errhandler_fn", comm_errhandler_fn), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
anytime!(MPI_Errhandler_free(errhandler: *mut H), Blame::Process,
    environment::errhandler::errhandler_free::<A>(OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(MPI_Errhandler_get(comm: H, errhandler: *mut H), Blame::Comm(comm),
    environment::errhandler::comm_get_errhandler::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(MPI_Errhandler_set(comm: H, errhandler: H), Blame::Comm(comm),
    environment::errhandler::comm_set_errhandler::<A>(Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Errhandler>::new("errhandler", errhandler)));
anytime!(MPI_Error_class(errorcode: i32, errorclass: *mut i32), Blame::Process,
    environment::errors::error_class::<A>(errorcode, Out::new("errorclass", errorclass)?));
anytime!(MPI_Error_string(errorcode: i32, string: *mut u8, resultlen: *mut i32), Blame::Process,
    environment::errors::error_string::<A>(errorcode, OutText::new("string", string)?, Out::new("resultlen", resultlen)?));
running!(MPI_File_call_errhandler(fh: Pointer, errorcode: i32), Blame::File(fh),
    environment::errhandler::file_call_errhandler::<A>(InFile::new("fh", fh), errorcode));
anytime!(MPI_File_create_errhandler(file_errhandler_fn: Pointer, errhandler: *mut H), Blame::Process,
    environment::errhandler::create_errhandler::<A>(Subject::File, Callback::new("file_errhandler_fn", file_errhandler_fn), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(MPI_File_get_errhandler(file: Pointer, errhandler: *mut H), Blame::File(file),
    environment::errhandler::file_get_errhandler::<A>(InFile::new("file", file), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(MPI_File_set_errhandler(file: Pointer, errhandler: H), Blame::File(file),
    environment::errhandler::file_set_errhandler::<A>(InFile::new("file", file), Handle::<A, object::Errhandler>::new("errhandler", errhandler)));
anytime!(MPI_Remove_error_class(errorclass: i32), Blame::Process,
    environment::errors::remove_error_class::<A>(errorclass));
anytime!(MPI_Remove_error_code(errorcode: i32), Blame::Process,
    environment::errors::remove_error_code(errorcode));
anytime!(MPI_Remove_error_string(errorcode: i32), Blame::Process,
    environment::errors::remove_error_string(errorcode));
anytime!(MPI_Session_call_errhandler(session: H, errorcode: i32), Blame::Session(session),
    environment::errhandler::session_call_errhandler::<A>(Handle::<A, object::Session>::new("session", session), errorcode));
anytime!(MPI_Session_create_errhandler(session_errhandler_fn: Pointer, errhandler: *mut H), Blame::Process,
    environment::errhandler::create_errhandler::<A>(Subject::Session, Callback::new("session_errhandler_fn", session_errhandler_fn), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(MPI_Session_get_errhandler(session: H, errhandler: *mut H), Blame::Session(session),
    environment::errhandler::session_get_errhandler::<A>(Handle::<A, object::Session>::new("session", session), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(MPI_Session_set_errhandler(session: H, errhandler: H), Blame::Session(session),
    environment::errhandler::session_set_errhandler::<A>(Handle::<A, object::Session>::new("session", session), Handle::<A, object::Errhandler>::new("errhandler", errhandler)));
running!(MPI_Win_call_errhandler(win: H, errorcode: i32), Blame::Win(win),
    window::query::win_call_errhandler::<A>(Handle::<A, object::Win>::new("win", win), errorcode));
anytime!(MPI_Win_create_errhandler(win_errhandler_fn: Pointer, errhandler: *mut H), Blame::Process,
    environment::errhandler::create_errhandler::<A>(Subject::Win, Callback::new("win_errhandler_fn", win_errhandler_fn), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(MPI_Win_get_errhandler(win: H, errhandler: *mut H), Blame::Win(win),
    window::query::win_get_errhandler::<A>(Handle::<A, object::Win>::new("win", win), OutHandle::<A, object::Errhandler>::new("errhandler", errhandler)?));
running!(MPI_Win_set_errhandler(win: H, errhandler: H), Blame::Win(win),
    window::query::win_set_errhandler::<A>(Handle::<A, object::Win>::new("win", win), Handle::<A, object::Errhandler>::new("errhandler", errhandler)));

// External interfaces
running!(MPI_Grequest_complete(request: H), Blame::Process,
    generalised::grequest_complete::<A>(Handle::<A, object::Request>::new("request", request)));
running!(MPI_Grequest_start(query_fn: Pointer, free_fn: Pointer, cancel_fn: Pointer, extra_state: Pointer, request: *mut H), Blame::Process,
    generalised::grequest_start::<A>(Callback::new("query_fn", query_fn), Callback::new("free_fn", free_fn), Callback::new("cancel_fn", cancel_fn), Address::new("extra_state", extra_state), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Status_set_cancelled(status: *mut <A as Abi>::Status, flag: i32), Blame::Process,
    status::status_set_cancelled::<A>(OutStatus::new("status", status)?, flag));
running!(MPI_Status_set_elements(status: *mut <A as Abi>::Status, datatype: H, count: i32), Blame::Process,
    status::status_set_elements::<A>(OutStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), Count::new("count", count)));
running!(MPI_Status_set_elements_c(status: *mut <A as Abi>::Status, datatype: H, count: i64), Blame::Process,
    status::status_set_elements::<A>(OutStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), Count::large("count", count)));
running!(MPI_Status_set_elements_x(status: *mut <A as Abi>::Status, datatype: H, count: i64), Blame::Process,
    status::status_set_elements_x::<A>(OutStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), count));

// Files
running!(MPI_File_close(fh: *mut Pointer), Blame::NoFile,
    file::file_close::<A>(OutFile::new("fh", fh)?));
running!(MPI_File_delete(filename: *mut u8, info: H), Blame::NoFile,
    file::file_delete::<A>(Text::new("filename", filename)?, Handle::<A, object::Info>::new("info", info)));
running!(MPI_File_get_amode(fh: Pointer, amode: *mut i32), Blame::File(fh),
    file::file_get_amode::<A>(InFile::new("fh", fh), Out::new("amode", amode)?));
running!(MPI_File_get_atomicity(fh: Pointer, flag: *mut i32), Blame::File(fh),
    file::file_get_atomicity::<A>(InFile::new("fh", fh), Out::new("flag", flag)?));
running!(MPI_File_get_byte_offset(fh: Pointer, offset: i64, disp: *mut i64), Blame::File(fh),
    file::view::file_get_byte_offset::<A>(InFile::new("fh", fh), offset, Out::new("disp", disp)?));
running!(MPI_File_get_group(fh: Pointer, group: *mut H), Blame::File(fh),
    file::file_get_group::<A>(InFile::new("fh", fh), OutHandle::<A, object::Group>::new("group", group)?));
running!(MPI_File_get_info(fh: Pointer, info_used: *mut H), Blame::File(fh),
    file::file_get_info::<A>(InFile::new("fh", fh), OutHandle::<A, object::Info>::new("info_used", info_used)?));
running!(MPI_File_get_position(fh: Pointer, offset: *mut i64), Blame::File(fh),
    file::view::file_get_position::<A>(InFile::new("fh", fh), Out::new("offset", offset)?));
running!(MPI_File_get_position_shared(fh: Pointer, offset: *mut i64), Blame::File(fh),
    file::view::file_get_position_shared::<A>(InFile::new("fh", fh), Out::new("offset", offset)?));
running!(MPI_File_get_size(fh: Pointer, size: *mut i64), Blame::File(fh),
    file::file_get_size::<A>(InFile::new("fh", fh), Out::new("size", size)?));
running!(MPI_File_get_type_extent(fh: Pointer, datatype: H, extent: *mut i64), Blame::File(fh),
    file::view::file_get_type_extent::<A>(InFile::new("fh", fh), Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("extent", extent)?));
running!(MPI_File_get_type_extent_c(fh: Pointer, datatype: H, extent: *mut i64), Blame::File(fh),
    file::view::file_get_type_extent::<A>(InFile::new("fh", fh), Handle::<A, object::Datatype>::new("datatype", datatype), Out::new("extent", extent)?));
running!(MPI_File_get_view(fh: Pointer, disp: *mut i64, etype: *mut H, filetype: *mut H, datarep: *mut u8), Blame::File(fh),
    file::view::file_get_view::<A>(InFile::new("fh", fh), Out::new("disp", disp)?, OutHandle::<A, object::Datatype>::new("etype", etype)?, OutHandle::<A, object::Datatype>::new("filetype", filetype)?, OutText::new("datarep", datarep)?));
running!(MPI_File_iread(fh: Pointer, buf: *mut u8, count: i32, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::READ, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iread_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::READ, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iread_all(fh: Pointer, buf: *mut u8, count: i32, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::READ_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iread_all_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::READ_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iread_at(fh: Pointer, offset: i64, buf: *mut u8, count: i32, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start_at::<A>(Manner::READ, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iread_at_c(fh: Pointer, offset: i64, buf: *mut u8, count: i64, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start_at::<A>(Manner::READ, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iread_at_all(fh: Pointer, offset: i64, buf: *mut u8, count: i32, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start_at::<A>(Manner::READ_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iread_at_all_c(fh: Pointer, offset: i64, buf: *mut u8, count: i64, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start_at::<A>(Manner::READ_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iread_shared(fh: Pointer, buf: *mut u8, count: i32, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::READ_SHARED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iread_shared_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::READ_SHARED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iwrite(fh: Pointer, buf: *mut u8, count: i32, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::WRITE, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iwrite_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::WRITE, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iwrite_all(fh: Pointer, buf: *mut u8, count: i32, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iwrite_all_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iwrite_at(fh: Pointer, offset: i64, buf: *mut u8, count: i32, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start_at::<A>(Manner::WRITE, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iwrite_at_c(fh: Pointer, offset: i64, buf: *mut u8, count: i64, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start_at::<A>(Manner::WRITE, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iwrite_at_all(fh: Pointer, offset: i64, buf: *mut u8, count: i32, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start_at::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iwrite_at_all_c(fh: Pointer, offset: i64, buf: *mut u8, count: i64, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start_at::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iwrite_shared(fh: Pointer, buf: *mut u8, count: i32, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::WRITE_SHARED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_iwrite_shared_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, request: *mut H), Blame::File(fh),
    file::access::file_start::<A>(Manner::WRITE_SHARED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_File_open(comm: H, filename: *mut u8, amode: i32, info: H, fh: *mut Pointer), Blame::NoFile,
    file::file_open::<A>(Handle::<A, object::Comm>::new("comm", comm), Text::new("filename", filename)?, amode, Handle::<A, object::Info>::new("info", info), OutFile::new("fh", fh)?));
running!(MPI_File_preallocate(fh: Pointer, size: i64), Blame::File(fh),
    file::file_preallocate::<A>(InFile::new("fh", fh), size));
running!(MPI_File_read(fh: Pointer, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::READ, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_read_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::READ, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_read_all(fh: Pointer, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::READ_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_read_all_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::READ_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_read_all_begin(fh: Pointer, buf: *mut u8, count: i32, datatype: H), Blame::File(fh),
    file::access::file_begin::<A>(Manner::READ_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_read_all_begin_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H), Blame::File(fh),
    file::access::file_begin::<A>(Manner::READ_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_read_all_end(fh: Pointer, buf: *mut u8, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_end::<A>(Manner::READ_ALL, InFile::new("fh", fh), Address::new("buf", buf), OutStatus::new("status", status)?));
running!(MPI_File_read_at(fh: Pointer, offset: i64, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access_at::<A>(Manner::READ, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_read_at_c(fh: Pointer, offset: i64, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access_at::<A>(Manner::READ, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_read_at_all(fh: Pointer, offset: i64, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access_at::<A>(Manner::READ_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_read_at_all_c(fh: Pointer, offset: i64, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access_at::<A>(Manner::READ_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_read_at_all_begin(fh: Pointer, offset: i64, buf: *mut u8, count: i32, datatype: H), Blame::File(fh),
    file::access::file_begin_at::<A>(Manner::READ_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_read_at_all_begin_c(fh: Pointer, offset: i64, buf: *mut u8, count: i64, datatype: H), Blame::File(fh),
    file::access::file_begin_at::<A>(Manner::READ_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_read_at_all_end(fh: Pointer, buf: *mut u8, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_end::<A>(Manner::READ_ALL, InFile::new("fh", fh), Address::new("buf", buf), OutStatus::new("status", status)?));
running!(MPI_File_read_ordered(fh: Pointer, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::READ_ORDERED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_read_ordered_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::READ_ORDERED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_read_ordered_begin(fh: Pointer, buf: *mut u8, count: i32, datatype: H), Blame::File(fh),
    file::access::file_begin::<A>(Manner::READ_ORDERED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_read_ordered_begin_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H), Blame::File(fh),
    file::access::file_begin::<A>(Manner::READ_ORDERED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_read_ordered_end(fh: Pointer, buf: *mut u8, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_end::<A>(Manner::READ_ORDERED, InFile::new("fh", fh), Address::new("buf", buf), OutStatus::new("status", status)?));
running!(MPI_File_read_shared(fh: Pointer, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::READ_SHARED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_read_shared_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::READ_SHARED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_seek(fh: Pointer, offset: i64, whence: i32), Blame::File(fh),
    file::view::file_seek::<A>(InFile::new("fh", fh), offset, whence));
running!(MPI_File_seek_shared(fh: Pointer, offset: i64, whence: i32), Blame::File(fh),
    file::view::file_seek_shared::<A>(InFile::new("fh", fh), offset, whence));
running!(MPI_File_set_atomicity(fh: Pointer, flag: i32), Blame::File(fh),
    file::file_set_atomicity::<A>(InFile::new("fh", fh), flag));
running!(MPI_File_set_info(fh: Pointer, info: H), Blame::File(fh),
    file::file_set_info::<A>(InFile::new("fh", fh), Handle::<A, object::Info>::new("info", info)));
running!(MPI_File_set_size(fh: Pointer, size: i64), Blame::File(fh),
    file::file_set_size::<A>(InFile::new("fh", fh), size));
running!(MPI_File_set_view(fh: Pointer, disp: i64, etype: H, filetype: H, datarep: *mut u8, info: H), Blame::File(fh),
    file::view::file_set_view::<A>(InFile::new("fh", fh), disp, Handle::<A, object::Datatype>::new("etype", etype), Handle::<A, object::Datatype>::new("filetype", filetype), Text::new("datarep", datarep)?, Handle::<A, object::Info>::new("info", info)));
running!(MPI_File_sync(fh: Pointer), Blame::File(fh),
    file::file_sync::<A>(InFile::new("fh", fh)));
running!(MPI_File_write(fh: Pointer, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::WRITE, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_write_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::WRITE, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_write_all(fh: Pointer, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_write_all_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_write_all_begin(fh: Pointer, buf: *mut u8, count: i32, datatype: H), Blame::File(fh),
    file::access::file_begin::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_write_all_begin_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H), Blame::File(fh),
    file::access::file_begin::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_write_all_end(fh: Pointer, buf: *mut u8, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_end::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), Address::new("buf", buf), OutStatus::new("status", status)?));
running!(MPI_File_write_at(fh: Pointer, offset: i64, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access_at::<A>(Manner::WRITE, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_write_at_c(fh: Pointer, offset: i64, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access_at::<A>(Manner::WRITE, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_write_at_all(fh: Pointer, offset: i64, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access_at::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_write_at_all_c(fh: Pointer, offset: i64, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access_at::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_write_at_all_begin(fh: Pointer, offset: i64, buf: *mut u8, count: i32, datatype: H), Blame::File(fh),
    file::access::file_begin_at::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_write_at_all_begin_c(fh: Pointer, offset: i64, buf: *mut u8, count: i64, datatype: H), Blame::File(fh),
    file::access::file_begin_at::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), offset, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_write_at_all_end(fh: Pointer, buf: *mut u8, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_end::<A>(Manner::WRITE_ALL, InFile::new("fh", fh), Address::new("buf", buf), OutStatus::new("status", status)?));
running!(MPI_File_write_ordered(fh: Pointer, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::WRITE_ORDERED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_write_ordered_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::WRITE_ORDERED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_write_ordered_begin(fh: Pointer, buf: *mut u8, count: i32, datatype: H), Blame::File(fh),
    file::access::file_begin::<A>(Manner::WRITE_ORDERED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_write_ordered_begin_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H), Blame::File(fh),
    file::access::file_begin::<A>(Manner::WRITE_ORDERED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype))));
running!(MPI_File_write_ordered_end(fh: Pointer, buf: *mut u8, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_end::<A>(Manner::WRITE_ORDERED, InFile::new("fh", fh), Address::new("buf", buf), OutStatus::new("status", status)?));
running!(MPI_File_write_shared(fh: Pointer, buf: *mut u8, count: i32, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::WRITE_SHARED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_File_write_shared_c(fh: Pointer, buf: *mut u8, count: i64, datatype: H, status: *mut <A as Abi>::Status), Blame::File(fh),
    file::access::file_access::<A>(Manner::WRITE_SHARED, InFile::new("fh", fh), Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutStatus::new("status", status)?));
running!(MPI_Register_datarep(datarep: *mut u8, read_conversion_fn: Pointer, write_conversion_fn: Pointer, dtype_file_extent_fn: Pointer, extra_state: Pointer), Blame::NoFile,
    file::representation::register_datarep::<A>(Text::new("datarep", datarep)?, Callback::new("read_conversion_fn", read_conversion_fn), Callback::new("write_conversion_fn", write_conversion_fn), Callback::new("dtype_file_extent_fn", dtype_file_extent_fn), Address::new("extra_state", extra_state)));
running!(MPI_Register_datarep_c(datarep: *mut u8, read_conversion_fn: Pointer, write_conversion_fn: Pointer, dtype_file_extent_fn: Pointer, extra_state: Pointer), Blame::NoFile,
    file::representation::register_datarep::<A>(Text::new("datarep", datarep)?, Callback::large("read_conversion_fn", read_conversion_fn), Callback::large("write_conversion_fn", write_conversion_fn), Callback::new("dtype_file_extent_fn", dtype_file_extent_fn), Address::new("extra_state", extra_state)));

// Info objects
anytime!(MPI_Info_create(info: *mut H), Blame::Process,
    environment::info::info_create::<A>(OutHandle::<A, object::Info>::new("info", info)?));
anytime!(MPI_Info_create_env(argc: i32, argv: *mut Pointer, info: *mut H), Blame::Process,
    environment::info::info_create_env::<A>(Length::new("argc", argc), Array::new("argv", argv), OutHandle::<A, object::Info>::new("info", info)?));
anytime!(MPI_Info_delete(info: H, key: *mut u8), Blame::Process,
    environment::info::info_delete::<A>(Handle::<A, object::Info>::new("info", info), Text::new("key", key)?));
anytime!(MPI_Info_dup(info: H, newinfo: *mut H), Blame::Process,
    environment::info::info_dup::<A>(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Info>::new("newinfo", newinfo)?));
anytime!(MPI_Info_free(info: *mut H), Blame::Process,
    environment::info::info_free::<A>(OutHandle::<A, object::Info>::new("info", info)?));
anytime!(MPI_Info_get(info: H, key: *mut u8, valuelen: i32, value: *mut u8, flag: *mut i32), Blame::Process,
    environment::info::info_get::<A>(Handle::<A, object::Info>::new("info", info), Text::new("key", key)?, Length::new("valuelen", valuelen), OutText::new("value", value)?, Out::new("flag", flag)?));
anytime!(MPI_Info_get_nkeys(info: H, nkeys: *mut i32), Blame::Process,
    environment::info::info_get_nkeys::<A>(Handle::<A, object::Info>::new("info", info), Out::new("nkeys", nkeys)?));
anytime!(MPI_Info_get_nthkey(info: H, n: i32, key: *mut u8), Blame::Process,
    environment::info::info_get_nthkey::<A>(Handle::<A, object::Info>::new("info", info), Length::new("n", n), OutText::new("key", key)?));
anytime!(MPI_Info_get_string(info: H, key: *mut u8, buflen: *mut i32, value: *mut u8, flag: *mut i32), Blame::Process,
    environment::info::info_get_string::<A>(Handle::<A, object::Info>::new("info", info), Text::new("key", key)?, Out::new("buflen", buflen)?, TextRoom::new("value", value)?, Out::new("flag", flag)?));
anytime!(MPI_Info_get_valuelen(info: H, key: *mut u8, valuelen: *mut i32, flag: *mut i32), Blame::Process,
    environment::info::info_get_valuelen::<A>(Handle::<A, object::Info>::new("info", info), Text::new("key", key)?, Out::new("valuelen", valuelen)?, Out::new("flag", flag)?));
anytime!(MPI_Info_set(info: H, key: *mut u8, value: *mut u8), Blame::Process,
    environment::info::info_set::<A>(Handle::<A, object::Info>::new("info", info), Text::new("key", key)?, Text::new("value", value)?));

// One-sided communication
quick!(MPI_Accumulate(origin_addr: *mut u8, origin_count: i32, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i32, target_datatype: H, op: H, win: H), Blame::Win(win), [Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Op>::new("op", op)],
    |is_plain| window::access::accumulate::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::new("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)).plain_if(is_plain), Rank::new("target_rank", target_rank), target_disp, Count::new("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Win>::new("win", win)));
running!(MPI_Accumulate_c(origin_addr: *mut u8, origin_count: i64, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i64, target_datatype: H, op: H, win: H), Blame::Win(win),
    window::access::accumulate::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::large("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::large("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Win>::new("win", win)));
quick!(MPI_Compare_and_swap(origin_addr: *mut u8, compare_addr: *mut u8, result_addr: *mut u8, datatype: H, target_rank: i32, target_disp: i64, win: H), Blame::Win(win), [Handle::<A, object::Datatype>::new("datatype", datatype)],
    |is_plain| window::access::compare_and_swap::<A>(Address::new("origin_addr", origin_addr), Address::new("compare_addr", compare_addr), Address::new("result_addr", result_addr), Handle::<A, object::Datatype>::new("datatype", datatype), Rank::new("target_rank", target_rank), target_disp, Handle::<A, object::Win>::new("win", win)));
quick!(MPI_Fetch_and_op(origin_addr: *mut u8, result_addr: *mut u8, datatype: H, target_rank: i32, target_disp: i64, op: H, win: H), Blame::Win(win), [Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op)],
    |is_plain| window::access::fetch_and_op::<A>(Address::new("origin_addr", origin_addr), Address::new("result_addr", result_addr), Handle::<A, object::Datatype>::new("datatype", datatype), Rank::new("target_rank", target_rank), target_disp, Handle::<A, object::Op>::new("op", op), Handle::<A, object::Win>::new("win", win)));
quick!(MPI_Get(origin_addr: *mut u8, origin_count: i32, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i32, target_datatype: H, win: H), Blame::Win(win), [Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype), Handle::<A, object::Datatype>::new("target_datatype", target_datatype)],
    |is_plain| window::access::get::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::new("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)).plain_if(is_plain), Rank::new("target_rank", target_rank), target_disp, Count::new("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Win>::new("win", win)));
running!(MPI_Get_c(origin_addr: *mut u8, origin_count: i64, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i64, target_datatype: H, win: H), Blame::Win(win),
    window::access::get::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::large("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::large("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Win>::new("win", win)));
quick!(MPI_Get_accumulate(origin_addr: *mut u8, origin_count: i32, origin_datatype: H, result_addr: *mut u8, result_count: i32, result_datatype: H, target_rank: i32, target_disp: i64, target_count: i32, target_datatype: H, op: H, win: H), Blame::Win(win), [Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype), Handle::<A, object::Datatype>::new("result_datatype", result_datatype), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Op>::new("op", op)],
    |is_plain| window::access::get_accumulate::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::new("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)).plain_if(is_plain), Data::new(Address::new("result_addr", result_addr), Count::new("result_count", result_count), Handle::<A, object::Datatype>::new("result_datatype", result_datatype)).plain_if(is_plain), Rank::new("target_rank", target_rank), target_disp, Count::new("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Win>::new("win", win)));
running!(MPI_Get_accumulate_c(origin_addr: *mut u8, origin_count: i64, origin_datatype: H, result_addr: *mut u8, result_count: i64, result_datatype: H, target_rank: i32, target_disp: i64, target_count: i64, target_datatype: H, op: H, win: H), Blame::Win(win),
    window::access::get_accumulate::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::large("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Data::new(Address::new("result_addr", result_addr), Count::large("result_count", result_count), Handle::<A, object::Datatype>::new("result_datatype", result_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::large("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Win>::new("win", win)));
quick!(MPI_Put(origin_addr: *mut u8, origin_count: i32, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i32, target_datatype: H, win: H), Blame::Win(win), [Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype), Handle::<A, object::Datatype>::new("target_datatype", target_datatype)],
    |is_plain| window::access::put::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::new("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)).plain_if(is_plain), Rank::new("target_rank", target_rank), target_disp, Count::new("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Win>::new("win", win)));
running!(MPI_Put_c(origin_addr: *mut u8, origin_count: i64, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i64, target_datatype: H, win: H), Blame::Win(win),
    window::access::put::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::large("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::large("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Win>::new("win", win)));
running!(MPI_Raccumulate(origin_addr: *mut u8, origin_count: i32, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i32, target_datatype: H, op: H, win: H, request: *mut H), Blame::Win(win),
    window::access::raccumulate::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::new("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::new("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Win>::new("win", win), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Raccumulate_c(origin_addr: *mut u8, origin_count: i64, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i64, target_datatype: H, op: H, win: H, request: *mut H), Blame::Win(win),
    window::access::raccumulate::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::large("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::large("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Win>::new("win", win), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Rget(origin_addr: *mut u8, origin_count: i32, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i32, target_datatype: H, win: H, request: *mut H), Blame::Win(win),
    window::access::rget::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::new("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::new("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Win>::new("win", win), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Rget_c(origin_addr: *mut u8, origin_count: i64, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i64, target_datatype: H, win: H, request: *mut H), Blame::Win(win),
    window::access::rget::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::large("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::large("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Win>::new("win", win), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Rget_accumulate(origin_addr: *mut u8, origin_count: i32, origin_datatype: H, result_addr: *mut u8, result_count: i32, result_datatype: H, target_rank: i32, target_disp: i64, target_count: i32, target_datatype: H, op: H, win: H, request: *mut H), Blame::Win(win),
    window::access::rget_accumulate::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::new("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Data::new(Address::new("result_addr", result_addr), Count::new("result_count", result_count), Handle::<A, object::Datatype>::new("result_datatype", result_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::new("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Win>::new("win", win), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Rget_accumulate_c(origin_addr: *mut u8, origin_count: i64, origin_datatype: H, result_addr: *mut u8, result_count: i64, result_datatype: H, target_rank: i32, target_disp: i64, target_count: i64, target_datatype: H, op: H, win: H, request: *mut H), Blame::Win(win),
    window::access::rget_accumulate::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::large("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Data::new(Address::new("result_addr", result_addr), Count::large("result_count", result_count), Handle::<A, object::Datatype>::new("result_datatype", result_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::large("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Win>::new("win", win), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Rput(origin_addr: *mut u8, origin_count: i32, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i32, target_datatype: H, win: H, request: *mut H), Blame::Win(win),
    window::access::rput::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::new("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::new("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Win>::new("win", win), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Rput_c(origin_addr: *mut u8, origin_count: i64, origin_datatype: H, target_rank: i32, target_disp: i64, target_count: i64, target_datatype: H, win: H, request: *mut H), Blame::Win(win),
    window::access::rput::<A>(Data::new(Address::new("origin_addr", origin_addr), Count::large("origin_count", origin_count), Handle::<A, object::Datatype>::new("origin_datatype", origin_datatype)), Rank::new("target_rank", target_rank), target_disp, Count::large("target_count", target_count), Handle::<A, object::Datatype>::new("target_datatype", target_datatype), Handle::<A, object::Win>::new("win", win), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Win_allocate(size: i64, disp_unit: i32, info: H, comm: H, baseptr: *mut u8, win: *mut H), Blame::Comm(comm),
    window::create::win_allocate::<A>(size, disp_unit.into(), Handle::<A, object::Info>::new("info", info), Handle::<A, object::Comm>::new("comm", comm), OutPointer::new("baseptr", baseptr)?, OutHandle::<A, object::Win>::new("win", win)?));
running!(MPI_Win_allocate_c(size: i64, disp_unit: i64, info: H, comm: H, baseptr: *mut u8, win: *mut H), Blame::Comm(comm),
    window::create::win_allocate::<A>(size, disp_unit, Handle::<A, object::Info>::new("info", info), Handle::<A, object::Comm>::new("comm", comm), OutPointer::new("baseptr", baseptr)?, OutHandle::<A, object::Win>::new("win", win)?));
running!(MPI_Win_allocate_shared(size: i64, disp_unit: i32, info: H, comm: H, baseptr: *mut u8, win: *mut H), Blame::Comm(comm),
    window::create::win_allocate_shared::<A>(size, disp_unit.into(), Handle::<A, object::Info>::new("info", info), Handle::<A, object::Comm>::new("comm", comm), OutPointer::new("baseptr", baseptr)?, OutHandle::<A, object::Win>::new("win", win)?));
running!(MPI_Win_allocate_shared_c(size: i64, disp_unit: i64, info: H, comm: H, baseptr: *mut u8, win: *mut H), Blame::Comm(comm),
    window::create::win_allocate_shared::<A>(size, disp_unit, Handle::<A, object::Info>::new("info", info), Handle::<A, object::Comm>::new("comm", comm), OutPointer::new("baseptr", baseptr)?, OutHandle::<A, object::Win>::new("win", win)?));
running!(MPI_Win_attach(win: H, base: Pointer, size: i64), Blame::Win(win),
    window::create::win_attach::<A>(Handle::<A, object::Win>::new("win", win), Address::new("base", base), size));
running!(MPI_Win_complete(win: H), Blame::Win(win),
    window::epoch::win_complete::<A>(Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_create(base: Pointer, size: i64, disp_unit: i32, info: H, comm: H, win: *mut H), Blame::Comm(comm),
    window::create::win_create::<A>(Address::new("base", base), size, disp_unit.into(), Handle::<A, object::Info>::new("info", info), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Win>::new("win", win)?));
running!(MPI_Win_create_c(base: Pointer, size: i64, disp_unit: i64, info: H, comm: H, win: *mut H), Blame::Comm(comm),
    window::create::win_create::<A>(Address::new("base", base), size, disp_unit, Handle::<A, object::Info>::new("info", info), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Win>::new("win", win)?));
running!(MPI_Win_create_dynamic(info: H, comm: H, win: *mut H), Blame::Comm(comm),
    window::create::win_create_dynamic::<A>(Handle::<A, object::Info>::new("info", info), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Win>::new("win", win)?));
running!(MPI_Win_detach(win: H, base: *mut u8), Blame::Win(win),
    window::create::win_detach::<A>(Handle::<A, object::Win>::new("win", win), Address::new("base", base)));
running!(MPI_Win_fence(assert: i32, win: H), Blame::Win(win),
    window::epoch::win_fence::<A>(assert, Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_flush(rank: i32, win: H), Blame::Win(win),
    window::epoch::win_flush::<A>(rank, Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_flush_all(win: H), Blame::Win(win),
    window::epoch::win_flush_all::<A>(Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_flush_local(rank: i32, win: H), Blame::Win(win),
    window::epoch::win_flush_local::<A>(rank, Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_flush_local_all(win: H), Blame::Win(win),
    window::epoch::win_flush_local_all::<A>(Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_free(win: *mut H), Blame::at(win, Blame::Win),
    window::create::win_free::<A>(OutHandle::<A, object::Win>::new("win", win)?));
running!(MPI_Win_get_group(win: H, group: *mut H), Blame::Win(win),
    window::query::win_get_group::<A>(Handle::<A, object::Win>::new("win", win), OutHandle::<A, object::Group>::new("group", group)?));
running!(MPI_Win_get_info(win: H, info_used: *mut H), Blame::Win(win),
    window::query::win_get_info::<A>(Handle::<A, object::Win>::new("win", win), OutHandle::<A, object::Info>::new("info_used", info_used)?));
running!(MPI_Win_lock(lock_type: i32, rank: i32, assert: i32, win: H), Blame::Win(win),
    window::epoch::win_lock::<A>(lock_type, rank, assert, Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_lock_all(assert: i32, win: H), Blame::Win(win),
    window::epoch::win_lock_all::<A>(assert, Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_post(group: H, assert: i32, win: H), Blame::Win(win),
    window::epoch::win_post::<A>(Handle::<A, object::Group>::new("group", group), assert, Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_set_info(win: H, info: H), Blame::Win(win),
    window::query::win_set_info::<A>(Handle::<A, object::Win>::new("win", win), Handle::<A, object::Info>::new("info", info)));
running!(MPI_Win_shared_query(win: H, rank: i32, size: *mut i64, disp_unit: *mut i32, baseptr: *mut u8), Blame::Win(win),
    window::query::win_shared_query::<A>(Handle::<A, object::Win>::new("win", win), rank, Out::new("size", size)?, OutCount::new("disp_unit", disp_unit)?, OutPointer::new("baseptr", baseptr)?));
running!(MPI_Win_shared_query_c(win: H, rank: i32, size: *mut i64, disp_unit: *mut i64, baseptr: *mut u8), Blame::Win(win),
    window::query::win_shared_query::<A>(Handle::<A, object::Win>::new("win", win), rank, Out::new("size", size)?, OutCount::large("disp_unit", disp_unit)?, OutPointer::new("baseptr", baseptr)?));
running!(MPI_Win_start(group: H, assert: i32, win: H), Blame::Win(win),
    window::epoch::win_start::<A>(Handle::<A, object::Group>::new("group", group), assert, Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_sync(win: H), Blame::Win(win),
    window::epoch::win_sync::<A>(Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_test(win: H, flag: *mut i32), Blame::Win(win),
    window::epoch::win_test::<A>(Handle::<A, object::Win>::new("win", win), Out::new("flag", flag)?));
running!(MPI_Win_unlock(rank: i32, win: H), Blame::Win(win),
    window::epoch::win_unlock::<A>(rank, Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_unlock_all(win: H), Blame::Win(win),
    window::epoch::win_unlock_all::<A>(Handle::<A, object::Win>::new("win", win)));
running!(MPI_Win_wait(win: H), Blame::Win(win),
    window::epoch::win_wait::<A>(Handle::<A, object::Win>::new("win", win)));

// Partitioned communication
running!(MPI_Parrived(request: H, partition: i32, flag: *mut i32), Blame::Process,
    partitioned::parrived::<A>(Handle::<A, object::Request>::new("request", request), partition, Out::new("flag", flag)?));
running!(MPI_Pready(partition: i32, request: H), Blame::Process,
    partitioned::pready::<A>(partition, Handle::<A, object::Request>::new("request", request)));
running!(MPI_Pready_list(length: i32, array_of_partitions: *mut i32, request: H), Blame::Process,
    partitioned::pready_list::<A>(Array::new("array_of_partitions", array_of_partitions).sized(Length::new("length", length).get()?)?, Handle::<A, object::Request>::new("request", request)));
running!(MPI_Pready_range(partition_low: i32, partition_high: i32, request: H), Blame::Process,
    partitioned::pready_range::<A>(partition_low, partition_high, Handle::<A, object::Request>::new("request", request)));
running!(MPI_Precv_init(buf: *mut u8, partitions: i32, count: i64, datatype: H, source: i32, tag: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    partitioned::precv_init::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Length::new("partitions", partitions), Rank::new("source", source), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Psend_init(buf: *mut u8, partitions: i32, count: i64, datatype: H, dest: i32, tag: i32, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    partitioned::psend_init::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Length::new("partitions", partitions), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?));

// Point-to-point communication
running!(MPI_Bsend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Bsend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Bsend_init(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Bsend_init_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Buffer_attach(buffer: Pointer, size: i32), Blame::Process,
    buffered::buffer_attach::<A>(Address::new("buffer", buffer), Size::new("size", size)));
running!(MPI_Buffer_attach_c(buffer: Pointer, size: i64), Blame::Process,
    buffered::buffer_attach::<A>(Address::new("buffer", buffer), Size::large("size", size)));
running!(MPI_Buffer_detach(buffer_addr: *mut u8, size: *mut i32), Blame::Process,
    buffered::buffer_detach::<A>(OutPointer::new("buffer_addr", buffer_addr)?, OutCount::new("size", size)?));
running!(MPI_Buffer_detach_c(buffer_addr: *mut u8, size: *mut i64), Blame::Process,
    buffered::buffer_detach::<A>(OutPointer::new("buffer_addr", buffer_addr)?, OutCount::large("size", size)?));
running!(MPI_Buffer_flush(), Blame::Process,
    buffered::buffer_flush());
running!(MPI_Buffer_iflush(request: *mut H), Blame::Process,
    buffered::buffer_iflush::<A>(OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Cancel(request: *mut H), Blame::Process,
    completion::cancel::<A>(OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Comm_attach_buffer(comm: H, buffer: Pointer, size: i32), Blame::Comm(comm),
    buffered::comm_attach_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm), Address::new("buffer", buffer), Size::new("size", size)));
running!(MPI_Comm_attach_buffer_c(comm: H, buffer: Pointer, size: i64), Blame::Comm(comm),
    buffered::comm_attach_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm), Address::new("buffer", buffer), Size::large("size", size)));
running!(MPI_Comm_detach_buffer(comm: H, buffer_addr: *mut u8, size: *mut i32), Blame::Comm(comm),
    buffered::comm_detach_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm), OutPointer::new("buffer_addr", buffer_addr)?, OutCount::new("size", size)?));
running!(MPI_Comm_detach_buffer_c(comm: H, buffer_addr: *mut u8, size: *mut i64), Blame::Comm(comm),
    buffered::comm_detach_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm), OutPointer::new("buffer_addr", buffer_addr)?, OutCount::large("size", size)?));
running!(MPI_Comm_flush_buffer(comm: H), Blame::Comm(comm),
    buffered::comm_flush_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Comm_iflush_buffer(comm: H, request: *mut H), Blame::Comm(comm),
    buffered::comm_iflush_buffer::<A>(Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Get_count(status: *mut <A as Abi>::Status, datatype: H, count: *mut i32), Blame::Process,
    status::get_count::<A>(InStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::new("count", count)?));
running!(MPI_Get_count_c(status: *mut <A as Abi>::Status, datatype: H, count: *mut i64), Blame::Process,
    status::get_count::<A>(InStatus::new("status", status)?, Handle::<A, object::Datatype>::new("datatype", datatype), OutCount::large("count", count)?));
running!(MPI_Ibsend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Ibsend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Buffered, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Improbe(source: i32, tag: i32, comm: H, flag: *mut i32, message: *mut H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    receive::improbe::<A>(Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), Out::new("flag", flag)?, OutHandle::<A, object::Message>::new("message", message)?, OutStatus::new("status", status)?));
running!(MPI_Imrecv(buf: *mut u8, count: i32, datatype: H, message: *mut H, request: *mut H), Blame::Process,
    receive::imrecv::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Message>::new("message", message)?, OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Imrecv_c(buf: *mut u8, count: i64, datatype: H, message: *mut H, request: *mut H), Blame::Process,
    receive::imrecv::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Message>::new("message", message)?, OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Iprobe(source: i32, tag: i32, comm: H, flag: *mut i32, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    receive::iprobe::<A>(Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), Out::new("flag", flag)?, OutStatus::new("status", status)?));
quick!(MPI_Irecv(buf: *mut u8, count: i32, datatype: H, source: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("datatype", datatype)],
    |is_plain| receive::irecv::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)).plain_if(is_plain), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Irecv_c(buf: *mut u8, count: i64, datatype: H, source: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    receive::irecv::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Irsend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Irsend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
quick!(MPI_Isend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("datatype", datatype)],
    |is_plain| send::nonblocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)).plain_if(is_plain), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Isend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Isendrecv(sendbuf: *mut u8, sendcount: i32, sendtype: H, dest: i32, sendtag: i32, recvbuf: *mut u8, recvcount: i32, recvtype: H, source: i32, recvtag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::isendrecv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Isendrecv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, dest: i32, sendtag: i32, recvbuf: *mut u8, recvcount: i64, recvtype: H, source: i32, recvtag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::isendrecv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Isendrecv_replace(buf: *mut u8, count: i32, datatype: H, dest: i32, sendtag: i32, source: i32, recvtag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::isendrecv_replace::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Isendrecv_replace_c(buf: *mut u8, count: i64, datatype: H, dest: i32, sendtag: i32, source: i32, recvtag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::isendrecv_replace::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Issend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Issend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::nonblocking_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Mprobe(source: i32, tag: i32, comm: H, message: *mut H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    receive::mprobe::<A>(Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Message>::new("message", message)?, OutStatus::new("status", status)?));
running!(MPI_Mrecv(buf: *mut u8, count: i32, datatype: H, message: *mut H, status: *mut <A as Abi>::Status), Blame::Process,
    receive::mrecv::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Message>::new("message", message)?, OutStatus::new("status", status)?));
running!(MPI_Mrecv_c(buf: *mut u8, count: i64, datatype: H, message: *mut H, status: *mut <A as Abi>::Status), Blame::Process,
    receive::mrecv::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), OutHandle::<A, object::Message>::new("message", message)?, OutStatus::new("status", status)?));
running!(MPI_Probe(source: i32, tag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    receive::probe::<A>(Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
quick!(MPI_Recv(buf: *mut u8, count: i32, datatype: H, source: i32, tag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("datatype", datatype)],
    |is_plain| receive::recv::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)).plain_if(is_plain), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(MPI_Recv_c(buf: *mut u8, count: i64, datatype: H, source: i32, tag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    receive::recv::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(MPI_Recv_init(buf: *mut u8, count: i32, datatype: H, source: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    receive::recv_init::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Recv_init_c(buf: *mut u8, count: i64, datatype: H, source: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    receive::recv_init::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Request_free(request: *mut H), Blame::Process,
    completion::request_free::<A>(OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Request_get_status(request: H, flag: *mut i32, status: *mut <A as Abi>::Status), Blame::Process,
    completion::request_get_status::<A>(Handle::<A, object::Request>::new("request", request), Out::new("flag", flag)?, OutStatus::new("status", status)?));
running!(MPI_Request_get_status_all(count: i32, array_of_requests: *mut H, flag: *mut i32, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::look_at_all::<A>(Completion::Peek, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, Out::new("flag", flag)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("count", count).get()?)?));
running!(MPI_Request_get_status_any(count: i32, array_of_requests: *mut H, index: *mut i32, flag: *mut i32, status: *mut <A as Abi>::Status), Blame::Process,
    completion::look_at_any::<A>(Completion::Peek, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, Out::new("index", index)?, Out::new("flag", flag)?, OutStatus::new("status", status)?));
running!(MPI_Request_get_status_some(incount: i32, array_of_requests: *mut H, outcount: *mut i32, array_of_indices: *mut i32, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::complete_some::<A>(Completion::Peek, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("incount", incount).get()?)?, Out::new("outcount", outcount)?, Array::new("array_of_indices", array_of_indices).sized(Count::new("incount", incount).get()?)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("incount", incount).get()?)?));
running!(MPI_Rsend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Rsend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Rsend_init(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Rsend_init_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
quick!(MPI_Send(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("datatype", datatype)],
    |is_plain| send::blocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)).plain_if(is_plain), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Send_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Send_init(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Send_init_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Standard, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
quick!(MPI_Sendrecv(sendbuf: *mut u8, sendcount: i32, sendtype: H, dest: i32, sendtag: i32, recvbuf: *mut u8, recvcount: i32, recvtype: H, source: i32, recvtag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm), [Handle::<A, object::Datatype>::new("sendtype", sendtype), Handle::<A, object::Datatype>::new("recvtype", recvtype)],
    |is_plain| send::sendrecv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)).plain_if(is_plain), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)).plain_if(is_plain), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(MPI_Sendrecv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, dest: i32, sendtag: i32, recvbuf: *mut u8, recvcount: i64, recvtype: H, source: i32, recvtag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    send::sendrecv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(MPI_Sendrecv_replace(buf: *mut u8, count: i32, datatype: H, dest: i32, sendtag: i32, source: i32, recvtag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    send::sendrecv_replace::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(MPI_Sendrecv_replace_c(buf: *mut u8, count: i64, datatype: H, dest: i32, sendtag: i32, source: i32, recvtag: i32, comm: H, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    send::sendrecv_replace::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("sendtag", sendtag), Source::new("source", source), RecvTag::new("recvtag", recvtag), Handle::<A, object::Comm>::new("comm", comm), OutStatus::new("status", status)?));
running!(MPI_Session_attach_buffer(session: H, buffer: Pointer, size: i32), Blame::Session(session),
    buffered::session_attach_buffer::<A>(Handle::<A, object::Session>::new("session", session), Address::new("buffer", buffer), Size::new("size", size)));
running!(MPI_Session_attach_buffer_c(session: H, buffer: Pointer, size: i64), Blame::Session(session),
    buffered::session_attach_buffer::<A>(Handle::<A, object::Session>::new("session", session), Address::new("buffer", buffer), Size::large("size", size)));
running!(MPI_Session_detach_buffer(session: H, buffer_addr: *mut u8, size: *mut i32), Blame::Session(session),
    buffered::session_detach_buffer::<A>(Handle::<A, object::Session>::new("session", session), OutPointer::new("buffer_addr", buffer_addr)?, OutCount::new("size", size)?));
running!(MPI_Session_detach_buffer_c(session: H, buffer_addr: *mut u8, size: *mut i64), Blame::Session(session),
    buffered::session_detach_buffer::<A>(Handle::<A, object::Session>::new("session", session), OutPointer::new("buffer_addr", buffer_addr)?, OutCount::large("size", size)?));
running!(MPI_Session_flush_buffer(session: H), Blame::Session(session),
    buffered::session_flush_buffer::<A>(Handle::<A, object::Session>::new("session", session)));
running!(MPI_Session_iflush_buffer(session: H, request: *mut H), Blame::Session(session),
    buffered::session_iflush_buffer::<A>(Handle::<A, object::Session>::new("session", session), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Ssend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Ssend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H), Blame::Comm(comm),
    send::blocking_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm)));
running!(MPI_Ssend_init(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Ssend_init_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, request: *mut H), Blame::Comm(comm),
    send::persistent_send::<A>(SendMode::Synchronous, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Start(request: *mut H), Blame::Process,
    completion::start::<A>(OutHandle::<A, object::Request>::new("request", request)?));
running!(MPI_Startall(count: i32, array_of_requests: *mut H), Blame::Process,
    completion::startall::<A>(HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?));
running!(MPI_Status_get_error(status: *mut <A as Abi>::Status, error: *mut i32), Blame::Process,
    status::status_get_error::<A>(InStatus::new("status", status)?, Out::new("error", error)?));
running!(MPI_Status_get_source(status: *mut <A as Abi>::Status, source: *mut i32), Blame::Process,
    status::status_get_source::<A>(InStatus::new("status", status)?, Out::new("source", source)?));
running!(MPI_Status_get_tag(status: *mut <A as Abi>::Status, tag: *mut i32), Blame::Process,
    status::status_get_tag::<A>(InStatus::new("status", status)?, Out::new("tag", tag)?));
running!(MPI_Status_set_error(status: *mut <A as Abi>::Status, error: i32), Blame::Process,
    status::status_set_error::<A>(OutStatus::new("status", status)?, error));
running!(MPI_Status_set_source(status: *mut <A as Abi>::Status, source: i32), Blame::Process,
    status::status_set_source::<A>(OutStatus::new("status", status)?, source));
running!(MPI_Status_set_tag(status: *mut <A as Abi>::Status, tag: i32), Blame::Process,
    status::status_set_tag::<A>(OutStatus::new("status", status)?, tag));
running!(MPI_Test(request: *mut H, flag: *mut i32, status: *mut <A as Abi>::Status), Blame::Process,
    completion::test::<A>(OutHandle::<A, object::Request>::new("request", request)?, Out::new("flag", flag)?, OutStatus::new("status", status)?));
running!(MPI_Test_cancelled(status: *mut <A as Abi>::Status, flag: *mut i32), Blame::Process,
    status::test_cancelled::<A>(InStatus::new("status", status)?, Out::new("flag", flag)?));
running!(MPI_Testall(count: i32, array_of_requests: *mut H, flag: *mut i32, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::look_at_all::<A>(Completion::Test, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, Out::new("flag", flag)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("count", count).get()?)?));
running!(MPI_Testany(count: i32, array_of_requests: *mut H, index: *mut i32, flag: *mut i32, status: *mut <A as Abi>::Status), Blame::Process,
    completion::look_at_any::<A>(Completion::Test, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, Out::new("index", index)?, Out::new("flag", flag)?, OutStatus::new("status", status)?));
running!(MPI_Testsome(incount: i32, array_of_requests: *mut H, outcount: *mut i32, array_of_indices: *mut i32, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::complete_some::<A>(Completion::Test, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("incount", incount).get()?)?, Out::new("outcount", outcount)?, Array::new("array_of_indices", array_of_indices).sized(Count::new("incount", incount).get()?)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("incount", incount).get()?)?));
running!(MPI_Wait(request: *mut H, status: *mut <A as Abi>::Status), Blame::Process,
    completion::wait::<A>(OutHandle::<A, object::Request>::new("request", request)?, OutStatus::new("status", status)?));
running!(MPI_Waitall(count: i32, array_of_requests: *mut H, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::waitall::<A>(HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("count", count).get()?)?));
running!(MPI_Waitany(count: i32, array_of_requests: *mut H, index: *mut i32, status: *mut <A as Abi>::Status), Blame::Process,
    completion::waitany::<A>(HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("count", count).get()?)?, Out::new("index", index)?, OutStatus::new("status", status)?));
running!(MPI_Waitsome(incount: i32, array_of_requests: *mut H, outcount: *mut i32, array_of_indices: *mut i32, array_of_statuses: *mut <A as Abi>::Status), Blame::Process,
    completion::complete_some::<A>(Completion::Wait, HandleArray::<A, object::Request>::new("array_of_requests", array_of_requests).sized(Count::new("incount", incount).get()?)?, Out::new("outcount", outcount)?, Array::new("array_of_indices", array_of_indices).sized(Count::new("incount", incount).get()?)?, StatusArray::new("array_of_statuses", array_of_statuses).sized(Count::new("incount", incount).get()?)?));

// Process creation and sessions
running!(MPI_Close_port(port_name: *mut u8), Blame::Process,
    dynamic::close_port(Text::new("port_name", port_name)?));
running!(MPI_Comm_accept(port_name: *mut u8, info: H, root: i32, comm: H, newcomm: *mut H), Blame::Comm(comm),
    dynamic::comm_accept::<A>(Address::new("port_name", port_name), Handle::<A, object::Info>::new("info", info), root, Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPI_Comm_connect(port_name: *mut u8, info: H, root: i32, comm: H, newcomm: *mut H), Blame::Comm(comm),
    dynamic::comm_connect::<A>(Address::new("port_name", port_name), Handle::<A, object::Info>::new("info", info), root, Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPI_Comm_disconnect(comm: *mut H), Blame::at(comm, Blame::Comm),
    communicator::create::comm_disconnect::<A>(OutHandle::<A, object::Comm>::new("comm", comm)?));
running!(MPI_Comm_get_parent(parent: *mut H), Blame::Process,
    dynamic::comm_get_parent::<A>(OutHandle::<A, object::Comm>::new("parent", parent)?));
running!(MPI_Comm_join(fd: i32, intercomm: *mut H), Blame::Process,
    dynamic::comm_join::<A>(fd, OutHandle::<A, object::Comm>::new("intercomm", intercomm)?));
running!(MPI_Comm_spawn(command: *mut u8, argv: *mut Pointer, maxprocs: i32, info: H, root: i32, comm: H, intercomm: *mut H, array_of_errcodes: *mut i32), Blame::Comm(comm),
    dynamic::comm_spawn::<A>(Address::new("command", command), Array::new("argv", argv), maxprocs, Handle::<A, object::Info>::new("info", info), root, Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Comm>::new("intercomm", intercomm)?, Array::new("array_of_errcodes", array_of_errcodes)));
running!(MPI_Comm_spawn_multiple(count: i32, array_of_commands: *mut Pointer, array_of_argv: *mut Pointer, array_of_maxprocs: *mut i32, array_of_info: *mut H, root: i32, comm: H, intercomm: *mut H, array_of_errcodes: *mut i32), Blame::Comm(comm),
    dynamic::comm_spawn_multiple::<A>(Length::new("count", count), Array::new("array_of_commands", array_of_commands), Array::new("array_of_argv", array_of_argv), Array::new("array_of_maxprocs", array_of_maxprocs), HandleArray::<A, object::Info>::new("array_of_info", array_of_info), root, Handle::<A, object::Comm>::new("comm", comm), OutHandle::<A, object::Comm>::new("intercomm", intercomm)?, Array::new("array_of_errcodes", array_of_errcodes)));
running!(MPI_Group_from_session_pset(session: H, pset_name: *mut u8, newgroup: *mut H), Blame::Session(session),
    environment::session::group_from_session_pset::<A>(Handle::<A, object::Session>::new("session", session), Text::new("pset_name", pset_name)?, OutHandle::<A, object::Group>::new("newgroup", newgroup)?));
running!(MPI_Lookup_name(service_name: *mut u8, info: H, port_name: *mut u8), Blame::Process,
    dynamic::lookup_name::<A>(Text::new("service_name", service_name)?, Handle::<A, object::Info>::new("info", info), OutText::new("port_name", port_name)?));
running!(MPI_Open_port(info: H, port_name: *mut u8), Blame::Process,
    dynamic::open_port::<A>(Handle::<A, object::Info>::new("info", info), OutText::new("port_name", port_name)?));
running!(MPI_Publish_name(service_name: *mut u8, info: H, port_name: *mut u8), Blame::Process,
    dynamic::publish_name::<A>(Text::new("service_name", service_name)?, Handle::<A, object::Info>::new("info", info), Text::new("port_name", port_name)?));
running!(MPI_Session_finalize(session: *mut H), Blame::at(session, Blame::Session),
    environment::session::session_finalize::<A>(OutHandle::<A, object::Session>::new("session", session)?));
running!(MPI_Session_get_info(session: H, info_used: *mut H), Blame::Session(session),
    environment::session::session_get_info::<A>(Handle::<A, object::Session>::new("session", session), OutHandle::<A, object::Info>::new("info_used", info_used)?));
running!(MPI_Session_get_nth_pset(session: H, info: H, n: i32, pset_len: *mut i32, pset_name: *mut u8), Blame::Session(session),
    environment::session::session_get_nth_pset::<A>(Handle::<A, object::Session>::new("session", session), Handle::<A, object::Info>::new("info", info), Length::new("n", n), Out::new("pset_len", pset_len)?, TextRoom::new("pset_name", pset_name)?));
running!(MPI_Session_get_num_psets(session: H, info: H, npset_names: *mut i32), Blame::Session(session),
    environment::session::session_get_num_psets::<A>(Handle::<A, object::Session>::new("session", session), Handle::<A, object::Info>::new("info", info), Out::new("npset_names", npset_names)?));
running!(MPI_Session_get_pset_info(session: H, pset_name: *mut u8, info: *mut H), Blame::Session(session),
    environment::session::session_get_pset_info::<A>(Handle::<A, object::Session>::new("session", session), Text::new("pset_name", pset_name)?, OutHandle::<A, object::Info>::new("info", info)?));
anytime!(MPI_Session_init(info: H, errhandler: H, session: *mut H), Blame::Handler(errhandler),
    environment::session::session_init::<A>(Handle::<A, object::Info>::new("info", info), Handle::<A, object::Errhandler>::new("errhandler", errhandler), OutHandle::<A, object::Session>::new("session", session)?));
running!(MPI_Unpublish_name(service_name: *mut u8, info: H, port_name: *mut u8), Blame::Process,
    dynamic::unpublish_name::<A>(Text::new("service_name", service_name)?, Handle::<A, object::Info>::new("info", info), Text::new("port_name", port_name)?));

// Progress
export!(MPIX_Async_get_state(async_thing: Pointer) -> Pointer,
    progress::async_get_state(async_thing));
running!(MPIX_Async_spawn(async_thing: Pointer, poll_fn: Pointer, extra_state: Pointer, stream: H), Blame::Process,
    progress::async_spawn::<A>(async_thing, Callback::new("poll_fn", poll_fn), Address::new("extra_state", extra_state), Handle::<A, object::Stream>::new("stream", stream)));
running!(MPIX_Async_start(poll_fn: Pointer, extra_state: Pointer, stream: H), Blame::Process,
    progress::async_start::<A>(Callback::new("poll_fn", poll_fn), Address::new("extra_state", extra_state), Handle::<A, object::Stream>::new("stream", stream)));
running!(MPIX_Grequest_class_allocate(greq_class: i32, extra_state: Pointer, request: *mut H), Blame::Process,
    generalised::grequest_class_allocate::<A>(greq_class, Address::new("extra_state", extra_state), OutHandle::<A, object::Request>::new("request", request)?));
running!(MPIX_Grequest_class_create(query_fn: Pointer, free_fn: Pointer, cancel_fn: Pointer, poll_fn: Pointer, wait_fn: Pointer, greq_class: *mut i32), Blame::Process,
    generalised::grequest_class_create(Callback::new("query_fn", query_fn), Callback::new("free_fn", free_fn), Callback::new("cancel_fn", cancel_fn), Callback::new("poll_fn", poll_fn), Callback::new("wait_fn", wait_fn), Out::new("greq_class", greq_class)?));
running!(MPIX_Grequest_start(query_fn: Pointer, free_fn: Pointer, cancel_fn: Pointer, poll_fn: Pointer, wait_fn: Pointer, extra_state: Pointer, request: *mut H), Blame::Process,
    generalised::grequest_start_polled::<A>(Callback::new("query_fn", query_fn), Callback::new("free_fn", free_fn), Callback::new("cancel_fn", cancel_fn), Callback::new("poll_fn", poll_fn), Callback::new("wait_fn", wait_fn), Address::new("extra_state", extra_state), OutHandle::<A, object::Request>::new("request", request)?));
export!(MPIX_Request_is_complete(request: H) -> i32,
    progress::request_is_complete::<A>(Handle::<A, object::Request>::new("request", request)));
running!(MPIX_Start_progress_thread(stream: H), Blame::Process,
    progress::start_progress_thread::<A>(Handle::<A, object::Stream>::new("stream", stream)));
running!(MPIX_Stop_progress_thread(stream: H), Blame::Process,
    progress::stop_progress_thread::<A>(Handle::<A, object::Stream>::new("stream", stream)));
running!(MPIX_Stream_progress(stream: H), Blame::Process,
    progress::stream_progress::<A>(Handle::<A, object::Stream>::new("stream", stream)));

// Streams
running!(MPIX_Comm_get_stream(comm: H, idx: i32, stream: *mut H), Blame::Comm(comm),
    stream::comm_get_stream::<A>(Handle::<A, object::Comm>::new("comm", comm), Length::new("idx", idx), OutHandle::<A, object::Stream>::new("stream", stream)?));
anytime!(MPIX_GPU_query_support(gpu_type: i32, is_supported: *mut i32), Blame::Process,
    stream::gpu_query_support::<A>(gpu_type, Out::new("is_supported", is_supported)?));
anytime!(MPIX_Info_set_hex(info: H, key: *mut u8, value: *mut u8, value_size: i32), Blame::Process,
    stream::info_set_hex::<A>(Handle::<A, object::Info>::new("info", info), Text::new("key", key)?, Address::new("value", value), Length::new("value_size", value_size)));
export!(MPIX_Query_cuda_support() -> i32,
    stream::query_cuda_support());
export!(MPIX_Query_hip_support() -> i32,
    stream::supports_other_gpu());
export!(MPIX_Query_ze_support() -> i32,
    stream::supports_other_gpu());
running!(MPIX_Stream_comm_create(comm: H, stream: H, newcomm: *mut H), Blame::Comm(comm),
    stream::stream_comm_create::<A>(Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Stream>::new("stream", stream), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPIX_Stream_comm_create_multiplex(comm: H, count: i32, array_of_streams: *mut H, newcomm: *mut H), Blame::Comm(comm),
    stream::stream_comm_create_multiplex::<A>(Handle::<A, object::Comm>::new("comm", comm), HandleArray::<A, object::Stream>::new("array_of_streams", array_of_streams).sized(Length::new("count", count).get()?)?, OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPIX_Stream_create(info: H, stream: *mut H), Blame::Process,
    stream::stream_create::<A>(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Stream>::new("stream", stream)?));
running!(MPIX_Stream_free(stream: *mut H), Blame::Process,
    stream::stream_free::<A>(OutHandle::<A, object::Stream>::new("stream", stream)?));
running!(MPIX_Stream_irecv(buf: *mut u8, count: i32, datatype: H, source: i32, tag: i32, comm: H, source_stream_index: i32, dest_stream_index: i32, request: *mut H), Blame::Comm(comm),
    stream::stream_irecv::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), source_stream_index, dest_stream_index, OutHandle::<A, object::Request>::new("request", request)?));
running!(MPIX_Stream_irecv_c(buf: *mut u8, count: i64, datatype: H, source: i32, tag: i32, comm: H, source_stream_index: i32, dest_stream_index: i32, request: *mut H), Blame::Comm(comm),
    stream::stream_irecv::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), source_stream_index, dest_stream_index, OutHandle::<A, object::Request>::new("request", request)?));
running!(MPIX_Stream_isend(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, source_stream_index: i32, dest_stream_index: i32, request: *mut H), Blame::Comm(comm),
    stream::stream_isend::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), source_stream_index, dest_stream_index, OutHandle::<A, object::Request>::new("request", request)?));
running!(MPIX_Stream_isend_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, source_stream_index: i32, dest_stream_index: i32, request: *mut H), Blame::Comm(comm),
    stream::stream_isend::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), source_stream_index, dest_stream_index, OutHandle::<A, object::Request>::new("request", request)?));
running!(MPIX_Stream_recv(buf: *mut u8, count: i32, datatype: H, source: i32, tag: i32, comm: H, source_stream_index: i32, dest_stream_index: i32, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    stream::stream_recv::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), source_stream_index, dest_stream_index, OutStatus::new("status", status)?));
running!(MPIX_Stream_recv_c(buf: *mut u8, count: i64, datatype: H, source: i32, tag: i32, comm: H, source_stream_index: i32, dest_stream_index: i32, status: *mut <A as Abi>::Status), Blame::Comm(comm),
    stream::stream_recv::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), source_stream_index, dest_stream_index, OutStatus::new("status", status)?));
running!(MPIX_Stream_send(buf: *mut u8, count: i32, datatype: H, dest: i32, tag: i32, comm: H, source_stream_index: i32, dest_stream_index: i32), Blame::Comm(comm),
    stream::stream_send::<A>(Data::new(Address::new("buf", buf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), source_stream_index, dest_stream_index));
running!(MPIX_Stream_send_c(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, source_stream_index: i32, dest_stream_index: i32), Blame::Comm(comm),
    stream::stream_send::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), source_stream_index, dest_stream_index));

// Tool support
anytime!(MPI_Pcontrol(level: i32), Blame::Process,
    environment::process::pcontrol(level));
anytime!(MPI_T_category_changed(update_number: *mut i32), Blame::Nobody,
    tools::category::t_category_changed::<A>(Out::new("update_number", update_number)?));
anytime!(MPI_T_category_get_categories(cat_index: i32, len: i32, indices: *mut i32), Blame::Nobody,
    tools::category::t_category_get_categories::<A>(cat_index, Array::new("indices", indices).sized(Length::new("len", len).get()?)?));
anytime!(MPI_T_category_get_cvars(cat_index: i32, len: i32, indices: *mut i32), Blame::Nobody,
    tools::category::t_category_get_cvars::<A>(cat_index, Array::new("indices", indices).sized(Length::new("len", len).get()?)?));
anytime!(MPI_T_category_get_events(cat_index: i32, len: i32, indices: *mut i32), Blame::Nobody,
    tools::category::t_category_get_events::<A>(cat_index, Array::new("indices", indices).sized(Length::new("len", len).get()?)?));
anytime!(MPI_T_category_get_index(name: *mut u8, cat_index: *mut i32), Blame::Nobody,
    tools::category::t_category_get_index::<A>(Text::new("name", name)?, Out::new("cat_index", cat_index)?));
anytime!(MPI_T_category_get_info(cat_index: i32, name: *mut u8, name_len: *mut i32, desc: *mut u8, desc_len: *mut i32, num_cvars: *mut i32, num_pvars: *mut i32, num_categories: *mut i32), Blame::Nobody,
    tools::category::t_category_get_info::<A>(cat_index, Maybe::new("name", name), Maybe::new("name_len", name_len), Maybe::new("desc", desc), Maybe::new("desc_len", desc_len), Maybe::new("num_cvars", num_cvars), Maybe::new("num_pvars", num_pvars), Maybe::new("num_categories", num_categories)));
anytime!(MPI_T_category_get_num(num_cat: *mut i32), Blame::Nobody,
    tools::category::t_category_get_num::<A>(Out::new("num_cat", num_cat)?));
anytime!(MPI_T_category_get_num_events(cat_index: i32, num_events: *mut i32), Blame::Nobody,
    tools::category::t_category_get_num_events::<A>(cat_index, Out::new("num_events", num_events)?));
anytime!(MPI_T_category_get_pvars(cat_index: i32, len: i32, indices: *mut i32), Blame::Nobody,
    tools::category::t_category_get_pvars::<A>(cat_index, Array::new("indices", indices).sized(Length::new("len", len).get()?)?));
anytime!(MPI_T_cvar_get_index(name: *mut u8, cvar_index: *mut i32), Blame::Nobody,
    tools::control::t_cvar_get_index::<A>(Text::new("name", name)?, Out::new("cvar_index", cvar_index)?));
anytime!(MPI_T_cvar_get_info(cvar_index: i32, name: *mut u8, name_len: *mut i32, verbosity: *mut i32, datatype: *mut H, enumtype: *mut Pointer, desc: *mut u8, desc_len: *mut i32, bind: *mut i32, scope: *mut i32), Blame::Nobody,
    tools::control::t_cvar_get_info::<A>(cvar_index, Maybe::new("name", name), Maybe::new("name_len", name_len), Maybe::new("verbosity", verbosity), Maybe::new("datatype", datatype), Maybe::new("enumtype", enumtype), Maybe::new("desc", desc), Maybe::new("desc_len", desc_len), Maybe::new("bind", bind), Maybe::new("scope", scope)));
anytime!(MPI_T_cvar_get_num(num_cvar: *mut i32), Blame::Nobody,
    tools::control::t_cvar_get_num::<A>(Out::new("num_cvar", num_cvar)?));
anytime!(MPI_T_cvar_handle_alloc(cvar_index: i32, obj_handle: Pointer, handle: *mut Pointer, count: *mut i32), Blame::Nobody,
    tools::control::t_cvar_handle_alloc::<A>(cvar_index, Address::new("obj_handle", obj_handle), Out::new("handle", handle)?, Out::new("count", count)?));
anytime!(MPI_T_cvar_handle_free(handle: *mut Pointer), Blame::Nobody,
    tools::control::t_cvar_handle_free::<A>(Out::new("handle", handle)?));
anytime!(MPI_T_cvar_read(handle: Pointer, buf: *mut u8), Blame::Nobody,
    tools::control::t_cvar_read::<A>(handle, Address::new("buf", buf)));
anytime!(MPI_T_cvar_write(handle: Pointer, buf: *mut u8), Blame::Nobody,
    tools::control::t_cvar_write::<A>(handle, Address::new("buf", buf)));
anytime!(MPI_T_enum_get_info(enumtype: Pointer, num: *mut i32, name: *mut u8, name_len: *mut i32), Blame::Nobody,
    tools::catalogue::t_enum_get_info::<A>(enumtype, Maybe::new("num", num), Maybe::new("name", name), Maybe::new("name_len", name_len)));
anytime!(MPI_T_enum_get_item(enumtype: Pointer, index: i32, value: *mut i32, name: *mut u8, name_len: *mut i32), Blame::Nobody,
    tools::catalogue::t_enum_get_item::<A>(enumtype, index, Maybe::new("value", value), Maybe::new("name", name), Maybe::new("name_len", name_len)));
anytime!(MPI_T_event_callback_get_info(event_registration: Pointer, cb_safety: i32, info_used: *mut H), Blame::Nobody,
    tools::event::t_event_callback_get_info::<A>(event_registration, cb_safety, OutHandle::<A, object::Info>::new("info_used", info_used)?));
anytime!(MPI_T_event_callback_set_info(event_registration: Pointer, cb_safety: i32, info: H), Blame::Nobody,
    tools::event::t_event_callback_set_info::<A>(event_registration, cb_safety, Handle::<A, object::Info>::new("info", info)));
anytime!(MPI_T_event_copy(event_instance: Pointer, buffer: *mut u8), Blame::Nobody,
    tools::event::t_event_copy::<A>(event_instance, Address::new("buffer", buffer)));
anytime!(MPI_T_event_get_index(name: *mut u8, event_index: *mut i32), Blame::Nobody,
    tools::catalogue::t_event_get_index::<A>(Text::new("name", name)?, Out::new("event_index", event_index)?));
anytime!(MPI_T_event_get_info(event_index: i32, name: *mut u8, name_len: *mut i32, verbosity: *mut i32, array_of_datatypes: *mut H, array_of_displacements: *mut i64, num_elements: *mut i32, enumtype: *mut Pointer, info: *mut H, desc: *mut u8, desc_len: *mut i32, bind: *mut i32), Blame::Nobody,
    tools::catalogue::t_event_get_info::<A>(event_index, Maybe::new("name", name), Maybe::new("name_len", name_len), Maybe::new("verbosity", verbosity), HandleArray::<A, object::Datatype>::new("array_of_datatypes", array_of_datatypes), Array::new("array_of_displacements", array_of_displacements), Maybe::new("num_elements", num_elements), Maybe::new("enumtype", enumtype), Maybe::new("info", info), Maybe::new("desc", desc), Maybe::new("desc_len", desc_len), Maybe::new("bind", bind)));
anytime!(MPI_T_event_get_num(num_events: *mut i32), Blame::Nobody,
    tools::catalogue::t_event_get_num::<A>(Out::new("num_events", num_events)?));
anytime!(MPI_T_event_get_source(event_instance: Pointer, source_index: *mut i32), Blame::Nobody,
    tools::event::t_event_get_source::<A>(event_instance, Out::new("source_index", source_index)?));
anytime!(MPI_T_event_get_timestamp(event_instance: Pointer, event_timestamp: *mut i64), Blame::Nobody,
    tools::event::t_event_get_timestamp::<A>(event_instance, Out::new("event_timestamp", event_timestamp)?));
anytime!(MPI_T_event_handle_alloc(event_index: i32, obj_handle: Pointer, info: H, event_registration: *mut Pointer), Blame::Nobody,
    tools::event::t_event_handle_alloc::<A>(event_index, Address::new("obj_handle", obj_handle), Handle::<A, object::Info>::new("info", info), Out::new("event_registration", event_registration)?));
anytime!(MPI_T_event_handle_free(event_registration: Pointer, user_data: Pointer, free_cb_function: Pointer), Blame::Nobody,
    tools::event::t_event_handle_free::<A>(event_registration, Address::new("user_data", user_data), Callback::new("free_cb_function", free_cb_function)));
anytime!(MPI_T_event_handle_get_info(event_registration: Pointer, info_used: *mut H), Blame::Nobody,
    tools::event::t_event_handle_get_info::<A>(event_registration, OutHandle::<A, object::Info>::new("info_used", info_used)?));
anytime!(MPI_T_event_handle_set_info(event_registration: Pointer, info: H), Blame::Nobody,
    tools::event::t_event_handle_set_info::<A>(event_registration, Handle::<A, object::Info>::new("info", info)));
anytime!(MPI_T_event_read(event_instance: Pointer, element_index: i32, buffer: *mut u8), Blame::Nobody,
    tools::event::t_event_read::<A>(event_instance, element_index, Address::new("buffer", buffer)));
anytime!(MPI_T_event_register_callback(event_registration: Pointer, cb_safety: i32, info: H, user_data: Pointer, event_cb_function: Pointer), Blame::Nobody,
    tools::event::t_event_register_callback::<A>(event_registration, cb_safety, Handle::<A, object::Info>::new("info", info), Address::new("user_data", user_data), Callback::new("event_cb_function", event_cb_function)));
anytime!(MPI_T_event_set_dropped_handler(event_registration: Pointer, dropped_cb_function: Pointer), Blame::Nobody,
    tools::event::t_event_set_dropped_handler::<A>(event_registration, Callback::new("dropped_cb_function", dropped_cb_function)));
anytime!(MPI_T_finalize(), Blame::Nobody,
    tools::t_finalize::<A>());
anytime!(MPI_T_init_thread(required: i32, provided: *mut i32), Blame::Nobody,
    tools::t_init_thread::<A>(Level::new("required", required), Out::new("provided", provided)?));
anytime!(MPI_T_pvar_get_index(name: *mut u8, var_class: i32, pvar_index: *mut i32), Blame::Nobody,
    tools::performance::t_pvar_get_index::<A>(Text::new("name", name)?, var_class, Out::new("pvar_index", pvar_index)?));
anytime!(MPI_T_pvar_get_info(pvar_index: i32, name: *mut u8, name_len: *mut i32, verbosity: *mut i32, var_class: *mut i32, datatype: *mut H, enumtype: *mut Pointer, desc: *mut u8, desc_len: *mut i32, bind: *mut i32, readonly: *mut i32, continuous: *mut i32, atomic: *mut i32), Blame::Nobody,
    tools::performance::t_pvar_get_info::<A>(pvar_index, Maybe::new("name", name), Maybe::new("name_len", name_len), Maybe::new("verbosity", verbosity), Maybe::new("var_class", var_class), Maybe::new("datatype", datatype), Maybe::new("enumtype", enumtype), Maybe::new("desc", desc), Maybe::new("desc_len", desc_len), Maybe::new("bind", bind), Maybe::new("readonly", readonly), Maybe::new("continuous", continuous), Maybe::new("atomic", atomic)));
anytime!(MPI_T_pvar_get_num(num_pvar: *mut i32), Blame::Nobody,
    tools::performance::t_pvar_get_num::<A>(Out::new("num_pvar", num_pvar)?));
anytime!(MPI_T_pvar_handle_alloc(session: Pointer, pvar_index: i32, obj_handle: Pointer, handle: *mut Pointer, count: *mut i32), Blame::Nobody,
    tools::performance::t_pvar_handle_alloc::<A>(session, pvar_index, Address::new("obj_handle", obj_handle), Out::new("handle", handle)?, Out::new("count", count)?));
anytime!(MPI_T_pvar_handle_free(session: Pointer, handle: *mut Pointer), Blame::Nobody,
    tools::performance::t_pvar_handle_free::<A>(session, Out::new("handle", handle)?));
anytime!(MPI_T_pvar_read(session: Pointer, handle: Pointer, buf: *mut u8), Blame::Nobody,
    tools::performance::t_pvar_read::<A>(session, handle, Address::new("buf", buf)));
anytime!(MPI_T_pvar_readreset(session: Pointer, handle: Pointer, buf: *mut u8), Blame::Nobody,
    tools::performance::t_pvar_readreset::<A>(session, handle, Address::new("buf", buf)));
anytime!(MPI_T_pvar_reset(session: Pointer, handle: Pointer), Blame::Nobody,
    tools::performance::t_pvar_reset::<A>(session, handle));
anytime!(MPI_T_pvar_session_create(session: *mut Pointer), Blame::Nobody,
    tools::performance::t_pvar_session_create::<A>(Out::new("session", session)?));
anytime!(MPI_T_pvar_session_free(session: *mut Pointer), Blame::Nobody,
    tools::performance::t_pvar_session_free::<A>(Out::new("session", session)?));
anytime!(MPI_T_pvar_start(session: Pointer, handle: Pointer), Blame::Nobody,
    tools::performance::t_pvar_start::<A>(session, handle));
anytime!(MPI_T_pvar_stop(session: Pointer, handle: Pointer), Blame::Nobody,
    tools::performance::t_pvar_stop::<A>(session, handle));
anytime!(MPI_T_pvar_write(session: Pointer, handle: Pointer, buf: *mut u8), Blame::Nobody,
    tools::performance::t_pvar_write::<A>(session, handle, Address::new("buf", buf)));
anytime!(MPI_T_source_get_info(source_index: i32, name: *mut u8, name_len: *mut i32, desc: *mut u8, desc_len: *mut i32, ordering: *mut i32, ticks_per_second: *mut i64, max_ticks: *mut i64, info: *mut H), Blame::Nobody,
    tools::catalogue::t_source_get_info::<A>(source_index, Maybe::new("name", name), Maybe::new("name_len", name_len), Maybe::new("desc", desc), Maybe::new("desc_len", desc_len), Maybe::new("ordering", ordering), Maybe::new("ticks_per_second", ticks_per_second), Maybe::new("max_ticks", max_ticks), Maybe::new("info", info)));
anytime!(MPI_T_source_get_num(num_sources: *mut i32), Blame::Nobody,
    tools::catalogue::t_source_get_num::<A>(Out::new("num_sources", num_sources)?));
anytime!(MPI_T_source_get_timestamp(source_index: i32, timestamp: *mut i64), Blame::Nobody,
    tools::catalogue::t_source_get_timestamp::<A>(source_index, Out::new("timestamp", timestamp)?));

// Topologies
running!(MPI_Cart_coords(comm: H, rank: i32, maxdims: i32, coords: *mut i32), Blame::Comm(comm),
    topology::cartesian::cart_coords::<A>(Handle::<A, object::Comm>::new("comm", comm), rank, Array::new("coords", coords).sized(Length::new("maxdims", maxdims).get()?)?));
running!(MPI_Cart_create(comm_old: H, ndims: i32, dims: *mut i32, periods: *mut i32, reorder: i32, comm_cart: *mut H), Blame::Comm(comm_old),
    topology::cartesian::cart_create::<A>(Handle::<A, object::Comm>::new("comm_old", comm_old), Array::new("dims", dims).sized(Length::new("ndims", ndims).get()?)?, Array::new("periods", periods).sized(Length::new("ndims", ndims).get()?)?, reorder, OutHandle::<A, object::Comm>::new("comm_cart", comm_cart)?));
running!(MPI_Cart_get(comm: H, maxdims: i32, dims: *mut i32, periods: *mut i32, coords: *mut i32), Blame::Comm(comm),
    topology::cartesian::cart_get::<A>(Handle::<A, object::Comm>::new("comm", comm), Array::new("dims", dims).sized(Length::new("maxdims", maxdims).get()?)?, Array::new("periods", periods).sized(Length::new("maxdims", maxdims).get()?)?, Array::new("coords", coords).sized(Length::new("maxdims", maxdims).get()?)?));
running!(MPI_Cart_map(comm: H, ndims: i32, dims: *mut i32, periods: *mut i32, newrank: *mut i32), Blame::Comm(comm),
    topology::cartesian::cart_map::<A>(Handle::<A, object::Comm>::new("comm", comm), Array::new("dims", dims).sized(Length::new("ndims", ndims).get()?)?, Array::new("periods", periods).sized(Length::new("ndims", ndims).get()?)?, Out::new("newrank", newrank)?));
running!(MPI_Cart_rank(comm: H, coords: *mut i32, rank: *mut i32), Blame::Comm(comm),
    topology::cartesian::cart_rank::<A>(Handle::<A, object::Comm>::new("comm", comm), Array::new("coords", coords), Out::new("rank", rank)?));
running!(MPI_Cart_shift(comm: H, direction: i32, disp: i32, rank_source: *mut i32, rank_dest: *mut i32), Blame::Comm(comm),
    topology::cartesian::cart_shift::<A>(Handle::<A, object::Comm>::new("comm", comm), direction, disp, Out::new("rank_source", rank_source)?, Out::new("rank_dest", rank_dest)?));
running!(MPI_Cart_sub(comm: H, remain_dims: *mut i32, newcomm: *mut H), Blame::Comm(comm),
    topology::cartesian::cart_sub::<A>(Handle::<A, object::Comm>::new("comm", comm), Array::new("remain_dims", remain_dims), OutHandle::<A, object::Comm>::new("newcomm", newcomm)?));
running!(MPI_Cartdim_get(comm: H, ndims: *mut i32), Blame::Comm(comm),
    topology::cartesian::cartdim_get::<A>(Handle::<A, object::Comm>::new("comm", comm), Out::new("ndims", ndims)?));
running!(MPI_Dims_create(nnodes: i32, ndims: i32, dims: *mut i32), Blame::Process,
    topology::cartesian::dims_create::<A>(Length::new("nnodes", nnodes), Array::new("dims", dims).sized(Length::new("ndims", ndims).get()?)?));
running!(MPI_Dist_graph_create(comm_old: H, n: i32, sources: *mut i32, degrees: *mut i32, destinations: *mut i32, weights: *mut i32, info: H, reorder: i32, comm_dist_graph: *mut H), Blame::Comm(comm_old),
    topology::distributed::dist_graph_create::<A>(Handle::<A, object::Comm>::new("comm_old", comm_old), Length::new("n", n), Array::new("sources", sources), Array::new("degrees", degrees), Array::new("destinations", destinations), Array::new("weights", weights), Handle::<A, object::Info>::new("info", info), reorder, OutHandle::<A, object::Comm>::new("comm_dist_graph", comm_dist_graph)?));
running!(MPI_Dist_graph_create_adjacent(comm_old: H, indegree: i32, sources: *mut i32, sourceweights: *mut i32, outdegree: i32, destinations: *mut i32, destweights: *mut i32, info: H, reorder: i32, comm_dist_graph: *mut H), Blame::Comm(comm_old),
    topology::distributed::dist_graph_create_adjacent::<A>(Handle::<A, object::Comm>::new("comm_old", comm_old), Array::new("sources", sources).sized(Length::new("indegree", indegree).get()?)?, Array::new("sourceweights", sourceweights), Array::new("destinations", destinations).sized(Length::new("outdegree", outdegree).get()?)?, Array::new("destweights", destweights), Handle::<A, object::Info>::new("info", info), reorder, OutHandle::<A, object::Comm>::new("comm_dist_graph", comm_dist_graph)?));
running!(MPI_Dist_graph_neighbors(comm: H, maxindegree: i32, sources: *mut i32, sourceweights: *mut i32, maxoutdegree: i32, destinations: *mut i32, destweights: *mut i32), Blame::Comm(comm),
    topology::distributed::dist_graph_neighbors::<A>(Handle::<A, object::Comm>::new("comm", comm), Array::new("sources", sources).sized(Length::new("maxindegree", maxindegree).get()?)?, Array::new("sourceweights", sourceweights), Array::new("destinations", destinations).sized(Length::new("maxoutdegree", maxoutdegree).get()?)?, Array::new("destweights", destweights)));
running!(MPI_Dist_graph_neighbors_count(comm: H, indegree: *mut i32, outdegree: *mut i32, weighted: *mut i32), Blame::Comm(comm),
    topology::distributed::dist_graph_neighbors_count::<A>(Handle::<A, object::Comm>::new("comm", comm), Out::new("indegree", indegree)?, Out::new("outdegree", outdegree)?, Out::new("weighted", weighted)?));
running!(MPI_Graph_create(comm_old: H, nnodes: i32, index: *mut i32, edges: *mut i32, reorder: i32, comm_graph: *mut H), Blame::Comm(comm_old),
    topology::graph::graph_create::<A>(Handle::<A, object::Comm>::new("comm_old", comm_old), Array::new("index", index).sized(Length::new("nnodes", nnodes).get()?)?, Array::new("edges", edges), reorder, OutHandle::<A, object::Comm>::new("comm_graph", comm_graph)?));
running!(MPI_Graph_get(comm: H, maxindex: i32, maxedges: i32, index: *mut i32, edges: *mut i32), Blame::Comm(comm),
    topology::graph::graph_get::<A>(Handle::<A, object::Comm>::new("comm", comm), Array::new("index", index).sized(Length::new("maxindex", maxindex).get()?)?, Array::new("edges", edges).sized(Length::new("maxedges", maxedges).get()?)?));
running!(MPI_Graph_map(comm: H, nnodes: i32, index: *mut i32, edges: *mut i32, newrank: *mut i32), Blame::Comm(comm),
    topology::graph::graph_map::<A>(Handle::<A, object::Comm>::new("comm", comm), Array::new("index", index).sized(Length::new("nnodes", nnodes).get()?)?, Array::new("edges", edges), Out::new("newrank", newrank)?));
running!(MPI_Graph_neighbors(comm: H, rank: i32, maxneighbors: i32, neighbors: *mut i32), Blame::Comm(comm),
    topology::graph::graph_neighbors::<A>(Handle::<A, object::Comm>::new("comm", comm), rank, Array::new("neighbors", neighbors).sized(Length::new("maxneighbors", maxneighbors).get()?)?));
running!(MPI_Graph_neighbors_count(comm: H, rank: i32, nneighbors: *mut i32), Blame::Comm(comm),
    topology::graph::graph_neighbors_count::<A>(Handle::<A, object::Comm>::new("comm", comm), rank, Out::new("nneighbors", nneighbors)?));
running!(MPI_Graphdims_get(comm: H, nnodes: *mut i32, nedges: *mut i32), Blame::Comm(comm),
    topology::graph::graphdims_get::<A>(Handle::<A, object::Comm>::new("comm", comm), Out::new("nnodes", nnodes)?, Out::new("nedges", nedges)?));
running!(MPI_Ineighbor_allgather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ineighbor_allgather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ineighbor_allgatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ineighbor_allgatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ineighbor_alltoall(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ineighbor_alltoall_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ineighbor_alltoallv(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ineighbor_alltoallv_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ineighbor_alltoallw(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i64, recvtypes: *mut H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Array::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Array::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Ineighbor_alltoallw_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Array::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Array::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Nonblocking(OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Neighbor_allgather(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Neighbor_allgather_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Neighbor_allgather_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Neighbor_allgather_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgather::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Neighbor_allgatherv(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Neighbor_allgatherv_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Neighbor_allgatherv_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Neighbor_allgatherv_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::allgatherv::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Neighbor_alltoall(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Neighbor_alltoall_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Neighbor_alltoall_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Neighbor_alltoall_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoall::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Neighbor_alltoallv(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Neighbor_alltoallv_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Neighbor_alltoallv_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Neighbor_alltoallv_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallv::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Neighbor_alltoallw(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Array::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Array::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Neighbor_alltoallw_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Array::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Array::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Blocking));
running!(MPI_Neighbor_alltoallw_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i64, recvtypes: *mut H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Array::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Array::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Neighbor_alltoallw_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H, info: H, request: *mut H), Blame::Comm(comm),
    collective::exchange::alltoallw::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Array::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Array::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Persistent(Handle::<A, object::Info>::new("info", info), OutHandle::<A, object::Request>::new("request", request)?)));
running!(MPI_Topo_test(comm: H, status: *mut i32), Blame::Comm(comm),
    topology::topo_test::<A>(Handle::<A, object::Comm>::new("comm", comm), Out::new("status", status)?));

// Stream triggering
running!(MPIS_Allgather_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::allgather::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Allgather_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::allgather::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Allgatherv_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::allgatherv::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Allgatherv_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::allgatherv::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Alloc_mem(size: i64, info: H, baseptr: *mut Pointer), Blame::Triggering,
    triggering::mpis_alloc_mem::<A>(size, Handle::<A, object::Info>::new("info", info), Out::new("baseptr", baseptr)?));
running!(MPIS_Allreduce_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::allreduce::<A>(Collective::Allreduce, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Allreduce_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::allreduce::<A>(Collective::Allreduce, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Alltoall_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoall::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Alltoall_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoall::<A>(Among::All, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Alltoallv_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoallv::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Alltoallv_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoallv::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Alltoallw_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtypes: *mut H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoallw::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Alltoallw_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoallw::<A>(Among::All, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Barrier_init(comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::barrier::<A>(Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Bcast_init(buffer: *mut u8, count: i32, datatype: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::rooted::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Bcast_init_c(buffer: *mut u8, count: i64, datatype: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::rooted::bcast::<A>(Data::new(Address::new("buffer", buffer), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Enqueue_host(queue: u64, function: Pointer, arg: Pointer), Blame::Triggering,
    triggering::queue::mpis_enqueue_host(Handle::<Wide, object::Queue>::new("queue", queue), Callback::new("function", function), Address::new("arg", arg)));
running!(MPIS_Enqueue_start(queue: u64, request: *mut u64), Blame::Triggering,
    triggering::queue::mpis_enqueue_start(Handle::<Wide, object::Queue>::new("queue", queue), OutHandle::<Wide, object::Queued>::new("request", request)?));
running!(MPIS_Enqueue_startall(queue: u64, count: i32, requests: *mut u64), Blame::Triggering,
    triggering::queue::mpis_enqueue_startall(Handle::<Wide, object::Queue>::new("queue", queue), HandleArray::<Wide, object::Queued>::new("requests", requests).sized(Count::new("count", count).get()?)?));
running!(MPIS_Enqueue_waitall(queue: u64), Blame::Triggering,
    triggering::queue::mpis_enqueue_waitall(Handle::<Wide, object::Queue>::new("queue", queue)));
running!(MPIS_Exscan_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::allreduce::<A>(Collective::Exscan, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Exscan_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::allreduce::<A>(Collective::Exscan, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
anytime!(MPIS_Free_mem(base: Pointer), Blame::Triggering,
    environment::memory::free_mem(Address::new("base", base)));
running!(MPIS_Gather_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::rooted::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Gather_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::rooted::gather::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Gatherv_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::rooted::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Gatherv_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::rooted::gatherv::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
export!(MPIS_Hello_world() -> (),
    triggering::mpis_hello_world());
running!(MPIS_Imatch(request: *mut u64, matching: *mut u64), Blame::Triggering,
    triggering::request::mpis_imatch(OutHandle::<Wide, object::Queued>::new("request", request)?, OutHandle::<Wide, object::Queued>::new("matching", matching)?));
running!(MPIS_Is_matched(request: *mut u64, flag: *mut i32), Blame::Triggering,
    triggering::request::mpis_is_matched(OutHandle::<Wide, object::Queued>::new("request", request)?, Out::new("flag", flag)?));
running!(MPIS_Match(request: *mut u64, status: *mut <A as Abi>::Status), Blame::Triggering,
    triggering::request::mpis_match::<A>(OutHandle::<Wide, object::Queued>::new("request", request)?, MaybeStatus::new("status", status)?));
running!(MPIS_Matchall(count: i32, requests: *mut u64, statuses: *mut <A as Abi>::Status), Blame::Triggering,
    triggering::request::mpis_matchall::<A>(HandleArray::<Wide, object::Queued>::new("requests", requests).sized(Count::new("count", count).get()?)?, MaybeStatuses::new("statuses", statuses).sized(Count::new("count", count).get()?)?));
running!(MPIS_Neighbor_allgather_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::allgather::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Neighbor_allgather_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::allgather::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Neighbor_allgatherv_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, displs: *mut i32, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::allgatherv::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Neighbor_allgatherv_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, displs: *mut i64, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::allgatherv::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Neighbor_alltoall_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoall::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Neighbor_alltoall_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoall::<A>(Among::Neighbours, Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Neighbor_alltoallv_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i32, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i32, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoallv::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Numbers::new("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Neighbor_alltoallv_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtype: H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtype: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoallv::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("sdispls", sdispls), Handle::<A, object::Datatype>::new("sendtype", sendtype), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Numbers::large("rdispls", rdispls), Handle::<A, object::Datatype>::new("recvtype", recvtype), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Neighbor_alltoallw_init(sendbuf: *mut u8, sendcounts: *mut i32, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i32, rdispls: *mut i64, recvtypes: *mut H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoallw::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Array::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Array::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Neighbor_alltoallw_init_c(sendbuf: *mut u8, sendcounts: *mut i64, sdispls: *mut i64, sendtypes: *mut H, recvbuf: *mut u8, recvcounts: *mut i64, rdispls: *mut i64, recvtypes: *mut H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::exchange::alltoallw::<A>(Among::Neighbours, Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Array::new("sdispls", sdispls), HandleArray::<A, object::Datatype>::new("sendtypes", sendtypes), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Array::new("rdispls", rdispls), HandleArray::<A, object::Datatype>::new("recvtypes", recvtypes), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Queue_fence(queue: u64), Blame::Triggering,
    triggering::queue::mpis_queue_fence(Handle::<Wide, object::Queue>::new("queue", queue)));
running!(MPIS_Queue_free(queue: *mut u64), Blame::Triggering,
    triggering::queue::mpis_queue_free(OutHandle::<Wide, object::Queue>::new("queue", queue)?));
running!(MPIS_Queue_init(queue: *mut u64, queue_type: i32, stream: Pointer), Blame::Triggering,
    triggering::queue::mpis_queue_init(OutHandle::<Wide, object::Queue>::new("queue", queue)?, queue_type, Address::new("stream", stream)));
running!(MPIS_Queue_match(queue: u64, request: *mut u64, status: *mut <A as Abi>::Status), Blame::Triggering,
    triggering::queue::mpis_queue_match::<A>(Handle::<Wide, object::Queue>::new("queue", queue), OutHandle::<Wide, object::Queued>::new("request", request)?, MaybeStatus::new("status", status)?));
running!(MPIS_Queue_wait(queue: u64), Blame::Triggering,
    triggering::queue::mpis_queue_wait(Handle::<Wide, object::Queue>::new("queue", queue)));
running!(MPIS_Recv_init(buf: *mut u8, count: i64, datatype: H, source: i32, tag: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    triggering::request::mpis_recv_init::<A>(Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Source::new("source", source), RecvTag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?));
running!(MPIS_Reduce_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Reduce_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::reduce::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Reduce_scatter_block_init(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i32, datatype: H, op: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Reduce_scatter_block_init_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcount: i64, datatype: H, op: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::reduce_scatter_block::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Reduce_scatter_init(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i32, datatype: H, op: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::new("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Reduce_scatter_init_c(sendbuf: *mut u8, recvbuf: *mut u8, recvcounts: *mut i64, datatype: H, op: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::reduce_scatter::<A>(Address::new("sendbuf", sendbuf), Address::new("recvbuf", recvbuf), Numbers::large("recvcounts", recvcounts), Handle::<A, object::Datatype>::new("datatype", datatype), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Request_free(request: *mut u64), Blame::Triggering,
    triggering::request::mpis_request_free(OutHandle::<Wide, object::Queued>::new("request", request)?));
running!(MPIS_Request_freeall(count: i32, requests: *mut u64), Blame::Triggering,
    triggering::request::mpis_request_freeall(HandleArray::<Wide, object::Queued>::new("requests", requests).sized(Count::new("count", count).get()?)?));
running!(MPIS_Rsend_init(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    triggering::request::mpis_send_init::<A>(Pace::Ready, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?));
running!(MPIS_Scan_init(sendbuf: *mut u8, recvbuf: *mut u8, count: i32, datatype: H, op: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::allreduce::<A>(Collective::Scan, Data::new(Address::new("sendbuf", sendbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Scan_init_c(sendbuf: *mut u8, recvbuf: *mut u8, count: i64, datatype: H, op: H, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::reduction::allreduce::<A>(Collective::Scan, Data::new(Address::new("sendbuf", sendbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Handle::<A, object::Op>::new("op", op), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Scatter_init(sendbuf: *mut u8, sendcount: i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::rooted::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::new("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Scatter_init_c(sendbuf: *mut u8, sendcount: i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::rooted::scatter::<A>(Data::new(Address::new("sendbuf", sendbuf), Count::large("sendcount", sendcount), Handle::<A, object::Datatype>::new("sendtype", sendtype)), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Scatterv_init(sendbuf: *mut u8, sendcounts: *mut i32, displs: *mut i32, sendtype: H, recvbuf: *mut u8, recvcount: i32, recvtype: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::rooted::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::new("sendcounts", sendcounts), Numbers::new("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::new("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Scatterv_init_c(sendbuf: *mut u8, sendcounts: *mut i64, displs: *mut i64, sendtype: H, recvbuf: *mut u8, recvcount: i64, recvtype: H, root: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    collective::rooted::scatterv::<A>(Address::new("sendbuf", sendbuf), Numbers::large("sendcounts", sendcounts), Numbers::large("displs", displs), Handle::<A, object::Datatype>::new("sendtype", sendtype), Data::new(Address::new("recvbuf", recvbuf), Count::large("recvcount", recvcount), Handle::<A, object::Datatype>::new("recvtype", recvtype)), Root::new("root", root), Handle::<A, object::Comm>::new("comm", comm), Form::Matched(Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?)));
running!(MPIS_Send_init(buf: *mut u8, count: i64, datatype: H, dest: i32, tag: i32, comm: H, info: H, request: *mut u64), Blame::Triggering,
    triggering::request::mpis_send_init::<A>(Pace::Credit, Data::new(Address::new("buf", buf), Count::large("count", count), Handle::<A, object::Datatype>::new("datatype", datatype)), Rank::new("dest", dest), Tag::new("tag", tag), Handle::<A, object::Comm>::new("comm", comm), Handle::<A, object::Info>::new("info", info), OutHandle::<Wide, object::Queued>::new("request", request)?));
running!(MPIS_Wait(request: *mut u64, status: *mut <A as Abi>::Status), Blame::Triggering,
    triggering::request::mpis_wait::<A>(OutHandle::<Wide, object::Queued>::new("request", request)?, MaybeStatus::new("status", status)?));
running!(MPIS_Waitall(count: i32, requests: *mut u64, statuses: *mut <A as Abi>::Status), Blame::Triggering,
    triggering::request::mpis_waitall::<A>(HandleArray::<Wide, object::Queued>::new("requests", requests).sized(Count::new("count", count).get()?)?, MaybeStatuses::new("statuses", statuses).sized(Count::new("count", count).get()?)?));
