//! Called by the name `rank`, this test program is a PMI client whose arguments are its steps.

use std::io::Write;
use std::process::{Command, exit};

use flint_pmi::{Client, Error};

/// Runs before the test harness, whose output would mix with the rank's.
#[used]
#[unsafe(link_section = ".init_array")]
static ENTRY: extern "C" fn() = {
    extern "C" fn entry() {
        let line = std::fs::read_to_string("/proc/self/cmdline").unwrap();
        let mut words = line.split_terminator('\0');
        if words.next().is_some_and(|name| name.rsplit('/').next() == Some("rank")) {
            if let Err(error) = act(words) {
                let _ = std::io::stderr().write_all(format!("{error}\n").as_bytes());
                exit(9);
            }
            exit(0);
        }
    }
    entry
};

fn act<'a>(steps: impl Iterator<Item = &'a str>) -> Result<(), Error> {
    let Some(mut client) = Client::from_environment()? else {
        println!("alone");
        return Ok(());
    };
    let (rank, size) = (client.rank(), client.size());
    for step in steps {
        let (name, value) = step.split_once('=').unwrap_or((step, ""));
        match name {
            "who" => println!("{rank}/{size} app {}", client.appnum().unwrap()),
            "launcher" => println!("{}", client.launcher_pid().unwrap()),
            "exchange" => {
                let value_of = |rank: u32| format!("{rank:=>900}");
                client.put(&format!("key{rank}"), &value_of(rank))?;
                client.barrier()?;
                let next = (rank + 1) % size;
                assert_eq!(client.get(&format!("key{next}"))?, value_of(next));
            }
            "bytes" => {
                let bytes_of = |rank| (0..5000 * rank).map(|at| (at % 251 + rank) as u8).collect();
                let own: Vec<u8> = bytes_of(rank);
                client.put_bytes(&format!("{value}{rank}"), &own)?;
                client.barrier()?;
                for from in 0..size {
                    assert!(client.get_bytes(&format!("{value}{from}"), from)? == bytes_of(from));
                }
            }
            "hosts" => println!("{:?}", client.hosts()?),
            "put" => client.put("key", value)?,
            "get" => println!("{}", client.get(value)?),
            "barrier" => client.barrier()?,
            "finalize" => client.finalize()?,
            "abort" => {
                client.abort(value.parse().unwrap(), &format!("rank {rank} gives up"));
                exit(1);
            }
            "fork" => in_fork(|| println!("{}", client.barrier().unwrap_err())),
            "sh" => assert!(Command::new("bash").args(["-c", value]).status().unwrap().success()),
            "exit" => exit(value.parse().unwrap()),
            "hang" => std::thread::sleep(std::time::Duration::from_secs(100)),
            _ => panic!("unknown step {step}"),
        }
    }
    Ok(())
}

fn in_fork(work: impl FnOnce()) {
    // SAFETY: the process has one thread.
    if unsafe { libc::fork() } == 0 {
        work();
        exit(0);
    }
    rustix::process::wait(rustix::process::WaitOptions::empty()).unwrap();
}
