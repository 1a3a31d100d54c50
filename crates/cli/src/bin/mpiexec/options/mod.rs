//! The command line, in MPICH's and Open MPI's spelling. Long flags with one dash and programs
//! separated by `:` put it beyond the usual argument parsers.

#[cfg(test)]
mod tests;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;

use anyhow::{Context, Result, bail, ensure};
use flint_job::{Inherit, Options, Program, Surroundings, Tag, count, seconds};

use crate::handover::Choice;
use crate::hosts::Source;
use crate::placement::Wishes;

pub const HELP: &str = include_str!("help.txt");

pub enum Request {
    Run(Box<Job>),
    Help,
    Version,
}

/// A program whose number of ranks is not given has 0.
#[derive(Default)]
pub struct Job {
    pub options: Options,
    pub wishes: Wishes,
    pub launcher: Choice,
}

pub fn parse(arguments: impl Iterator<Item = OsString>) -> Result<Request> {
    let words = arguments.collect::<Vec<_>>().into_iter();
    let mut parser = Parser { words, ..Parser::default() };
    while let Some(word) = parser.words.next() {
        if word == "--" {
            let name = parser.words.next().context("a program must follow `--`")?;
            parser.finish_program(name);
        } else if word.as_bytes().starts_with(b"-") {
            let (flag, attached) = split_assignment(&word)
                .map_or((&*word, None), |(flag, value)| (flag, Some(value.to_owned())));
            let flag = flag.to_string_lossy();
            let name = flag.strip_prefix("--").unwrap_or(&flag[1..]);
            match name {
                "h" | "help" => return Ok(Request::Help),
                "V" | "version" | "info" => return Ok(Request::Version),
                _ => parser.attached = attached,
            }
            parser.apply(name).with_context(|| flag.to_string())?;
            ensure!(parser.attached.is_none(), "{flag}: takes no value");
        } else {
            ensure!(word != ":", "a program must come before `:`");
            parser.finish_program(word);
        }
    }
    let Parser { options, wishes, launcher, complete, .. } = parser;
    ensure!(complete, "no program to run; see `mpiexec --help`");
    Ok(Request::Run(Box::new(Job { options, wishes, launcher })))
}

#[derive(Default)]
struct Parser {
    words: std::vec::IntoIter<OsString>,
    /// The value in `--flag=value`, until it is used.
    attached: Option<OsString>,
    options: Options,
    wishes: Wishes,
    launcher: Choice,
    /// The program whose flags are being read, and its hosts.
    program: Program,
    hosts: Option<Source>,
    complete: bool,
}

