//! A started job: its time limit, its processes and its output.

use std::fmt;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::skip;

/// Every process of a job inherits this variable, whose value is the job's folder.
const MARK: &str = "CHECK_FOLDER";
const POLL: Duration = Duration::from_millis(5);

/// A job that runs in an empty folder of its own. Dropping it kills what is left of it.
#[derive(Debug)]
pub struct Running {
    command: String,
    child: Child,
    folder: TempDir,
    deadline: Instant,
}

impl Running {
    /// Starts any command as a job, with its output captured.
    pub fn start(mut command: Command, limit: Duration) -> Self {
        let folder = TempDir::new().expect("a temporary folder can be made");
        let create = |name| File::create(folder.path().join(name)).expect("a file can be made");
        command.current_dir(folder.path()).env(MARK, folder.path());
        command.stdin(Stdio::null()).stdout(create("stdout")).stderr(create("stderr"));
        let child = command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self { command: format!("{command:?}"), child, folder, deadline: Instant::now() + limit }
    }

    /// The job's working folder.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The process that was started: the launcher, if there is one.
    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Waits for a rank's `announce(name)` and returns that rank's process.
    pub fn announced(&mut self, name: &str) -> Pid {
        loop {
            let ended = self.status();
            if let Ok(text) = fs::read_to_string(self.folder().join(name)) {
                return text.parse().ok().and_then(Pid::from_raw).expect("the file holds a pid");
            }
            if let Some(status) = ended {
                panic!("the job ended without announcing {name}\n{}", self.outcome(status));
            }
            sleep(POLL);
        }
    }

    /// The job's live processes, wherever they now hang in the process tree.
    pub fn processes(&self) -> Vec<Pid> {
        let mark = format!("{MARK}={}", self.folder().display());
        let marked = |entry: fs::DirEntry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let variables = fs::read(entry.path().join("environ")).ok()?;
            variables.split(|&byte| byte == 0).any(|pair| pair == mark.as_bytes()).then_some(pid)
        };
        fs::read_dir("/proc").expect("/proc is mounted").flatten().filter_map(marked).collect()
    }

    /// Waits until the started process has ended, and then every other process of the job.
    pub fn wait(&mut self) -> Outcome {
        let status = loop {
            match self.status() {
                Some(status) => break status,
                None => sleep(POLL),
            }
        };
        let patience = Instant::now() + Duration::from_secs(5);
        while let left @ [_, ..] = &self.processes()[..] {
            assert!(
                Instant::now() < patience,
                "{left:?} outlived the job\n{}",
                self.outcome(status)
            );
            sleep(POLL);
        }
        self.outcome(status)
    }

    /// The exit status, if there is one yet. Panics once the time limit has passed.
    fn status(&mut self) -> Option<ExitStatus> {
        let status = self.child.try_wait().expect("the child can be waited for");
        if status.is_none() && Instant::now() > self.deadline {
            let status = self.kill();
            panic!("the job ran past its time limit\n{}", self.outcome(status));
        }
        status
    }

    fn kill(&mut self) -> ExitStatus {
        // Any of these processes may have ended meanwhile.
        _ = self.child.kill();
        for pid in self.processes() {
            _ = kill_process(pid, Signal::KILL);
        }
        self.child.wait().expect("the child can be waited for")
    }

    fn outcome(&self, status: ExitStatus) -> Outcome {
        let read = |name| {
            let bytes = fs::read(self.folder().join(name)).expect("the output can be read");
            String::from_utf8_lossy(&bytes).into_owned()
        };
        Outcome {
            command: self.command.clone(),
            status,
            stdout: read("stdout"),
            stderr: read("stderr"),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
    }
}

/// How a job ended. It displays as a report for a failed assertion.
#[derive(Debug)]
pub struct Outcome {
    command: String,
    /// The exit status.
    pub status: ExitStatus,
    /// All of standard output.
    pub stdout: String,
    /// All of standard error.
    pub stderr: String,
}

impl Outcome {
    /// Asserts that standard error has each of these texts.
    pub fn assert_says(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        for text in texts {
            assert!(self.stderr.contains(text.as_ref()), "expected {:?}\n{self}", text.as_ref());
        }
    }

    /// Asserts that a case ran to its end on `ranks` ranks, or records why it called `skip`.
    pub fn assert_passed(&self, ranks: usize) {
        let passed = self.stdout.lines().filter(|&line| line == "passed").count();
        assert!(
            self.status.success() && passed == ranks,
            "{passed} of {ranks} ranks passed\n{self}"
        );
        if let Some(tool) = self.stdout.lines().find_map(|line| line.strip_prefix("skipped: ")) {
            skip(tool);
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { command, status, stdout, stderr } = self;
        write!(formatter, "{command}\n{status}\n--- stdout\n{stdout}--- stderr\n{stderr}")
    }
}
