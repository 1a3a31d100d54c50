//! The installed headers and libraries: what they declare and export, against MPICH's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use flint_tests::{Library, Running, flint_prefix, mpich_prefix, on_both_abis, require};
use tempfile::TempDir;

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn by_abi(library: Library, mpich: &str, standard: &str) -> PathBuf {
    (if library == Library::Flint { mpich } else { standard }).into()
}

fn header(library: Library) -> PathBuf {
    flint_prefix().join(by_abi(library, "include/mpi.h", "include/mpi_abi/mpi.h"))
}

fn triggering_header(library: Library) -> PathBuf {
    header(library).with_file_name("stream-triggering.h")
}

fn shared_library(library: Library) -> PathBuf {
    by_abi(library, "lib/libmpi.so.12", "lib/libmpi_abi.so.1")
}

/// MPICH's header for the same ABI, if MPICH is installed.
fn peer_header(library: Library) -> Option<PathBuf> {
    Library::Mpich.require();
    Some(mpich_prefix()?.join(by_abi(library, "include/mpi.h", "include/mpi_abi.h")))
}

/// A header's prototypes, by function name.
fn prototypes(header: &Path) -> BTreeMap<String, String> {
    let text = fs::read_to_string(header).unwrap();
    let lines = text.lines().filter(|line| line.ends_with(");") && !line.starts_with("typedef"));
    lines.map(|line| (line.split([' ', '(']).nth(1).unwrap().into(), line.into())).collect()
}

/// Each exported symbol's address and its type as `nm` prints it.
fn symbols(library: &Path) -> BTreeMap<String, (String, String)> {
    let listing = output(Command::new("nm").args(["-D", "--defined-only"]).arg(library));
    let rows = listing.lines().map(|line| line.split(' ').map(String::from).collect::<Vec<_>>());
    rows.map(|row| (row[2].clone(), (row[0].clone(), row[1].clone()))).collect()
}

/// A C compiler that finds the header's neighbours.
fn compiler_for(header: &Path) -> Command {
    let mut cc = Command::new("cc");
    cc.arg("-I").arg(header.parent().unwrap());
    cc
}

/// The names in a header that look like constants, once its comments and conditionals are gone.
fn constants(header: &Path) -> BTreeSet<String> {
    let text = output(compiler_for(header).args(["-E", "-dD", "-P"]).arg(header));
    let words = text.split(|character: char| !character.is_alphanumeric() && character != '_');
    let words = words.filter(|word| word.starts_with("MPI_") || word.starts_with("MPIX_"));
    let words = words.filter(|word| *word == word.to_uppercase());
    words.map(String::from).collect()
}

/// Compiles `source` after `header`, runs it and returns what it printed.
fn run_with(header: &Path, source: &str) -> String {
    let folder = TempDir::new().unwrap();
    let (file, program) = (folder.path().join("probe.c"), folder.path().join("probe"));
    fs::write(&file, source).unwrap();
    output(compiler_for(header).arg("-include").arg(header).arg(file).arg("-o").arg(&program));
    output(&mut Command::new(program))
}

