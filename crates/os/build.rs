//! Stops the build with one message on systems that Flint does not support.

fn main() {
    let is = |key, wanted| std::env::var(key).is_ok_and(|value| value == wanted);
    if !is("CARGO_CFG_TARGET_OS", "linux") || !is("CARGO_CFG_TARGET_POINTER_WIDTH", "64") {
        println!("cargo::error=Flint runs on 64-bit Linux only");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
