//! What tests on several hosts need, and the hosts of `cargo xtask test --hosts`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use flint_test_hosts::Hosts;

use crate::{flint_prefix, mpich_prefix, require_fabric, skip};

/// New hosts on which Flint can run. `None` is a [`skip`].
pub fn require_hosts(count: usize) -> Option<Hosts> {
    let hosts = require_fabric().then(|| Hosts::start(count))?;
    hosts.inspect_err(|_| skip("network namespaces and iproute2")).ok()
}

/// Starts Slurm on the hosts, or records a [`skip`].
pub fn require_slurm(hosts: &Hosts) -> bool {
    let can_start = rustix::process::geteuid().is_root() && Path::new("/usr/sbin/slurmd").exists();
    match can_start {
        true => hosts.start_slurm().expect("Slurm starts"),
        false => skip("Slurm, and root to start it"),
    }
    can_start
}

/// MPICH's launcher. `None` is a [`skip`].
pub fn require_hydra() -> Option<PathBuf> {
    crate::Library::Mpich.require().then(mpich_prefix)?.map(|it| it.join("bin/mpiexec.hydra"))
}

/// Open MPI's launcher. `None` is a [`skip`].
pub fn require_prterun() -> Option<PathBuf> {
    let prefix = env::var_os("FLINT_TEST_OPENMPI").map(PathBuf::from);
    if prefix.is_none() {
        skip("Open MPI and its prterun");
    }
    prefix.map(|prefix| prefix.join("bin/prterun"))
}

/// Whether the whole suite runs across hosts.
pub fn across_hosts() -> bool {
    env::var_os("FLINT_TEST_HOSTS").is_some()
}

/// The words that then start Flint's `mpiexec` with the ranks dealt over the hosts.
pub(crate) fn mpiexec_across_hosts() -> Vec<OsString> {
    let [script, list] = ["FLINT_TEST_HOSTS", "FLINT_TEST_HOST_LIST"]
        .map(|name| env::var_os(name).expect("`cargo xtask test --hosts` sets it"));
    vec![script, "host0".into(), flint_prefix().join("bin/mpiexec").into(), "-hosts".into(), list]
}
