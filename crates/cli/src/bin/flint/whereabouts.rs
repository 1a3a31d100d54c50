//! `flint where`: what the ranks of running jobs are doing.

use std::fmt::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use flint_stall::report::{self, Detail};
use flint_stall::{Fact, Onlooker, Statement};

/// Each takes a second or so, and much memory.
const DEBUGGERS_AT_ONCE: usize = 8;

#[derive(clap::Args)]
pub struct Question {
    /// A process of the job: its launcher, or any rank. The default is all your jobs on this host
    pid: Option<u32>,
    /// Show call stacks too. Those of ranks outside MPI need eu-stack or gdb
    #[arg(long)]
    stacks: bool,
}

impl Question {
    pub fn answer(&self) -> Result<String> {
        let mut jobs = Onlooker::all().context("cannot list the processes in /proc")?;
        if let Some(pid) = self.pid {
            let refusal = || format!("cannot look into process {pid}, as only its owner may");
            match Onlooker::check_access(pid) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                    anyhow::bail!("there is no process {pid}")
                }
                access => access.with_context(refusal)?,
            }
            jobs.retain(|job| job.is_under(pid));
            ensure!(
                !jobs.is_empty(),
                "process {pid} is no rank that has started MPI with this Flint, and has started none on this host"
            );
        }
        ensure!(!jobs.is_empty(), "none of your jobs has started MPI with this Flint on this host");
        let reports = jobs.iter().map(|job| self.describe(job));
        Ok(reports.collect::<Result<Vec<_>>>()?.join("\n"))
    }

    fn describe(&self, job: &Onlooker) -> Result<String> {
        let mut statements = job.ask();
        if self.stacks {
            add_outside_stacks(job, &mut statements);
        }
        let (rank, pid) = job.processes().first_key_value().context("the job has no process")?;
        let program = std::fs::read_link(format!("/proc/{pid}/exe")).unwrap_or_default();
        let mut text = format!("{program:?}, whose rank {rank} is process {pid}");
        match job.job_size() {
            size if size == statements.len() as u64 => writeln!(text, ":")?,
            size => writeln!(text, ", has {} of its {size} ranks here:", statements.len())?,
        }
        let detail = if self.stacks { Detail::Stacks } else { Detail::Full };
        Ok(text + &report::describe(&statements, job.job_size(), detail))
    }
}

/// A rank that is outside MPI cannot give its stack itself.
fn add_outside_stacks(job: &Onlooker, statements: &mut [Statement]) {
    let mut silent = Vec::from_iter(statements.iter_mut().filter(|it| it.waits.is_empty()));
    for batch in silent.chunks_mut(DEBUGGERS_AT_ONCE) {
        std::thread::scope(|scope| {
            for statement in batch {
                let Some(&pid) = job.processes().get(&statement.rank) else { continue };
                scope.spawn(move || {
                    statement.facts.extend(stack_of(pid).iter().map(|it| Fact::new(it)))
                });
            }
        });
    }
}

fn stack_of(pid: u32) -> Vec<String> {
    let pid = pid.to_string();
    let gdb =
        ["gdb", "-batch", "-nx", "-iex", "set print frame-arguments none", "-ex", "backtrace"];
    let found = [&["eu-stack", "-1", "-s"][..], &gdb].into_iter().find_map(|words| {
        let mut tool = Command::new(words[0]);
        tool.args(&words[1..])
            .args(["-p", &pid])
            .env_remove("DEBUGINFOD_URLS")
            .stdin(Stdio::null());
        let text = String::from_utf8_lossy(&tool.output().ok()?.stdout).into_owned();
        let lines = text.lines().skip_while(|line| !line.starts_with('#'));
        let lines = lines.filter(|line| line.starts_with(['#', ' '])).map(without_addresses);
        Some(Vec::from_iter(lines)).filter(|lines| !lines.is_empty())
    });
    found.unwrap_or_else(|| vec!["no stack: neither eu-stack nor gdb could attach to it".into()])
}

/// They differ from rank to rank, which would keep equal stacks apart.
fn without_addresses(line: &str) -> String {
    let words = line.split_whitespace().filter(|&word| !word.starts_with("0x") && word != "in");
    words.fold("   ".into(), |line, word| format!("{line} {word}"))
}
