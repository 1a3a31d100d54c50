//! The kernel's notation for a set of CPUs: `0-3,8`.
#![forbid(unsafe_code)]

/// The CPUs that `list` names, in its order.
pub fn parse(list: &str) -> Option<Vec<usize>> {
    let mut cpus = Vec::new();
    for range in list.trim().split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last): (u16, u16) = (first.parse().ok()?, last.parse().ok()?);
        if first > last {
            return None;
        }
        cpus.extend((first..=last).map(usize::from));
    }
    Some(cpus)
}

/// The shortest list that names `cpus`.
pub fn format(cpus: &[usize]) -> String {
    let mut cpus = cpus.to_vec();
    cpus.sort_unstable();
    cpus.dedup();
    let ranges = cpus.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    ranges.collect::<Vec<_>>().join(",")
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_and_written() {
        assert_eq!(parse("8,0-2\n"), Some(vec![8, 0, 1, 2]));
        assert_eq!(format(&[8, 0, 1, 2, 2]), "0-2,8");
        for bad in ["", "3-1", "1,", "a", "0-99999999"] {
            assert_eq!(parse(bad), None, "{bad}");
        }
    }
}
