//! The hints that steer collective calls. All ranks use those of rank 0.

use flint_core::Info;

const SMALLEST_WINDOW: u64 = 64;
const LARGEST_WINDOW: u64 = 64 << 20;

/// Whether collective calls aggregate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregation {
    Automatic,
    Enable,
    Disable,
}

impl Aggregation {
    const ALL: [Self; 3] = [Self::Automatic, Self::Enable, Self::Disable];

    fn name(self) -> &'static str {
        ["automatic", "enable", "disable"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hints {
    pub reads: Aggregation,
    pub writes: Aggregation,
    /// The most bytes of the file that an aggregator holds at once.
    pub window: u64,
    pub aggregators: u64,
}

impl Hints {
    /// Each rank's part of a window is to be a large message.
    pub fn default_for(ranks: u32, hosts: usize) -> Self {
        const AGGREGATORS_PER_HOST: u64 = 8;
        let least = if hosts > 1 { 4 << 20 } else { 0 };
        let window = (u64::from(ranks).next_power_of_two() << 20).clamp(least, 16 << 20);
        let aggregators = u64::from(ranks).min(AGGREGATORS_PER_HOST * hosts as u64);
        Self { reads: Aggregation::Automatic, writes: Aggregation::Automatic, window, aggregators }
    }

    /// These hints, changed by the pairs of `info` that make sense.
    pub fn updated(self, info: &Info, ranks: u32) -> Self {
        let both = info.parse("collective_buffering");
        let both = both.map(|on| if on { Aggregation::Automatic } else { Aggregation::Disable });
        let choice = |key, old| {
            let named = Aggregation::ALL.into_iter().find(|it| Some(it.name()) == info.text(key));
            named.or(both.filter(|&it| it == Aggregation::Disable || old != Aggregation::Enable))
        };
        let number = |key, old| info.parse(key).filter(|&number| number > 0).unwrap_or(old);
        Self {
            reads: choice("romio_cb_read", self.reads).unwrap_or(self.reads),
            writes: choice("romio_cb_write", self.writes).unwrap_or(self.writes),
            window: number("cb_buffer_size", self.window).clamp(SMALLEST_WINDOW, LARGEST_WINDOW),
            aggregators: number("cb_nodes", self.aggregators).min(ranks.into()),
        }
    }

    pub fn info(self) -> Info {
        Info::default()
            .with("collective_buffering", [self.reads, self.writes] != [Aggregation::Disable; 2])
            .with("cb_buffer_size", self.window)
            .with("cb_nodes", self.aggregators)
            .with("romio_cb_read", self.reads.name())
            .with("romio_cb_write", self.writes.name())
    }

    pub fn to_words(self) -> [u64; 4] {
        [self.reads as u64, self.writes as u64, self.window, self.aggregators]
    }

    pub fn from_words([reads, writes, window, aggregators]: [u64; 4]) -> Self {
        let [reads, writes] = [reads, writes].map(|word| Aggregation::ALL[word as usize]);
        Self { reads, writes, window, aggregators }
    }
}
