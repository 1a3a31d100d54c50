//! Names the limit that a process has run into, so that an error says what to raise.

use std::sync::LazyLock;
use std::{fs, io};

use rustix::event::{EventfdFlags, eventfd};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::control_group::Groups;

/// Begins the message of a panic that is no fault of the library, but a lack of memory.
pub const OUT_OF_MEMORY: &str = "out of memory";

/// Whether the kernel answers a shared page that it cannot account for with `SIGBUS`.
pub(crate) static IS_ACCOUNTING_STRICT: LazyLock<bool> =
    LazyLock::new(|| setting("vm/overcommit_memory") == Some(2));

/// Adds the limit to a message that quotes a system error which stems from one.
///
/// It goes by the text, since that is all that a cause keeps on its way from other libraries and ranks.
pub fn name_in(message: String) -> String {
    // Other libraries give the system's words without Rust's "(os error 24)".
    let quotes = |errno: &Errno| {
        errno.to_string().split_once(" (").is_some_and(|(words, _)| message.contains(words))
    };
    let limit = match [Errno::NFILE, Errno::MFILE, Errno::NOMEM].into_iter().find(quotes) {
        Some(Errno::NFILE) => "the host's fs.file-max is reached".into(),
        Some(Errno::MFILE) => on_files(),
        Some(_) => on_memory(),
        None => return message,
    };
    if message.contains(&limit) { message } else { format!("{message}; {limit}") }
}

/// The limit on open files.
pub fn on_files() -> String {
    let files = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
    format!("ulimit -n allows {files} open files")
}

/// Raises the soft limit by `count` files, as far as the hard one allows. Says whether it has risen.
pub fn allow_more_files(count: u64) -> bool {
    let limit = getrlimit(Resource::Nofile);
    let raised = limit.current.map(|it| it.saturating_add(count).min(limit.maximum.unwrap_or(!0)));
    raised != limit.current
        && setrlimit(Resource::Nofile, Rlimit { current: raised, ..limit }).is_ok()
}

/// The limit on open files, unless `count` more can be opened.
pub fn on_files_if_fewer_left(count: usize) -> Option<String> {
    let probes = Vec::from_iter((0..count).map(|_| eventfd(0, EventfdFlags::CLOEXEC)));
    probes.iter().any(|it| matches!(it, Err(Errno::MFILE))).then(on_files)
}

/// The limits on what `malloc` and `mmap` grant.
pub fn on_memory() -> String {
    let kinds = [('v', Resource::As), ('d', Resource::Data)];
    let set = kinds.into_iter().filter_map(|(flag, resource)| {
        Some(format!("ulimit -{flag} allows {} MB", getrlimit(resource).current? >> 20))
    });
    let strict = IS_ACCOUNTING_STRICT.then(|| "vm.overcommit_memory is 2".into());
    let limits = Vec::from_iter(set.chain(strict).chain(on_mappings()));
    if limits.is_empty() { on_host_memory() } else { limits.join(" and ") }
}

/// The limit for which the kernel has killed a process here, if it ever has.
pub fn behind_kills() -> Option<String> {
    let groups = Groups::own().filter(Groups::has_run_out_of_memory)?;
    let limit = groups.memory_limit().filter(|&limit| limit < memory_and_swap());
    Some(
        limit.map_or_else(on_host_memory, |it| format!("the control group allows {} MB", it >> 20)),
    )
}

/// The limits on new threads, each of which needs a stack.
pub(crate) fn on_threads() -> String {
    let tasks =
        getrlimit(Resource::Nproc).current.map_or("any number of".into(), |it| it.to_string());
    format!("ulimit -u allows {tasks} threads, and {}", on_memory())
}

fn on_host_memory() -> String {
    format!("the host has {} MB of memory and swap", memory_and_swap() >> 20)
}

fn on_mappings() -> Option<String> {
    /// What the failed call may have given back since.
    const SLACK: u64 = 16;
    let most = setting("vm/max_map_count")?;
    let maps = io::BufReader::new(fs::File::open("/proc/self/maps").ok()?);
    let count = io::BufRead::split(maps, b'\n').map_while(Result::ok).count() as u64;
    (count + SLACK > most).then(|| format!("vm.max_map_count allows {most} mappings"))
}

fn setting(name: &str) -> Option<u64> {
    fs::read_to_string(format!("/proc/sys/{name}")).ok()?.trim().parse().ok()
}

/// The most that the kernel grants one private allocation, unless it is told otherwise.
pub(crate) fn memory_and_swap() -> u64 {
    // SAFETY: the struct holds only integers, and the kernel fills it.
    let system = unsafe {
        let mut system: libc::sysinfo = std::mem::zeroed();
        (libc::sysinfo(&mut system) == 0).then_some(system)
    };
    system.map_or(i64::MAX as u64, |it| (it.totalram + it.totalswap) * u64::from(it.mem_unit))
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_named_once_and_only_where_it_is_the_cause() {
        let quoting = |errno: Errno| format!("cannot open: {errno}");
        let named = name_in(quoting(Errno::MFILE));
        assert_eq!(named, format!("{}; {}", quoting(Errno::MFILE), on_files()));
        assert_eq!(name_in(named.clone()), named);
        assert_eq!(name_in(quoting(Errno::NOENT)), quoting(Errno::NOENT));
    }
}
