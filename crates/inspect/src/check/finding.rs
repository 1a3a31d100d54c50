//! What becomes of a finding.

use std::fmt::Write;

use flint_core::Runtime;
use rustc_hash::FxHashSet;

use crate::place::{self, Mark, Place};
use crate::wishes::{Checks, Kind};

/// Each report starts with this.
pub const HEADING: &str = "Flint check:";

pub struct Judge {
    checks: Checks,
    pub process: u32,
    /// The findings that have been shown.
    shown: FxHashSet<(Kind, Vec<Mark>)>,
}

impl Judge {
    pub fn new(checks: Checks, process: u32) -> Self {
        Self { checks, process, shown: FxHashSet::default() }
    }

    pub fn wants(&self, kind: Kind) -> bool {
        self.checks.has(kind)
    }

    /// Like [`report`](Self::report), of calls in this process.
    pub fn report_own(&mut self, kind: Kind, what: &str, places: &[Place]) {
        let calls = Vec::from_iter(places.iter().map(|place| (self.process, place.mark())));
        self.report(kind, what, &calls);
    }

    /// Ends the job, or else warns once of each set of calls. Each comes with its process.
    #[cold]
    pub fn report(&mut self, kind: Kind, what: &str, calls: &[(u32, Mark)]) {
        let marks = calls.iter().map(|call| &call.1);
        if !self.wants(kind) || !self.shown.insert((kind, marks.clone().cloned().collect())) {
            return;
        }
        let mut text = format!("{HEADING} {what}\n");
        for ((process, _), call) in calls.iter().zip(place::show(marks)) {
            _ = writeln!(text, "  rank {process}: {call}");
        }
        if self.checks.only_warns {
            return crate::print(&text);
        }
        let name = kind.name();
        _ = write!(
            text,
            "To go on, set FLINT_CHECK=warn; to leave this check out, FLINT_CHECK=-{name}"
        );
        Runtime::abort(1, &text);
    }
}
