//! The compiler wrappers and `flint`, in an installation with stand-in libraries.

use crate::shell::{fails, prints, run};

/// Installs the wrappers in `$prefix` and puts them on the `PATH` through a link.
fn install(prefix: &str) -> String {
    format!(
        r#"prefix="$(pwd -P)/{prefix}"; mkdir -p "$prefix"/{{bin,lib,include/mpi_abi}}
        cp "$(which mpicc)" "$(which flint)" "$prefix/bin"
        for name in mpicxx mpic++ mpicc_abi mpicxx_abi; do ln -s mpicc "$prefix/bin/$name"; done
        ln -s "$prefix/bin" link; PATH=$PWD/link:$PATH
        tidy() {{ sed "s|$(pwd -P)/||g"; }}
        "#
    )
}

#[test]
fn programs_build_and_run_wherever_the_installation_lies() {
    let build = r#"
        echo 'int abi(void) { return N; }' > lib.c
        cc -shared -fPIC -DN=1 lib.c -o "$prefix/lib/libmpi.so"
        cc -shared -fPIC -DN=2 lib.c -o "$prefix/lib/libmpi_abi.so"
        echo 'enum { HEADER = 10 }; int abi(void);' > "$prefix/include/mpi.h"
        echo 'enum { HEADER = 20 }; int abi(void);' > "$prefix/include/mpi_abi/mpi.h"
        printf '#include <mpi.h>\nint main(void) { return HEADER + abi(); }\n' > 'a b.c'
        mpicc -c 'a b.c' -o a.o && mpicc a.o && ./a.out; echo $?
        mpicc_abi 'a b.c' && ./a.out; echo $?
        eval "$(mpicc -show 'a b.c' -o shown)" && ./shown; echo $?
        readelf -d shown | grep -c RUNPATH
        mpicc -v 2> /dev/null"#;
    for prefix in ["my mpi", "a,b"] {
        prints(&(install(prefix) + build), "11\n22\n11\n1\n");
    }
}

#[test]
fn build_systems_get_their_answers() {
    let link = "-Wl,-rpath,p/lib -Wl,--enable-new-dtags -lmpi";
    for (command, answer) in [
        ("mpicc -show", format!("cc -Ip/include -Lp/lib {link}")),
        ("mpicxx_abi -show x.o", format!("c++ -Ip/include/mpi_abi -Lp/lib x.o {link}_abi")),
        ("mpic++ -show -c x.cc", "c++ -Ip/include -c x.cc".into()),
        ("mpicc -show -Xlinker -E", format!("cc -Ip/include -Lp/lib -Xlinker -E {link}")),
        ("mpicc -compile_info", "cc -Ip/include".into()),
        ("mpicc -link-info", format!("cc -Ip/include -Lp/lib {link}")),
        ("mpicc -showme:compile", "-Ip/include".into()),
        ("mpicc --showme:link", format!("-Lp/lib {link}")),
        ("mpicc -showme:incdirs", "p/include".into()),
        ("mpicc --showme:version", format!("Flint {}", flint_cli::VERSION)),
    ] {
        prints(&format!("{}{command} | tidy", install("p")), &(answer + "\n"));
    }
    prints(&(install("a b") + "mpicc -showme:compile | tidy"), "-I\"a b/include\"\n");
}

#[test]
fn the_compiler_can_be_chosen() {
    let script = "export MPICH_CC=one MPICH_CXX=two
        mpicc -showme:command; mpicxx -showme:command
        export FLINT_CC='ccache three' FLINT_CXX=four
        mpicc -showme:command; mpicxx -showme:command; mpicc -cc=five -showme:command";
    prints(&(install("p") + script), "one\ntwo\nccache three\nfour\nfive\n");
    fails("FLINT_CC=no-such-cc mpicc a.c", 1, &["cannot run `no-such-cc`", "FLINT_CC"]);
}

#[test]
fn flint_info_describes_the_installation() {
    let cpu = flint_os::cpus::allowed()[0];
    let script = format!("touch p/lib/libmpi.so.12; taskset -c {cpu} flint info | tidy");
    let text = run(&(install("p") + &script)).stdout;
    let cpus = format!(" 1 ({cpu})\n");
    for part in [flint_cli::VERSION, " p\n", "p/lib/libmpi.so.12\n", ".so.1 (not installed)", &cpus]
    {
        assert!(text.contains(part), "{part}: {text}");
    }
}

#[test]
fn flint_info_shows_each_setting_with_its_value() {
    for setting in flint_core::settings::TABLE {
        let text = run(&format!("{}=chosen flint info", setting.name)).stdout;
        let line = format!("{}=chosen (default: {})", setting.name, setting.default);
        assert!(text.contains(&line) && text.contains(setting.description), "{text}");
    }
}

#[test]
fn flint_info_says_which_network_and_why() {
    let text = run("FLINT_FABRIC_LIBRARY=libabsent.so flint info").stdout;
    assert!(text.contains("libabsent.so") && text.contains("Install it (libfabric1"), "{text}");
    let text = run("FLINT_FABRIC_INTERFACE=127.0.0.1 flint info").stdout;
    if !text.contains("did not load") {
        for part in
            [" on lo (127.0.0.1/", "=127.0.0.1 limits the choice", "TCP, within this machine"]
        {
            assert!(text.contains(part), "{part}: {text}");
        }
    }
}

#[test]
fn flint_info_shows_components_and_choices() {
    let text = run("FLINT_REDUCTIONS=portable flint info | tr -s ' '").stdout;
    for part in ["\n shared 40\n", "\n basic 10\n", "\n portable 0\n", "(switched off)\n"] {
        assert!(text.contains(part), "{part}: {text}");
    }
    let choice = "flint info --collective allreduce --ranks 8 --bytes";
    prints(&format!("{choice} 8 | cut -d: -f1"), "flat\n");
    prints(&format!("{choice} 1000000 | cut -d: -f1"), "shares\n");
    prints(&format!("FLINT_COLLECTIVES=allreduce=ring {choice} 8 | cut -d: -f1"), "ring\n");
    let refusal = run(&format!("FLINT_COLLECTIVES=rung {choice} 8 2>&1")).stdout;
    assert!(refusal.contains("rung") && refusal.contains("rabenseifner"), "{refusal}");
    assert!(run("flint info --algorithms").stdout.contains("\n  rabenseifner "));
}
