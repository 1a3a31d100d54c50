//! Samples, reduced to a median per row, distance and library.

use std::collections::BTreeMap;

use super::distance::{Classes, Distance};
use super::job::Reading;
use super::library::Library;
use super::measure::Samples;
use super::rows::{Quantity, Row};
use super::statistics::median;

/// A row is shown at a distance only if every library has this many samples there.
pub const FEWEST_SAMPLES: usize = 3;

type Figures = BTreeMap<Library, f64>;

/// A row at one distance, or at none if its quantity does not depend on that.
pub struct Line<'a> {
    pub row: &'a Row,
    pub distance: Option<Distance>,
    pub figures: Figures,
    /// The figures of the row's twin, if it has one.
    pub twin: Figures,
    /// The samples of the library that has the fewest.
    pub samples: usize,
}

impl<'a> Line<'a> {
    fn new(
        row: &'a Row,
        distance: Option<Distance>,
        samples: &Samples,
        classes: &Classes,
    ) -> Option<Self> {
        let alike = |it: &&Reading| it.trips.and_then(|trips| classes.of(trips)) == distance;
        let mut fewest = usize::MAX;
        let mut medians = |row: &Row| {
            let of_row = samples.iter().filter(|((name, _), _)| *name == row.name);
            let medians = of_row.map(|((_, library), readings)| {
                let figures: Vec<_> = readings.iter().filter(alike).map(|it| it.figure).collect();
                fewest = fewest.min(figures.len());
                Some((*library, median(figures)?))
            });
            medians.collect::<Option<Figures>>()
        };
        let figures = medians(row)?;
        let twin = row.twin().map_or(Some(Figures::new()), |twin| medians(&twin))?;
        let enough = distance.is_none() || fewest >= FEWEST_SAMPLES;
        (enough && !figures.is_empty()).then_some(Self {
            row,
            distance,
            figures,
            twin,
            samples: fewest,
        })
    }

    pub fn flint(&self) -> Option<f64> {
        self.figures.get(&Library::Flint).copied()
    }

    /// Flint's figure over the floor.
    pub fn over_floor(&self) -> Option<f64> {
        Some(self.flint()? / self.figures.get(&Library::Bare)?)
    }

    /// Flint's figure over its figure in the twin.
    pub fn over_twin(&self) -> Option<f64> {
        Some(self.flint()? / self.twin.get(&Library::Flint)?)
    }

    /// The best peer's figure over Flint's.
    pub fn ratio(&self) -> Option<f64> {
        ratio(&self.figures)
    }

    /// The twin's ratio over this row's.
    pub fn lost_margin(&self) -> Option<f64> {
        Some(ratio(&self.twin)? / self.ratio()?)
    }
}

fn ratio(figures: &Figures) -> Option<f64> {
    let peers = figures.iter().filter(|(library, _)| matches!(library, Library::Peer(_)));
    Some(peers.map(|(_, figure)| *figure).reduce(f64::min)? / figures.get(&Library::Flint)?)
}

pub struct Results<'a> {
    /// The rows that were run, with a line or without.
    pub rows: &'a [Row],
    pub lines: Vec<Line<'a>>,
    pub classes: Classes,
    /// The class of every sample that measured the distance; none for those that were dropped.
    pub classed: Vec<Option<Distance>>,
}

impl<'a> Results<'a> {
    pub fn new(rows: &'a [Row], samples: &Samples) -> Self {
        let trips: Vec<_> = samples.values().flatten().filter_map(|it| it.trips).collect();
        let classes = Classes::derive(trips.as_flattened());
        let classed = trips.iter().map(|&trips| classes.of(trips)).collect();
        let mut lines = Vec::new();
        for row in rows {
            let line = |distance| Line::new(row, distance, samples, &classes);
            lines.extend(distances(row).iter().copied().filter_map(line));
        }
        Self { rows, lines, classes, classed }
    }

    pub fn at(&self, distance: Option<Distance>) -> impl Iterator<Item = &Line<'a>> {
        self.lines.iter().filter(move |line| line.distance == distance)
    }
}

/// The distances at which a row can have a line.
pub fn distances(row: &Row) -> &'static [Option<Distance>] {
    match row.quantity {
        Quantity::Operation => &[Some(Distance::Near), Some(Distance::Far)],
        _ => &[None],
    }
}

/// Made-up samples, for tests.
#[cfg(test)]
pub mod example {
    use super::*;

    pub const NEAR: [f64; 2] = [100e-9; 2];
    pub const FAR: [f64; 2] = [400e-9; 2];

    /// [`FEWEST_SAMPLES`] equal samples for each entry.
    pub fn samples(entries: &[(&str, Library, [f64; 2], f64)]) -> Samples {
        let mut samples = Samples::new();
        for &(row, library, trips, figure) in entries {
            let readings = [Reading { figure, trips: Some(trips) }; FEWEST_SAMPLES];
            samples.entry((row.into(), library)).or_default().extend(readings);
        }
        samples
    }
}

#[cfg(test)]
mod tests {
    use super::example::{FAR, NEAR, samples};
    use super::*;
    use crate::bench::rows;
    use crate::peers::Peer::{Intel, Mpich};

    #[test]
    fn a_ratio_compares_the_best_peer_at_the_same_distance() {
        let samples = samples(&[
            ("pingpong/8", Library::Flint, FAR, 2.0),
            ("pingpong/8", Library::Flint, NEAR, 0.5),
            ("pingpong/8", Library::Flint, [NEAR[0], FAR[0]], 0.7),
            ("pingpong/8", Library::Peer(Mpich), FAR, 10.0),
            ("pingpong/8", Library::Peer(Mpich), NEAR, 4.0),
            ("pingpong/8", Library::Peer(Intel), FAR, 3.0),
            ("pingpong/8", Library::Bare, FAR, 1.0),
            ("pingpong/8", Library::Bare, NEAR, 0.2),
        ]);
        let rows = rows::all();
        let results = Results::new(&rows, &samples);
        // There is no near line, since one peer never ran there.
        let lines: Vec<_> = results.lines.iter().map(|it| (it.distance, it.ratio())).collect();
        assert_eq!(lines, [(Some(Distance::Far), Some(1.5))]);
        assert_eq!(results.classed.iter().filter(|it| it.is_none()).count(), FEWEST_SAMPLES);
    }
}
