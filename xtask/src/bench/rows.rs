//! The rows of the benchmark: which workload of `bench/` runs at which size in which job.

use anyhow::{Result, ensure};

use super::{collectives, concurrent, files, network, rust, windows};

pub const K: usize = 1 << 10;
pub const M: usize = 1 << 20;

/// How a row's job is started. Rows of one setting share their jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    Pair,
    ThreadMultiple,
    /// `MPI_THREAD_SERIALIZED`, the lowest level at which the peers can have a queue.
    Serialized,
    /// `MPI_THREAD_MULTIPLE`, with an endpoint set aside for a stream in MPICH.
    Stream,
    /// Two ranks of two threads each.
    TwoThreads,
    /// Flint through `libmpi_abi.so`; the peers as for [`Self::Pair`].
    StandardAbi,
    /// Two ranks of `bench/over_mpi4py.py`.
    Python,
    /// Two ranks of `bench/rust`, over `flintmpi` or over rsmpi and a peer.
    Rust,
    /// As [`Self::Pair`], but data is written and checked by the very code that Rust calls.
    RustTwin,
    /// Two ranks that spawn two more.
    Spawning,
    /// More ranks than the 2 CPUs.
    Crowded(usize),
    /// So many ranks that the peers take too long.
    FlintAlone(usize),
    /// Two hosts that talk over TCP, each with a CPU and so many ranks.
    TwoHosts(usize),
}

impl Setting {
    pub fn ranks(self) -> usize {
        match self {
            Self::Crowded(ranks) | Self::FlintAlone(ranks) => ranks,
            Self::TwoHosts(ranks_each) => 2 * ranks_each,
            _ => 2,
        }
    }

    /// The threads of the whole job that call MPI at the same time.
    pub fn threads(self) -> usize {
        self.ranks() * if matches!(self, Self::TwoThreads | Self::Spawning) { 2 } else { 1 }
    }

    /// The thread level that the program is told to ask for.
    pub fn thread_level(self) -> Option<&'static str> {
        match self {
            Self::Serialized => Some("serialized"),
            Self::ThreadMultiple | Self::Stream | Self::TwoThreads => Some("multiple"),
            _ => None,
        }
    }

    /// The setting of the twins that take turns with this one's rows: the same work in plain C.
    pub fn twin(self) -> Option<Self> {
        match self {
            Self::ThreadMultiple => Some(Self::Pair),
            Self::Rust => Some(Self::RustTwin),
            _ => None,
        }
    }

    pub fn is_crowded(self) -> bool {
        matches!(self, Self::Crowded(_) | Self::Spawning | Self::TwoHosts(2..))
    }

    pub fn spans_hosts(self) -> bool {
        matches!(self, Self::TwoHosts(_))
    }
}

/// What a row measures. Less is better in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Seconds per operation, which depend on the distance between the cores.
    Operation,
    /// Seconds from the launcher's start to its exit.
    Launch,
    CpuShare,
    Bytes,
    Count,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub name: String,
    pub workload: &'static str,
    pub size: usize,
    pub setting: Setting,
    pub quantity: Quantity,
}

impl Row {
    /// The workload of `bench/bare.c` that bounds this row, if any.
    pub fn floor(&self) -> Option<&'static str> {
        match self.workload {
            _ if self.setting.spans_hosts() => network::floor(self),
            "pingpong" | "wildcard" => Some("pingpong"),
            "halo" | "halo-persistent" => Some("halo"),
            "rate" => Some("rate"),
            "match-posted" | "match-unexpected" => Some("match"),
            _ if self.is_typed_send() || self.is_packing() => Some(self.workload),
            _ if files::is_contiguous(self) => Some(self.workload),
            _ => windows::floor(self).or_else(|| collectives::floor(self)),
        }
    }

    pub fn has_peers(&self) -> bool {
        !matches!(self.setting, Setting::FlintAlone(_)) && !self.workload.starts_with("enqueue-")
    }

    /// The row under whose name the samples of this one's twin are kept.
    pub fn twin(&self) -> Option<Self> {
        let name = format!("the twin of {}", self.name);
        Some(Self { name, setting: self.setting.twin()?, ..*self })
    }

    pub fn is_typed_send(&self) -> bool {
        self.workload.starts_with("send-")
    }

    pub fn is_packing(&self) -> bool {
        self.workload.starts_with("pack-") || self.workload.starts_with("unpack-")
    }
}

/// A layout of `bench/layouts.h`: its workloads that send, pack and unpack, and its sizes.
macro_rules! layout {
    ($name:literal, $sizes:expr) => {
        ([concat!("send-", $name), concat!("pack-", $name), concat!("unpack-", $name)], &$sizes)
    };
}

const LAYOUTS: [([&str; 3], &[usize]); 8] = [
    layout!("column", [64, 5003]),
    layout!("face-x", [14, 48, 151]),
    layout!("face-y", [14, 151]),
    layout!("face-z", [14, 48, 151]),
    layout!("struct", [21, 4 * K, 100_003]),
    layout!("fields", [32, 10_007]),
    layout!("indexed", [101, 16 * K, 300_007]),
    layout!("ragged", [50, 10_007]),
];

