//! Works out what a function means to the inspector: see `capi/src/watch/signature.rs`.

use super::camel_case;
use super::function::{Form, Function, Parameter};

/// The kinds of handle whose leaks are reported.
const OBJECTS: [&str; 8] = ["comm", "datatype", "file", "group", "op", "queue", "stream", "win"];
/// These give a handle that the program need not free.
const LENDERS: [&str; 5] = [
    "Comm_get_parent",
    "MPIX_Comm_get_stream",
    "Type_create_f90_",
    "Type_get_value_index",
    "Type_match_size",
];

/// The role, the meanings of the parameters, and the function that sends the same synchronously.
pub fn describe(form: Form) -> String {
    let function = form.function;
    let role = role(function);
    let mut meanings = Vec::from_iter(form.parameters().map(|it| meaning(function, &role, it)));
    while meanings.pop_if(|last| last == "Other").is_some() {}
    let twin = match function.name.as_str() {
        "Send" | "Send_init" => format!(", {}", form.name().replace("_Send", "_Ssend")),
        "Isend" => format!(", {}", form.name().replace("_Isend", "_Issend")),
        _ => String::new(),
    };
    format!("(Role::{role}, [{}]{twin})", meanings.join(" "))
}

fn role(function: &Function) -> String {
    let name = function.name.as_str();
    let has = |kind: &str| function.parameters.iter().any(|it| it.kind.name == kind);
    if let Some((form, _)) = function.collective_form {
        let form = if form == "Matched" { "Persistent" } else { form };
        return format!("Collective(Collective::{}, When::{form})", collective(name, form));
    }
    let role = match name {
        "Is_thread_main" | "Query_thread" => "Unrestricted",
        "Finalize" => "Finalize",
        "MPIX_Stream_progress" => "Progress",
        "Probe" | "Iprobe" => "Probe",
        "Mprobe" | "Improbe" => "MatchedProbe",
        "Mrecv" | "Imrecv" => "MatchedReceive",
        "Start" | "Startall" => "Start",
        "Cancel" => "Cancel",
        "Request_free" | "MPIS_Request_free" | "MPIS_Request_freeall" => "FreeRequests",
        "MPIX_Wait_enqueue" | "MPIX_Waitall_enqueue" => "EnqueueWait",
        "MPIX_Host_enqueue" | "MPIS_Enqueue_host" => "EnqueueHost",
        "MPIS_Enqueue_start" | "MPIS_Enqueue_startall" => "EnqueueStart",
        "MPIS_Enqueue_waitall" => "EnqueueWaitAll",
        "MPIS_Queue_fence" => "QueueFence",
        "Win_fence" | "Win_start" | "Win_complete" | "Win_post" | "Win_wait" => {
            return camel_case(name);
        }
        "Win_test" => "WinWait",
        _ if name.starts_with("Win_flush_local") => "WinFlushLocal",
        _ if name.starts_with("Win_flush") || name.starts_with("Win_unlock") => "WinFlush",
        _ if name.starts_with("Request_get_status") => "Peek",
        _ if has("request") && (name.starts_with("Wait") || name.starts_with("Test")) => "Complete",
        _ if has("buffer") && has("win") && has("rank") => "Access",
        _ if has("buffer") && has("file") => "File",
        _ if has("buffer") && (has("rank") || has("source")) => match name {
            _ if has("info") => "Channel",
            _ if name.ends_with("_init") => "Messages(When::Persistent)",
            _ if name.ends_with("_enqueue") => "Messages(When::Enqueued)",
            _ if has("request") => "Messages(When::Nonblocking)",
            _ => "Messages(When::Blocking)",
        },
        _ => {
            let object = function.parameters.iter().find(|it| is_object(function, it));
            let verb = |it: &Parameter| if it.read { "Free" } else { "Make" };
            let role =
                |it: &Parameter| format!("{}(Object::{})", verb(it), camel_case(&it.kind.name));
            return object.map_or("Other".into(), role);
        }
    };
    role.into()
}

/// Whether the function makes or frees this parameter's object.
fn is_object(function: &Function, parameter: &Parameter) -> bool {
    let name = &function.name;
    let frees = ["_free", "_close", "_disconnect"].iter().any(|it| name.ends_with(it));
    OBJECTS.contains(&parameter.kind.name.as_str())
        && parameter.written
        && !parameter.array
        && if parameter.read { frees } else { !LENDERS.iter().any(|it| name.starts_with(it)) }
}

/// The variant of `flint_core::Collective` that a form of a collective is.
fn collective(name: &str, form: &str) -> String {
    let name = name.trim_start_matches("MPIX_").trim_start_matches("MPIS_");
    let name =
        name.trim_end_matches("_init").trim_end_matches("_enqueue").trim_end_matches("_block");
    let name = if form == "Nonblocking" { &name[1..] } else { name };
    let name = camel_case(name).replace("Alltoallw", "Alltoallv");
    if name.starts_with("Neighbor") { name.trim_end_matches('v').into() } else { name }
}

fn meaning(function: &Function, role: &str, parameter: &Parameter) -> String {
    let Parameter { name, kind, read, written, array, .. } = parameter;
    let (name, kind) = (name.as_str(), kind.name.as_str());
    let is_plain = ["Other", "Make(", "Free("].iter().any(|it| role.starts_with(it));
    let meaning = match (kind, name) {
        ("request", _) if !read => "NewRequest",
        _ if is_plain && is_object(function, parameter) => "Object",
        _ if is_plain => "Other",
        ("buffer", _) => direction(parameter),
        ("count" | "wide_count" | "datatype", _) => {
            let what = if kind == "datatype" { "Type" } else { "Count" };
            return format!("{}{what}{}", owner(function, name), if *array { "s" } else { "" });
        }
        (_, "partitions") => "Partitions",
        (_, "dest") => "Dest",
        (_, "source") => "Source",
        (_, "target_rank" | "rank") => "Target",
        (_, "target_disp") => "Displacement",
        (_, "source_stream_index") => "SourceStream",
        (_, "dest_stream_index") => "DestStream",
        (_, "outcount") => "Done",
        ("tag", _) => "SendTag",
        ("recv_tag", _) => "ReceiveTag",
        ("request", _) if *written || *array => "Requests",
        ("queued", _) if !read => "NewQueued",
        ("request_count", _) => "Length",
        ("index", _) if *array => "Indices",
        ("status", _) => "Statuses",
        (
            "comm" | "flag" | "group" | "index" | "message" | "op" | "queue" | "queued" | "request"
            | "root" | "stream" | "win",
            _,
        ) => return camel_case(kind),
        _ => "Other",
    };
    meaning.into()
}

fn direction(buffer: &Parameter) -> &'static str {
    match (buffer.read, buffer.written) {
        (true, true) => "Both",
        (true, false) => "Input",
        _ => "Output",
    }
}

/// Which buffer a count or a datatype describes, unless it is every one.
fn owner(function: &Function, name: &str) -> &'static str {
    let described =
        function.parameters.iter().filter(|it| it.described_by.iter().any(|by| by == name));
    match Vec::from_iter(described.map(direction))[..] {
        [only @ ("Input" | "Output")] => only,
        [] if name.starts_with("send") => "Input",
        [] if name.starts_with("recv") => "Output",
        [] if name.starts_with("target") => "Target",
        _ => "",
    }
}
