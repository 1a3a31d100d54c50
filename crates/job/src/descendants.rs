//! Kills everything below this process. It must be a subreaper: the children of each process that
//! dies then become its own, whatever group or session they have moved to.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process, wait, waitid,
};

/// A process that is stuck in the kernel dies when it can; nobody need wait for that.
const PATIENCE: Duration = Duration::from_secs(5);

/// This process's children. Their ids cannot pass to strangers until it reaps them.
pub fn children() -> Vec<Pid> {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    if waitid(WaitId::All, peek).is_err() {
        return Vec::new();
    }
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    processes
        .filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
        .filter(|&pid| waitid(WaitId::Pid(pid), peek).is_ok())
        .collect()
}

/// Kills and reaps all descendants, except the children `spared` and theirs.
pub fn kill_all(spared: &[Pid]) {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        let doomed = children().into_iter().filter(|pid| !spared.contains(pid));
        if doomed.filter(|&pid| kill_process(pid, Signal::KILL).is_ok()).count() == 0 {
            return;
        }
        std::thread::sleep(Duration::from_millis(1));
        while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
    }
}

/// Runs `work`, and kills all descendants if that lasts until `deadline`. Says whether it killed any.
pub fn kill_at<T>(
    deadline: Option<Instant>,
    work: impl FnOnce() -> T,
) -> std::io::Result<(T, bool)> {
    let Some(deadline) = deadline else { return Ok((work(), false)) };
    let (working, ended) = mpsc::channel::<()>();
    let watch = std::thread::Builder::new().spawn(move || {
        let left = deadline.saturating_duration_since(Instant::now());
        let is_late = ended.recv_timeout(left) == Err(RecvTimeoutError::Timeout);
        while let Ok(Some(_)) = wait(WaitOptions::NOHANG) {}
        let overdue = is_late && !children().is_empty();
        if overdue {
            kill_all(&[]);
        }
        overdue
    })?;
    let result = work();
    drop(working);
    Ok((result, watch.join().is_ok_and(|overdue| overdue)))
}
