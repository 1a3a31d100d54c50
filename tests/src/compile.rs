//! Running a compiler only when its output is stale.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

/// Keeps other tests from building `output` until the file that it returns is dropped.
pub(crate) fn lock(output: &Path) -> File {
    let lock = File::create(output.with_extension("lock")).expect("the lock can be made");
    lock.lock().expect("the lock can be taken");
    lock
}

/// Runs `compiler`, unless the same command has made `output` since the `inputs` last changed.
pub(crate) fn compile<'a>(
    compiler: &mut Command,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    output: &Path,
) {
    compiler.arg("-o").arg(output);
    let newest_input = inputs.into_iter().map(|path| modified(path)).max();
    let (command, record) = (format!("{compiler:?}"), output.with_extension("command"));
    let same_command = fs::read_to_string(&record).is_ok_and(|last| last == command);
    if !same_command || Some(modified(output)) <= newest_input {
        let result = compiler.output().unwrap_or_else(|error| panic!("{command}: {error}"));
        let errors = String::from_utf8_lossy(&result.stderr);
        assert!(result.status.success(), "{command} failed:\n{errors}");
        fs::write(record, command).expect("the command can be recorded");
    }
}

/// What a folder holds, in order.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder can be listed");
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(crate) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension == wanted)
}

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}
