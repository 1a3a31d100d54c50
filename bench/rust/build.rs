//! Compiles the C harness, and the functions that write and check data, as the C programs do.

fn main() {
    println!("cargo::rerun-if-changed=../harness.c");
    println!("cargo::rerun-if-changed=../harness.h");
    println!("cargo::rerun-if-changed=../payload.h");
    cc::Build::new()
        .file("../harness.c")
        .define("_GNU_SOURCE", "")
        .define("CALLED_PAYLOAD", None)
        .flags(["-include", "../payload.h", "-march=native"])
        .opt_level(3)
        .compile("harness");
}
