//! Reads the API table. `api/README.md` describes the format.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::files_in;
use super::function::Function;

pub struct Table {
    pub abis: Vec<Abi>,
    pub kinds: Kinds,
    pub chapters: Vec<Section<Function>>,
    pub callbacks: Vec<Function>,
    pub constants: Vec<Section<Constant>>,
    /// The hand-written part of `stream-triggering.h`.
    pub triggering_types: String,
}

pub struct Abi {
    pub name: String,
    /// Its place in [`Constant::values`].
    pub column: usize,
    /// The hand-written part of its header.
    pub types: String,
}

/// A heading and the rows under it.
pub struct Section<T> {
    pub heading: String,
    pub rows: Vec<T>,
}

pub struct Constant {
    pub name: String,
    pub values: Vec<Option<String>>,
}

/// One row of `kinds.txt`.
#[derive(Clone)]
pub struct Kind {
    pub name: String,
    pub c: String,
    pub large: Option<String>,
    pub by_pointer: bool,
    pub value: Option<String>,
    pub pointer: Option<String>,
    pub array: Option<String>,
}

pub struct Kinds(HashMap<String, Kind>);

impl Kinds {
    pub fn get(&self, name: &str) -> Result<&Kind> {
        self.0.get(name).with_context(|| format!("kinds.txt has no kind `{name}`"))
    }
}

impl Table {
    pub fn read(folder: &Path) -> Result<Self> {
        let kinds = rows(read(&folder.join("kinds.txt"), parse_kind)?.1);
        let kinds = Kinds(kinds.map(|kind| (kind.name.clone(), kind)).collect());
        let functions = |path: &Path| {
            let sections = read(path, |line| Function::parse_all(line, &kinds))?.1.into_iter();
            let flatten = |Section { heading, rows }: Section<Vec<_>>| Section {
                heading,
                rows: rows.into_iter().flatten().collect::<Vec<Function>>(),
            };
            Ok(sections.map(flatten).collect::<Vec<_>>())
        };
        let chapters = files_in(&folder.join("functions"))?;
        let chapters = chapters.iter().map(|path| functions(path)).collect::<Result<Vec<_>>>()?;
        let mut chapters: Vec<_> = chapters.into_iter().flatten().collect();
        move_form(&mut chapters, "Enqueued", "Enqueued communication")?;
        move_form(&mut chapters, "Matched", "Stream triggering")?;
        let mut callbacks: Vec<_> = rows(functions(&folder.join("callbacks.txt"))?).collect();
        for list in chapters.iter_mut().map(|chapter| &mut chapter.rows).chain([&mut callbacks]) {
            list.sort_by(|a, b| a.name.cmp(&b.name));
        }

        let (titles, constants) = read(&folder.join("constants.txt"), parse_constant)?;
        let types = |name: &str| {
            let types = fs::read_to_string(folder.join(format!("abi/{name}.h")));
            types.with_context(|| format!("cannot read api/abi/{name}.h"))
        };
        let mut abis = Vec::new();
        for (column, name) in titles.split_whitespace().skip(1).enumerate() {
            abis.push(Abi { name: name.into(), column, types: types(name)? });
        }
        for constant in constants.iter().flat_map(|section| &section.rows) {
            ensure!(constant.values.len() == abis.len(), "{} needs a value per ABI", constant.name);
        }
        let triggering_types = types("triggering")?;
        Ok(Self { abis, kinds, chapters, callbacks, constants, triggering_types })
    }

    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.chapters.iter().flat_map(|chapter| &chapter.rows)
    }
}

/// Moves one form of every collective to the chapter of its extension.
fn move_form(chapters: &mut [Section<Function>], form: &str, heading: &str) -> Result<()> {
    let has_form =
        |function: &mut Function| function.collective_form.is_some_and(|it| it.0 == form);
    let moved = chapters.iter_mut().flat_map(|chapter| chapter.rows.extract_if(.., has_form));
    let moved: Vec<_> = moved.collect();
    let home = chapters.iter_mut().find(|chapter| chapter.heading == heading);
    home.with_context(|| format!("there is no chapter [{heading}]"))?.rows.extend(moved);
    Ok(())
}

fn rows<T>(sections: Vec<Section<T>>) -> impl Iterator<Item = T> {
    sections.into_iter().flat_map(|section| section.rows)
}

/// Returns a file's column titles, which come before its first heading, and its sections.
fn read<T>(path: &Path, parse: impl Fn(&str) -> Result<T>) -> Result<(String, Vec<Section<T>>)> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {path:?}"))?;
    let mut titles = String::new();
    let mut sections = Vec::<Section<T>>::new();
    for (number, line) in (1..).zip(text.lines()) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if let Some(heading) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            sections.push(Section { heading: heading.into(), rows: Vec::new() });
        } else if let Some(section) = sections.last_mut() {
            section.rows.push(parse(line).with_context(|| format!("{}:{number}", path.display()))?);
        } else {
            titles = line.into();
        }
    }
    Ok((titles, sections))
}

fn cells(line: &str) -> impl Iterator<Item = Option<String>> {
    line.split_whitespace().map(|cell| (cell != "-").then(|| cell.into()))
}

fn parse_kind(line: &str) -> Result<Kind> {
    let mut cells = cells(line);
    let mut next = || cells.next().flatten();
    let (name, c) = next().zip(next()).context("a kind needs a name and a C type")?;
    Ok(Kind {
        name,
        c: c.trim_end_matches('&').into(),
        by_pointer: c.ends_with('&'),
        large: next(),
        value: next(),
        pointer: next(),
        array: next(),
    })
}

fn parse_constant(line: &str) -> Result<Constant> {
    let mut cells = cells(line);
    let name = cells.next().flatten().context("a constant needs a name")?;
    Ok(Constant { name, values: cells.collect() })
}
