//! Writes one ABI's headers, in the common subset of C89 and C++98.

use std::fmt::Write;

use anyhow::Result;

use super::function::{Form, Parameter};
use super::table::{Abi, Constant, Section, Table};
use super::{NOTICE, c_name, is_triggering};

/// Gives `mpi.h`.
pub fn write(table: &Table, abi: &Abi) -> Result<String> {
    let mut body = abi.types.clone();
    for section in &table.constants {
        body += "\n";
        body += &constants(table, section, abi)?;
    }
    body += "\n";
    for form in table.callbacks.iter().flat_map(|callback| callback.forms(abi)) {
        writeln!(body, "typedef {};", prototype(form, ""))?;
    }
    body += &prototypes(table, abi, |name| !is_triggering(name))?;
    let head = format!(
        "#include <stddef.h>\n#include <stdint.h>\n\n#define FLINT_VERSION \"{}\"",
        env!("CARGO_PKG_VERSION")
    );
    Ok(frame("MPI 5.0", "MPI_INCLUDED", &head, &body))
}

/// Gives `stream-triggering.h`, which is installed beside `mpi.h`.
pub fn write_triggering(table: &Table, abi: &Abi) -> Result<String> {
    let body = table.triggering_types.clone() + &prototypes(table, abi, is_triggering)?;
    Ok(frame("stream-triggering", "MPIS_INCLUDED", "#include \"mpi.h\"", &body))
}

fn frame(title: &str, guard: &str, head: &str, body: &str) -> String {
    format!(
        "/* Flint's {title} header. Licence: MIT OR Apache-2.0.\n * {NOTICE} */\n\n\
         #ifndef {guard}\n#define {guard}\n\n{head}\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n{body}\n\
         #ifdef __cplusplus\n}}\n#endif\n\n#endif\n"
    )
}

/// Declares the functions whose names are `wanted`, and then their profiling names.
fn prototypes(table: &Table, abi: &Abi, wanted: fn(&str) -> bool) -> Result<String> {
    let mut out = String::new();
    for prefix in ["", "P"] {
        for chapter in &table.chapters {
            let functions = chapter.rows.iter().filter(|function| wanted(&function.name));
            for (index, form) in functions.flat_map(|function| function.forms(abi)).enumerate() {
                if index == 0 {
                    writeln!(out, "\n/* {} */", chapter.heading)?;
                }
                writeln!(out, "{};", prototype(form, prefix))?;
            }
        }
    }
    Ok(out)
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
    let brackets = parameter.array && c_type != "MPI_Status" && parameter.kind.name != "weight";
    format!(
        "{}{base} {stars}{}{}{}{bounds}",
        if constant { "const " } else { "" },
        if parameter.indirect() && !brackets { "*" } else { "" },
        parameter.name,
        if brackets { "[]" } else { "" },
    )
}
