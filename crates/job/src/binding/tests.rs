use super::*;

/// Two sockets of four cores. Even cores are on socket 0, and CPU n + 8 is the sibling of CPU n.
fn two_sockets() -> tempfile::TempDir {
    let system = tempfile::tempdir().unwrap();
    for cpu in 0..16 {
        let directory = system.path().join(format!("cpu/cpu{cpu}/topology"));
        std::fs::create_dir_all(&directory).unwrap();
        for (file, stride) in [("core_siblings_list", 2), ("thread_siblings_list", 8)] {
            let members: Vec<_> = (cpu % stride..16).step_by(stride).collect();
            std::fs::write(directory.join(file), cpu_list::format(&members)).unwrap();
        }
    }
    system
}

fn assign(system: &Path, policy: &Policy, allowed: &str, ranks: usize) -> String {
    let sets = policy.assign(system, &cpu_list::parse(allowed).unwrap(), ranks).unwrap();
    sets.iter().map(|set| cpu_list::format(set)).collect::<Vec<_>>().join(" ")
}

#[test]
fn default_shares_are_disjoint_even_and_cover_everything() {
    let system = two_sockets();
    let allowed: Vec<_> = (0..16).collect();
    for ranks in 1..=16 {
        let sets = Policy::default().assign(system.path(), &allowed, ranks).unwrap();
        let mut all = sets.concat();
        all.sort_unstable();
        assert_eq!(all, allowed);
        let sizes = || sets.iter().map(Vec::len);
        let piece = if ranks <= 8 { 2 } else { 1 };
        assert!(sizes().max().unwrap() - sizes().min().unwrap() <= piece);
        if ranks <= 8 {
            assert!(sets.iter().all(|set| set.iter().all(|cpu| set.contains(&(cpu ^ 8)))));
        }
    }
}

#[test]
fn default_shares_follow_the_hardware_and_the_allowed_set() {
    let (system, policy) = (two_sockets(), Policy::default());
    assert_eq!(assign(system.path(), &policy, "0-7", 2), "0,2,4,6 1,3,5,7");
    assert_eq!(assign(system.path(), &policy, "0-1,8-9", 2), "0,8 1,9");
    assert_eq!(assign(system.path(), &policy, "2-3", 3), "2-3 2-3 2-3");
    assert_eq!(assign(&system.path().join("absent"), &policy, "0-7", 2), "0-3 4-7");
}

#[test]
fn flags_choose_other_layouts() {
    let system = two_sockets();
    for (bind_to, map_by, ranks, expected) in [
        ("none", "slot", 2, "0-3,8-11 0-3,8-11"),
        ("core", "slot", 5, "0,8 2,10 1,9 3,11 0,8"),
        ("core:2", "core", 2, "0,2,8,10 1,3,9,11"),
        ("hwthread", "slot", 3, "0 8 2"),
        ("hwthread", "core", 3, "0 2 1"),
        ("socket", "slot", 2, "0,2,8,10 1,3,9,11"),
        ("socket", "core", 2, "0,2,8,10 0,2,8,10"),
        ("core", "socket", 3, "0,8 1,9 2,10"),
        ("core", "ppr:2:socket", 3, "0,8 2,10 1,9"),
        ("core", "node:PE=2", 2, "0,2,8,10 1,3,9,11"),
        ("user:3,0+8-9", "slot", 3, "3 0,8-9 3"),
    ] {
        let mut policy = Policy::default();
        policy.bind_to(bind_to).unwrap();
        policy.map_by(map_by).unwrap();
        assert_eq!(
            assign(system.path(), &policy, "0-3,8-11", ranks),
            expected,
            "{bind_to} {map_by}"
        );
    }
}

#[test]
fn ranks_can_be_numbered_through_each_unit_in_turn() {
    let (system, mut policy) = (two_sockets(), Policy::default());
    policy.map_by("socket").unwrap();
    for (rank_by, expected) in [("core", "0 2 1 3"), ("fill", "0 2 1 3"), ("socket", "0 1 2 3")] {
        policy.rank_by(rank_by).unwrap();
        assert_eq!(assign(system.path(), &policy, "0-3", 4), expected, "{rank_by}");
    }
}

#[test]
fn groups_fill_every_usable_unit() {
    let (system, mut policy) = (two_sockets(), Policy::default());
    let ranks = |policy: &Policy| policy.ranks_to_fill(system.path(), &[0, 1, 2]);
    assert_eq!(ranks(&policy), None);
    policy.map_by("ppr:3:socket").unwrap();
    assert_eq!(ranks(&policy), Some(6));
    policy.within = Some(vec![0, 2]);
    assert_eq!(ranks(&policy), Some(3));
}

#[test]
fn a_cpu_outside_the_allowed_set_is_refused() {
    let policy = Policy { within: Some(vec![1, 5]), ..Policy::default() };
    let error = policy.assign("/".as_ref(), &[0, 1], 1).unwrap_err();
    assert_eq!(error.to_string(), "CPU 5 is not among the allowed CPUs, 0-1");
}
