//! Which processes share memory. Those that do are said to be on one **host**.
#![forbid(unsafe_code)]

use crate::{Group, Runtime};

impl Runtime {
    /// The number of ranks in this process's job. Processes of other jobs have numbers from here on.
    pub fn job_size(&self) -> u32 {
        self.arena.job_size()
    }

    /// Whether the job's ranks are on several hosts.
    pub fn spans_hosts(&self) -> bool {
        self.hosts.get().is_some()
    }

    /// The lowest process that shares memory with `process`: the same answer on all ranks of a job.
    pub fn host_of(&self, process: u32) -> u32 {
        if process >= self.job_size() {
            return process;
        }
        self.hosts.get().map_or(0, |hosts| hosts[process as usize])
    }

    /// Whether `process` shares the arena with this one.
    pub fn is_near(&self, process: u32) -> bool {
        self.host_of(process) == self.host_of(self.process())
    }

    /// Whether all of a group that holds this process share the arena. All of them agree.
    pub fn is_on_one_host(&self, group: &Group) -> bool {
        group.processes().all(|process| self.is_near(process))
    }
}