/// Every row, in the order of the report.
pub fn all() -> Vec<Row> {
    use Setting::{Crowded, FlintAlone, Pair, Python, StandardAbi, ThreadMultiple};
    let small = [0, 1, 8, 24, 64, 200, K, 3001, 4 * K, 10_007, 16 * K];
    let large = [40_001, 64 * K, 150_001, 256 * K, M, 2_500_003, 6_000_011, 16 * M, 64 * M];
    let faces = [K, 10_007, 64 * K, 300_007, M];
    let operations: [(_, _, &[usize]); _] = [
        ("pingpong", Pair, &[&small[..], &large].concat()),
        ("rate", Pair, &[8, 24, 100]),
        ("bandwidth", Pair, &[4 * K, 100_003, M]),
        ("ssend", Pair, &[8]),
        ("wildcard", Pair, &[8]),
        ("pingpong", ThreadMultiple, &[8]),
        ("rate", ThreadMultiple, &[8]),
        ("pingpong", StandardAbi, &[8]),
        ("rate", StandardAbi, &[8]),
        ("match-posted", Pair, &[2048, 8000]),
        ("match-unexpected", Pair, &[2048, 8000]),
        ("halo", Pair, &faces),
        ("halo-persistent", Pair, &faces),
        ("halo", Crowded(8), &[K, 10_007, 128 * K]),
    ];
    let typed = (0..3).flat_map(|at| LAYOUTS.map(|(names, sizes)| (names[at], Pair, sizes)));
    let later: [(_, _, &[usize]); _] = [
        ("type-column", Pair, &[5003]),
        ("type-face-x", Pair, &[151]),
        ("type-struct", Pair, &[1]),
        ("type-indexed", Pair, &[1001]),
        ("type-ragged", Pair, &[1001]),
        ("comm-dup", Pair, &[2]),
        ("comm-split", Pair, &[2]),
        ("spawn", Setting::Spawning, &[2]),
        ("mpi4py-pingpong", Python, &[8, 10_007]),
        ("mpi4py-rate", Python, &[8]),
        ("mpi4py-pickled-pingpong", Python, &[8, 10_007]),
        ("mpi4py-pickled-rate", Python, &[8]),
    ];
    let others = [
        ("launch/2", "launch", 0, Pair, Quantity::Launch),
        ("launch/256", "launch", 0, FlintAlone(256), Quantity::Launch),
        ("waiting-cpu", "waiting", 3, Pair, Quantity::CpuShare),
        ("memory-resident", "resident", 0, Pair, Quantity::Bytes),
        ("memory-shared/64", "shared", 128 * K, FlintAlone(64), Quantity::Bytes),
    ];

    let mut rows = Vec::new();
    for (workload, setting, sizes) in operations.into_iter().chain(typed).chain(later) {
        let variant = match setting {
            ThreadMultiple => "-multiple",
            StandardAbi => "-abi",
            Crowded(_) => "-crowded",
            _ => "",
        };
        rows.extend(sizes.iter().map(|&size| {
            let name = format!("{workload}{variant}/{}", short(size));
            Row { name, workload, size, setting, quantity: Quantity::Operation }
        }));
    }
    rows.extend(collectives::rows());
    rows.extend(concurrent::rows());
    rows.extend(files::rows());
    rows.extend(rust::rows());
    rows.extend(windows::rows());
    rows.extend(network::rows());
    rows.extend(others.map(|(name, workload, size, setting, quantity)| Row {
        name: name.into(),
        workload,
        size,
        setting,
        quantity,
    }));
    rows
}

/// A size as row names spell it.
pub fn short(size: usize) -> String {
    match size {
        0 => "0".into(),
        _ if size.is_multiple_of(M) => format!("{}M", size / M),
        _ if size.is_multiple_of(K) => format!("{}K", size / K),
        _ => size.to_string(),
    }
}

/// The rows that any of the filters selects; all of them if there is no filter.
pub fn select(filters: &[String]) -> Result<Vec<Row>> {
    let rows = all();
    let selects = |filter: &String, row: &Row| {
        let is_whole_name = rows.iter().any(|row| row.name == *filter);
        if is_whole_name { row.name == *filter } else { row.name.contains(filter) }
    };
    for filter in filters {
        let known = rows.iter().any(|row| selects(filter, row));
        ensure!(known, "no row's name contains {filter:?}; --list prints the names");
    }
    let wanted = |row: &&Row| filters.is_empty() || filters.iter().any(|it| selects(it, row));
    Ok(rows.iter().filter(wanted).cloned().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(filter: &str) -> Vec<String> {
        select(&[filter.into()]).unwrap().into_iter().map(|row| row.name).collect()
    }

    #[test]
    fn a_whole_name_selects_its_row_alone() {
        for row in all() {
            assert_eq!(names(&row.name), [row.name]);
        }
    }

    #[test]
    fn a_part_selects_every_row_that_has_it() {
        assert_eq!(names("abi"), ["pingpong-abi/8", "rate-abi/8", "allreduce-abi/8"]);
        assert!(select(&["rate".into(), "pingpang".into()]).is_err());
    }
}