on_both_abis! {
    fn exports_what_the_header_declares(library) {
        let mut symbols = symbols(&flint_prefix().join(shared_library(library)));
        let mut prototypes = prototypes(&header(library));
        prototypes.extend(self::prototypes(&triggering_header(library)));
        let is_public = |name: &&String| name.starts_with("MPI") && !name.starts_with("MPIR_");
        let names: Vec<_> = prototypes.keys().filter(is_public).collect();
        let standard = names.iter().filter(|name| name.starts_with("MPI_")).count();
        assert_eq!(standard, if library == Library::Flint { 700 } else { 664 });
        for name in names {
            let mut take = |name: &str| symbols.remove(name).unwrap_or_else(|| panic!("no {name}"));
            let (alias, function) = (take(name), take(&format!("P{name}")));
            assert_eq!((&*alias.0, &*alias.1, &*function.1), (&*function.0, "W", "T"), "{name}");
        }
        for null in ["MPIS_QUEUE_NULL", "MPIS_REQUEST_NULL"] {
            assert_eq!(symbols.remove(null).map(|symbol| symbol.1).as_deref(), Some("R"), "{null}");
        }
        let others = if library == Library::Flint { 12 } else { 0 };
        assert_eq!(symbols.len(), others, "{symbols:?}");
    }

    fn prototypes_are_mpichs(library) {
        let Some(peer) = peer_header(library) else { return };
        let mut source = String::new();
        let theirs = output(compiler_for(&peer).arg("-E").arg(&peer));
        // Some extensions are Flint's own, and MPICH's standard-ABI header has none.
        let is_shared = |name: &str| !name.contains("MPIX_") || theirs.contains(&format!(" {name}("));
        assert_eq!(is_shared("MPIX_Send_enqueue"), library == Library::Flint);
        for (name, prototype) in prototypes(&header(library)) {
            // Here the Forum's erratum differs from MPICH's standard-ABI header.
            let erratum = name.contains("MPI_Psend_init") || name.contains("MPI_Precv_init");
            if is_shared(&name) && (library == Library::Flint || !erratum) {
                // Naming a function fails unless MPICH declares it, and redeclaring it fails
                // unless the types agree.
                source += &format!("#undef {name}\nextern char is_{name}[sizeof &{name}];\n");
                source += &format!("{prototype}\n");
            }
        }
        let ours = fs::read_to_string(header(library)).unwrap();
        let callbacks = ours.lines().filter(|it| it.starts_with("typedef") && it.ends_with(");"));
        source.extend(callbacks.filter(|it| library == Library::Flint || !it.contains("MPIX_")));
        run_with(&peer, &(source + "int main(void) { return 0; }"));
    }

    fn constants_and_layouts_are_mpichs(library) {
        let Some(peer) = peer_header(library) else { return };
        let (ours, theirs) = (constants(&header(library)), constants(&peer));
        let optional = |name: &&String| {
            let private = ["_T", "_INVALID", "_SPEC", "_DEFINED", "_INCLUDED", "_ABI"];
            name.starts_with("MPIX_") || private.iter().any(|end| name.ends_with(end))
        };
        let absent: Vec<_> = theirs.difference(&ours).filter(|name| !optional(name)).collect();
        assert!(absent.is_empty(), "our header lacks {absent:?}");

        let text = fs::read_to_string(header(library)).unwrap();
        let numeric = |name: &&String| {
            let definition = |line: &&str| {
                let mut words = line.split_whitespace().skip_while(|&word| word == "#define");
                words.next() == Some(name) && words.next().is_some()
            };
            text.lines().find(definition).is_some_and(|line| !line.contains("MPIR_Dup_fn"))
        };
        // MPICH's standard-ABI header has no extensions.
        let is_shared = |name: &&String| library == Library::Flint || !name.starts_with("MPIX_");
        let mut values: Vec<_> = ours.iter().filter(numeric).filter(is_shared).cloned().collect();
        assert!(values.len() > 350, "only {} constants", values.len());
        for field in ["MPI_SOURCE", "MPI_TAG", "MPI_ERROR"] {
            values.push(format!("__builtin_offsetof(MPI_Status, {field})"));
        }
        for name in ["Status", "Aint", "Count", "Offset", "Comm", "Request", "File", "T_enum"] {
            values.push(format!("sizeof(MPI_{name})"));
        }
        let prints = values.iter().map(|it| format!("printf(\"{it} %ld\\n\", (long)({it}));\n"));
        let source = format!("#include <stdio.h>\nint main(void) {{{}}}", String::from_iter(prints));
        let (ours, theirs) = (run_with(&header(library), &source), run_with(&peer, &source));
        ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
    }

    fn the_headers_are_valid_c_and_cxx(library) {
        let mut dialects = vec![("cc", "c", "c89"), ("cc", "c", "c11"), ("cc", "c", "c2x")];
        if require("a C++ compiler", &["c++", "--version"]) {
            dialects.extend([("c++", "c++", "c++98"), ("c++", "c++", "c++20")]);
        }
        for (compiler, language, standard) in dialects {
            let mut command = Command::new(compiler);
            command.args(["-fsyntax-only", "-pedantic", "-Wall", "-Wextra", "-Werror"]);
            command.args([&format!("-std={standard}"), "-x", language]);
            output(command.args([header(library), triggering_header(library)]));
        }
    }

    fn a_cxx_program_for_mpi_advance_builds_and_runs(library) {
        if !require("a C++ compiler", &["c++", "--version"]) {
            return;
        }
        let folder = TempDir::new().unwrap();
        let (source, program) = (folder.path().join("ring.cpp"), folder.path().join("ring"));
        fs::write(&source, TRIGGERED_RING).unwrap();
        let mut mpicxx = Command::new(flint_prefix().join(by_abi(library, "bin/mpicxx", "bin/mpicxx_abi")));
        mpicxx.args(["-std=c++20", "-Wall", "-Wextra", "-Werror"]).arg(source);
        output(mpicxx.arg("-lstream-triggering").arg("-o").arg(&program));

        let mut mpiexec = library.mpiexec();
        mpiexec.args(["-n", "2"]).arg(program);
        let outcome = Running::start(mpiexec, Duration::from_secs(30)).wait();
        assert!(outcome.status.success() && outcome.stdout == "received 42\n", "{outcome}");
    }

    fn a_moved_prefix_uses_its_own_files(library) {
        let folder = TempDir::new().unwrap();
        let prefix = folder.path().canonicalize().unwrap().join("moved, with spaces");
        output(Command::new("cp").arg("-a").arg(flint_prefix()).arg(&prefix));
        let (source, program) = (folder.path().join("where.c"), folder.path().join("where"));
        fs::write(&source, PRINT_LIBRARY).unwrap();
        let mut mpicc = Command::new(prefix.join(by_abi(library, "bin/mpicc", "bin/mpicc_abi")));
        output(mpicc.arg(source).arg("-ldl").arg("-o").arg(&program));

        let mut mpirun = Command::new(prefix.join("bin/mpirun"));
        mpirun.args(["-n", "2"]).arg(program).env_remove("LD_LIBRARY_PATH");
        let outcome = Running::start(mpirun, Duration::from_secs(30)).wait();
        let line = format!("{}\n", prefix.join(shared_library(library)).display());
        assert!(outcome.status.success() && outcome.stdout == line.repeat(2), "{outcome}");
    }
}

