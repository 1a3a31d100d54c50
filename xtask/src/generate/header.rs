//! Writes one ABI's `mpi.h`, in the common subset of C89 and C++98.

use std::fmt::Write;

use anyhow::Result;

use super::function::{Form, Parameter};
use super::table::{Abi, Constant, Section, Table};
use super::{NOTICE, c_name};

pub fn write(table: &Table, abi: &Abi) -> Result<String> {
    let mut out = format!(
        "/* Flint's MPI 5.0 header. Licence: MIT OR Apache-2.0.\n * {NOTICE} */\n\n\
         #ifndef MPI_INCLUDED\n#define MPI_INCLUDED\n\n\
         #include <stddef.h>\n#include <stdint.h>\n\n\
         #define FLINT_VERSION \"{}\"\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n{}",
        env!("CARGO_PKG_VERSION"),
        abi.types
    );
    for section in &table.constants {
        out += "\n";
        out += &constants(table, section, abi)?;
    }
    out += "\n";
    for form in table.callbacks.iter().flat_map(|callback| callback.forms(abi)) {
        writeln!(out, "typedef {};", prototype(form, ""))?;
    }
    for prefix in ["", "P"] {
        for chapter in &table.chapters {
            writeln!(out, "\n/* {} */", chapter.heading)?;
            for form in chapter.rows.iter().flat_map(|function| function.forms(abi)) {
                writeln!(out, "{};", prototype(form, prefix))?;
            }
        }
    }
    Ok(out + "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n")
}

fn constants(table: &Table, section: &Section<Constant>, abi: &Abi) -> Result<String> {
    let rows = section.rows.iter();
    let rows = rows.filter_map(|row| Some((c_name(&row.name), row.values[abi.column].as_ref()?)));
    let rows = rows.filter(|(_, value)| *value != "extern");
    if let Some(kind) = section.heading.strip_prefix("enum ") {
        let name = &table.kinds.get(kind)?.c;
        let members: Vec<_> = rows.map(|(name, value)| format!("{name} = {value}")).collect();
        return Ok(format!(
            "typedef enum {name} {{\n    {}\n}} {name};\n",
            members.join(",\n    ")
        ));
    }
    let kind = table.kinds.get(section.heading.trim_end_matches("[]"))?;
    let c_type = format!("{}{}", kind.c, if section.heading.ends_with("[]") { "*" } else { "" });
    let definitions = rows.map(|(name, value)| match &*c_type {
        "int" if value.starts_with('-') => format!("#define {name} ({value})\n"),
        "int" => format!("#define {name} {value}\n"),
        _ => format!("#define {name} (({c_type}){value})\n"),
    });
    Ok(definitions.collect())
}

fn prototype(form: Form, prefix: &str) -> String {
    let mut list: Vec<_> = form.parameters().map(|parameter| declare(form, parameter)).collect();
    if form.function.variadic {
        list.push("...".into());
    } else if list.is_empty() {
        list.push("void".into());
    }
    let returns = form.function.returns.as_ref().map_or("int", |kind| &kind.c);
    format!("{returns} {prefix}{}({})", form.name(), list.join(", "))
}

fn declare(form: Form, parameter: &Parameter) -> String {
    let c_type = form.c_type(&parameter.kind);
    let (base, suffix) = c_type.split_at(c_type.find(['*', '[']).unwrap_or(c_type.len()));
    let (stars, bounds) = if suffix.starts_with('*') { (suffix, "") } else { ("", suffix) };
    // The standard leaves `const` off arrays of pointers and of arrays.
    let constant = parameter.indirect() && !parameter.written && suffix.is_empty();
    // GCC warns when a sentinel such as MPI_STATUSES_IGNORE is passed for an array.
    let brackets = parameter.array && !["status", "weight"].contains(&&*parameter.kind.name);
    format!(
        "{}{base} {stars}{}{}{}{bounds}",
        if constant { "const " } else { "" },
        if parameter.indirect() && !brackets { "*" } else { "" },
        parameter.name,
        if brackets { "[]" } else { "" },
    )
}
