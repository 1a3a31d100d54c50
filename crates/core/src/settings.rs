//! The `FLINT_*` variables that the library reads. None is needed for a correct, fast run.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::sync::Mutex;

use crate::runtime::locked;
use crate::{Error, ErrorClass, Result};

/// What tools have put in the place of variables.
static SET: Mutex<BTreeMap<&str, String>> = Mutex::new(BTreeMap::new());

/// One environment variable.
pub struct Setting {
    /// The variable.
    pub name: &'static str,
    /// The value that holds when it is unset or empty.
    pub default: &'static str,
    /// What it does.
    pub description: &'static str,
}

/// Allows the system call that copies from a process's memory.
pub const CROSS_PROCESS_COPY: Setting = Setting {
    name: "FLINT_CROSS_PROCESS_COPY",
    default: "1",
    description: "0 keeps Flint from calling process_vm_readv, for sandboxes that kill on it",
};

pub(crate) const CACHE_DOMAINS: Setting = Setting {
    name: "FLINT_CACHE_DOMAINS",
    default: "auto",
    description: "which ranks share a last-level cache: 8 for blocks of 8, or a list that repeats, like 0,1",
};

pub(crate) const LINK_TIMEOUT: Setting = Setting {
    name: "FLINT_LINK_TIMEOUT",
    default: "60",
    description: "the seconds for which another host may be out of reach before the job ends; 0: watch nothing",
};

pub(crate) const PRETEND_HOSTS: Setting = Setting {
    name: "FLINT_PRETEND_HOSTS",
    default: "auto",
    description: "for tests, which ranks share memory: 2 for blocks of 2, or a list that repeats, like 0,1",
};

/// Chooses among the collective components.
pub const COLLECTIVES: Setting = Setting {
    name: "FLINT_COLLECTIVES",
    default: "",
    description: "components or algorithms to prefer, as in allreduce=ring,portals; the same on all ranks",
};

/// Chooses among the reduction components.
pub const REDUCTIONS: Setting = Setting {
    name: "FLINT_REDUCTIONS",
    default: "auto",
    description: "the highest reduction component to use, such as avx2, or a list of components",
};

const FABRIC_INTERFACE: Setting = Setting {
    name: "FLINT_FABRIC_INTERFACE",
    default: "auto",
    description: "the interface or device between hosts: its name, or its subnet as `flint info` shows it",
};

const FABRIC_LIBRARY: Setting = Setting {
    name: "FLINT_FABRIC_LIBRARY",
    default: "libfabric.so.1",
    description: "the file of libfabric, which is loaded only by a job on several hosts",
};

pub(crate) const FABRIC_PROVIDER: Setting = Setting {
    name: "FLINT_FABRIC_PROVIDER",
    default: "auto",
    description: "libfabric's provider, such as tcp, verbs or cxi",
};

const FABRIC_STRICT: Setting = Setting {
    name: "FLINT_FABRIC_STRICT",
    default: "0",
    description: "1 makes any provider demand and check all that hardware does; slow, and for tests",
};

/// What the settings ask of the network.
pub fn fabric_wishes() -> Result<flint_net::Wishes> {
    let chosen = |setting: Setting| Some(setting.value()).filter(|value| value != setting.default);
    Ok(flint_net::Wishes {
        library: chosen(FABRIC_LIBRARY),
        provider: chosen(FABRIC_PROVIDER),
        interface: chosen(FABRIC_INTERFACE),
        strict: FABRIC_STRICT.is_on()?,
        loopback: false,
    })
}

pub(crate) const FAULT_TOLERANCE: Setting = Setting {
    name: "FLINT_FAULT_TOLERANCE",
    default: "0",
    description: "1 lets the other ranks go on when one dies; the same on all ranks",
};

pub(crate) const GPU_DIRECT: Setting = Setting {
    name: "FLINT_GPU_DIRECT",
    default: "0",
    description: "1 lets CUDA streams serve matched requests with no CPU, which has not run on a GPU yet; the same on all ranks",
};

pub(crate) const GPU_IPC: Setting = Setting {
    name: "FLINT_GPU_IPC",
    default: "own",
    description: "which device memory ranks map: Flint's own; with 1 also buffers, which must then not be freed; with 0 none",
};

pub(crate) const MEMORY_ALLOC_KINDS: Setting = Setting {
    name: "FLINT_MEMORY_ALLOC_KINDS",
    default: "",
    description: "the kinds of memory that the program asks for, such as cuda:device",
};

pub(crate) const GPU_KERNELS: Setting = Setting {
    name: "FLINT_GPU_KERNELS",
    default: "0",
    description: "1 packs, unpacks and reduces device buffers with kernels, which have not run on a GPU yet",
};

pub(crate) const CONNECT_TIMEOUT: Setting = Setting {
    name: "FLINT_CONNECT_TIMEOUT",
    default: "180",
    description: "the seconds that MPI_Comm_connect waits for an accept; 0 is no limit",
};

pub(crate) const NAME_SCOPE: Setting = Setting {
    name: "FLINT_NAME_SCOPE",
    default: "",
    description: "any text; separately started jobs see each other's published names only if theirs is the same",
};

pub(crate) const OFFLOAD_PROVIDER: Setting = Setting {
    name: "FLINT_OFFLOAD_PROVIDER",
    default: "auto",
    description: "libfabric's provider for offloaded collectives and CXI queues, such as cxi or sockets",
};

