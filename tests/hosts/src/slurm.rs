//! A real Slurm on the hosts, with no authentication and no cgroups.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use crate::{Hosts, is_root, name, output};

const PATIENCE: Duration = Duration::from_secs(60);

impl Hosts {
    /// Starts Slurm, and waits until it can run jobs. Each host claims to have 64 CPUs.
    pub fn start_slurm(&self) -> io::Result<()> {
        if !is_root() {
            return Err(io::Error::other("Slurm's daemons need root"));
        }
        let (folder, last) = (self.folder().display(), self.count() - 1);
        let settings = format!(
            "ClusterName=test SlurmctldHost=host0 SlurmUser=root MailProg=/bin/true
             AuthType=auth/none CredType=cred/none ProctrackType=proctrack/linuxproc
             TaskPlugin=task/none SelectType=select/cons_tres ReturnToService=2
             SlurmdParameters=config_overrides MessageTimeout=60 KillWait=2
             StateSaveLocation={folder}/state SlurmdSpoolDir={folder}/%n TmpFS={folder}/%n
             SlurmctldPidFile={folder}/slurmctld.pid SlurmdPidFile={folder}/%n.pid
             SlurmctldLogFile={folder}/slurmctld.log SlurmdLogFile={folder}/%n.log"
        );
        let lines: String = settings.split_whitespace().flat_map(|it| [it, "\n"]).collect();
        let nodes = format!("NodeName=host[0-{last}] CPUs=64\n");
        let partition = "PartitionName=all Nodes=ALL Default=YES State=UP\n";
        fs::write(self.folder().join("slurm.conf"), lines + &nodes + partition)?;
        // The plug-in for version 2 stops slurmd, since a host sees no /sys/fs/cgroup.
        fs::write(self.folder().join("cgroup.conf"), "CgroupPlugin=cgroup/v1\n")?;

        fs::create_dir(self.folder().join("state"))?;
        output(self.on(0, "slurmctld").arg("-c"))?;
        for host in 0..self.count() {
            fs::create_dir(self.folder().join(name(host)))?;
            output(&mut self.on(host, "slurmd"))?;
        }
        let deadline = Instant::now() + PATIENCE;
        let mut sinfo = self.on(0, "sinfo");
        sinfo.args(["--noheader", "--Node", "--format=%t"]);
        while output(&mut sinfo)?.lines().filter(|&state| state == "idle").count() < self.count() {
            if Instant::now() > deadline {
                let log = fs::read_to_string(self.folder().join("host0.log"))?;
                return Err(io::Error::other(format!("Slurm has not started:\n{log}")));
            }
            thread::sleep(Duration::from_millis(20));
        }
        Ok(())
    }

    /// `srun --mpi=MODE`, with consecutive ranks on each host. Append the program.
    pub fn srun(&self, mode: &str, ranks_each: usize) -> Command {
        let mut command = self.on(0, "srun");
        command.arg(format!("--mpi={mode}")).arg(format!("--nodes={}", self.count()));
        command.arg(format!("--ntasks-per-node={ranks_each}")).arg("--quiet");
        command
    }
}
