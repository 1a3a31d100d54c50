//! `docs/performance.svg`: ping-pong times by size, above every row's ratio, sorted.

use std::path::Path;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::distance::Distance;
use super::library::Library;
use super::report::{figure, times};
use super::results::{Line, Results};
use super::rows::{self, Quantity, Setting};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const FONT: &str = "sans-serif";

/// In the order of [`Library::ALL`]; told apart with any colour vision.
const COLOURS: [RGBColor; 5] = [
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(0, 114, 178),
    RGBColor(130, 130, 130),
];

/// Draws the distance at which more rows were measured.
pub fn draw(results: &Results, path: &Path) -> Result<()> {
    let [near, far] = Distance::BOTH.map(|distance| results.at(Some(distance)).count());
    let distance = if near > far { Distance::Near } else { Distance::Far };
    let lines: Vec<_> = results.at(Some(distance)).collect();

    let page = SVGBackend::new(path, (900, 760)).into_drawing_area();
    page.fill(&WHITE)?;
    let (upper, lower) = page.split_vertically(420);
    pingpong(&upper, &lines, &format!("Ping-pong, one way, cores {distance} (lower is better)"))?;
    ratios(&lower, &lines, &format!("Best peer's time over Flint's, cores {distance}"))?;
    Ok(page.present()?)
}

fn pingpong(area: &Area, lines: &[&Line], title: &str) -> Result<()> {
    let mut chart = ChartBuilder::on(area)
        .caption(title, (FONT, 20))
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(64)
        .build_cartesian_2d((1.0..1.3e8).log_scale().base(4.0), (1e-8..0.1).log_scale())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style((FONT, 14))
        .x_desc("bytes")
        .x_labels(14)
        .x_label_formatter(&|size: &f64| rows::short(size.round() as usize))
        .y_label_formatter(&|seconds| figure(*seconds, Quantity::Operation))
        .draw()?;

    let lines = lines.iter().filter(|Line { row, .. }| {
        (row.workload, row.setting) == ("pingpong", Setting::Pair) && row.size > 0
    });
    for (library, colour) in Library::ALL.into_iter().zip(COLOURS) {
        let points = lines.clone();
        let points = points.filter_map(|it| Some((it.row.size as f64, *it.figures.get(&library)?)));
        let style = colour.stroke_width(if library == Library::Flint { 3 } else { 2 });
        chart
            .draw_series(LineSeries::new(points, style))?
            .label(library.name())
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperLeft).background_style(WHITE);
    Ok(legend.label_font((FONT, 15)).draw()?)
}

fn ratios(area: &Area, lines: &[&Line], title: &str) -> Result<()> {
    let mut bars: Vec<_> = lines.iter().filter_map(|line| line.ratio()).collect();
    bars.sort_by(f64::total_cmp);
    let lowest = bars.iter().copied().fold(1.0, f64::min);
    let highest = bars.iter().copied().fold(2.0, f64::max);
    let mut chart = ChartBuilder::on(area)
        .caption(title, (FONT, 20))
        .margin(16)
        .x_label_area_size(40)
        .y_label_area_size(64)
        .build_cartesian_2d(0.0..bars.len() as f64, lowest.log2().floor()..highest.log2().ceil())?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .x_desc("rows, from the worst to the best")
        .x_label_formatter(&|rows| format!("{rows:.0}"))
        .max_light_lines(0)
        .label_style((FONT, 14))
        .y_labels((highest / lowest).log2() as usize + 3)
        .y_label_formatter(&|doublings| times(doublings.exp2()))
        .draw()?;

    chart.draw_series(bars.into_iter().enumerate().map(|(index, ratio)| {
        let (left, colour) = (index as f64, if ratio >= 1.0 { COLOURS[0] } else { COLOURS[4] });
        Rectangle::new([(left, 0.0), (left + 1.0, ratio.log2())], colour.filled())
    }))?;
    Ok(())
}
