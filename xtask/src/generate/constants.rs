//! Writes the constants of every ABI as one Rust trait.

use std::fmt::Write;

use anyhow::Result;

use super::table::{Abi, Constant, Table};
use super::{NOTICE, c_name, camel_case};

pub fn write(table: &Table) -> Result<String> {
    let mut out = format!(
        "// {NOTICE}\n\n\
         /// The constants that every ABI has, without their `MPI_` prefix.\n\
         #[allow(missing_docs)]\n\
         pub trait Constants {{\n    \
         const DATATYPES: &[(u32, &str)];\n    \
         const ERROR_CLASSES: &[(i32, &str)];\n"
    );
    let shared = shared(table)?;
    for (constant, rust_type) in &shared {
        writeln!(out, "    const {}: {rust_type};", constant.name)?;
    }
    for abi in &table.abis {
        writeln!(out, "}}\n\nimpl Constants for crate::abi::{} {{", camel_case(&abi.name))?;
        let (datatypes, classes) = (list(table, "datatype", abi), list(table, "error_code", abi));
        writeln!(out, "    const DATATYPES: &[(u32, &str)] = &[\n{datatypes}    ];")?;
        writeln!(out, "    const ERROR_CLASSES: &[(i32, &str)] = &[\n{classes}    ];")?;
        for (constant, rust_type) in &shared {
            let value = constant.values[abi.column].as_deref().unwrap_or_default();
            writeln!(out, "    const {}: {rust_type} = {value};", constant.name)?;
        }
    }
    Ok(out + "}\n")
}

/// The constants that are numbers in every ABI, with their Rust types.
fn shared(table: &Table) -> Result<Vec<(&Constant, &'static str)>> {
    let mut shared = Vec::new();
    for section in &table.constants {
        let kind =
            table.kinds.get(section.heading.trim_start_matches("enum ").trim_end_matches("[]"))?;
        let rust_type = match &*kind.c {
            _ if section.heading.ends_with("[]") => "isize",
            _ if kind.value.as_deref() == Some("Handle") => "u32",
            "int" => "i32",
            "MPI_Offset" => "i64",
            _ => "isize",
        };
        let starts_number = |c: char| c == '-' || c.is_ascii_digit();
        let number =
            |value: &Option<String>| value.as_ref().is_some_and(|it| it.starts_with(starts_number));
        let rows = section.rows.iter().filter(|row| row.values.iter().all(number));
        // Datatypes are reached through their list.
        let rows = rows.filter(|row| kind.name != "datatype" || row.name == "DATATYPE_NULL");
        shared.extend(rows.map(|row| (row, rust_type)));
    }
    Ok(shared)
}

/// The values and names of the constants of one kind.
fn list(table: &Table, kind: &str, abi: &Abi) -> String {
    let sections = table.constants.iter().filter(|section| section.heading == kind);
    let rows = sections.flat_map(|section| &section.rows);
    rows.filter_map(|row| {
        let value = row.values[abi.column].as_ref()?;
        Some(format!("        ({value}, \"{}\"),\n", c_name(&row.name)))
    })
    .collect()
}
