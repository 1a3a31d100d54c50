//! Several hosts on one machine, for tests and benchmarks.
//!
//! Each host has its own name (`host0`, `host1`, ...), `/dev/shm` and network namespace, in which
//! `eth0` leads to a bridge and no further. They share the file system and the process ids. On a
//! host, `PATH` begins with an `ssh` that reaches the others, so launchers need no flags.
//!
//! The namespaces have no names, so any number of sets can exist at once. They vanish, with all
//! that runs in them, when [`Hosts`] is dropped or its process dies. Without root they lie in a
//! user namespace.
#![forbid(unsafe_code)]

mod skips;
mod slurm;

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

pub use self::skips::{require_fabric, skip};

/// The interface by which each host reaches the others.
pub const INTERFACE: &str = "eth0";
/// As many as have an address in one /24 network.
pub const MOST_HOSTS: usize = 254;

const SWITCH: &str = "ip link add bridge type bridge && ip link set dev bridge up && \
                      echo ready && read -r _";

/// A set of hosts.
#[derive(Debug)]
pub struct Hosts {
    // Fields drop in this order.
    hosts: Vec<Keeper>,
    switch: Keeper,
    folder: TempDir,
}

impl Hosts {
    /// Makes `count` hosts. It needs `unshare`, `nsenter` and `ip`.
    pub fn start(count: usize) -> io::Result<Self> {
        Self::start_on(&vec![None; count])
    }

    /// Makes one host for each of `cpus`, whose processes run on that CPU alone.
    pub fn start_pinned(cpus: &[usize]) -> io::Result<Self> {
        Self::start_on(&cpus.iter().copied().map(Some).collect::<Vec<_>>())
    }

    fn start_on(cpus: &[Option<usize>]) -> io::Result<Self> {
        if !(1..=MOST_HOSTS).contains(&cpus.len()) {
            return Err(io::Error::other(format!("there can be 1 to {MOST_HOSTS} hosts")));
        }
        let folder = TempDir::with_prefix("flint-hosts-")?;
        write_files(folder.path(), cpus.len())?;
        let mut switch = Command::new("unshare");
        switch.args((!is_root()).then_some("--map-root-user")).args(["--net", "sh", "-c", SWITCH]);
        let mut all = Self { hosts: Vec::new(), switch: Keeper::start(switch)?, folder };
        for (number, cpu) in cpus.iter().enumerate() {
            let (name, mut host) = (name(number), all.on_switch("unshare"));
            host.args(["--net", "--uts", "--ipc", "--mount", "sh", "-c", include_str!("host.sh")]);
            host.arg("sh").arg(all.folder()).args([&name, &number.to_string(), &all.switch.pid()]);
            let host = Keeper::start(host)?;
            let cpu = cpu.map(|cpu| cpu.to_string()).unwrap_or_default();
            fs::write(all.folder().join(name + ".enter"), format!("{} {cpu}\n", host.pid()))?;
            all.hosts.push(host);
        }
        Ok(all)
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.hosts.len()
    }

    /// A folder that lasts as long as the hosts.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The script `on HOST COMMAND...`, which is also on each host's `PATH`.
    pub fn script(&self) -> PathBuf {
        self.folder().join("bin/on")
    }

    /// A command that runs `program` on a host. The process that it starts becomes the program.
    pub fn on(&self, host: usize, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(self.script());
        command.arg(name(host)).arg(program);
        command
    }

    /// All hosts as launchers take them: `host0:2,host1:2`.
    pub fn list(&self, ranks_each: usize) -> String {
        let entries = (0..self.count()).map(|host| format!("{}:{ranks_each}", name(host)));
        entries.collect::<Vec<_>>().join(",")
    }

