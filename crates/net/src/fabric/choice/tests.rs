//! Hosts as they come, and what they agree on.

use super::{Agreement, Candidate};

/// From "provider interface address", with a * for the default route. Subnets have 24 bits.
fn survey(lines: &[&str]) -> Vec<Candidate> {
    let candidate = |line: &&str| {
        let words: Vec<_> = line.split(' ').collect();
        let subnet = words[2].rsplit_once('.').map_or(words[2], |(subnet, _)| subnet);
        let [provider, interface, subnet] = [words[0], words[1], subnet].map(String::from);
        Candidate {
            provider,
            interface,
            subnet,
            ip: words[2].parse().ok(),
            leads_out: words.len() > 3,
        }
    };
    lines.iter().map(candidate).collect()
}

/// What each host then uses, with everything passed through its encoding.
fn picks(hosts: &[&[&str]]) -> Vec<String> {
    let surveys: Vec<_> = hosts.iter().map(|lines| survey(lines)).collect();
    let told: Vec<_> = surveys.iter().map(|it| Candidate::decode(&Candidate::encode(it))).collect();
    assert_eq!(told, surveys);
    let agreement = Agreement::decode(&Agreement::among(&told).unwrap().encode()).unwrap();
    let picks = surveys.iter().map(|survey| agreement.pick(survey).unwrap());
    picks.map(|pick| format!("{} {}", pick.provider, pick.interface)).collect()
}

#[test]
fn hardware_is_used_if_every_host_has_it() {
    let a = ["cxi cxi0 cxi", "tcp eth0 10.0.0.1"];
    assert_eq!(picks(&[&a, &["cxi cxi1 cxi", "tcp eth0 10.0.0.2"]]), ["cxi cxi0", "cxi cxi1"]);
    assert_eq!(picks(&[&a, &a, &["tcp eno1 10.0.0.2"]]), ["tcp eth0", "tcp eth0", "tcp eno1"]);
}

#[test]
fn a_shared_subnet_beats_the_default_route_and_bridges() {
    let login = ["tcp wan 192.0.2.7 *", "tcp own 10.9.9.1", "tcp lan 10.0.0.1"];
    let node = ["tcp own 10.9.9.1", "tcp eth0 10.0.0.2 *"];
    assert_eq!(picks(&[&login, &node]), ["tcp lan", "tcp eth0"]);
}

#[test]
fn hosts_in_different_subnets_take_their_default_routes() {
    let a =
        ["tcp fast 10.5.0.1", "tcp eth0 10.1.0.1 *", "tcp docker0 172.17.0.1", "tcp lo 127.0.0.1"];
    let b = ["tcp eth1 10.2.0.1 *", "tcp docker0 172.17.0.2", "tcp lo 127.0.0.1"];
    assert_eq!(picks(&[&a, &b]), ["tcp eth0", "tcp eth1"]);
}

#[test]
fn what_is_left_serves_cables_and_containers() {
    let [a, b] =
        [["tcp usb 169.254.0.1", "tcp lo 127.0.0.1"], ["tcp usb 169.254.0.2", "tcp lo 127.0.0.1"]];
    assert_eq!(picks(&[&a, &b]), ["tcp usb"; 2]);
    let same = ["tcp eth0 10.0.0.1 *", "tcp lo 127.0.0.1"];
    assert_eq!(picks(&[&same, &same]), ["tcp eth0"; 2]);
    let host = ["tcp eth0 10.0.0.1 *", "tcp docker0 172.17.0.1"];
    assert_eq!(picks(&[&host, &["tcp eth0 172.17.0.2 *"]]), ["tcp eth0"; 2]);
}

#[test]
fn different_versions_of_libfabric_meet_on_the_layered_provider() {
    let old = ["net eth0 10.0.0.1", "tcp;ofi_rxm eth0 10.0.0.1"];
    let new = ["tcp eth0 10.0.0.2", "tcp;ofi_rxm eth0 10.0.0.2"];
    assert_eq!(picks(&[&old, &new]), ["tcp;ofi_rxm eth0"; 2]);
}

#[test]
fn only_tcp_beside_a_device_earns_a_warning() {
    let [tcp, verbs] = &survey(&["tcp eth0 10.0.0.1", "verbs;ofi_rxm mlx5_0 IB"])[..] else {
        panic!()
    };
    let devices = ["mlx5_0".into()];
    assert!(tcp.warning_beside(&devices).unwrap().contains("RDMA device mlx5_0"));
    assert_eq!([tcp.warning_beside(&[]), verbs.warning_beside(&devices)], [None, None]);
}

#[test]
fn hosts_with_nothing_in_common_are_named() {
    let [tcp, cxi] = [["tcp eth0 10.0.0.1"], ["cxi cxi0 cxi"]].map(|lines| survey(&lines));
    let error = Agreement::among(&[tcp.clone(), tcp, cxi]).unwrap_err().0;
    assert!(
        error.contains("host 0 has tcp on eth0") && error.contains("host 2 has cxi"),
        "{error}"
    );
    assert!(Agreement::among(&[]).is_err() && Agreement::decode("é").is_none());
}
