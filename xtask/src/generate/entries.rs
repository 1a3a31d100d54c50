//! Writes one ABI's entry points, as invocations of the macros in `flint_capi::entry`.

use std::fmt::Write;

use anyhow::{Result, bail};

use super::bodies::Bodies;
use super::function::{Form, Parameter};
use super::table::{Abi, Kind, Table};
use super::{NOTICE, camel_case, is_triggering};

pub fn write(table: &Table, abi: &Abi, bodies: &Bodies) -> Result<String> {
    let mut out = format!(
        "// {NOTICE}\n\n\
         use flint_capi::entry::*;\n\n\
         type A = flint_capi::abi::{};\n\
         type H = <A as Abi>::Handle;\n",
        camel_case(&abi.name)
    );
    for chapter in &table.chapters {
        writeln!(out, "\n// {}", chapter.heading)?;
        for form in chapter.rows.iter().flat_map(|function| function.forms(abi)) {
            writeln!(out, "{}", entry(form, bodies.of(form.function))?)?;
        }
    }
    Ok(out)
}

/// Whether the form is one of those that bound the latency of programs: see `quick!` in `capi`.
fn is_quick(form: Form) -> bool {
    const NAMES: &str = "Send Recv Isend Irecv Sendrecv Bcast Gather Scatter Reduce Allreduce Allgather Alltoall \
         Put Get Accumulate Get_accumulate Fetch_and_op Compare_and_swap";
    !form.large && NAMES.split(' ').any(|name| name == form.function.name)
}

fn entry(form: Form, body: Option<&str>) -> Result<String> {
    let function = form.function;
    let (blame, blamed) = blame(form);
    let Some(body) = body else {
        if function.returns.is_some() {
            bail!("{} cannot report an error, so it needs a body", form.name());
        }
        // A C function may ignore its last parameters.
        return Ok(format!("missing!({}, {blame});", signature(form, blamed)));
    };
    let signature = signature(form, usize::MAX);
    let describes = |name| function.parameters.iter().any(|it| it.described_by.contains(name));
    let arguments = function.parameters.iter().filter(|parameter| !describes(&parameter.name));
    let arguments = arguments.map(|parameter| match (parameter.large_only, form.large) {
        (false, _) => argument(form, parameter),
        (true, true) => format!("Some({})", argument(form, parameter)),
        (true, false) => "None".into(),
    });
    let mut arguments: Vec<_> = arguments.collect();
    if let Some((name, count)) = function.collective_form {
        let own = arguments.split_off(arguments.len() - count).join(", ");
        arguments.push(if count == 0 {
            format!("Form::{name}")
        } else {
            format!("Form::{name}({own})")
        });
    }
    let arguments = function.variant.clone().into_iter().chain(arguments);
    let arguments = arguments.chain(function.tells_form.then(|| form.large.to_string()));
    let call = format!("{body}({})", arguments.collect::<Vec<_>>().join(", "));
    let meanings = super::meanings::describe(form);
    Ok(match &function.returns {
        Some(kind) if kind.c == "void" => format!("export!({signature} -> (),\n    {call});"),
        Some(kind) => format!("export!({signature} -> {},\n    {call});", rust_type(form, kind)),
        None if function.anytime => format!("anytime!({signature}, {blame},\n    {call});"),
        None if is_quick(form) => {
            let handles = function.parameters.iter();
            let handles = handles.filter(|it| ["datatype", "op"].contains(&&*it.kind.name));
            let handles = handles.map(|it| argument(form, it)).collect::<Vec<_>>().join(", ");
            format!(
                "quick!({signature}, {blame}, {meanings}, [{handles}],\n    |is_plain| {call});"
            )
        }
        None => format!("running!({signature}, {blame}, {meanings},\n    {call});"),
    })
}