    /// MPICH's or Intel's `mpiexec`, with consecutive ranks on each host. Append the program.
    /// The ranks get all its variables.
    pub fn hydra(&self, mpiexec: &Path, ranks_each: usize) -> Command {
        let mut command = self.on(0, mpiexec);
        command.args(["-hosts", &self.list(ranks_each), "-ppn", &ranks_each.to_string()]);
        command.args(["-n", &(ranks_each * self.count()).to_string()]);
        command
    }

    /// Likewise `prterun` or Open MPI's `mpiexec`. The ranks get only the variables named with `-x`,
    /// and the strict mode.
    pub fn prterun(&self, prterun: &Path, ranks_each: usize) -> Command {
        const STRICT: &str = "FLINT_FABRIC_STRICT";
        let mut command = self.on(0, prterun);
        command.args([
            "--allow-run-as-root",
            "--bind-to",
            "none",
            "--host",
            &self.list(ranks_each),
        ]);
        command.args(std::env::var_os(STRICT).iter().flat_map(|_| ["-x", STRICT]));
        command.args(["-n", &(ranks_each * self.count()).to_string()]);
        command
    }

    /// Cuts a host off, or joins it again. Its packets vanish, and its interface stays up.
    pub fn set_link(&self, host: usize, is_joined: bool) -> io::Result<()> {
        let place: &[&str] = if is_joined { &["master", "bridge"] } else { &["nomaster"] };
        output(self.on_switch("ip").args(["link", "set", &format!("port{host}")]).args(place))?;
        Ok(())
    }

    fn on_switch(&self, program: &str) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--user", "--preserve-credentials"].iter().filter(|_| !is_root()));
        command.args(["--net", "--target", &self.switch.pid(), program]);
        command
    }
}

/// The name of a host.
pub fn name(host: usize) -> String {
    format!("host{host}")
}

fn is_root() -> bool {
    fs::metadata("/proc/self").is_ok_and(|process| process.uid() == 0)
}

fn write_files(folder: &Path, count: usize) -> io::Result<()> {
    let addresses = (0..count).map(|host| format!("10.77.0.{} {}\n", host + 1, name(host)));
    fs::write(
        folder.join("hosts"),
        format!("127.0.0.1 localhost\n{}", String::from_iter(addresses)),
    )?;
    fs::write(folder.join("nsswitch.conf"), "passwd: files\ngroup: files\nhosts: files\n")?;
    fs::create_dir(folder.join("bin"))?;
    for (name, text) in [("bin/on", include_str!("on.sh")), ("bin/ssh", include_str!("ssh.sh"))] {
        fs::write(folder.join(name), text)?;
        fs::set_permissions(folder.join(name), Permissions::from_mode(0o755))?;
    }
    Ok(())
}

/// `ip` and Slurm's daemons lie outside an ordinary user's `PATH`.
fn with_sbin(command: &mut Command) -> &mut Command {
    let mut path = std::env::var_os("PATH").unwrap_or_default();
    path.push(":/usr/sbin:/sbin");
    command.env("PATH", path)
}

fn output(command: &mut Command) -> io::Result<String> {
    let output = with_sbin(command).stdin(Stdio::null()).output()?;
    if !output.status.success() {
        let errors = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!("{command:?} failed: {}", errors.trim_end())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A shell that holds namespaces until its input is closed.
#[derive(Debug)]
struct Keeper(Child);

impl Keeper {
    fn start(mut command: Command) -> io::Result<Self> {
        // In a group of its own it outlives a Ctrl-C, and cleans up.
        with_sbin(&mut command).process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut keeper = Self(command.spawn()?);
        let mut text = String::new();
        BufReader::new(keeper.0.stdout.take().expect("it is piped")).read_line(&mut text)?;
        if text == "ready\n" {
            return Ok(keeper);
        }
        keeper.0.stderr.take().expect("it is piped").read_to_string(&mut text)?;
        Err(io::Error::other(format!("cannot make network namespaces: {}", text.trim_end())))
    }

    fn pid(&self) -> String {
        self.0.id().to_string()
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // This closes its input first.
        _ = self.0.wait();
    }
}
