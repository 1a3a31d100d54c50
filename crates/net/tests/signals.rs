//! Alone in its process, so that it sees libfabric load.

use std::collections::BTreeSet;
use std::fs;

use flint_net::{Fabric, Wishes};

extern "C" fn handler(_: libc::c_int) {}

fn handlers() -> Vec<usize> {
    // SAFETY: plain data, which the call fills in.
    let handler = |signal| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction
    };
    (1..32).map(handler).collect()
}

fn threads() -> BTreeSet<std::path::PathBuf> {
    fs::read_dir("/proc/self/task").unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn blocks(thread: &std::path::Path, signal: libc::c_int) -> bool {
    let status = fs::read_to_string(thread.join("status")).unwrap();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigBlk:")).unwrap();
    u64::from_str_radix(mask.trim(), 16).unwrap() >> (signal - 1) & 1 == 1
}

#[test]
fn the_applications_signals_stay_its_own() {
    if !flint_test_hosts::require_fabric() {
        return;
    }
    // SAFETY: the handler does nothing.
    unsafe { libc::signal(libc::SIGTERM, handler as *const () as usize) };
    let (before, old_threads) = (handlers(), threads());
    let library = std::env::var("FLINT_FABRIC_LIBRARY").ok();
    // This provider has threads of its own.
    let provider = Some("sockets".into());
    let wishes = Wishes { library, provider, loopback: true, ..Wishes::default() };
    let fabric = Fabric::open(&wishes).unwrap();
    assert_eq!(handlers(), before);
    let new_threads = &threads() - &old_threads;
    assert!(!new_threads.is_empty());
    assert!(new_threads.iter().all(|thread| blocks(thread, libc::SIGINT)));
    assert!(!blocks("/proc/thread-self".as_ref(), libc::SIGINT));
    drop(fabric);
    assert_eq!(handlers(), before);
}
