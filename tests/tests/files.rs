//! Files on a full disk, across hosts, and from ranks that cannot see each other's processes.

use flint_tests::{Job, Library, require};

const SHARED_POINTER: &str = "the_shared_pointer_gives_each_record_its_own_place";

fn case(name: &str) -> Job {
    Job::case(Library::Flint, "files", name)
}

fn may_unshare(wrapper: &[&str]) -> bool {
    require("unshare and user namespaces", &[wrapper, &["true"]].concat())
}

#[test]
fn a_full_disk_fails_every_rank() {
    let script = "mount -t tmpfs -o size=1m tmpfs /mnt; exec \"$@\"";
    let wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-ec", script, "sh"];
    if may_unshare(&wrapper) {
        case("a_full_disk_fails_every_rank").arg("/mnt/data").under(&wrapper).ranks(3).passes();
    }
}

#[test]
fn the_shared_pointer_works_between_pid_namespaces() {
    let wrapper = ["unshare", "--map-root-user", "--pid", "--fork", "--mount-proc"];
    if may_unshare(&wrapper) {
        case(SHARED_POINTER).each_rank_under(&wrapper).ranks(3).passes();
    }
}

#[test]
fn pretended_hosts_share_a_file() {
    let views = "random_views_match_a_model";
    for name in [views, SHARED_POINTER, "one_ranks_size_limit_fails_every_rank"] {
        case(name).ranks(3).env("FLINT_PRETEND_HOSTS", "0,1").passes();
    }
}
