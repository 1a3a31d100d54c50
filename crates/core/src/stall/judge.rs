//! Decides when to send a wave, and what the answers mean.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use flint_stall::Statement;
use flint_stall::report::{self, Detail, Mismatch};

use super::Office;
use super::clerk::Findings;
use super::statement::SYNCHRONOUS_SEND;
use super::witness::Tally;

const BETWEEN_WAVES: Duration = Duration::from_millis(500);
/// So many waves must find the same before the one that asks for statements, which must too.
const LEAST_WAVES: u32 = 3;

static SYNCHRONY_REMARK: OnceLock<&str> = OnceLock::new();

/// Adds a last line to each report in which a rank has a synchronous send.
pub fn remark_on_synchronous_sends(remark: &'static str) {
    SYNCHRONY_REMARK.get_or_init(|| remark);
}

pub(super) struct Judge {
    /// What the last waves have found, how many they were, and when the first came back.
    tally: Tally,
    waves: u32,
    since: Instant,
    next_wave_at: Instant,
    /// What the next wave's statements are for.
    purpose: Option<Purpose>,
    /// Whether this stall has been searched for a mismatch.
    has_searched: bool,
    has_noted_stall: bool,
    has_noted_error: bool,
}

#[derive(Clone, Copy)]
enum Purpose {
    Deadlock,
    Mismatch,
    Note,
}

impl Judge {
    pub fn new() -> Self {
        let now = Instant::now();
        Self {
            tally: Tally::default(),
            waves: 0,
            since: now,
            next_wave_at: now,
            purpose: None,
            has_searched: false,
            has_noted_stall: false,
            has_noted_error: false,
        }
    }

    /// Whether the wave that is due asks for statements, or else the time until one is due.
    pub fn next_wave(&self) -> Result<bool, Duration> {
        self.next_wave_at
            .checked_duration_since(Instant::now())
            .map_or(Ok(self.purpose.is_some()), Err)
    }

    /// Takes the answers of the whole job.
    pub fn weigh(&mut self, office: &Office, Findings { tally, statements }: &Findings) {
        let (now, purpose) = (Instant::now(), self.purpose.take());
        if std::mem::replace(&mut self.tally, *tally) != *tally {
            (self.waves, self.since, self.has_searched) = (0, now, false);
        } else if let Some(purpose) = purpose {
            self.conclude(office, purpose, statements);
        }
        self.waves = self.waves.saturating_add(1);
        let is_long = office.policy.note_after.is_some_and(|limit| now - self.since >= limit);
        self.purpose = match () {
            _ if self.waves < LEAST_WAVES || self.has_noted_error => None,
            _ if tally.is_conclusive() => Some(Purpose::Deadlock),
            _ if tally.in_collectives > 0 && !self.has_searched => Some(Purpose::Mismatch),
            _ => (is_long && !self.has_noted_stall).then_some(Purpose::Note),
        };
        self.next_wave_at = if self.purpose.is_some() { now } else { now + BETWEEN_WAVES };
    }

    fn conclude(&mut self, office: &Office, purpose: Purpose, statements: &[Statement]) {
        self.has_searched = true;
        let headline = match purpose {
            Purpose::Deadlock => "deadlock: no rank can ever proceed".to_owned(),
            Purpose::Mismatch if Mismatch::fatal(statements).is_none() => return,
            Purpose::Mismatch => "deadlock: the ranks of a collective do not agree".to_owned(),
            Purpose::Note => format!(
                "note: every rank has been blocked for {} s. This may be a deadlock, but {}, so the job goes on",
                self.since.elapsed().as_secs(),
                match self.tally.doubters {
                    0 => "the network or the launcher has yet to deliver something",
                    _ => "there is no proof",
                }
            ),
        };
        let ranks = report::describe(statements, office.runtime.job_size().into(), Detail::Short);
        let remark = SYNCHRONY_REMARK.get().filter(|_| ranks.contains(SYNCHRONOUS_SEND));
        let remark = remark.map(|it| format!("\n{it}")).unwrap_or_default();
        let text = format!("{headline}\n{}{remark}", ranks.trim_end());
        if matches!(purpose, Purpose::Note) {
            self.has_noted_stall = true;
            office.note(&text);
        } else {
            self.has_noted_error = true;
            office.condemn(&text);
        }
    }
}