/// A program that relies on the types, and the null statuses, that MPI Advance's header allows.
const TRIGGERED_RING: &str = r#"
#include "stream-triggering.h"
#include <cstdio>
#include <vector>
int main() {
    int rank;
    void *memory;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPIS_Hello_world();
    MPIS_Alloc_mem(sizeof(int), MPI_INFO_NULL, &memory);
    int (*init)(const void *, MPI_Count, MPI_Datatype, int, int, MPI_Comm, MPI_Info, MPIS_Request *) =
        rank ? MPIS_Send_init : MPIS_Rsend_init;
    const int sent = 41 + rank;
    std::vector<MPIS_Request> requests(2, MPIS_REQUEST_NULL);
    init(&sent, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    MPIS_Recv_init(memory, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
    uintptr_t queue = MPIS_QUEUE_NULL;
    MPS_Queue_type type = MPIS_Queue_type::THREAD;
    MPIS_Queue_init(&queue, type, nullptr);
    MPIS_Matchall(requests.size(), requests.data(), nullptr);
    MPIS_Enqueue_startall(queue, requests.size(), requests.data());
    MPIS_Enqueue_waitall(queue);
    auto print = [](void *value) { std::printf("received %d\n", *static_cast<int *>(value)); };
    if (rank == 0) MPIS_Enqueue_host(queue, print, memory);
    MPIS_Queue_wait(queue);
    MPIS_Request_freeall(requests.size(), requests.data());
    MPIS_Queue_free(&queue);
    MPIS_Free_mem(memory);
    MPI_Finalize();
    return requests[0] != nullptr || queue != MPIS_QUEUE_NULL;
}
"#;

/// A program that prints the path of its MPI library.
const PRINT_LIBRARY: &str = r#"
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
int main(void) {
    Dl_info found;
    MPI_Init(NULL, NULL);
    if (dladdr(dlsym(RTLD_DEFAULT, "PMPI_Send"), &found)) puts(found.dli_fname);
    return MPI_Finalize();
}
"#;

#[test]
fn exports_every_mpi_symbol_of_mpich() {
    if !Library::Mpich.require() {
        return;
    }
    let names = |library: Library| -> BTreeSet<_> {
        let symbols = symbols(&library.prefix().join("lib/libmpi.so.12")).into_keys();
        symbols.filter(|name| name.trim_start_matches('P').starts_with("MPI_")).collect()
    };
    assert_eq!(names(Library::Flint), names(Library::Mpich));
}

#[test]
fn exports_every_enqueue_call_of_mpich() {
    if !Library::Mpich.require() {
        return;
    }
    let exported = |library: Library| symbols(&library.prefix().join("lib/libmpi.so.12"));
    let (ours, mut theirs) = (exported(Library::Flint), exported(Library::Mpich));
    theirs.retain(|name, _| name.starts_with("MPIX_") && name.contains("_enqueue"));
    assert_eq!(theirs.len(), 12);
    theirs.keys().for_each(|name| assert!(ours.contains_key(name), "no {name}"));
}