pub(crate) const OFFLOAD_SLOTS: Setting = Setting {
    name: "FLINT_OFFLOAD_SLOTS",
    default: "60",
    description: "how many deferred operations a rank may keep waiting in the network card",
};

pub(crate) const REORDER: Setting = Setting {
    name: "FLINT_REORDER",
    default: "1",
    description: "0 keeps the old ranks in a new topology, even where the program allows reordering",
};

pub(crate) const INITIAL_ERRHANDLER: Setting = Setting {
    name: "FLINT_INITIAL_ERRHANDLER",
    default: "mpi_errors_are_fatal",
    description: "the initial error handler: mpi_errors_are_fatal, mpi_errors_abort or mpi_errors_return",
};

pub(crate) const DEADLOCK: Setting = Setting {
    name: "FLINT_DEADLOCK",
    default: "abort",
    description: "what a proven deadlock leads to: abort, note (the report, and the job stays for a debugger) or off",
};

pub(crate) const STALL_NOTE: Setting = Setting {
    name: "FLINT_STALL_NOTE",
    default: "60",
    description: "the seconds for which all ranks must be blocked, with no proof of a deadlock, for a note; 0: never",
};

/// Turns checks of the program on.
pub const CHECK: Setting = Setting {
    name: "FLINT_CHECK",
    default: "",
    description: "1 checks the program's use of MPI; or a list such as all,-leaks,warn; the same on all ranks",
};

/// Turns the profile on.
pub const PROFILE: Setting = Setting {
    name: "FLINT_PROFILE",
    default: "0",
    description: "1 prints time and bytes per call, and who waited for whom, at the end; the same on all ranks",
};

/// Turns the trace on.
pub const TRACE: Setting = Setting {
    name: "FLINT_TRACE",
    default: "",
    description: "the file to which rank 0 writes a timeline for Perfetto; set on all ranks",
};

/// Bounds the memory of the profile and the trace.
pub const TRACE_LIMIT: Setting = Setting {
    name: "FLINT_TRACE_LIMIT",
    default: "1000000",
    description: "how many calls and messages each rank records for the trace and the profile's waits",
};

/// Every setting.
pub const TABLE: &[Setting] = &[
    CACHE_DOMAINS,
    CHECK,
    COLLECTIVES,
    CONNECT_TIMEOUT,
    CROSS_PROCESS_COPY,
    DEADLOCK,
    FABRIC_INTERFACE,
    FABRIC_LIBRARY,
    FABRIC_PROVIDER,
    FABRIC_STRICT,
    FAULT_TOLERANCE,
    GPU_DIRECT,
    GPU_IPC,
    GPU_KERNELS,
    INITIAL_ERRHANDLER,
    LINK_TIMEOUT,
    MEMORY_ALLOC_KINDS,
    NAME_SCOPE,
    OFFLOAD_PROVIDER,
    OFFLOAD_SLOTS,
    PRETEND_HOSTS,
    PROFILE,
    REDUCTIONS,
    REORDER,
    STALL_NOTE,
    TRACE,
    TRACE_LIMIT,
];

/// A way to deal ranks into numbered groups.
pub(crate) enum Grouping {
    Blocks(u32),
    Repeating(Vec<u32>),
}

impl Grouping {
    pub fn parse(text: &str) -> Option<Self> {
        let numbers =
            text.split(',').map(|number| number.trim().parse::<u16>().ok().map(u32::from));
        let numbers = numbers.collect::<Option<Vec<_>>>()?;
        match numbers[..] {
            [0] => None,
            [each] => Some(Self::Blocks(each)),
            _ => Some(Self::Repeating(numbers)),
        }
    }

    pub fn of(&self, rank: u32) -> u32 {
        match self {
            Self::Blocks(each) => rank / each,
            Self::Repeating(list) => list[rank as usize % list.len()],
        }
    }
}

impl Setting {
    /// The grouping that the value gives, unless that is the default.
    pub(crate) fn grouping(&self) -> Result<Option<Grouping>> {
        let value = self.value();
        let refuse = || {
            let message = format!(
                "{} is {value:?}; use auto, the ranks in each group (1 to 65535), \
                 or each rank's group, as in 0,0,1,1",
                self.name
            );
            Error::new(ErrorClass::Arg, message)
        };
        (value != self.default).then(|| Grouping::parse(&value).ok_or_else(refuse)).transpose()
    }

    /// The value in force.
    pub fn value(&self) -> String {
        let set = locked(&SET).get(self.name).map(Into::into);
        let value = set.or_else(|| std::env::var_os(self.name)).filter(|value| !value.is_empty());
        value.map_or(self.default.into(), |value| value.to_string_lossy().into_owned())
    }

    /// Overrides the variable, for this process. Settings are read when the runtime starts.
    pub fn set(&self, value: String) {
        locked(&SET).insert(self.name, value);
    }

    /// The value of a setting that is 0 or 1.
    pub fn is_on(&self) -> Result<bool> {
        match self.value().as_str() {
            "0" => Ok(false),
            "1" => Ok(true),
            other => {
                Err(Error::new(ErrorClass::Arg, format!("{} is {other:?}; use 0 or 1", self.name)))
            }
        }
    }
}