/// Whose error handler hears of a failure, and how many leading parameters it takes to know.
fn blame(form: Form) -> (String, usize) {
    let name = &form.function.name;
    if is_triggering(name) {
        return ("Blame::Triggering".into(), 0);
    }
    if name.starts_with("T_") {
        return ("Blame::Nobody".into(), 0);
    }
    if name.starts_with("File_") && name != "File_create_errhandler" || name == "Register_datarep" {
        let first = form.parameters().next().filter(|it| it.kind.name == "file" && !it.written);
        return first
            .map_or(("Blame::NoFile".into(), 0), |it| (format!("Blame::File({})", it.name), 1));
    }
    let first = |kind: &str| {
        let mut parameters = (1..).zip(form.parameters());
        parameters.find(|(_, parameter)| parameter.kind.name == kind && parameter.read)
    };
    let creates = form.parameters().any(|parameter| !parameter.read);
    let suspects = [
        ("win", "Win"),
        ("comm", "Comm"),
        ("session", "Session"),
        ("errhandler", "Handler"),
        ("group", "Group"),
    ];
    let mut suspects = suspects.into_iter().filter(|&(kind, _)| kind != "errhandler" || creates);
    match suspects.find_map(|(kind, blame)| Some((first(kind)?, blame))) {
        Some(((n, it), blame)) if it.written => {
            (format!("Blame::at({}, Blame::{blame})", it.name), n)
        }
        Some(((n, it), blame)) => (format!("Blame::{blame}({})", it.name), n),
        None => ("Blame::Process".into(), 0),
    }
}

fn signature(form: Form, parameters: usize) -> String {
    let list = form.parameters().take(parameters).map(|parameter| {
        let pointer = if parameter.indirect() { "*mut " } else { "" };
        format!("{}: {pointer}{}", parameter.name, rust_type(form, &parameter.kind))
    });
    format!("{}({})", form.name(), list.collect::<Vec<_>>().join(", "))
}

fn rust_type<'a>(form: Form<'a>, kind: &'a Kind) -> &'static str {
    match form.c_type(kind) {
        "MPIS_Queue" | "MPIS_Request" => "u64",
        _ if kind.value.as_deref() == Some("Handle") => "H",
        "MPI_Status" => "<A as Abi>::Status",
        _ if kind.value.as_deref() == Some("InStatus") => "<A as Abi>::Status",
        "int"
        | "MPI_Fint"
        | "MPIX_Grequest_class"
        | "MPI_T_cb_safety"
        | "MPI_T_source_order"
        | "MPIS_Queue_type" => "i32",
        "MPI_Aint" | "MPI_Count" | "MPI_Offset" => "i64",
        "int[3]" => "[i32; 3]",
        "MPIX_Iov" => "[i64; 2]",
        "double" => "f64",
        "char" | "void" => "u8",
        _ => "Pointer",
    }
}

/// The expression that turns a C argument into what the body takes.
fn argument(form: Form, parameter: &Parameter) -> String {
    let Parameter { name, kind, .. } = parameter;
    let described_by = parameter.described_by.iter();
    let described_by = described_by.filter_map(|name| form.function.parameter(name));
    let described_by: Vec<_> = described_by.map(|other| argument(form, other)).collect();
    let described_by = described_by.join(", ");

    let wrap = |wrapper: &str| {
        let is_large = form.large && kind.large.is_some() || kind.c == "MPI_Count";
        let constructor = if is_large { "large" } else { "new" };
        let abi = if is_triggering(&kind.c) { "Wide" } else { "A" };
        let object = format!("::<{abi}, object::{}>", camel_case(&kind.name));
        let generics = if wrapper.contains("Handle") { &object } else { "" };
        format!("{wrapper}{generics}::{constructor}(\"{name}\", {name})")
    };
    let plain = |wrapper: &str| format!("{wrapper}::new(\"{name}\", {name})");
    if parameter.array {
        let array = kind.array.as_deref().map_or_else(|| plain("Array"), wrap);
        if described_by.is_empty() {
            return array;
        }
        return format!("{array}.sized({described_by}.get()?)?");
    }
    if parameter.written && form.function.optional_outputs {
        return plain("Maybe");
    }
    let wrapper = if parameter.written { &kind.pointer } else { &kind.value };
    match wrapper.as_deref() {
        _ if !described_by.is_empty() => {
            let place = if is_quick(form) { ".plain_if(is_plain)" } else { "" };
            format!("Data::new({}, {described_by}){place}", plain("Address"))
        }
        Some("Address") => plain("Address"),
        Some(wrapper) if parameter.indirect() => wrap(wrapper) + "?",
        Some(wrapper) => wrap(wrapper),
        None if parameter.written => plain("Out") + "?",
        None if kind.large.is_some() && form.c_type(kind) == "int" => format!("{name}.into()"),
        None => name.clone(),
    }
}
