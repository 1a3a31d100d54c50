//! The results as Markdown, for the terminal and for `docs/performance.md` alike.

use anyhow::{Context, Result};
use comfy_table::presets::ASCII_MARKDOWN;
use comfy_table::{CellAlignment, Table};

use super::distance::Distance;
use super::library::Library;
use super::results::{Line, Results};
use super::rows::Quantity;
use super::targets;

const BEGIN: &str = "<!-- `cargo xtask bench --write` writes from here -->";
const END: &str = "<!-- to here -->";

pub fn render(results: &Results, libraries: &[Library], machine: &str, rounds: u32) -> String {
    let ran = |library: &Library| results.lines.iter().any(|it| it.figures.contains_key(library));
    let shown = |library: &Library| *library != Library::Bare || ran(library);
    let libraries: Vec<_> = libraries.iter().copied().filter(shown).collect();
    let mut parts = vec![conditions(results, &libraries, machine, rounds)];

    for distance in [Some(Distance::Near), Some(Distance::Far), None] {
        let lines: Vec<_> = results.at(distance).collect();
        if !lines.is_empty() {
            let title = distance.map_or("Launch and resources".into(), |it| format!("Cores {it}"));
            parts.push(format!("### {title}\n\n{}", figures(&lines, &libraries)));
        }
    }
    let missing = results.rows.iter().map(|row| row.name.as_str());
    let missing = missing.filter(|name| results.lines.iter().all(|line| line.row.name != *name));
    let missing: Vec<_> = missing.collect();
    if !missing.is_empty() {
        parts.push(format!("Too few samples to show: {}.", missing.join(", ")));
    }

    let mut verdicts = table(["target", "cores", "goal", "measured", "outcome"]);
    for it in targets::judge(results) {
        let cores = it.distance.map(|distance| distance.to_string()).unwrap_or_default();
        verdicts.add_row([it.target.into(), cores, it.goal, it.measured, it.outcome]);
    }
    if !verdicts.is_empty() {
        parts.push(format!("### Targets\n\n{verdicts}"));
    }
    parts.join("\n\n") + "\n"
}

fn conditions(results: &Results, libraries: &[Library], machine: &str, rounds: u32) -> String {
    let mut lines = vec![format!("- Hardware: {machine}."), format!("- Rounds: {rounds}.")];
    let peers = libraries.iter().filter_map(|library| match library {
        Library::Peer(peer) => Some(format!("{} {}", peer.name(), peer.version())),
        _ => None,
    });
    let peers: Vec<_> = peers.collect();
    if !peers.is_empty() {
        lines.push(format!("- Peers: {}.", peers.join(", ")));
    }
    let count = |class| results.classed.iter().filter(|it| **it == class).count();
    if !results.classed.is_empty() {
        let classes = results.classes.0.iter().map(|&(distance, trip)| {
            let trip = figure(trip, Quantity::Operation);
            format!("{} {distance} (round trip {trip}), ", count(Some(distance)))
        });
        lines.push(format!("- Samples: {}{} dropped.", String::from_iter(classes), count(None)));
    }
    lines.join("\n")
}

fn figures(lines: &[&Line], libraries: &[Library]) -> Table {
    let names = libraries.iter().map(|library| library.name());
    let twins = lines.iter().any(|line| line.over_twin().is_some());
    let last = twins.then_some("over twin").into_iter().chain(["samples"]);
    let mut table = table(["row", "ratio"].into_iter().chain(names).chain(last));
    for line in lines {
        let mut cells = vec![line.row.name.clone(), line.ratio().map(times).unwrap_or_default()];
        cells.extend(libraries.iter().map(|library| match line.figures.get(library) {
            Some(&value) => figure(value, line.row.quantity),
            None if *library != Library::Bare && line.row.has_peers() => "left out".into(),
            None => String::new(),
        }));
        cells.extend(twins.then(|| line.over_twin().map(times).unwrap_or_default()));
        cells.push(line.samples.to_string());
        table.add_row(cells);
    }
    table.column_iter_mut().skip(1).for_each(|it| it.set_cell_alignment(CellAlignment::Right));
    table
}

fn table<'a>(header: impl IntoIterator<Item = &'a str>) -> Table {
    let mut table = Table::new();
    table.load_preset(ASCII_MARKDOWN).set_header(header);
    table
}

/// A figure with its unit.
pub fn figure(value: f64, quantity: Quantity) -> String {
    let (scale, unit) = match quantity {
        Quantity::Count => return value.to_string(),
        Quantity::CpuShare => (100.0, "%"),
        Quantity::Bytes => (1.0 / f64::from(1 << 20), " MB"),
        _ if value < 1e-6 => (1e9, " ns"),
        _ if value < 1e-3 => (1e6, " µs"),
        _ if value < 1.0 => (1e3, " ms"),
        _ => (1.0, " s"),
    };
    three_digits(value * scale) + unit
}

/// A ratio.
pub fn times(ratio: f64) -> String {
    three_digits(ratio) + "x"
}

fn three_digits(value: f64) -> String {
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$}")
}

/// The page with the plot and `report` in place of its earlier results.
pub fn insert(page: &str, report: &str) -> Result<String> {
    let parts =
        page.split_once(BEGIN).and_then(|(head, rest)| Some((head, rest.split_once(END)?.1)));
    let (head, tail) = parts.with_context(|| format!("the page lacks {BEGIN} and {END}"))?;
    let plot = "![Ping-pong times, and each row's ratio to the best peer](performance.svg)";
    Ok(format!("{head}{BEGIN}\n\n{plot}\n\n{report}\n{END}{tail}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits_and_a_unit() {
        assert_eq!(figure(45.27e-9, Quantity::Operation), "45.3 ns");
        assert_eq!(figure(0.3204, Quantity::Launch), "320 ms");
        assert_eq!(figure(0.0012, Quantity::CpuShare), "0.12%");
        assert_eq!(figure(3.5 * 1048576.0, Quantity::Bytes), "3.50 MB");
    }

    #[test]
    fn writing_replaces_only_the_results() {
        let page = include_str!("../../../docs/performance.md");
        let twice = insert(&insert(page, "first figures").unwrap(), "second figures").unwrap();
        assert_eq!(twice, insert(page, "second figures").unwrap());
        assert!(twice.contains("second figures") && twice.contains("## Method"));
        assert!(insert("no marks", "figures").is_err());
    }
}