impl Parser {
    fn apply(&mut self, flag: &str) -> Result<()> {
        match flag {
            "n" | "np" | "c" => self.program.ranks = count(&self.text()?)?,
            "path" => self.program.search_path = Some(self.value()?),
            "wdir" | "wd" | "gwdir" => self.scope(flag).directory = Some(self.value()?.into()),
            "env" | "genv" => {
                let word = self.value()?;
                let variable = match split_assignment(&word) {
                    Some((name, value)) => (name.to_owned(), value.to_owned()),
                    None => (word, self.value()?),
                };
                self.scope(flag).variables.push(variable);
            }
            "x" => {
                let word = self.value()?;
                let variable = match split_assignment(&word) {
                    Some((name, value)) => Some((name.to_owned(), value.to_owned())),
                    None => std::env::var_os(&word).map(|value| (word, value)),
                };
                let like = if self.options.programs.is_empty() { "genv" } else { "env" };
                self.scope(like).variables.extend(variable);
            }
            "initial-errhandler" | "memory-alloc-kinds" => {
                let name = format!("FLINT_{}", flag.to_uppercase().replace('-', "_"));
                let variable = (name.into(), self.value()?);
                self.scope("env").variables.push(variable);
            }
            "envall" | "genvall" => self.scope(flag).inherit = Some(Inherit::AllBut(Vec::new())),
            "envnone" | "genvnone" => self.scope(flag).inherit = Some(Inherit::Only(Vec::new())),
            "envlist" | "genvlist" => self.scope(flag).inherit = Some(Inherit::Only(self.names()?)),
            "envexcl" | "genvexcl" => {
                self.scope(flag).inherit = Some(Inherit::AllBut(self.names()?))
            }

            "l" | "prepend-rank" => self.options.tag = Tag::Pattern("[%r] ".into()),
            "prepend-pattern" => self.options.tag = Tag::Pattern(self.text()?),
            "tag-output" => self.options.tag = Tag::RankAndStream,
            "output" => {
                ensure!(self.text()?.eq_ignore_ascii_case("tag"), "only `tag` is supported");
                self.options.tag = Tag::RankAndStream;
            }
            "timeout" => self.options.timeout = Some(seconds(&self.text()?)?),
            "fault-tolerance" => self.options.tolerate_faults(),
            "disable-auto-cleanup" => {
                self.options.tolerate_faults();
                self.options.counts_lost_ranks = true;
            }

            "check" => {
                let kinds = self.attached.take().unwrap_or("1".into());
                self.set_for_all("FLINT_CHECK", kinds);
            }
            "profile" => self.set_for_all("FLINT_PROFILE", "1".into()),
            "trace" => {
                // Rank 0 may run in another directory.
                let file = std::path::absolute(self.value()?).context("expected a file's name")?;
                self.set_for_all("FLINT_TRACE", file.into());
            }

            "bind-to" | "binding" => {
                let text = self.text()?;
                self.options.binding.bind_to(&text)?;
            }
            "map-by" => {
                let text = self.text()?;
                self.wishes.per_host = self.options.binding.map_by(&text)?.or(self.wishes.per_host);
                self.wishes.by_host = text.to_lowercase().split(':').next() == Some("node");
            }
            "npersocket" => {
                let groups = format!("ppr:{}:socket", count(&self.text()?)?);
                self.options.binding.map_by(&groups)?;
            }
            "rank-by" => {
                let text = self.text()?;
                self.options.binding.rank_by(&text)?;
            }
            "cpus-per-proc" | "cpus-per-rank" => {
                self.options.binding.cores_each = Some(count(&self.text()?)?);
            }
            "cpu-set" | "cpu-list" => {
                let cpus = flint_os::cpu_list::parse(&self.text()?);
                self.options.binding.within = Some(cpus.context("expected a list like 0-3,8")?);
            }
            "report-bindings" | "display-map" => self.options.report_bindings = true,

            "host" | "hosts" | "H" => {
                let list = match self.hosts.take() {
                    Some(Source::List(earlier)) => format!("{earlier},{}", self.text()?),
                    _ => self.text()?,
                };
                self.hosts = Some(Source::List(list));
            }
            "f" | "hostfile" | "machinefile" => {
                self.hosts = Some(Source::File(self.value()?.into()))
            }
            "ppn" | "perhost" | "npernode" | "N" => {
                self.wishes.per_host = Some(count(&self.text()?)?)
            }
            "localonly" => self.wishes.stays_here = true,
            "launcher" | "bootstrap" => {
                let name = self.text()?;
                self.wishes.stays_here |= name == "fork";
                self.launcher.name = Some(name);
            }
            "launcher-exec" | "bootstrap-exec" => self.launcher.remote_shell = Some(self.value()?),
            "iface" => self.launcher.interface = Some(self.value()?),
            "prtemca" | "pmixmca" => {
                let words = [format!("--{flag}").into(), self.value()?, self.value()?];
                self.launcher.prterun_flags.extend(words);
            }

            // What these ask for is always so, or concerns another MPI library.
            "oversubscribe" | "allow-run-as-root" | "use-hwthread-cpus" | "q" | "quiet"
            | "disable-x" => {}
            "rmk" => _ = self.value()?,
            "mca" | "gmca" => _ = (self.value()?, self.value()?),
            _ => bail!("unknown option; see `mpiexec --help`"),
        }
        Ok(())
    }

    /// A flag that begins with `g` is for all programs.
    fn scope(&mut self, flag: &str) -> &mut Surroundings {
        if flag.starts_with('g') {
            &mut self.options.surroundings
        } else {
            &mut self.program.surroundings
        }
    }

    fn set_for_all(&mut self, name: &str, value: OsString) {
        self.options.surroundings.variables.push((name.into(), value));
    }

    fn value(&mut self) -> Result<OsString> {
        self.attached.take().or_else(|| self.words.next()).context("a value is missing")
    }

    fn text(&mut self) -> Result<String> {
        Ok(self.value()?.to_string_lossy().into_owned())
    }

    fn names(&mut self) -> Result<Vec<OsString>> {
        Ok(self.text()?.split(',').map(OsString::from).collect())
    }

    fn finish_program(&mut self, name: OsString) {
        let mut program = std::mem::take(&mut self.program);
        self.complete = !self.words.as_slice().iter().any(|word| word == ":");
        program.command.push(name);
        program.command.extend(self.words.by_ref().take_while(|word| word != ":"));
        self.options.programs.push(program);
        self.wishes.lists.extend(self.hosts.take());
    }
}

fn split_assignment(word: &OsStr) -> Option<(&OsStr, &OsStr)> {
    let bytes = word.as_bytes();
    let at = bytes.iter().position(|&byte| byte == b'=')?;
    Some((OsStr::from_bytes(&bytes[..at]), OsStr::from_bytes(&bytes[at + 1..])))
}
