//! Runs a bash script in a fresh directory, with a time limit and the programs on its `PATH`.

use std::fs::{File, read};
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

const FUNCTIONS: &str = r#"
set -o pipefail
# Waits until the command succeeds.
await() { until "$@"; do sleep 0.01; done; }
# Whether file $1 has $2 lines.
has() { [ -e "$1" ] && [ "$(wc -l < "$1")" -ge "$2" ]; }
# The state letters of the live processes that the file `pids` lists.
states() { for pid in $(cat pids); do sed 's/.*) \(.\).*/\1/' /proc/$pid/stat 2>/dev/null; done | tr -d 'Z\n'; }
all_in() { [ "$(states)" = "$1" ]; }
export -f await has
"#;

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn is_long() -> bool {
    std::env::var("FLINT_TEST_LONG").is_ok_and(|value| value == "1")
}

pub fn run(script: &str) -> Outcome {
    let home = tempfile::tempdir().unwrap();
    let (bin, work) = (home.path().join("bin"), home.path().join("work"));
    [&bin, &work].into_iter().try_for_each(std::fs::create_dir).unwrap();
    symlink(env!("CARGO_BIN_EXE_mpiexec"), bin.join("mpiexec")).unwrap();
    symlink(env!("CARGO_BIN_EXE_mpicc"), bin.join("mpicc")).unwrap();
    symlink(env!("CARGO_BIN_EXE_flint"), bin.join("flint")).unwrap();
    symlink(std::env::current_exe().unwrap(), bin.join("rank")).unwrap();

    let [stdout, stderr] = ["stdout", "stderr"].map(|name| home.path().join(name));
    let status = Command::new("timeout")
        .args(["--signal=KILL", if is_long() { "300" } else { "40" }, "bash", "-c"])
        .arg(format!("{FUNCTIONS}{script}\nexit $?"))
        .env_clear()
        .env("PATH", format!("{}:{}", bin.display(), std::env::var("PATH").unwrap()))
        .current_dir(work)
        .stdin(Stdio::null())
        .stdout(File::create(&stdout).unwrap())
        .stderr(File::create(&stderr).unwrap())
        .status()
        .unwrap();
    let [stdout, stderr] =
        [stdout, stderr].map(|path| String::from_utf8_lossy(&read(path).unwrap()).into_owned());
    let code = status.code().unwrap_or_else(|| panic!("timed out: {script}\n{stdout}\n{stderr}"));
    Outcome { code, stdout, stderr }
}

/// The script succeeds, prints exactly `stdout`, and is silent on standard error.
#[track_caller]
pub fn prints(script: &str, stdout: &str) {
    let outcome = run(script);
    assert_eq!((outcome.code, &*outcome.stdout, &*outcome.stderr), (0, stdout, ""), "{script}");
}

/// The script ends with `code` and one line on standard error, which holds all of `parts`.
#[track_caller]
pub fn fails(script: &str, code: i32, parts: &[&str]) -> Outcome {
    let outcome = run(script);
    let is_one_line = outcome.stderr.lines().count() == 1;
    let has_parts = parts.iter().all(|part| outcome.stderr.contains(part));
    assert!(outcome.code == code && is_one_line && has_parts, "{script}\n{outcome:?}");
    outcome
}
