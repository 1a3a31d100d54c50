//! `cargo xtask picture`: draws a short trace as the manual shows one.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use plotters::prelude::*;
use serde_json::Value;

const FONT: &str = "sans-serif";
/// In pixels.
const WIDTH: i32 = 1000;
const MARGIN: i32 = 120;
const ROW: i32 = 44;
const BAR: i32 = 20;

/// For the kinds of call, by a part of their names; told apart with any colour vision.
const KINDS: [(&str, &str, RGBColor); 5] = [
    ("send", "send", RGBColor(0, 114, 178)),
    ("recv", "receive", RGBColor(0, 158, 115)),
    ("wait", "wait", RGBColor(230, 159, 0)),
    ("host", "host function", RGBColor(204, 121, 167)),
    ("", "other", RGBColor(170, 170, 170)),
];

#[derive(clap::Args)]
pub struct Args {
    /// What `mpiexec --trace` has written
    trace: PathBuf,
    /// The SVG file to write
    output: PathBuf,
}

fn number(event: &Value, key: &str) -> f64 {
    event[key].as_f64().unwrap_or_default()
}

/// Draws the time from just before the first arrow to just after the last.
pub fn run(args: &Args) -> Result<()> {
    let text = fs::read_to_string(&args.trace).context("cannot read the trace")?;
    let trace: Value = serde_json::from_str(&text)?;
    let events = trace["traceEvents"].as_array().context("the file has no events")?;
    let of_kind = |kind| events.iter().filter(move |event| event["ph"] == kind);
    let times = || of_kind("s").chain(of_kind("f")).map(|event| number(event, "ts"));
    let (first, last) = times()
        .reduce(f64::min)
        .zip(times().reduce(f64::max))
        .context("the trace has no message")?;
    let (from, to) = (first - (last - first) * 0.15, last + (last - first) * 0.05);

    let threads = of_kind("M").filter(|event| event["name"] == "thread_name");
    let rows: BTreeMap<_, _> =
        threads.zip(0..).map(|(it, row)| (it["tid"].as_u64(), (row, it))).collect();
    let x = |time: f64| {
        MARGIN
            + ((time.clamp(from, to) - from) / (to - from) * f64::from(WIDTH - MARGIN - 10)) as i32
    };
    let y = |event: &Value| 20 + ROW * rows[&event["tid"].as_u64()].0;
    let bottom = 10 + ROW * rows.len() as i32;
    let page =
        SVGBackend::new(&args.output, (WIDTH as u32, bottom as u32 + 30)).into_drawing_area();
    page.fill(&WHITE)?;
    let write = |text: String, at| page.draw(&Text::new(text, at, (FONT, 14)));

    for (_, thread) in rows.values() {
        let name = thread["args"]["name"].as_str().unwrap_or_default();
        write(format!("rank {}, {name}", number(thread, "pid") - 1.0), (4, y(thread) + 5))?;
    }
    for slice in of_kind("X").filter(|slice| slice["name"] != "received") {
        let (start, name) = (number(slice, "ts"), slice["name"].as_str().unwrap_or_default());
        let (left, right, top) = (x(start), x(start + number(slice, "dur")), y(slice));
        let kind = KINDS.iter().find(|kind| name.to_lowercase().contains(kind.0));
        if let Some(kind) = kind.filter(|_| start < to && start + number(slice, "dur") > from) {
            page.draw(&Rectangle::new(
                [(left, top), ((right - 1).max(left + 1), top + BAR)],
                kind.2.filled(),
            ))?;
            if right - left > 7 * name.len() as i32 {
                write(name.into(), (left + 4, top + 5))?;
            }
        }
    }
    for (tail, head) in of_kind("s").zip(of_kind("f")) {
        let [tail, head] = [tail, head].map(|end| (x(number(end, "ts")), y(end) + BAR / 2));
        page.draw(&PathElement::new([tail, head], BLACK))?;
        page.draw(&Circle::new(head, 3, BLACK.filled()))?;
    }
    for ((_, label, colour), left) in KINDS.into_iter().zip((MARGIN..).step_by(130)) {
        page.draw(&Rectangle::new([(left, bottom), (left + 12, bottom + 12)], colour.filled()))?;
        write(label.into(), (left + 18, bottom + 1))?;
    }
    write(format!("{:.0} µs in all", to - from), (WIDTH - 120, bottom + 1))?;
    Ok(page.present()?)
}
