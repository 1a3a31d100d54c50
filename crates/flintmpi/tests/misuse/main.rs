//! Programs that must not compile.
//!
//! In `cases`, a line that ends in `//~ WORDS` must get an error that has those words, and no other
//! line may get one.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The newest build of the crate, which is at least as new as the one that this test needed.
fn library(folder: &Path) -> PathBuf {
    let is_library = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        name.starts_with("libflintmpi-") && name.ends_with(".rlib")
    };
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    files
        .filter(is_library)
        .max_by_key(|path| path.metadata().unwrap().modified().unwrap())
        .unwrap()
}

fn compile(case: &Path) -> String {
    let (test, out) = (env::current_exe().unwrap(), tempfile::tempdir().unwrap());
    let folder = test.parent().unwrap();
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "--crate-type=lib", "--emit=obj", "--error-format=short"]);
    rustc.args(["-Awarnings", "--out-dir"]).arg(out.path()).arg("-L").arg(folder);
    rustc.arg(format!("--extern=flintmpi={}", library(folder).display())).arg(case);
    String::from_utf8(rustc.output().unwrap().stderr).unwrap()
}

fn case(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/misuse/cases/{name}.rs"))
}

fn check(name: &str) {
    let (source, report) = (fs::read_to_string(case(name)).unwrap(), compile(&case(name)));
    assert!(source.contains("//~"));
    for (line, number) in source.lines().zip(1..) {
        let place = format!("{name}.rs:{number}:");
        let mut errors = report.lines().filter(|error| error.contains(&place));
        let is_right = match line.split_once("//~ ") {
            Some((_, words)) => errors.any(|error| error.contains(words)),
            None => errors.next().is_none(),
        };
        assert!(is_right, "at {place} {line}\n{report}");
    }
}

#[test]
fn only_plain_data_travels() {
    check("types");
}

#[test]
fn buffers_in_flight_are_out_of_reach() {
    check("borrows");
}

#[test]
fn streams_and_scopes_stay_serial_and_closures_are_thread_safe() {
    check("threads");
}

#[test]
fn channels_start_after_a_match_and_lend_between_rounds() {
    check("queues");
}

#[test]
fn an_epoch_keeps_its_buffers() {
    check("windows");
}

/// These show only when code is generated.
#[test]
fn items_have_data_and_enums_no_padding() {
    for (name, words) in [("sizes", "items without data"), ("padded_enum", "no padding")] {
        let report = compile(&case(name));
        assert!(report.contains(words), "{report}");
    }
}
