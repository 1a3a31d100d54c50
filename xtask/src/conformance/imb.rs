//! Intel's MPI benchmarks, as Intel built them.

use std::path::Path;

use anyhow::{Result, ensure};

use super::job::Flint;
use crate::peers::Peer;

/// The largest message, in bytes.
const LARGEST: u64 = 4 << 20;
/// At most 100 repetitions and 8 MB for each size, which keeps the whole run near a minute.
const EFFORT: [&str; 2] = ["-iter", "100,8"];

const PROGRAMS: [&str; 3] = ["IMB-MPI1", "IMB-NBC", "IMB-RMA"];
/// Their tables do not go through the sizes.
const OF_ONE_SIZE: [&str; 5] =
    ["Barrier", "Ibarrier", "Ibarrier_pure", "Compare_and_swap", "Fetch_and_op"];
/// They use two ranks of any job, and print no table if asked to start from more.
const OF_TWO_RANKS: [&str; 2] = ["Compare_and_swap", "Fetch_and_op"];

/// Runs the benchmarks that match a filter, and returns what went wrong.
pub fn run(flint: &Flint, filters: &[String]) -> Result<Vec<String>> {
    let (folder, mut runs, mut faults) = (Peer::Intel.install()?.join("bin"), 0, Vec::new());
    for program in PROGRAMS {
        for name in benchmarks(flint, &folder.join(program))? {
            let title = format!("{program} {name}");
            if !filters.is_empty() && !filters.iter().any(|it| title.contains(it)) {
                continue;
            }
            for ranks in [2, 4] {
                let mut mpiexec = flint.mpiexec(ranks, 120);
                let fewest = if OF_TWO_RANKS.contains(&name.as_str()) { 2 } else { ranks };
                mpiexec
                    .arg(folder.join(program))
                    .args(["-npmin", &fewest.to_string()])
                    .args(EFFORT);
                let sizes = format!("0:{}", LARGEST.ilog2());
                let job = flint.run(mpiexec.args(["-msglog", &sizes, &name]))?;
                runs += 1;
                if job.status.success() && is_complete(&job.output, &name) {
                    println!("ok      {title} on {ranks} ranks");
                } else {
                    println!("FAILED  {title} on {ranks} ranks\n{}", job.output);
                    faults.push(format!("{title} did not finish its table on {ranks} ranks"));
                }
            }
        }
    }
    ensure!(runs > 0, "no benchmark of IMB matches {filters:?}");
    println!("imb: {} passed, {} failed", runs - faults.len(), faults.len());
    Ok(faults)
}

/// Every benchmark that the program lists, those that it does not run by default included.
fn benchmarks(flint: &Flint, program: &Path) -> Result<Vec<String>> {
    let job = flint.run(flint.mpiexec(1, 60).arg(program).arg("-list"))?;
    // Descriptions are indented further.
    let entries = job.output.lines().filter_map(|line| line.strip_prefix("    "));
    let names = entries.filter_map(|it| it.split(' ').next()).filter(|it| !it.is_empty());
    let names = Vec::from_iter(names.map(String::from));
    ensure!(!names.is_empty(), "{program:?} lists no benchmarks:\n{}", job.output);
    Ok(names)
}

/// Whether the benchmark's table has only numbers, up to the largest size, and the run ended.
fn is_complete(output: &str, name: &str) -> bool {
    let Some((_, table)) = output.split_once(&format!("# Benchmarking {name}")) else {
        return false;
    };
    let rows =
        table.lines().skip(1).map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
    let numbers =
        |row: &str| row.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>();
    let Ok(rows) = rows.map(numbers).collect::<Result<Vec<_>, _>>() else {
        return false;
    };
    let reaches_end =
        rows.last().is_some_and(|row| OF_ONE_SIZE.contains(&name) || row[0] == LARGEST as f64);
    reaches_end && table.contains("All processes entering MPI_Finalize")
}

#[cfg(test)]
mod tests {
    use super::is_complete;

    #[test]
    fn a_table_must_be_whole() {
        let whole = "# Benchmarking Bcast \n #bytes t[usec]\n 0 0.1\n 4194304 9.5\n\n\
                     # All processes entering MPI_Finalize\n";
        assert!(is_complete(whole, "Bcast"));
        assert!(!is_complete(whole, "Reduce"));
        assert!(!is_complete(&whole.replace("4194304", "1024"), "Bcast"));
        assert!(!is_complete(&whole.replace("9.5", "time-out."), "Bcast"));
        assert!(!is_complete(&whole.replace("All processes", ""), "Bcast"));
    }
}
