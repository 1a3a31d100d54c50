//! Skipping a test for want of a tool.

use std::env;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::process::Command;

/// Records that the current test cannot run for want of `tool`. The test should then return.
pub fn skip(tool: &str) {
    let line = format!("{tool}\n");
    match env::var_os("FLINT_TEST_SKIPS") {
        Some(path) => OpenOptions::new()
            .create(true)
            .append(true)
            .open(path)
            .and_then(|mut file| file.write_all(line.as_bytes())),
        // Not `eprintln!`, whose output the test runner hides.
        None => write!(io::stderr(), "skipped for want of {line}"),
    }
    .expect("the skip can be recorded");
}

/// Whether libfabric is installed. Records a [`skip`] if it is not.
pub fn require_fabric() -> bool {
    let is_named = env::var_os("FLINT_FABRIC_LIBRARY").is_some();
    let known = Command::new("/sbin/ldconfig").arg("-p").output().map(|it| it.stdout);
    let is_known = String::from_utf8_lossy(&known.unwrap_or_default()).contains("libfabric.so.1");
    if !is_named && !is_known {
        skip("libfabric");
    }
    is_named || is_known
}
