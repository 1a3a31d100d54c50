//! Writes `docs/coverage.md`.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::Result;

use super::NOTICE;
use super::bodies::Bodies;
use super::function::{Form, Function};
use super::table::Table;

const INTRODUCTION: &str = "\
Both headers declare, and both libraries export, every MPI 5.0 function. A missing one raises
`MPI_ERR_UNSUPPORTED_OPERATION` through the error handler. Large-count `_c` forms count as functions of their own.
A † marks a function that only one ABI has.";

pub fn write(table: &Table, bodies: &Bodies) -> Result<String> {
    let mut summary = String::from("| Chapter | Written | Missing |\n| --- | ---: | ---: |\n");
    let mut details = String::new();
    let (mut all_written, mut all_missing) = (0, 0);
    for chapter in &table.chapters {
        let with_body = |function: &&Function| bodies.of(function).is_some();
        let (written, missing): (Vec<_>, Vec<_>) = chapter.rows.iter().partition(with_body);
        let (written, missing) = (names(table, &written), names(table, &missing));
        writeln!(summary, "| {} | {} | {} |", chapter.heading, written.len(), missing.len())?;
        all_written += written.len();
        all_missing += missing.len();
        writeln!(details, "\n## {}", chapter.heading)?;
        for (state, names) in [("Written", written), ("Missing", missing)] {
            if !names.is_empty() {
                writeln!(details, "\n**{state}:**\n{}.", names.join(",\n"))?;
            }
        }
    }
    writeln!(summary, "| **All** | **{all_written}** | **{all_missing}** |")?;
    Ok(format!("<!-- {NOTICE} -->\n\n# Coverage\n\n{INTRODUCTION}\n\n{summary}{details}"))
}

/// The C names of `functions` in any ABI, in order and marked up.
fn names(table: &Table, functions: &[&Function]) -> Vec<String> {
    let in_abi = |abi| functions.iter().flat_map(|it| it.forms(abi)).map(Form::name).collect();
    let by_abi: Vec<BTreeSet<_>> = table.abis.iter().map(in_abi).collect();
    let all: BTreeSet<_> = by_abi.iter().flatten().collect();
    let mark = |name| if by_abi.iter().all(|names| names.contains(name)) { "" } else { "†" };
    all.into_iter().map(|name| format!("`{name}`{}", mark(name))).collect()
}
